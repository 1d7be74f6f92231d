"""One node in the making: a recipe gives its operands and attributes, and the operator's schema their types."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

T = TypeVar("T")
Shape = list[int]

# How often each type is drawn, where the schema allows it.
TYPE_WEIGHTS = {
    "float": 46, "float16": 13, "int32": 9, "int64": 10, "uint8": 4, "int8": 4, "bool": 5, "double": 3,
    "uint32": 2, "int16": 1, "uint16": 1.5, "uint64": 1, "bfloat16": 1,
}  # fmt: skip
RANK_WEIGHTS = [3, 10, 20, 20, 32, 10, 5]
SIZES = [1, 2, 2, 3, 3, 4, 4, 5, 6, 8]


class Invalid(Exception):
    """What was drawn is not a valid node, so another is drawn."""


@dataclass
class Operand:
    """An input of the node. It has values even if it is computed, so that the output's shape can be inferred."""

    name: str
    type: int
    shape: Shape
    values: Sequence[float]
    constant: bool
    # Axes, sizes, indices and the like, which no quantizer touches.
    steers: bool

    def tensor(self) -> Any:  # noqa: ANN401
        array = np.resize(np.array(self.values), math.prod(self.shape)).reshape(self.shape)
        return numpy_helper.from_array(array.astype(helper.tensor_dtype_to_np_dtype(self.type)), self.name)


def element_type(name: str) -> int:
    return int(getattr(TensorProto, name.upper()))


class Sketch:
    def __init__(self, rng: random.Random, op: str, opset: int, *, quantized: bool) -> None:
        self.rng, self.op, self.opset, self.quantized = rng, op, opset, quantized
        self.schema = onnx.defs.get_schema(op, opset)
        self.version: int = self.schema.since_version
        self.operands: dict[int, Operand] = {}
        self.attributes: dict[str, Any] = {}
        self.outputs = 1
        # The first output's shape, for where ONNX infers none.
        self.result: Shape | None = None
        self.types: dict[str, int] = {}

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, *choices: T) -> T:
        return self.rng.choice(choices)

    def between(self, low: int, high: int) -> int:
        return self.rng.randint(low, high)

    def rank(self, low: int = 0, high: int = 6) -> int:
        return self.rng.choices(range(low, high + 1), RANK_WEIGHTS[low : high + 1])[0]

    def sizes(self, count: int) -> Shape:
        return [self.pick(*(SIZES if count < 5 else SIZES[:6])) for _ in range(count)]

    def shape(self, low: int = 0, high: int = 6) -> Shape:
        """A shape whose rank is within the bounds. The batch is often 1."""
        shape = self.sizes(self.rank(low, high))
        return [1, *shape[1:]] if len(shape) > 2 and self.chance(0.5) else shape

    def broadcastable(self, shape: Shape) -> Shape:
        """A shape that broadcasts to the given one."""
        if self.chance(0.45):
            return shape
        return [1 if self.chance(0.35) else size for size in shape[self.between(0, len(shape)) :]]

    def spell(self, axis: int, rank: int) -> int:
        """The axis, at times counted from the end."""
        return axis - rank if self.opset >= 11 and self.chance(0.3) else axis

    def axis(self, rank: int) -> int:
        return self.spell(rank - 1 if self.chance(0.25) else self.between(0, rank - 1), rank)

    def axes(self, rank: int) -> list[int]:
        chosen = sorted(self.rng.sample(range(rank), min(rank, self.pick(1, 1, 1, 2, 2, 3, rank))))
        return [self.spell(axis, rank) for axis in chosen]

    def allowed(self, parameter: str) -> list[str]:
        """The types that can be drawn for a type parameter, or for a type that the schema spells out."""
        constraints = {each.type_param_str: each.allowed_type_strs for each in self.schema.type_constraints}
        return [name for name in TYPE_WEIGHTS if f"tensor({name})" in constraints.get(parameter, [parameter])]

    def type_of(self, parameter: str) -> int:
        if parameter not in self.types:
            names = self.allowed(parameter)
            if not names:
                raise Invalid
            if self.quantized and "float" in names:
                names = ["float"]
            self.types[parameter] = element_type(self.rng.choices(names, [TYPE_WEIGHTS[name] for name in names])[0])
        return self.types[parameter]

    def choose_type(self, parameter: str, *names: str) -> None:
        self.types[parameter] = element_type(self.pick(*names))

    def is_float(self, place: int) -> bool:
        return self.operands[place].type in map(element_type, ("float", "float16", "bfloat16", "double"))

    def tensor(
        self,
        place: int,
        shape: Shape,
        constant: float = 0.0,
        values: Sequence[float] = (1, 2, 3, 1, 4),
        *,
        steers: bool = False,
        like: int | None = None,
    ) -> Shape:
        """Gives an input, which is constant with the given probability, and may take the type of another."""
        formal = self.schema.inputs[min(place, len(self.schema.inputs) - 1)]
        name = formal.name if place < len(self.schema.inputs) else f"{formal.name}{place}"
        if like is not None:
            self.types.setdefault(formal.type_str, self.operands[like].type)
        kind = self.type_of(formal.type_str)
        self.operands[place] = Operand(name, kind, list(shape), values, self.chance(constant), steers)
        return shape

    def data(self, low: int = 0, high: int = 6) -> Shape:
        """Gives the first input, computed, with a rank within the bounds."""
        return self.tensor(0, self.shape(low, high))

    def weight(self, place: int, shape: Shape, *, like: int | None = None) -> None:
        self.tensor(place, shape, 0.8, like=like)

    def has(self, name: str) -> bool:
        return name in self.schema.attributes or any(formal.name == name for formal in self.schema.inputs)

    def set(self, name: str, value: Any) -> None:  # noqa: ANN401
        """Gives an attribute, or the input that took its place. A version that has neither goes without."""
        if name in self.schema.attributes:
            self.attributes[name] = value
        for place, formal in enumerate(self.schema.inputs):
            if formal.name == name:
                listed = isinstance(value, list)
                self.tensor(place, [len(value)] if listed else [], 0.87, value if listed else [value], steers=True)

    def maybe(self, name: str, *choices: T, probability: float = 0.5) -> T | None:
        """At times sets one of the choices, and returns it."""
        if not self.has(name) or not self.chance(probability):
            return None
        value = self.pick(*choices)
        self.set(name, value)
        return value
