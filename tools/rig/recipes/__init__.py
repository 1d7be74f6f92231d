"""How to draw a valid node of each operator."""

from rig.recipes import elementwise, layers, movement, quantization, reductions, windows
from rig.recipes.registry import RECIPES

__all__ = ["RECIPES", "elementwise", "layers", "movement", "quantization", "reductions", "windows"]
