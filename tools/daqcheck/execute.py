"""NNAPI's operations in numpy, for float32 and quant8_asymm tensors."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from . import nnapi
from .graph import Graph, Operand, Operation

Array = np.ndarray
_FUSE_RANGES = {1: (0.0, math.inf), 2: (-1.0, 1.0), 3: (0.0, 6.0)}


def _taps(op: Operation, x: Array, fill: float = 0) -> Iterator[tuple[int, int, Array]]:
    """For each kernel position, the input values it meets, laid out like the output."""
    if any(map(any, op.pads)):
        x = np.pad(x, ((0, 0), *op.pads, (0, 0)), constant_values=fill)
    (step_y, step_x), (gap_y, gap_x) = op.strides, op.dilations
    _, height, width, _ = op.output.shape
    for i, j in np.ndindex(*op.kernel):
        yield i, j, x[:, i * gap_y :: step_y, j * gap_x :: step_x][:, :height, :width]


def _conv(op: Operation, x: Array, weight: Array, bias: Array) -> Array:
    total = np.zeros((op.output.size // len(weight), len(weight)), x.dtype)
    for i, j, tap in _taps(op, x):
        rows = np.ascontiguousarray(tap).reshape(len(total), -1)
        total += rows @ np.ascontiguousarray(weight[:, i, j]).T
    return np.asarray(total + bias).reshape(op.output.shape)


def _depthwise(op: Operation, x: Array, weight: Array, bias: Array) -> Array:
    total = np.zeros(op.output.shape, x.dtype)
    for i, j, tap in _taps(op, np.repeat(x, op.params["depth_multiplier"], axis=3)):
        total += tap * weight[0, i, j]
    return np.asarray(total + bias)


def _fully_connected(op: Operation, x: Array, weight: Array, bias: Array) -> Array:
    return np.asarray(x.reshape(-1, weight.shape[1]) @ weight.T + bias)


def _window_sum(op: Operation, x: Array) -> Array:
    total = np.zeros((*op.output.shape[:3], x.shape[3]), np.float64)
    for _, _, tap in _taps(op, x):
        total += tap
    return total


def _average_pool(op: Operation, x: Array) -> Array:
    total, count = _window_sum(op, x), _window_sum(op, np.ones_like(x[..., :1]))
    return np.asarray((total + count // 2) // count if op.output.quantized else total / count)


def _max_pool(op: Operation, x: Array) -> Array:
    best = np.full(op.output.shape, -np.inf, x.dtype)
    for _, _, tap in _taps(op, x, -np.inf):
        np.maximum(best, tap, out=best)
    return best


def _softmax(op: Operation, x: Array) -> Array:
    powers = np.exp((x - x.max(axis=-1, keepdims=True)) * op.params["beta"])
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))


def _normalization(op: Operation, x: Array) -> Array:
    p, channels = op.params, x.shape[-1]
    radius = min(p["radius"], channels)
    squares = np.pad(x * x, [(0, 0)] * (x.ndim - 1) + [(radius, radius)])
    total = sum(squares[..., i : i + channels] for i in range(2 * radius + 1))
    return np.asarray(x * (p["bias"] + p["alpha"] * total) ** -p["beta"])


def _batch_to_space(op: Operation, x: Array) -> Array:
    blocks = x.reshape(*op.params["block_sizes"], -1, *x.shape[1:])
    return blocks.transpose(2, 3, 0, 4, 1, 5).reshape(op.output.shape)


def _space_to_batch(op: Operation, x: Array) -> Array:
    pads, (block_h, block_w) = op.params["pads"], op.params["block_sizes"]
    x = np.pad(x, ((0, 0), pads[:2], pads[2:], (0, 0)), constant_values=op.inputs[0].zero_point)
    n, h, w, c = x.shape
    blocks = x.reshape(n, h // block_h, block_h, w // block_w, block_w, c)
    return blocks.transpose(2, 4, 0, 1, 3, 5).reshape(op.output.shape)


def dequantize(operand: Operand, x: Array) -> Array:
    return (x.astype(np.float32) - operand.zero_point) * np.float32(operand.scale)


def _plain(function: Callable[..., Array]) -> Callable[..., Array]:
    return lambda op, *arrays: function(*arrays)


# SPACE_TO_BATCH_ND and DEQUANTIZE are here for completeness: load() refuses both.
_KERNELS: dict[str, Callable[..., Array]] = {
    "CONV_2D": _conv,
    "AVERAGE_POOL_2D": _average_pool,
    "MAX_POOL_2D": _max_pool,
    "RELU": lambda op, x: np.maximum(x, 0),
    "SOFTMAX": _softmax,
    "FULLY_CONNECTED": _fully_connected,
    "ADD": _plain(np.add),
    "CONCATENATION": lambda op, *arrays: np.concatenate(arrays, op.params["axis"]),
    "DEPTHWISE_CONV_2D": _depthwise,
    "BATCH_TO_SPACE_ND": _batch_to_space,
    "SPACE_TO_BATCH_ND": _space_to_batch,
    "STRIDED_SLICE": lambda op, x: x[tuple(nnapi.slices(op))].reshape(op.output.shape),
    "MUL": _plain(np.multiply),
    "DEQUANTIZE": lambda op, x: dequantize(op.inputs[0], x),
    "LOCAL_RESPONSE_NORMALIZATION": _normalization,
    "TANH": _plain(np.tanh),
    "FLOOR": _plain(np.floor),
    "LOGISTIC": lambda op, x: 1 / (1 + np.exp(-x)),
    "PRELU": lambda op, x, alpha: np.where(x >= 0, x, x * alpha),
    "POW": _plain(np.power),
    "NEG": _plain(np.negative),
    "MINIMUM": _plain(np.minimum),
    "MAXIMUM": _plain(np.maximum),
    "LOG": _plain(np.log),
    "ABS": _plain(np.abs),
    "EXP": _plain(np.exp),
    "SUB": _plain(np.subtract),
}


def _rescale(values: Array, multiplier: float) -> Array:
    """Multiply integers by a real number held as a 31-bit fraction and a power of two."""
    fraction, exponent = math.frexp(multiplier)
    product = (values.astype(np.int64) << max(exponent, 0)) * round(fraction * 2**31)
    high = (product + 2**30) >> 31
    shift = min(max(-exponent, 0), 62)
    return np.asarray(np.sign(high) * ((np.abs(high) + (1 << shift >> 1)) >> shift))


def _quantized_add(op: Operation, a: Array, b: Array) -> Array:
    headroom = 2**20
    common = 2 * max(x.scale for x in op.inputs)
    left, right = (_rescale(v * headroom, x.scale / common) for v, x in zip((a, b), op.inputs, strict=True))
    return _rescale(left + right, common / (headroom * op.output.scale))


def _run_quantized(op: Operation, arrays: list[Array]) -> Array:
    """Only the seven layer types that take a QuantInfo get here."""
    out = op.output
    if op.kind in nnapi.POOLS:
        result = _KERNELS[op.kind](op, arrays[0].astype(np.float64))
    else:
        # float64 holds every int32 accumulator exactly, and has fast matrix products.
        centred = [v.astype(np.float64) - x.zero_point for v, x in zip(arrays, op.inputs, strict=True)]
        if op.kind == "ADD":
            result = _quantized_add(op, *centred)
        else:
            result = _rescale(_KERNELS[op.kind](op, *centred), nnapi.scale_product(op) / out.scale)
        result = result + out.zero_point
    if limits := _FUSE_RANGES.get(op.params["fuse_code"]):
        steps = np.array(limits) / out.scale
        result = np.clip(result, *(out.zero_point + np.trunc(steps + np.copysign(0.5, steps))))
    return np.asarray(np.clip(result, 0, 255), np.uint8)


def run_operation(op: Operation, arrays: list[Array]) -> Array:
    with np.errstate(all="ignore"):
        if op.output.quantized:
            return _run_quantized(op, arrays)
        result = _KERNELS[op.kind](op, *arrays).astype(np.float32, copy=False)
    limits = _FUSE_RANGES.get(op.params.get("fuse_code", 0))
    return np.clip(result, *limits) if limits else result


def run(graph: Graph, inputs: Sequence[Array]) -> list[Array]:
    """Run the graph. Arrays are in .daq layout: float32, or uint8 if quantized."""
    values = dict(zip(graph.inputs, inputs, strict=True))
    uses = Counter(x for op in graph.operations for x in op.inputs) + Counter(graph.outputs)
    for op in graph.operations:
        arrays = [values[x] if x.value is None else x.value for x in op.inputs]
        values[op.output] = run_operation(op, arrays)
        for operand in op.inputs:
            uses[operand] -= 1
            if not uses[operand]:
                values.pop(operand, None)
    return [values[output] for output in graph.outputs]
