"""Opscope's commands as functions.

Each runs `opscope-cli` and returns its JSON as a dict, which a notebook shows as the HTML report. A keyword stands for
the option of that name: `input_shape={"x": (1, 3, 224, 224)}` is `--input-shape`, and `ask=True` is `--ask`.
"""

from opscope._commands import check, compare, convert, fix, info, quantize
from opscope._results import Error, NotCheckedWarning, Refused, Result

__all__ = [
    "Error",
    "NotCheckedWarning",
    "Refused",
    "Result",
    "check",
    "compare",
    "convert",
    "fix",
    "info",
    "quantize",
]
