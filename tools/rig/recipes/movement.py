"""Operators that move, pick or make elements."""

import math

from onnx import helper

from rig.recipes.registry import recipe
from rig.sketch import Sketch

END = 2**31 - 1


@recipe("Reshape")
def reshape(s: Sketch) -> None:
    shape = s.data()
    target = [1] * s.rank(1)
    for size in shape:
        target[s.between(0, len(target) - 1)] *= size
    if shape and target[0] == shape[0] and s.chance(0.4):
        target[0] = 0
    else:
        s.maybe("allowzero", 0, 1, probability=0.3)
    if s.chance(0.4):
        target[-1] = -1
    s.set("shape", target)


@recipe("Flatten")
def flatten(s: Sketch) -> None:
    rank = len(s.data(1))
    s.maybe("axis", s.axis(rank), s.axis(rank), rank, probability=0.8)


@recipe("Squeeze")
def squeeze(s: Sketch) -> None:
    shape = s.shape(1)
    axes = s.axes(len(shape))
    for axis in axes:
        shape[axis] = 1
    s.tensor(0, shape)
    s.maybe("axes", axes, probability=0.85)


@recipe("Unsqueeze")
def unsqueeze(s: Sketch) -> None:
    added = s.pick(1, 1, 2)
    rank = len(s.data(0, 5)) + added
    s.set("axes", [s.spell(axis, rank) for axis in sorted(s.rng.sample(range(rank), added))])


@recipe("Transpose")
def transpose(s: Sketch) -> None:
    rank = len(s.data(1))
    s.maybe("perm", s.rng.sample(range(rank), rank), probability=0.85)


@recipe("Concat")
def concat(s: Sketch) -> None:
    shape = list(s.data(1))
    axis = s.axis(len(shape))
    for place in range(1, s.pick(1, 2, 2, 2, 3, 5)):
        shape[axis] = s.between(1, 4)
        s.tensor(place, shape, 0.2)
    s.set("axis", axis)


@recipe("Split")
def split(s: Sketch) -> None:
    shape = s.shape(1)
    axis = s.maybe("axis", s.axis(len(shape)), probability=0.85) or 0
    s.outputs = s.pick(1, 2, 2, 2, 3, 4)
    parts = s.maybe("split", s.sizes(s.outputs), probability=0.6)
    shape[axis] = sum(parts) if parts else s.outputs * s.between(2, 3)
    if not parts and s.has("num_outputs"):
        s.set("num_outputs", s.outputs)
        shape[axis] -= s.chance(0.25)
    s.tensor(0, shape)


@recipe("Slice")
def slice_(s: Sketch) -> None:
    shape = s.data(1)
    axes = s.axes(len(shape))
    if s.maybe("axes", axes, probability=0.8) is None:
        axes = list(range(len(shape)))
    steps = s.maybe("steps", [s.pick(1, 1, 1, 2, 3, -1, -2) for _ in axes]) or [1] * len(axes)
    starts, ends = [], []
    for axis, step in zip(axes, steps, strict=True):
        size = shape[axis]
        start = s.between(0, size - 1)
        starts.append(start - size if s.chance(0.2) else start)
        ends.append(s.pick(s.between(start + 1, size), END) if step > 0 else s.pick(-size - 1, -END))
    s.set("starts", starts)
    s.set("ends", ends)


@recipe("Expand")
def expand(s: Sketch) -> None:
    target = s.shape(1)
    shape = s.tensor(0, [1 if s.chance(0.5) else size for size in target[s.pick(0, 0, 1) :]])
    s.set("shape", [*target[:-1], 1] if shape and s.chance(0.2) else target)


@recipe("Tile")
def tile(s: Sketch) -> None:
    s.set("repeats", [s.pick(1, 1, 2, 3) for _ in s.data(1)])


@recipe("Pad")
def pad(s: Sketch) -> None:
    shape = s.data(1)
    mode = s.maybe("mode", "constant", "reflect", "edge", "wrap" if s.version >= 19 else "constant", probability=0.7)
    axes = s.maybe("axes", s.axes(len(shape)), probability=0.25) or list(range(len(shape)))
    kept = 2 if len(axes) > 2 and s.chance(0.6) else 0
    pads = [s.between(0, min(2, shape[axis] - 1)) * (place >= kept) for place, axis in [*enumerate(axes)] * 2]
    if shape[axes[-1]] > 3 and s.chance(0.15):
        pads[-1] = -1
    s.set("pads", pads)
    if mode in (None, "constant"):
        s.maybe("value" if s.version < 11 else "constant_value", 0.0, 1.0)


def indices(s: Sketch, shape: list[int], size: int, constant: float = 0.5) -> None:
    s.tensor(1, shape, constant, [s.spell(s.between(0, size - 1), size) for _ in range(3)], steers=True)


@recipe("Gather")
def gather(s: Sketch) -> None:
    shape = s.shape(1)
    axis = s.maybe("axis", s.axis(len(shape)), probability=0.8) or 0
    table = s.chance(0.2)
    s.tensor(0, shape, table)
    indices(s, s.sizes(s.pick(0, 1, 1, 2, 2, 3)), shape[axis], 0 if table else 0.6)


@recipe("GatherElements ScatterElements")
@recipe("Scatter", in_units=False)
def by_elements(s: Sketch) -> None:
    shape = s.data(1)
    axis = s.maybe("axis", s.axis(len(shape)), probability=0.8) or 0
    picked = list(shape)
    picked[axis] = s.between(1, shape[axis])
    indices(s, picked, shape[axis])
    if s.op != "GatherElements":
        updates(s, picked)


def updates(s: Sketch, shape: list[int]) -> None:
    s.tensor(2, shape, 0.2)
    s.maybe("reduction", "none", "add", "mul", *(["max", "min"] if s.version >= 18 else []))


@recipe("GatherND ScatterND")
def by_coordinates(s: Sketch) -> None:
    shape = s.data(1)
    batch = s.maybe("batch_dims", 0, min(1, len(shape) - 1)) or 0
    depth = s.between(1, len(shape) - batch)
    outer = shape[:batch] + s.sizes(s.pick(0, 1, 1, 2))
    indices(s, [*outer, depth], min(shape[batch : batch + depth]))
    if s.op == "ScatterND":
        updates(s, outer + shape[depth:])


@recipe("DepthToSpace SpaceToDepth")
def blocks(s: Sketch) -> None:
    batch, channels, height, width = s.shape(4, 4)
    block = s.pick(2, 2, 3)
    deep = [batch, channels * block * block, height, width]
    s.tensor(0, deep if s.op == "DepthToSpace" else [batch, channels, height * block, width * block])
    s.set("blocksize", block)
    s.maybe("mode", "DCR", "CRD", probability=0.7)


@recipe("Trilu", in_units=False)
def trilu(s: Sketch) -> None:
    s.data(2)
    s.maybe("k", 0, 1, -1)
    s.maybe("upper", 0, 1)


@recipe("OneHot", in_units=False)
def one_hot(s: Sketch) -> None:
    for parameter in ("T1", "T2"):
        if s.chance(0.7):
            s.choose_type(parameter, "int64", "int64", "int32")
    rank = len(s.data(1, 4))
    s.set("depth", 5)
    s.set("values", [0, 1])
    s.maybe("axis", s.axis(rank + 1))


@recipe("Compress", in_units=False)
def compress(s: Sketch) -> None:
    shape = s.data(1)
    axis = s.maybe("axis", s.axis(len(shape)), probability=0.7)
    s.tensor(1, [math.prod(shape) if axis is None else shape[axis]], 0.4, [1, 0], steers=True)


@recipe("ReverseSequence", in_units=False)
def reverse_sequence(s: Sketch) -> None:
    shape, batch = s.data(2, 4), s.pick(0, 1)
    s.set("batch_axis", batch)
    s.set("time_axis", 1 - batch)
    s.set("sequence_lens", [shape[1 - batch]] * shape[batch])


@recipe("CenterCropPad", in_units=False)
def center_crop_pad(s: Sketch) -> None:
    rank = len(s.data(2, 4))
    s.set("shape", s.sizes(len(s.maybe("axes", s.axes(rank)) or range(rank))))


@recipe("EyeLike", in_units=False)
def eye_like(s: Sketch) -> None:
    s.data(2, 2)
    s.maybe("k", 0, 1)
    s.maybe("dtype", s.type_of("T2"))


@recipe("ConstantOfShape", in_units=False)
def constant_of_shape(s: Sketch) -> None:
    shape = s.shape(1)
    s.tensor(0, [len(shape)], 0, shape, steers=True)
    s.maybe("value", helper.make_tensor("value", s.type_of("T2"), [1], [1]), probability=0.8)


@recipe("Range", in_units=False)
def range_(s: Sketch) -> None:
    s.set("start", 0)
    s.tensor(1, [], 0, [6], steers=True)
    s.set("delta", s.pick(1, 2))
