"""Tiny files that each ask one question, most of them about a rule of the format that some runtime does not check."""

from collections.abc import Callable, Iterator
from typing import Any

from rig.litert.sketch import Shape, Sketch, Table, grid

IMAGE, ROW = [1, 4, 4, 4], [1, 4]
UNIT = {"stride_h": 1, "stride_w": 1}
BORDER = [[0, 0], [1, 1], [1, 1], [0, 0]]
Build = Callable[[Sketch], object]
Traps = Iterator[tuple[str, Build]]


def node(op: str, inputs: list[Any], result: Any, **options: Any) -> Build:  # noqa: ANN401
    """A list is the shape of a fed value, a tuple holds int32 constants, and a function makes the value itself."""

    def build(s: Sketch) -> None:
        def made(given: Any) -> int:  # noqa: ANN401
            if isinstance(given, tuple):
                return s.constant(given[0])
            return int(given(s)) if callable(given) else s.value(given) if isinstance(given, list) else -1

        s.add(op, [made(each) for each in inputs], [made(result) for _ in range(options.pop("times", 1))], **options)

    return build


def weight(*shape: int) -> Build:
    return lambda s: s.filled(shape)


def typed(shape: Shape, kind: str) -> Build:
    return lambda s: s.value(shape, kind)


def steps(shape: Shape, scale: float = 0.05, zero_point: int = 0) -> Build:
    return lambda s: s.value(shape, "int8", grid(scale, zero_point))


def convolution(*bias: Any, **options: Any) -> Build:
    return node("CONV_2D", [IMAGE, weight(4, 3, 3, 4), *bias], IMAGE, **UNIT, **options)


def int8_convolution(zero_point: int = 0, bias_scale: float = 0.0005, axis: int = 0) -> Build:
    def weights(s: Sketch) -> int:
        return s.filled([4, 1, 1, 4], "int8", ([0.01] * 4, [zero_point] * 4, axis))

    def bias(s: Sketch) -> int:
        return s.constant([1000] * 4, "int32", ([bias_scale] * 4, [0] * 4, 0))

    return node("CONV_2D", [steps(IMAGE), weights, bias], steps(IMAGE), **UNIT)


def edited(build: Build, part: Callable[[Table], Table], **fields: object) -> Build:
    return lambda s: (build(s), part(s.model).update(fields))


def chain(*ops: str, backwards: bool = False) -> Build:
    def build(s: Sketch) -> None:
        value = s.value(IMAGE)
        for op in ops:
            value = s.add(op, [value], s.value(IMAGE))
        s.graph["operators"] = s.graph["operators"][:: -1 if backwards else 1]

    return build


def weights_behind(shift: int) -> Build:
    def build(s: Sketch) -> None:
        convolution(weight(4))(s)
        data = s.model["buffers"][1].pop("data")
        s.model["buffers"][1] |= {"offset": 4096 + shift, "size": len(data)}
        s.model["behind"] = [0] * shift + data + [0] * 16

    return build


def first_output(choose: Callable[[Sketch], int]) -> Build:
    def build(s: Sketch) -> None:
        chain("ABS")(s)
        s.graph["outputs"] = [choose(s), 1]

    return build


def of_files() -> Traps:
    def code(model: Table) -> Table:
        first: Table = model["operator_codes"][0]
        return first

    plain = convolution(weight(4))
    yield "plain CONV_2D", plain
    yield "no TFL3 identifier", edited(plain, lambda model: model, identifier="\0\0\0\0")
    yield "version 2", edited(plain, lambda model: model, version=2)
    yield "buffer 0 holds data", edited(node("ABS", [ROW], ROW), lambda model: model["buffers"][0], data=[0] * 16)
    yield "only deprecated_builtin_code", edited(plain, code, builtin_code=0)
    yield "only builtin_code", edited(plain, code, deprecated_builtin_code=0)
    yield "operator version 99", edited(plain, code, version=99)
    yield "int8 CONV_2D marked version 1", int8_convolution()
    yield "BROADCAST_TO version 1", node("BROADCAST_TO", [ROW, ([2, 4],)], [2, 4], version=1)
    for title, shift in (("aligned", 0), ("4 off", 4), ("1 off", 1)):
        yield f"weights by offset, {title}", weights_behind(shift)
    yield "operators in order", chain("ABS", "EXP")
    yield "operators out of order", chain("ABS", "EXP", backwards=True)
    yield "wrong declared output shape", node("ABS", [ROW], [1, 1])
    yield "an input is an output", first_output(lambda _: 0)
    yield "a constant is an output", first_output(lambda s: s.filled([4]))
    yield "an output listed twice", first_output(lambda _: 1)


def of_options() -> Traps:
    kernel = weight(1, 3, 3, 4)
    yield "SOFTMAX with beta 1", node("SOFTMAX", [ROW], ROW, beta=1.0)
    yield "SOFTMAX with beta left out", node("SOFTMAX", [ROW], ROW, beta=0.0)
    yield "ADD without a table", node("ADD", [ROW, weight(1, 4)], ROW)
    yield "CONV_2D with fused TANH", convolution(weight(4), fused_activation_function="TANH")
    yield "CONV_2D bias -1", convolution(None)
    yield "CONV_2D two inputs", convolution()
    yield "DEPTHWISE bias left out", node("DEPTHWISE_CONV_2D", [IMAGE, kernel], IMAGE, depth_multiplier=1, **UNIT)
    yield "DEPTHWISE depth_multiplier 0", node("DEPTHWISE_CONV_2D", [IMAGE, kernel, weight(4)], IMAGE, **UNIT)
    yield "FULLY_CONNECTED bias -1", node("FULLY_CONNECTED", [ROW, weight(3, 4), None], [1, 3], keep_num_dims=False)
    both = {"align_corners": True, "half_pixel_centers": True}
    yield "RESIZE_BILINEAR both flags", node("RESIZE_BILINEAR", [IMAGE, ([8, 8],)], [1, 8, 8, 4], **both)


def strided(begin: int, end: int, step: int, result: Shape, shrinks: int = 0) -> Build:
    bounds = [([0, begin, 0, 0],), ([1, end, 4, 4],), ([1, step, 1, 1],)]
    return node("STRIDED_SLICE", [IMAGE, *bounds], result, shrink_axis_mask=shrinks)


def of_meanings() -> Traps:
    wide, twice, fused = [1, 4, 4, 8], {"stride_h": 2, "stride_w": 2}, {"fused_activation_function": "NONE"}
    spread = twice | {"dilation_h_factor": 2, "dilation_w_factor": 2}
    yield "grouped CONV_2D", node("CONV_2D", [wide, weight(8, 3, 3, 4), weight(8)], wide, **UNIT)
    yield "CONV_2D stride and dilation", node("CONV_2D", [[1, 8, 8, 4], weight(4, 3, 3, 4), weight(4)], IMAGE, **spread)
    yield "CONV_2D weights not constant", node("CONV_2D", [IMAGE, [4, 3, 3, 4], weight(4)], IMAGE, **UNIT)
    yield "GATHER index -1", node("GATHER", [[4, 4], ([-1],)], ROW, axis=0)
    yield "CONCATENATION axis -1", node("CONCATENATION", [ROW, ROW], [1, 8], axis=-1)
    yield "STRIDED_SLICE step 2", strided(0, 4, 2, [1, 2, 4, 4])
    yield "STRIDED_SLICE step -1", strided(3, 0, -1, [1, 3, 4, 4])
    for kind in ("int64", "int32"):
        yield f"ADD {kind}", node("ADD", [typed(ROW, kind)] * 2, typed(ROW, kind), **fused)
    yield "ADD broadcasts both ways", node("ADD", [[1, 4, 1, 4], [1, 1, 4, 4]], IMAGE, **fused)
    yield "ADD rank 3 + rank 2", node("ADD", [[2, 3, 4], [3, 4]], [2, 3, 4], **fused)
    dense = [[1, 5, 4], weight(3, 4), weight(3)]
    yield "FULLY_CONNECTED rank 3", node("FULLY_CONNECTED", dense, [1, 5, 3], keep_num_dims=True)
    yield (
        "AVERAGE_POOL_2D SAME of ones",
        node("AVERAGE_POOL_2D", [IMAGE], IMAGE, filter_height=3, filter_width=3, **UNIT),
    )
    single = [[1, 4, 4, 1], weight(1, 3, 3, 1), weight(1)]
    yield "SAME, stride 2, first tap only", node("CONV_2D", single, [1, 2, 2, 1], **twice)
    yield "one unsupported operator midway", chain("ABS", "FLOOR", "LOG_SOFTMAX", "EXP", "NEG", "ABS")


def of_limits() -> Traps:
    for count in (5, 6, 11):
        yield f"CONCATENATION of {count}", node("CONCATENATION", [ROW] * count, [1, 4 * count], axis=1)
    yield "SPLIT into 5", node("SPLIT", [(1,), [1, 10]], [1, 2], num_splits=5, times=5)
    sparse = {"filter_height": 1, "filter_width": 1, "stride_h": 2, "stride_w": 2}
    yield "MAX_POOL_2D 1x1 stride 2", node("MAX_POOL_2D", [IMAGE], [1, 2, 2, 4], **sparse)
    yield "PAD rank 2", node("PAD", [[2, 4], (BORDER[:2],)], [2, 6])
    yield (
        "BATCH_MATMUL constant on the left",
        node("BATCH_MATMUL", [weight(1, 3, 4), [1, 4, 5]], [1, 3, 5], adj_x=False),
    )
    yield "BATCH_MATMUL rank 3", node("BATCH_MATMUL", [[2, 3, 4], [2, 4, 5]], [2, 3, 5], adj_x=False)
    yield "SOFTMAX rank 3", node("SOFTMAX", [[2, 3, 4]], [2, 3, 4], beta=1.0)
    yield "GATHER 1-D indices", node("GATHER", [weight(8, 4), typed([3], "int32")], [3, 4], axis=0)
    yield "STRIDED_SLICE shrinks an axis", strided(1, 2, 1, [1, 4, 4], shrinks=2)


def of_ranks() -> Traps:
    for rank in (5, 6, 7):
        cube, half = [2] * rank, [2] * (rank - 1) + [1]
        last = [1] * (rank - 1) + [2]
        yield f"ADD broadcast rank {rank}", node("ADD", [cube, last], cube, fused_activation_function="NONE")
        yield f"RESHAPE rank {rank}", node("RESHAPE", [[1, 2**rank], (cube,)], cube)
        yield f"TRANSPOSE rank {rank}", node("TRANSPOSE", [cube, (list(range(rank))[::-1],)], cube)
        yield f"SLICE rank {rank}", node("SLICE", [cube, ([0] * rank,), (half,)], half)


def of_int8() -> Traps:
    def dequantized(s: Sketch) -> int:
        return s.add("DEQUANTIZE", [s.filled([4, 1], "int8", ([0.1, 0.2, 0.3, 0.4], [0] * 4, 0))], s.value([4, 1]))

    def channels(shape: Shape, kind: str, *scales: float) -> Build:
        return lambda s: s.filled(shape, kind, (list(scales), [0, 0], 0))

    yield "DEQUANTIZE per channel", node("ADD", [[4, 1], dequantized], [4, 1], fused_activation_function="NONE")
    yield "weight zero point 3", int8_convolution(zero_point=3)
    yield "bias scale 2x the product", int8_convolution(bias_scale=0.001)
    yield "scales on weight axis 3", int8_convolution(axis=3)
    for parts in (256, 255):
        yield f"SOFTMAX out 1/{parts}, -128", node("SOFTMAX", [steps(ROW)], steps(ROW, 1 / parts, -128), beta=1.0)
    for parts in (256, 200):
        yield f"LOGISTIC out 1/{parts}, -128", node("LOGISTIC", [steps(ROW)], steps(ROW, 1 / parts, -128))
    yield "TANH out 1/100, 0", node("TANH", [steps(ROW)], steps(ROW, 0.01))
    yield "CONCATENATION of two scales", node("CONCATENATION", [steps(ROW, 0.1), steps(ROW)], steps([1, 8]), axis=1)
    window = {"filter_height": 2, "filter_width": 2, **UNIT}
    yield "MAX_POOL_2D changes scale", node("MAX_POOL_2D", [steps(IMAGE)], steps(IMAGE, 0.1), **window)
    yield "RESHAPE changes scale", node("RESHAPE", [steps(ROW), ([2, 2],)], steps([2, 2], 0.1))
    yield "PAD, zero point -7", node("PAD", [steps(IMAGE, 0.1, -7), (BORDER,)], steps([1, 6, 6, 4], 0.1, -7))
    dense = [steps(ROW), channels([2, 4], "int8", 0.01, 0.03), channels([2], "int32", 0.0005, 0.0015)]
    yield "FULLY_CONNECTED per channel", node("FULLY_CONNECTED", dense, steps([1, 2]), keep_num_dims=False)


UNARY = "ABS CEIL COS ELU EXP FLOOR GELU HARD_SWISH LOG LOGISTIC LOG_SOFTMAX NEG RELU RELU6 RELU_N1_TO_1 RELU_0_TO_1"
BINARY = "POW MAXIMUM MINIMUM SQUARED_DIFFERENCE FLOOR_DIV FLOOR_MOD"


def of_floats() -> Traps:
    padded, doubled, volume, halved = [1, 6, 6, 4], [1, 8, 8, 4], [1, 2, 4, 4, 4], [1, 4, 4, 2]
    fused = {"fused_activation_function": "NONE"}
    rows: list[tuple[str, list[Any], Any, Table]] = [
        (f"{UNARY} ROUND RSQRT SIGN SIN SQRT SQUARE TANH", [IMAGE], IMAGE, {}),
        ("ADD SUB MUL DIV", [IMAGE, weight(4)], IMAGE, fused),
        (BINARY, [IMAGE, weight(4)], IMAGE, {}),
        ("MEAN SUM REDUCE_MAX REDUCE_MIN REDUCE_PROD", [IMAGE, ([3],)], [1, 4, 4, 1], {"keep_dims": True}),
        ("AVERAGE_POOL_2D MAX_POOL_2D", [IMAGE], IMAGE, {"filter_height": 3, "filter_width": 3, **UNIT}),
        ("PAD", [IMAGE, (BORDER,)], padded, {}),
        ("PADV2", [IMAGE, (BORDER,), weight(1)], padded, {}),
        ("MIRROR_PAD", [IMAGE, (BORDER,)], padded, {"mode": "REFLECT"}),
        ("RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR", [IMAGE, ([8, 8],)], doubled, {"half_pixel_centers": True}),
        ("TRANSPOSE_CONV", [(doubled,), weight(4, 2, 2, 4), IMAGE, weight(4)], doubled, {"stride_h": 2, "stride_w": 2}),
        ("BATCH_MATMUL", [[1, 2, 3, 4], [1, 2, 5, 4]], [1, 2, 3, 5], {"adj_y": True}),
        ("PRELU", [IMAGE, weight(1, 1, 4)], IMAGE, {}),
        ("LEAKY_RELU", [IMAGE], IMAGE, {"alpha": 0.1}),
        ("RESHAPE", [IMAGE, ([1, 64],)], [1, 64], {}),
        ("SQUEEZE", [IMAGE], [4, 4, 4], {"squeeze_dims": [0]}),
        ("EXPAND_DIMS", [[4, 4, 4], (0,)], IMAGE, {}),
        ("TRANSPOSE", [IMAGE, ([0, 3, 1, 2],)], IMAGE, {}),
        ("SLICE", [IMAGE, ([0, 0, 0, 1],), (halved,)], halved, {}),
        ("SPLIT", [(3,), IMAGE], halved, {"num_splits": 2, "times": 2}),
        ("SPLIT_V", [IMAGE, ([2, 2],), (3,)], halved, {"num_splits": 2, "times": 2}),
        ("PACK", [[4, 4], [4, 4]], [2, 4, 4], {"values_count": 2}),
        ("UNPACK", [[2, 4, 4]], [4, 4], {"num": 2, "times": 2}),
        ("GATHER", [weight(8, 4), typed([1, 3], "int32")], [1, 3, 4], {"axis": 0}),
        ("EMBEDDING_LOOKUP", [typed([3], "int32"), weight(8, 4)], [3, 4], {}),
        ("GATHER_ND", [[4, 4], ([[1], [2]],)], [2, 4], {}),
        ("TILE", [IMAGE, ([1, 2, 2, 1],)], doubled, {}),
        ("BROADCAST_TO", [[1, 1, 4, 4], (IMAGE,)], IMAGE, {}),
        ("SELECT_V2", [typed(IMAGE, "bool"), IMAGE, IMAGE], IMAGE, {}),
        ("ARG_MAX", [IMAGE, (3,)], typed([1, 4, 4], "int32"), {"output_type": "INT32"}),
        ("CUMSUM", [IMAGE, (3,)], IMAGE, {"exclusive": False}),
        ("DEPTH_TO_SPACE", [IMAGE], [1, 8, 8, 1], {"block_size": 2}),
        ("SPACE_TO_DEPTH", [IMAGE], [1, 2, 2, 16], {"block_size": 2}),
        ("L2_NORMALIZATION", [IMAGE], IMAGE, fused),
        ("LOCAL_RESPONSE_NORMALIZATION", [IMAGE], IMAGE, {"radius": 1, "bias": 1.0, "alpha": 0.1, "beta": 0.75}),
        ("CAST", [typed(IMAGE, "int32")], IMAGE, {}),
        ("REVERSE_V2", [IMAGE, ([1],)], IMAGE, {}),
        ("CONV_3D", [volume, weight(1, 3, 3, 4, 4), weight(4)], volume, {"stride_d": 1, **UNIT}),
    ]
    for ops, inputs, result, options in rows:
        yield from ((op, node(op, inputs, result, **options)) for op in ops.split())


def traps() -> dict[str, Table]:
    """By title, such as `file: operators out of order`."""
    groups = {"file": of_files, "options": of_options, "meaning": of_meanings, "limit": of_limits, "rank": of_ranks}
    models = {}
    for group, members in (groups | {"int8": of_int8, "float": of_floats}).items():
        for title, build in members():
            sketch = Sketch(seed=title)
            build(sketch)
            models[f"{group}: {title}"] = sketch.finish()
    return models
