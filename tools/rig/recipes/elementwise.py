"""Operators that work element by element."""

from rig.recipes.registry import recipe
from rig.sketch import Sketch


@recipe(
    "Abs Asin Atan Ceil Celu Cos Elu Erf Exp Floor Gelu HardSigmoid HardSwish Identity LeakyRelu Log Mish Neg "
    "Reciprocal Relu Round Selu Sigmoid Sign Sin Softplus Sqrt Swish Tan Tanh ThresholdedRelu"
)
@recipe("Acos Acosh Asinh Atanh BitwiseNot Cosh IsInf IsNaN Not Shrink Sinh Softsign", in_units=False)
def unary(s: Sketch) -> None:
    s.data()
    s.maybe("alpha", 0.1, 0.2, 1 / 6, 1.0, 2.0)
    s.maybe("beta", 0.5, 0.6)
    s.maybe("gamma", 1.0, 3.0)
    s.maybe("approximate", "none", "tanh")
    s.maybe("detect_negative", 0, 1)
    s.maybe("detect_positive", 0, 1)
    s.maybe("lambd", 0.5, 1.5)
    s.maybe("bias", 0.0, 1.5)


@recipe("Add Div Equal Greater GreaterOrEqual Less LessOrEqual Mul Pow Sub")
@recipe("And BitShift BitwiseAnd BitwiseOr BitwiseXor Mod Or Xor", in_units=False)
def binary(s: Sketch) -> None:
    first = s.pick(0, 0, 0, 1)
    shape = s.tensor(first, s.shape())
    s.tensor(1 - first, s.broadcastable(shape), 0.4, s.pick([2], [3, 2, 5]), like=first if s.chance(0.75) else None)
    if s.op == "BitShift":
        s.set("direction", s.pick("LEFT", "RIGHT"))
    if s.op == "Mod" and (s.is_float(0) or s.chance(0.3)):
        s.set("fmod", 1)


@recipe("Max Mean Min Sum")
def variadic(s: Sketch) -> None:
    shape = s.data()
    for place in range(1, s.pick(1, 2, 2, 2, 3, 4)):
        s.tensor(place, s.broadcastable(shape) if s.version >= 8 else shape, 0.3)


@recipe("PRelu")
def prelu(s: Sketch) -> None:
    shape = s.data(1)
    s.weight(1, [shape[1]] + [1] * (len(shape) - 2) if len(shape) > 2 and s.chance(0.5) else s.broadcastable(shape))


@recipe("Where")
def where(s: Sketch) -> None:
    shape = s.tensor(1, s.shape())
    s.tensor(0, s.broadcastable(shape), 0.15, [1, 0], steers=True)
    s.tensor(2, s.broadcastable(shape), 0.4)


@recipe("Clip")
def clip(s: Sketch) -> None:
    s.data()
    s.maybe("min", 0.0, 0.0, -1.0 if s.is_float(0) else 1.0, probability=0.8)
    s.maybe("max", 6.0, 1.0, 3.0, probability=0.8)


@recipe("Cast", in_units=False)
def cast(s: Sketch) -> None:
    s.data()
    s.set("to", s.type_of("T2"))


@recipe("CastLike", in_units=False)
def cast_like(s: Sketch) -> None:
    s.data()
    s.tensor(1, s.shape(0, 2), 0.5)


@recipe("Dropout", in_units=False)
def dropout(s: Sketch) -> None:
    s.data()
    if s.maybe("ratio", 0.0, 0.5) is not None:
        s.maybe("training_mode", 0, 0, 1)
    s.outputs = s.pick(1, 1, 1, 2) if s.version >= 10 else 1


@recipe("Bernoulli RandomNormalLike RandomUniformLike", in_units=False)
def random_like(s: Sketch) -> None:
    s.data()
    s.maybe("seed", 1.0)
    s.maybe("dtype", s.type_of("T2"))
