"""How one node of each LiteRT operator is drawn: its types, ranks, options and quantization vary."""

import math
from collections.abc import Callable

import numpy as np

from rig.litert.sketch import QUANTIZED, Grid, Shape, Sketch, grid

Recipe = Callable[[Sketch, str], object]
# The seed chooses among an operator's forms in turn, so that few seeds reach them all.
NUMBERS = ("float32", "int8", "int16", "uint8", "int32", "float32", "int8", "int64", "float16", "int8")
DATA = (*NUMBERS, "bool")
REALS = ("float32", "int8", "int16", "uint8", "float32", "int8")
WEIGHTED = ("float32", "int8", "half", "int16", "hybrid", "uint8", "int8", "weights")
RECIPES: dict[str, tuple[Recipe, tuple[str, ...]]] = {}


def recipe(ops: str, forms: tuple[str, ...]) -> Callable[[Recipe], Recipe]:
    def register(function: Recipe) -> Recipe:
        RECIPES.update(dict.fromkeys(ops.split(), (function, forms)))
        return function

    return register


def activation(s: Sketch) -> dict[str, str]:
    return {"fused_activation_function": s.pick(*["NONE"] * 9, *["RELU", "RELU6"] * 4, "RELU_N1_TO_1", "TANH")}


def setting(s: Sketch, numbers: object, *, wide: bool = False) -> int:
    return s.constant(numbers, "int64" if wide and s.chance(0.15) else "int32")


def any_axis(s: Sketch, rank: int) -> tuple[int, int]:
    """Counted from the front, and as it is written."""
    axis = s.random.randrange(rank)
    return axis, axis - rank if s.chance(0.3) else axis


def moved(s: Sketch, data: int, shape: Shape) -> int:
    """The result of an operator that only moves data; now and then on a grid of its own, against the rules."""
    return s.value(shape) if s.chance(0.06) else s.like(data, shape)


def fixed_grid(op: str, kind: str) -> Grid | None:
    middle = {"int8": 0, "uint8": 128}.get(kind)
    if middle is None:
        return grid(1 / 32768) if kind == "int16" else None
    if op == "LOG_SOFTMAX":
        return grid(1 / 16, middle + 127)
    return grid(1 / 256, middle - 128) if op in ("LOGISTIC", "SOFTMAX") else grid(1 / 128, middle)


@recipe("ABS NEG SIGN SQUARE ZEROS_LIKE RELU", NUMBERS)
@recipe("CEIL COS ELU EXP FLOOR GELU HARD_SWISH LEAKY_RELU LOG RELU6 RELU_0_TO_1 RELU_N1_TO_1 ROUND RSQRT SIN", REALS)
@recipe("SQRT", REALS)
@recipe("LOGICAL_NOT", ("bool",))
def unary(s: Sketch, op: str) -> None:
    shape = s.shape()
    options = {"LEAKY_RELU": {"alpha": s.pick(0.1, 0.2, 0.01, 1.5)}, "GELU": {"approximate": s.chance(0.5)}}
    positive = grid(0.02, -128) if s.type == "int8" and op in ("LOG", "SQRT", "RSQRT") else None
    s.add(op, [s.value(shape, on=positive)], s.value(shape), **options.get(op, {}))


@recipe("LOGISTIC TANH SOFTMAX LOG_SOFTMAX L2_NORMALIZATION", REALS)
def bounded(s: Sketch, op: str) -> None:
    shape = s.shape()
    options = {"SOFTMAX": {"beta": s.pick(1.0, 1.0, 1.0, 0.5)}, "L2_NORMALIZATION": {"fused_activation_function": 0}}
    result = s.value(shape, on=None if s.chance(0.1) else fixed_grid(op, s.type))
    s.add(op, [s.value(shape)], result, **options.get(op, {}))


def partner(s: Sketch, shape: Shape) -> list[int]:
    """A shape that broadcasts to this one."""
    thinned = [s.pick(1, size) for size in shape]
    return list(s.pick(shape, shape, shape, [], [1], shape[-1:], thinned, thinned[1:]))


@recipe("ADD SUB MUL", (*NUMBERS, "half"))
@recipe("DIV MAXIMUM MINIMUM SQUARED_DIFFERENCE FLOOR_DIV FLOOR_MOD POW", NUMBERS)
@recipe("EQUAL NOT_EQUAL LESS LESS_EQUAL GREATER GREATER_EQUAL", DATA)
@recipe("LOGICAL_AND LOGICAL_OR", ("bool",))
@recipe("ATAN2", ("float32",))
@recipe("BITWISE_XOR RIGHT_SHIFT", ("int32",))
def binary(s: Sketch, op: str) -> None:
    shape = s.shape()
    first = s.value(shape)
    shared = s.grid_of(first) if op in ("MAXIMUM", "MINIMUM") and s.chance(0.85) else None
    if op in ("DIV", "FLOOR_DIV", "FLOOR_MOD") and "int" in s.type:  # Or a divisor would be 0 now and then.
        divisor = s.filled(partner(s, shape), on=grid(0.1) if s.type in QUANTIZED else None)
        s.add(op, [first, divisor], s.value(shape), **(activation(s) if op == "DIV" else {}))
        return
    inputs = [first, first if s.chance(0.05) else s.operand(partner(s, shape), on=shared)]
    result = s.value(shape, "bool" if "EQUAL" in op or op in ("LESS", "GREATER") else "", shared)
    options = activation(s) if op in ("ADD", "SUB", "MUL", "DIV") else {}
    s.add(op, inputs[:: s.pick(1, 1, 1, -1)], result, **options)


@recipe("PRELU", (*REALS, "half"))
def prelu(s: Sketch, op: str) -> None:
    shape = s.shape(2, 3, 4, 4, 4)
    slopes = s.pick(shape[-1:], [1] * (len(shape) - 2) + shape[-1:], shape[1:], [1])
    s.add(op, [s.value(shape), s.operand(slopes, 0.9)], s.value(shape))


@recipe("ADD_N", NUMBERS)
def add_n(s: Sketch, op: str) -> None:
    first = s.value(s.shape())
    s.add(op, [first, *(s.like(first) for _ in range(s.pick(1, 2)))], s.like(first))


@recipe("SELECT SELECT_V2", DATA)
def select(s: Sketch, op: str) -> None:
    shape = s.shape()
    first = s.value(shape)
    condition, second = (shape if op == "SELECT" else partner(s, shape) for _ in range(2))
    s.add(op, [s.value(condition, "bool"), first, s.operand(second, on=s.grid_of(first))], s.like(first))


@recipe("CAST", DATA)
def cast(s: Sketch, op: str) -> None:
    shape = s.shape()
    values = [s.value(shape), s.value(shape, s.pick(*DATA))]
    for value in values:
        s.graph["tensors"][value].pop("quantization", None)
    s.add(op, values[:1], values[1])


@recipe("QUANTIZE", REALS)
def quantize(s: Sketch, op: str) -> None:
    shape = s.shape()
    s.add(op, [s.value(shape)], s.value(shape, s.pick("int8", "int8", "uint8", "int16")))


@recipe("DEQUANTIZE", ("int8", "uint8", "int16", "float16"))
def dequantize(s: Sketch, op: str) -> None:
    shape = s.shape()
    s.add(op, [s.value(shape)], s.value(shape, "float32"))


def weights(s: Sketch, data: int, shape: Shape, axis: int, *, biased: bool = True) -> list[int]:
    """Those of a layer that reads `data`, and their bias."""
    channels = shape[axis]
    if s.form not in (*QUANTIZED, "hybrid", "weights"):
        return [s.operand(shape, 0.9), s.filled([channels]) if biased else -1]
    count = channels if s.form != "uint8" and s.chance(0.7) else 1
    scales = [s.pick(0.002, 0.004) for _ in range(count)]
    on = (scales, [3 if s.form == "uint8" else 0] * count, axis if count > 1 else 0)
    stored = s.filled(shape, "uint8" if s.form == "uint8" else "int8", on)
    if s.form == "weights":
        stored = s.add("DEQUANTIZE", [stored], s.value(shape))
    if not (own := s.grid_of(data)):
        return [stored, s.filled([channels]) if biased else -1]
    products = [float(np.float32(own[0][0]) * np.float32(scale)) for scale in scales]
    bias = s.filled([channels], "int64" if s.form == "int16" else "int32", (products, [0] * count, 0))
    return [stored, bias if biased else -1]


def window(s: Sketch, *, dilates: bool) -> tuple[list[int], list[int], list[int], dict[str, object]]:
    """The batch and sides of an image and of the result, the kernel, and the options."""
    kernel = s.pick([1, 1], [3, 3], [3, 3], [2, 2], [5, 1], [1, 3], [9, 9] if not dilates else [3, 2])
    strides = s.pick([1, 1], [1, 1], [1, 1], [2, 2], [2, 2], [2, 1], [3, 3], [4, 4])
    dilation = s.pick(1, 1, 1, 2, 3) if dilates else 1
    reach = [(size - 1) * dilation + 1 for size in kernel]
    sides = [size + s.pick(0, 1, 4, 5) for size in reach]
    padding = s.pick("SAME", "VALID")
    spans = sides if padding == "SAME" else [side - size + 1 for side, size in zip(sides, reach, strict=True)]
    results = [math.ceil(span / stride) for span, stride in zip(spans, strides, strict=True)]
    options = {"padding": padding, "stride_h": strides[0], "stride_w": strides[1], **activation(s)}
    options |= {"dilation_h_factor": dilation, "dilation_w_factor": dilation} if dilates else {}
    batch = s.pick(1, 1, 1, 2)
    return [batch, *sides], [batch, *results], kernel, options


@recipe("CONV_2D", WEIGHTED)
def convolution(s: Sketch, op: str) -> None:
    image, result, kernel, options = window(s, dilates=True)
    groups, each, outputs = s.pick(1, 1, 1, 1, 2), s.pick(1, 3, 4), s.pick(2, 4, 8)
    data = s.value([*image, groups * each])
    s.add(op, [data, *weights(s, data, [outputs, *kernel, each], 0)], s.value([*result, outputs]), **options)


@recipe("DEPTHWISE_CONV_2D", WEIGHTED)
def depthwise(s: Sketch, op: str) -> None:
    image, result, kernel, options = window(s, dilates=True)
    channels, multiplier = s.pick(1, 3, 4), s.pick(1, 1, 1, 2)
    data = s.value([*image, channels])
    inputs = [data, *weights(s, data, [1, *kernel, channels * multiplier], 3)]
    s.add(op, inputs, s.value([*result, channels * multiplier]), depth_multiplier=multiplier, **options)


@recipe("TRANSPOSE_CONV", WEIGHTED)
def transposed(s: Sketch, op: str) -> None:
    size, stride, side, padding = s.pick(1, 2, 3, 4), s.pick(1, 2, 2, 2, 3), s.pick(2, 3), s.pick("SAME", "VALID")
    grown = side * stride + (0 if padding == "SAME" else max(size - stride, 0))
    data, shape = s.value([1, side, side, 3]), [1, grown, grown, 4]
    kernel, bias = weights(s, data, [4, size, size, 3], 0, biased=s.chance(0.7))
    inputs = [setting(s, shape), kernel, data, bias][: 3 + (bias >= 0)]
    s.add(op, inputs, s.value(shape), padding=padding, stride_h=stride, stride_w=stride, **activation(s))


@recipe("AVERAGE_POOL_2D MAX_POOL_2D L2_POOL_2D", REALS)
def pool(s: Sketch, op: str) -> None:
    image, result, kernel, options = window(s, dilates=False)
    data = s.value([*image, 3])
    s.add(op, [data], moved(s, data, [*result, 3]), filter_height=kernel[0], filter_width=kernel[1], **options)


@recipe("FULLY_CONNECTED", WEIGHTED)
def fully_connected(s: Sketch, op: str) -> None:
    shape, outputs, keeps = s.shape(2, 2, 3, 4, 5), s.pick(1, 4, 5), s.chance(0.5)
    data = s.value(shape)
    result = [*shape[:-1], outputs] if keeps else [math.prod(shape[:-1]), outputs]
    inputs = [data, *weights(s, data, [outputs, shape[-1]], 0, biased=s.chance(0.7))]
    s.add(op, inputs, s.value(result), keep_num_dims=keeps, **activation(s))


@recipe("BATCH_MATMUL", (*REALS, "half", "hybrid"))
def batch_matmul(s: Sketch, op: str) -> None:
    *batch, rows, inner = s.shape(2, 3, 3, 4, 4, 5)
    turns = s.chance(0.2), s.chance(0.3)
    left = s.value([*batch, *[rows, inner][:: -1 if turns[0] else 1]])
    shape = [*s.pick(batch, batch, []), *[inner, 3][:: -1 if turns[1] else 1]]
    right = s.filled(shape, "int8", grid(0.01)) if s.form == "hybrid" else s.operand(shape)
    s.add(op, [left, right], s.value([*batch, rows, 3]), adj_x=turns[0], adj_y=turns[1])


@recipe("MEAN SUM REDUCE_MAX REDUCE_MIN REDUCE_PROD", NUMBERS)
@recipe("REDUCE_ALL REDUCE_ANY", ("bool",))
def reduction(s: Sketch, op: str) -> None:
    shape, keeps = s.shape(), s.chance(0.5)
    axes = dict(any_axis(s, len(shape)) for _ in range(s.pick(1, 1, 2)))
    result = [1 if axis in axes else size for axis, size in enumerate(shape) if keeps or axis not in axes]
    data = s.value(shape)
    output = s.value(result) if op in ("MEAN", "SUM") else moved(s, data, result)
    s.add(op, [data, setting(s, list(axes.values()))], output, keep_dims=keeps)


@recipe("ARG_MAX ARG_MIN", NUMBERS)
def arg_extreme(s: Sketch, op: str) -> None:
    shape, kind = s.shape(), s.pick("int32", "int32", "int64")
    axis, written = s.pick((len(shape) - 1, -1), any_axis(s, len(shape)))
    result = s.value(shape[:axis] + shape[axis + 1 :], kind)
    s.add(op, [s.value(shape), setting(s, written)], result, output_type=kind.upper())


@recipe("CUMSUM", NUMBERS)
def cumsum(s: Sketch, op: str) -> None:
    shape = s.shape()
    axis = setting(s, any_axis(s, len(shape))[1])
    s.add(op, [s.value(shape), axis], s.value(shape), exclusive=s.chance(0.2), reverse=s.chance(0.2))


@recipe("TOPK_V2", NUMBERS)
def top_k(s: Sketch, op: str) -> None:
    shape = s.shape()
    data, result = s.value(shape), [*shape[:-1], 1]
    s.add(op, [data, setting(s, 1)], [s.like(data, result), s.value(result, "int32")])


@recipe("RESHAPE", DATA)
def reshape(s: Sketch, op: str) -> None:
    shape = s.shape()
    result = s.pick([math.prod(shape)], [1, math.prod(shape)], shape[::-1], [1, *shape], [math.prod(shape), 1, 1, 1])
    data, written = s.value(shape), [-1, *result[1:]] if s.chance(0.3) else result
    if s.chance(0.15):
        s.add(op, [data], moved(s, data, result), new_shape=written)
    else:
        s.add(op, [data, setting(s, written)], moved(s, data, result))


@recipe("SQUEEZE EXPAND_DIMS", DATA)
def unit_axis(s: Sketch, op: str) -> None:
    shape = s.shape(1, 2, 3, 3, 4)
    axis = s.random.randrange(len(shape) + 1)
    longer = [*shape[:axis], 1, *shape[axis:]]
    data = s.value(longer if op == "SQUEEZE" else shape)
    if op == "SQUEEZE":
        s.add(op, [data], s.like(data, shape), squeeze_dims=[axis])
    else:
        s.add(op, [data, setting(s, axis)], s.like(data, longer))


@recipe("TRANSPOSE", DATA)
def transpose(s: Sketch, op: str) -> None:
    shape = s.shape()
    order = s.random.sample(range(len(shape)), len(shape))
    data = s.value(shape)
    s.add(op, [data, setting(s, order)], moved(s, data, [shape[axis] for axis in order]))


@recipe("REVERSE_V2", DATA)
def reverse(s: Sketch, op: str) -> None:
    shape = s.shape()
    data = s.value(shape)
    s.add(op, [data, setting(s, [any_axis(s, len(shape))[1]])], s.like(data))


@recipe("CONCATENATION PACK", DATA)
def join(s: Sketch, op: str) -> None:
    shape, count = s.shape(), s.pick(1, 2, 2, 2, 2, 3, 4, 6, 11)
    axis, written = any_axis(s, len(shape) + (op == "PACK"))
    first = s.value(shape)
    inputs = [first, *(s.operand(shape, 0.15, s.grid_of(first)) for _ in range(count - 1))]
    if op == "PACK":
        s.add(op, inputs, s.like(first, [*shape[:axis], count, *shape[axis:]]), values_count=count, axis=written)
    else:
        s.add(op, inputs, moved(s, first, [*shape[:axis], count * shape[axis], *shape[axis + 1 :]]), axis=written)


@recipe("SPLIT SPLIT_V UNPACK", DATA)
def split(s: Sketch, op: str) -> None:
    shape, count = s.shape(), s.pick(1, 2, 2, 2, 3, 4, 5)
    axis, written = any_axis(s, len(shape))
    data = s.value([*shape[:axis], count * (1 if op == "UNPACK" else shape[axis]), *shape[axis + 1 :]])
    parts = [s.like(data, shape[:axis] + shape[axis + 1 :] if op == "UNPACK" else shape) for _ in range(count)]
    if op == "UNPACK":
        s.add(op, [data], parts, num=count, axis=written)
    elif op == "SPLIT":
        s.add(op, [setting(s, written), data], parts, num_splits=count)
    else:
        s.add(op, [data, setting(s, [shape[axis]] * count), setting(s, written)], parts, num_splits=count)


@recipe("SLICE", DATA)
def plain_slice(s: Sketch, op: str) -> None:
    shape, kind = s.shape(), s.pick(*["int32"] * 6, "int64")
    starts = [s.pick(0, 0, size // 2) for size in shape]
    sizes = [size - start for size, start in zip(shape, starts, strict=True)]
    data, written = s.value(shape), [-1, *sizes[1:]] if s.chance(0.2) else sizes
    s.add(op, [data, s.constant(starts, kind), s.constant(written, kind)], moved(s, data, sizes))


@recipe("STRIDED_SLICE", DATA)
def strided_slice(s: Sketch, op: str) -> None:
    shape = s.shape()
    axis, kind = s.random.randrange(len(shape)), s.pick("tail", "tail", "range", "range", "step", "back", "shrink")
    size = shape[axis]
    own = {"tail": (-1, 0, 1), "step": (0, size, 2), "back": (-1, 0, -1), "shrink": (0, 1, 1)}.get(kind, (0, size, 1))
    length = {"tail": [1], "step": [(size + 1) // 2], "shrink": []}.get(kind, [size])
    bounds = [own if place == axis else (0, 0, 1) for place in range(len(shape))]
    others = (1 << len(shape)) - 1 - (1 << axis)
    masks = {"begin_mask": others, "end_mask": others | (kind in ("tail", "back")) << axis}
    data = s.value(shape)
    inputs = [data, *(setting(s, column) for column in zip(*bounds, strict=True))]
    result = s.like(data, [*shape[:axis], *length, *shape[axis + 1 :]])
    s.add(op, inputs, result, shrink_axis_mask=(kind == "shrink") << axis, **masks)


@recipe("PAD PADV2 MIRROR_PAD", NUMBERS)
def pad(s: Sketch, op: str) -> None:
    shape = s.shape()
    pads = [[s.pick(0, 1) if size > 1 else 0 for _ in range(2)] for size in shape]
    data = s.value(shape)
    inputs = [data, setting(s, pads, wide=True), *([s.filled([], on=s.grid_of(data))] if op == "PADV2" else [])]
    options = {"mode": s.pick("REFLECT", "SYMMETRIC")} if op == "MIRROR_PAD" else {}
    s.add(op, inputs, moved(s, data, [size + sum(own) for size, own in zip(shape, pads, strict=True)]), **options)


@recipe("TILE BROADCAST_TO", DATA)
def repeat(s: Sketch, op: str) -> None:
    shape = s.shape()
    times = [s.pick(1, 2) if size == 1 or op == "TILE" else 1 for size in shape]
    data, result = s.value(shape), [size * count for size, count in zip(shape, times, strict=True)]
    s.add(op, [data, setting(s, times if op == "TILE" else result, wide=True)], s.like(data, result))


@recipe("GATHER", DATA)
def gather(s: Sketch, op: str) -> None:
    shape, picks, kind = s.shape(), s.pick([2], [2], [2], [1, 3], []), s.pick("int32", "int32", "int32", "int64")
    axis, written = s.pick((0, 0), any_axis(s, len(shape)))
    known = s.chance(0.5)
    data = s.operand(shape, 0 if known else 0.5)
    indices = s.constant(np.zeros(picks), kind) if known else s.value(picks, kind)
    s.add(op, [data, indices], s.like(data, [*shape[:axis], *picks, *shape[axis + 1 :]]), axis=written)


@recipe("GATHER_ND", DATA)
def gather_nd(s: Sketch, op: str) -> None:
    shape = s.shape()
    data = s.value(shape)
    s.add(op, [data, setting(s, [[0], [0]], wide=True)], s.like(data, [2, *shape[1:]]))


@recipe("EMBEDDING_LOOKUP", ("float32", "hybrid", "int8"))
def embedding(s: Sketch, op: str) -> None:
    table = s.filled([5, 4], *(("int8", grid(0.1)) if s.form != "float32" else ()))
    s.add(op, [s.value([3], "int32"), table], s.value([3, 4], on=grid(0.1) if s.form == "int8" else None))


@recipe("DYNAMIC_UPDATE_SLICE", DATA)
def update_slice(s: Sketch, op: str) -> None:
    shape = s.shape()
    data = s.value(shape)
    starts = setting(s, [0] * len(shape)) if s.chance(0.3) else s.value([len(shape)], "int32")
    s.add(op, [data, s.like(data, [*shape[:-1], 1]), starts], s.like(data))


@recipe("RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR", REALS)
def resize(s: Sketch, op: str) -> None:
    shape, mode = s.shape(4), s.pick("", "align_corners", "half_pixel_centers")
    factors = s.pick([2, 2], [2, 2], [4, 4], [3, 3], [2, 4], [1, 1], [0.5, 0.5])
    corner = int(mode == "align_corners" and s.chance(0.7))
    sides = [max(int((side - corner) * by) + corner, 1) for side, by in zip(shape[1:3], factors, strict=True)]
    data, options = s.value(shape), {each: each == mode for each in ("align_corners", "half_pixel_centers")}
    s.add(op, [data, setting(s, sides)], s.like(data, [shape[0], *sides, shape[3]]), **options)


@recipe("DEPTH_TO_SPACE SPACE_TO_DEPTH SPACE_TO_BATCH_ND BATCH_TO_SPACE_ND", NUMBERS)
def blocks(s: Sketch, op: str) -> None:
    batch, height, width, channels = s.shape(4)
    packed = [batch, height, width, 4 * channels] if "DEPTH" in op else [4 * batch, height, width, channels]
    source, result = [[batch, 2 * height, 2 * width, channels], packed][:: 1 if op.startswith("SPACE") else -1]
    data = s.value(source)
    if "DEPTH" in op:
        s.add(op, [data], s.like(data, result), block_size=2)
    else:
        s.add(op, [data, setting(s, [2, 2]), setting(s, [[0, 0], [0, 0]])], s.like(data, result))


@recipe("SHAPE", DATA)
def shape_of(s: Sketch, op: str) -> None:
    shape, kind = s.shape(), s.pick("int32", "int32", "int64")
    s.add(op, [s.value(shape)], s.value([len(shape)], kind), out_type=kind.upper())


@recipe("FILL", DATA)
def fill(s: Sketch, op: str) -> None:
    shape, number = s.shape(), s.value([])
    s.add(op, [setting(s, shape), number], s.like(number, shape))


@recipe("ONE_HOT", ("float32", "int32"))
def one_hot(s: Sketch, op: str) -> None:
    shape = s.shape(1, 2, 3)
    inputs = [s.value(shape, "int32"), setting(s, 5), s.filled([]), s.filled([])]
    s.add(op, inputs, s.value([*shape, 5]), axis=-1)
