"""What NNAPI demands of an operation, and the shape it really produces."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from .graph import Operand, Operation
from .parse import Shape
from .schema import DataType, RuleError, require

WEIGHTED = ("CONV_2D", "DEPTHWISE_CONV_2D", "FULLY_CONNECTED")
POOLS = ("AVERAGE_POOL_2D", "MAX_POOL_2D")
_ANY_RANK = ("PRELU", "POW", "NEG", "MINIMUM", "MAXIMUM", "LOG", "ABS", "EXP")


def check_operand(operand: Operand) -> None:
    name = repr(operand.name)
    require(all(operand.shape), "T4", f"{name} has a zero dimension: {list(operand.shape)}")
    require(operand.size < 2**29, "T4", f"{name} is too large: {list(operand.shape)}")
    scale, zero_point = operand.scale, operand.zero_point
    if operand.quantized:
        valid = 0 < scale < math.inf and 0 <= zero_point <= 255
    else:
        valid = zero_point == 0 and (scale >= 0 if operand.dtype is DataType.INT32 else scale == 0)
    require(valid, "Q2", f"{name} is {operand.dtype.name}, scale {scale}, zero point {zero_point}")


def _require_rank(operand: Operand, *ranks: int) -> None:
    rank = len(operand.shape)
    require(rank in ranks, "L2", f"{operand.name!r} has rank {rank}; allowed: {list(ranks)}")


def _window_size(op: Operation) -> Shape:
    sizes = []
    for size, kernel, dilation, stride, pads in zip(
        op.inputs[0].shape[1:3], op.kernel, op.dilations, op.strides, op.pads, strict=True
    ):
        require(min(kernel, stride) > 0, "L4", "kernel sizes and strides must be positive")
        require(dilation > 0, "L5", f"dilation is {dilation} (an omitted field reads as 0)")
        span = (kernel - 1) * dilation + 1
        require(
            min(pads) >= 0 and max(pads) < span,
            "L4",
            f"padding {list(pads)} must be at least 0 and less than the kernel extent {span}",
        )
        require(size + sum(pads) >= span, "L4", "the kernel is larger than the padded input")
        sizes.append((size + sum(pads) - span) // stride + 1)
    return tuple(sizes)


def _require_bias(op: Operation, channels: int) -> None:
    shape = op.inputs[2].shape
    require(shape == (channels,), "L6", f"bias has shape {list(shape)}, not [{channels}]")


def _convolution(op: Operation, api: int) -> Shape:
    x, weight, _ = op.inputs
    _require_rank(x, 4)
    _require_rank(weight, 4)
    if op.kind == "CONV_2D":
        channels, fits = weight.shape[0], weight.shape[3] == x.shape[3]
    else:
        channels = x.shape[3] * op.params["depth_multiplier"]
        fits = (weight.shape[0], weight.shape[3]) == (1, channels)
    require(fits, "L6", f"weight {list(weight.shape)} does not fit input {list(x.shape)}")
    _require_bias(op, channels)
    return (x.shape[0], *_window_size(op), channels)


def _pool(op: Operation, api: int) -> Shape:
    x = op.inputs[0]
    _require_rank(x, 4)
    return (x.shape[0], *_window_size(op), x.shape[3])


def _fully_connected(op: Operation, api: int) -> Shape:
    x, weight, _ = op.inputs
    _require_rank(x, 2, 3, 4)
    _require_rank(weight, 2)
    units, width = weight.shape
    require(x.size % width == 0, "L7", f"input {list(x.shape)} is not whole rows of {width}")
    _require_bias(op, units)
    return (x.size // width, units)


def _softmax(op: Operation, api: int) -> Shape:
    if api < 29:
        _require_rank(op.inputs[0], 2, 4)
    require(op.params["beta"] > 0, "L12", "beta must be positive (an omitted field reads as 0)")
    return op.inputs[0].shape


def _normalization(op: Operation, api: int) -> Shape:
    if api < 29:
        _require_rank(op.inputs[0], 4)
    require(op.params["radius"] >= 0, "L12", "radius must not be negative")
    return op.inputs[0].shape


def _concatenation(op: Operation, api: int) -> Shape:
    axis, shapes = op.params["axis"], [x.shape for x in op.inputs]
    first = shapes[0]
    require(0 <= axis < len(first), "L8", f"axis {axis} is outside 0..{len(first) - 1}")
    others = {(len(s), s[:axis], s[axis + 1 :]) for s in shapes}
    require(len(others) == 1, "L8", f"shapes {shapes} differ outside axis {axis}")
    return (*first[:axis], sum(s[axis] for s in shapes), *first[axis + 1 :])


def _batch_to_space(op: Operation, api: int) -> Shape:
    _require_rank(op.inputs[0], 4)
    n, h, w, c = op.inputs[0].shape
    block = op.params["block_sizes"]
    require(len(block) == 2 and min(block) > 0, "L10", "block_sizes must be two positive numbers")
    require(n % math.prod(block) == 0, "L10", f"batch {n} is not a multiple of block {list(block)}")
    return (n // math.prod(block), h * block[0], w * block[1], c)


def _space_to_batch(op: Operation, api: int) -> Shape:
    raise RuleError("L11", "the runtime passes pads with rank 1, and NNAPI demands shape [2, 2]")


def slices(op: Operation) -> list[slice]:
    """NNAPI wraps and clamps STRIDED_SLICE bounds the way Python does."""
    p = op.params
    return [
        slice(
            None if p["begin_mask"] >> axis & 1 else start,
            None if p["end_mask"] >> axis & 1 else end,
            stride,
        )
        for axis, (start, end, stride) in enumerate(zip(p["starts"], p["ends"], p["strides"], strict=True))
    ]


def _strided_slice(op: Operation, api: int) -> Shape:
    p, shape = op.params, op.inputs[0].shape
    lengths = {len(p[name]) for name in ("starts", "ends", "strides")}
    require(lengths == {len(shape)}, "L9", "starts, ends and strides need one entry per axis")
    require(all(p["strides"]), "L9", "a stride is zero")
    result = []
    for axis, (size, part) in enumerate(zip(shape, slices(op), strict=True)):
        count = len(range(size)[part])
        if p["shrink_axis_mask"] >> axis & 1:
            require(count == 1 and part.step > 0, "L9", f"axis {axis} cannot be shrunk")
        else:
            require(count, "L9", f"nothing is selected on axis {axis}")
            result.append(count)
    require(result, "L9", "every axis is shrunk")
    return tuple(result)


def _broadcast(op: Operation, api: int) -> Shape:
    shapes = [x.shape for x in op.inputs]
    try:
        return tuple(np.broadcast_shapes(*shapes))
    except ValueError:
        raise RuleError("L3", f"shapes {shapes} do not broadcast") from None


_SHAPE_RULES: dict[str, Callable[[Operation, int], Shape]] = {
    "CONV_2D": _convolution,
    "DEPTHWISE_CONV_2D": _convolution,
    "AVERAGE_POOL_2D": _pool,
    "MAX_POOL_2D": _pool,
    "FULLY_CONNECTED": _fully_connected,
    "SOFTMAX": _softmax,
    "LOCAL_RESPONSE_NORMALIZATION": _normalization,
    "CONCATENATION": _concatenation,
    "BATCH_TO_SPACE_ND": _batch_to_space,
    "SPACE_TO_BATCH_ND": _space_to_batch,
    "STRIDED_SLICE": _strided_slice,
}


def true_shape(op: Operation, api: int) -> Shape:
    """Validate ranks, sizes and parameters; return the shape of the result."""
    if op.kind not in _ANY_RANK:
        for operand in op.inputs:
            _require_rank(operand, 1, 2, 3, 4)
    return _SHAPE_RULES.get(op.kind, _broadcast)(op, api)


def scale_product(op: Operation) -> float:
    """The product of the first two inputs' scales, rounded to float32."""
    return float(np.float32(op.inputs[0].scale) * np.float32(op.inputs[1].scale))


def check_types(op: Operation, api: int) -> None:
    x, out = op.inputs[0], op.output
    require(x.dtype is not DataType.INT32, "T5", "Int32 tensors are usable only as biases")
    expected = [x.dtype] * (len(op.inputs) + 1)
    if x.quantized and op.kind in WEIGHTED:
        expected[2] = DataType.INT32
    for operand, dtype in zip([*op.inputs, out], expected, strict=True):
        message = f"{operand.name!r} is {operand.dtype.name}, not {dtype.name}"
        require(operand.dtype is dtype, "T5", message)
    if not x.quantized:
        return
    if op.kind in POOLS:
        same = (x.scale, x.zero_point) == (out.scale, out.zero_point)
        require(same, "Q5", "a pool must keep its input's scale and zero point")
    elif op.kind != "ADD":
        product = scale_product(op)
        if op.kind in WEIGHTED:
            bias = op.inputs[2].scale
            close = abs(product - bias) <= 1e-6 * min(product, bias)
            require(close, "Q5", f"bias scale {bias} is not input scale x weight scale {product}")
        if op.kind == "MUL" or api < 29:
            require(out.scale > product, "Q5", f"output scale {out.scale} must exceed {product}")
