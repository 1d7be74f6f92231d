"""The vocabulary of the .daq format, model version 2."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

MODEL_VERSION = 2


class RuleError(Exception):
    """The model breaks the numbered rule of docs/daq-rules.md."""

    def __init__(self, rule: str, message: str) -> None:
        super().__init__(f"[{rule}] {message}")
        self.rule = rule
        self.message = message


def require(condition: object, rule: str, message: str) -> None:
    if not condition:
        raise RuleError(rule, message)


class DataType(IntEnum):
    """The three element types that the runtime can load."""

    FLOAT32 = 0
    INT32 = 2
    QUANT8_ASYMM = 5


@dataclass(frozen=True)
class LayerSpec:
    name: str
    min_api: int
    fields: tuple[tuple[str, str], ...]  # (field name, wire kind) in slot order
    takes_quant_info: bool  # whether the runtime applies the output's QuantInfo


def _layer(name: str, min_api: int, fields: str, quant: bool = False) -> LayerSpec:
    """`fields` holds `name:kind` words; the kind defaults to int."""
    words = (word.partition(":") for word in fields.split())
    return LayerSpec(name, min_api, tuple((n, kind or "int") for n, _, kind in words), quant)


_ONE = "input:tensor"
_TWO = "input1:tensor input2:tensor"
_WEIGHTED = f"{_ONE} weight:tensor bias:tensor"
_WINDOW = "padding_left padding_right padding_top padding_bottom stride_x stride_y"
_FUSE = "fuse_code:byte"
_POOL = f"{_ONE} {_WINDOW} kernel_width kernel_height {_FUSE}"

# The position is the LayerType value.
LAYER_SPECS: tuple[LayerSpec, ...] = (
    _layer("CONV_2D", 27, f"{_WEIGHTED} {_WINDOW} {_FUSE} nchw:byte dilation_x dilation_y", True),
    _layer("AVERAGE_POOL_2D", 27, _POOL, True),
    _layer("MAX_POOL_2D", 27, _POOL, True),
    _layer("RELU", 27, _ONE),
    _layer("SOFTMAX", 27, f"{_ONE} beta:float"),
    _layer("FULLY_CONNECTED", 27, f"{_WEIGHTED} {_FUSE}", True),
    _layer("ADD", 27, f"{_TWO} {_FUSE}", True),
    _layer("CONCATENATION", 27, "inputs:tensors axis"),
    _layer("DEPTHWISE_CONV_2D", 27, f"{_WEIGHTED} {_WINDOW} depth_multiplier {_FUSE}", True),
    _layer("BATCH_TO_SPACE_ND", 28, f"{_ONE} block_sizes:ints"),
    _layer("SPACE_TO_BATCH_ND", 28, f"{_ONE} block_sizes:ints pads:ints"),
    _layer(
        "STRIDED_SLICE",
        28,
        f"{_ONE} starts:ints ends:ints strides:ints begin_mask end_mask shrink_axis_mask",
    ),
    _layer("MUL", 27, f"{_TWO} {_FUSE}", True),
    _layer("DEQUANTIZE", 27, _ONE),
    _layer("LOCAL_RESPONSE_NORMALIZATION", 27, f"{_ONE} radius bias:float alpha:float beta:float"),
    _layer("TANH", 27, _ONE),
    _layer("FLOOR", 27, _ONE),
    _layer("LOGISTIC", 27, _ONE),
    _layer("PRELU", 27, f"{_ONE} alpha:tensor"),
    _layer("POW", 29, f"{_ONE} exp:tensor"),
    _layer("NEG", 29, _ONE),
    _layer("MINIMUM", 29, _TWO),
    _layer("MAXIMUM", 29, _TWO),
    _layer("LOG", 29, _ONE),
    _layer("ABS", 29, _ONE),
    _layer("EXP", 29, _ONE),
    _layer("SUB", 27, f"{_TWO} {_FUSE}"),
)
