"""Drawn models of several operators, for what depends on a node's neighbours: partitions, state and control flow."""

from rig.litert.recipes import fixed_grid, recipe, setting, weights
from rig.litert.sketch import Sketch

WINDOW = {"stride_h": 1, "stride_w": 1}


def layer(s: Sketch, data: int, other: int) -> int:
    """One or a few operators that keep the shape of an image. Each delegate leaves some of them."""
    shape = s.tensor(data)["shape"]
    op = s.pick(
        *["CONV_2D", "ADD"] * 3, "DEPTHWISE_CONV_2D", "MUL", "MAX_POOL_2D", "LOGISTIC", "RESHAPE", "LOG_SOFTMAX"
    )
    if op == "CONV_2D":
        inputs = [data, *weights(s, data, [shape[3], 1, 1, shape[3]], 0)]
        return s.add(op, inputs, s.value(shape), fused_activation_function=s.pick("NONE", "RELU"), **WINDOW)
    if op == "DEPTHWISE_CONV_2D":
        inputs = [data, *weights(s, data, [1, 3, 3, shape[3]], 3)]
        return s.add(op, inputs, s.value(shape), depth_multiplier=1, **WINDOW)
    if op in ("ADD", "MUL"):
        second = s.filled(shape[3:]) if s.chance(0.3) else other
        return s.add(op, [data, second], s.value(shape), fused_activation_function="NONE")
    if op == "MAX_POOL_2D":
        return s.add(op, [data], s.like(data), filter_height=2, filter_width=2, **WINDOW)
    if op == "RESHAPE":
        longer = s.add("EXPAND_DIMS", [data, setting(s, 0)], s.like(data, [1, *shape]))
        return s.add(op, [longer, setting(s, shape)], s.like(data))
    return s.add(op, [data], s.value(shape, on=fixed_grid(op, s.type)))


@recipe("branches", ("float32", "int8", "half", "int8", "hybrid", "uint8", "int16"))
def branches(s: Sketch, _: str) -> None:
    values = [s.value([1, 4, 4, 4])]
    for _step in range(s.pick(4, 6, 9)):
        values.append(layer(s, s.pick(*values[-2:]), s.pick(*values)))


@recipe("gated", ("float32",))
def gated(s: Sketch, _: str) -> None:
    """The halves of a value meet again, as in a gated linear unit."""
    half = [1, 4, 4, 4]
    parts = [s.value(half), s.value(half)]
    s.add("SPLIT", [setting(s, 3), s.value([1, 4, 4, 8])], parts, num_splits=2)
    parts = [s.add(s.pick("LOGISTIC", "GELU"), [each], s.value(half)) if s.chance(0.4) else each for each in parts]
    s.add(s.pick("MUL", "ADD", "SUB"), parts[:: s.pick(1, -1)], s.value(half))


def handle(s: Sketch, name: str) -> int:
    return s.add("VAR_HANDLE", [], s.value([], "resource"), container="", shared_name=name)


@recipe("streaming", ("int8", "int8", "float32", "int16"))
def streaming(s: Sketch, _: str) -> None:
    """Convolutions over time that keep their past in resource variables, as wake-word models do."""
    names = [f"state{number}" for number in range(s.pick(1, 2, 3))]
    past, whole = [1, 2, 1, 4], [1, 3, 1, 4]
    # Older converters keep the state in float32, between a DEQUANTIZE and a QUANTIZE.
    in_float = s.type != "float32" and s.chance(0.35)
    s.add("CALL_ONCE", [], [], init_subgraph_index=1)
    handles = [handle(s, name) for name in names]
    data, grids = s.value([1, 1, 1, 4]), []
    for variable in handles:
        grids.append(s.grid_of(data))
        state = s.add("READ_VARIABLE", [variable], s.value(past, "float32") if in_float else s.like(data, past))
        state = s.add("QUANTIZE", [state], s.like(data, past)) if in_float else state
        joined = s.add("CONCATENATION", [state, data], s.like(data, whole), axis=1)
        bounds = [setting(s, each) for each in ([0, -2, 0, 0], [0] * 4, [1] * 4)]
        kept = s.add("STRIDED_SLICE", [joined, *bounds], s.like(data, past), begin_mask=13, end_mask=15)
        kept = s.add("DEQUANTIZE", [kept], s.value(past, "float32")) if in_float else kept
        s.add("ASSIGN_VARIABLE", [variable, kept], [])
        inputs = [joined, *weights(s, joined, [4, 3, 1, 4], 0)]
        data = s.add("CONV_2D", inputs, s.value([1, 1, 1, 4]), padding="VALID", **WINDOW)
        data = layer(s, data, data) if s.chance(0.5) else data
    s.begin_graph()
    for name, on in zip(names, grids, strict=True):
        s.add(
            "ASSIGN_VARIABLE", [handle(s, name), s.filled(past, "float32") if in_float else s.filled(past, on=on)], []
        )


@recipe("dilated", ("float32", "int8"))
def dilated(s: Sketch, _: str) -> None:
    """A dilated convolution as TensorFlow spells it."""
    data, block, none = s.value([1, 8, 8, 4]), setting(s, [2, 2]), setting(s, [[0, 0], [0, 0]])
    data = s.add("SPACE_TO_BATCH_ND", [data, block, none], s.like(data, [4, 4, 4, 4]))
    inputs = [data, *weights(s, data, [4, 3, 3, 4], 0)]
    data = s.add("CONV_2D", inputs, s.value([4, 2, 2, 4]), padding="VALID", **WINDOW)
    s.add("BATCH_TO_SPACE_ND", [data, block, none], s.like(data, [1, 4, 4, 4]))


@recipe("flattening", ("float32", "int8"))
def flattening(s: Sketch, _: str) -> None:
    """A reshape whose batch is read from the input, as Keras writes it when the batch is open."""
    shape = [1, 2, 2, 4]
    data = s.value(shape, shape_signature=[s.pick(-1, 1), *shape[1:]])
    data = layer(s, data, data)
    sizes = s.add("SHAPE", [data], s.value([4], "int32"), out_type="INT32")
    if s.chance(0.3):
        s.add("RESHAPE", [data, sizes], s.like(data))
        return
    bounds = [setting(s, [each]) for each in (0, 1, 1)]
    batch = s.add("STRIDED_SLICE", [sizes, *bounds], s.value([], "int32"), shrink_axis_mask=1)
    wanted = s.add("PACK", [batch, setting(s, 16)], s.value([2], "int32"), values_count=2)
    data = s.add("RESHAPE", [data, wanted], s.like(data, [1, 16]))
    s.add("FULLY_CONNECTED", [data, *weights(s, data, [3, 16], 0)], s.value([1, 3]), keep_num_dims=False)


@recipe("choice", ("float32", "int8"))
def choice(s: Sketch, _: str) -> None:
    data = s.value([1, 4, 4, 4])
    data = layer(s, data, data)
    on = s.grid_of(data)
    result = s.add("IF", [s.value([1], "bool"), data], s.like(data), then_subgraph_index=1, else_subgraph_index=2)
    layer(s, result, data)
    for _branch in range(2):
        s.begin_graph()
        given = s.value([1, 4, 4, 4], on=on)
        s.add(s.pick("RELU", "RELU6", "RELU_0_TO_1"), [given], s.like(given))
