"""Operators that work along axes."""

from rig.recipes.registry import recipe
from rig.sketch import Sketch


@recipe("ReduceL2 ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum")
@recipe("ReduceL1 ReduceLogSum ReduceLogSumExp ReduceSumSquare", in_units=False)
def reduce(s: Sketch) -> None:
    rank = len(s.data())
    if rank:
        s.maybe("axes", s.axes(rank), probability=0.85)
    s.maybe("keepdims", 0, 1, probability=0.7)
    s.maybe("noop_with_empty_axes", 0, 1, probability=0.25)


@recipe("ArgMax ArgMin")
def arg_extreme(s: Sketch) -> None:
    s.maybe("axis", s.axis(len(s.data(1))), probability=0.85)
    s.maybe("keepdims", 0, 1, probability=0.7)
    s.maybe("select_last_index", 0, 1, probability=0.35)


@recipe("LogSoftmax LpNormalization Softmax")
@recipe("Hardmax", in_units=False)
def along_axis(s: Sketch) -> None:
    rank = len(s.data(1))
    s.maybe("axis", s.axis(rank), probability=0.8 if rank > 1 else 1)
    s.maybe("p", 1, 2)


@recipe("CumSum")
@recipe("CumProd", in_units=False)
def cumulative(s: Sketch) -> None:
    s.set("axis", s.axis(len(s.data(1))))
    s.maybe("exclusive", 0, 1)
    s.maybe("reverse", 0, 1)


@recipe("TopK")
def top_k(s: Sketch) -> None:
    shape = s.data(1)
    axis = s.maybe("axis", s.axis(len(shape)), probability=0.7)
    count = s.between(1, shape[-1 if axis is None else axis])
    s.set("k", count)
    s.set("K", [count])
    s.maybe("largest", 0, 1)
    s.maybe("sorted", 0, 1)
    s.outputs = 2


@recipe("NonZero Size", in_units=False)
def whole(s: Sketch) -> None:
    s.data()


@recipe("Shape", in_units=False)
def shape_of(s: Sketch) -> None:
    s.data(1)
    s.maybe("start", 0, -1, probability=0.3)


@recipe("Unique", in_units=False)
def unique(s: Sketch) -> None:
    s.maybe("axis", s.axis(len(s.data(1))))
    s.maybe("sorted", 0, 1)
    s.outputs = s.pick(1, 2, 4)


@recipe("Det", in_units=False)
def determinant(s: Sketch) -> None:
    s.tensor(0, s.shape(0, 2) + [s.between(2, 4)] * 2)


@recipe("NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss", in_units=False)
def loss(s: Sketch) -> None:
    shape = s.data(2, 4)
    s.tensor(1, [shape[0], *shape[2:]], 0.1, [0], steers=True)
    if s.chance(0.4):
        s.weight(2, [shape[1]])
    s.maybe("reduction", "none", "sum", "mean")
    s.maybe("ignore_index", -1, 1, probability=0.3)


@recipe("NonMaxSuppression", in_units=False)
def non_max_suppression(s: Sketch) -> None:
    batch, boxes = s.pick(1, 1, 2), s.between(4, 12)
    s.tensor(0, [batch, boxes, 4])
    s.tensor(1, [batch, s.between(1, 3), boxes])
    s.maybe("max_output_boxes_per_class", [3], probability=0.9)
    s.maybe("iou_threshold", [0.5], probability=0.9)
    s.maybe("score_threshold", [0.25])
    s.maybe("center_point_box", 0, 1)


@recipe("DFT", in_units=False)
def dft(s: Sketch) -> None:
    shape = s.tensor(0, [*s.shape(1, 2), s.pick(4, 6, 8), s.pick(1, 2)])
    s.maybe("axis", 1, len(shape) - 2, probability=0.8)
    s.maybe("dft_length", 8, probability=0.3)
    if not s.maybe("inverse", 0, 1) and shape[-1] == 1:
        s.maybe("onesided", 0, 1)


@recipe("STFT", in_units=False)
def stft(s: Sketch) -> None:
    s.tensor(0, [s.pick(1, 2), 64, 1])
    s.set("frame_step", s.pick(4, 8))
    if s.chance(0.6):
        s.weight(2, [16])
    s.maybe("frame_length", 16, probability=0.5 if 2 in s.operands else 1)
    s.set("onesided", s.pick(0, 1, 1))
