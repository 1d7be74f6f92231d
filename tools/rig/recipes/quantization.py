"""Operators on quantized values."""

from rig.recipes.layers import factors
from rig.recipes.registry import recipe
from rig.recipes.windows import filters
from rig.sketch import Shape, Sketch, element_type


def parameters(s: Sketch, place: int, shape: Shape, constant: float) -> None:
    """Gives a scale, and after it the zero point."""
    s.tensor(place, shape, constant, [0.125], steers=True)
    s.tensor(place + 1, shape, constant, [s.pick(0, 0, 3)], steers=True)


@recipe("DequantizeLinear QuantizeLinear", in_units=False)
def convert(s: Sketch) -> None:
    if s.op == "QuantizeLinear":
        s.choose_type("T1", "float", "float", "float", "float16" if s.version >= 19 else "float")
    shape = s.data()
    axis = s.maybe("axis", s.axis(len(shape)), probability=0.4) if shape else None
    scales = [] if axis is None else [shape[axis]]
    if axis is not None and s.maybe("block_size", 2, probability=0.3) is not None:
        scales = list(shape)
        scales[axis] = (shape[axis] + 1) // 2
    if s.op == "QuantizeLinear" and s.version >= 23:
        s.types["T2"] = s.operands[0].type
    parameters(s, 1, scales, s.pick(1, 1, 1, 0))
    if s.chance(0.2) or s.operands[2].type == element_type("int32"):
        del s.operands[2]


@recipe("DynamicQuantizeLinear", in_units=False)
def dynamic_quantize(s: Sketch) -> None:
    s.data(1)
    s.outputs = 3


@recipe("ConvInteger MatMulInteger", in_units=False)
def integer_product(s: Sketch) -> None:
    if s.op == "ConvInteger":
        s.weight(1, filters(s))
    else:
        left, right = factors(s)
        s.tensor(0, left)
        s.weight(1, right)
    for place in range(2, s.pick(2, 3, 4, 4)):
        s.tensor(place, [], 0.7, steers=True)


@recipe("QLinearConv QLinearMatMul", in_units=False)
def linear_product(s: Sketch) -> None:
    if s.op == "QLinearConv":
        weights = filters(s)
        if s.chance(0.5):
            s.weight(8, weights[:1])
    else:
        left, weights = factors(s)
        s.tensor(0, left)
    s.weight(3, weights)
    if s.chance(0.85):
        s.types["T3"] = s.operands[0].type
    constant = s.pick(1, 1, 1, 0)
    parameters(s, 1, [], constant)
    parameters(s, 4, weights[:1] if s.op == "QLinearConv" and s.chance(0.3) else [], constant)
    parameters(s, 6, [], constant)
