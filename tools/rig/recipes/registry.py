"""The table of recipes, which the modules beside this one fill."""

from collections.abc import Callable
from dataclasses import dataclass

from rig.sketch import Sketch

Draw = Callable[[Sketch], None]


@dataclass(frozen=True)
class Recipe:
    draw: Draw
    # Whether the operator is also drawn between DequantizeLinear and QuantizeLinear.
    in_units: bool


RECIPES: dict[str, Recipe] = {}


def recipe(ops: str, *, in_units: bool = True) -> Callable[[Draw], Draw]:
    def register(draw: Draw) -> Draw:
        RECIPES.update(dict.fromkeys(ops.split(), Recipe(draw, in_units)))
        return draw

    return register
