"""Compares a graph's results with ONNX Runtime or with recorded arrays."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .execute import Array, dequantize, run
from .graph import Graph, Operand
from .parse import Shape

SEEDS = (1, 2)
Range = tuple[float, float]
_ONNX_TYPES = {
    "tensor(float)": np.float32,
    "tensor(float16)": np.float16,
    "tensor(double)": np.float64,
    "tensor(uint8)": np.uint8,
}


class Mismatch(Exception):
    """The model's inputs or outputs do not line up with the reference's."""


class NoReference(Exception):
    """The reference could not be read or run."""


@dataclass(frozen=True)
class Comparison:
    reference: str
    output: str
    error: float  # max|actual - expected| / max|expected|, the worst over the inputs tried
    change: float  # by the same measure, how far the output moves when the input changes
    reference_finite: bool


def distance(actual: Array, expected: Array) -> float:
    """max|actual - expected| / max|expected|; infinite if either is not finite."""
    if not (np.isfinite(actual).all() and np.isfinite(expected).all()):
        return math.inf
    gap = float(np.abs(actual.astype(np.float64) - expected).max())
    peak = float(np.abs(expected).max())
    return gap / peak if peak else math.inf if gap else 0.0


def random_inputs(graph: Graph, seed: int, limits: Range) -> list[Array]:
    """Seeded inputs in .daq layout; quantized ones span 0..255 instead of `limits`.

    Images are half noise and half coarse patches, because pure noise averages out
    in a deep network and leaves its output almost independent of the seed.
    """
    rng = np.random.default_rng(seed)
    arrays = []
    for operand in graph.inputs:
        unit = rng.random(operand.shape)
        if unit.ndim == 4:
            n, h, w, c = operand.shape
            rows, columns = np.arange(h) * 2 // h, np.arange(w) * 2 // w
            unit = (unit + rng.random((n, 2, 2, c))[:, rows][:, :, columns]) / 2
        if operand.quantized:
            arrays.append((unit * 256).astype(np.uint8))
        else:
            arrays.append((limits[0] + unit * (limits[1] - limits[0])).astype(np.float32))
    return arrays


def _require_fit(operand: Operand, shape: Shape, role: str) -> None:
    """A rank-4 ONNX shape must appear as NHWC; any other needs only the same element count."""
    if len(shape) == 4:
        fits = operand.shape == (shape[0], shape[2], shape[3], shape[1])
    else:
        fits = operand.size == math.prod(shape)
    if not fits:
        raise Mismatch(
            f"{role} {operand.name!r} has shape {list(operand.shape)}, which does not fit the reference's {list(shape)}"
        )


def _require_count(operands: Sequence[Operand], count: int, role: str) -> None:
    if len(operands) != count:
        raise Mismatch(f"the model has {len(operands)} {role}, the reference has {count}")


def _to_onnx(operand: Operand, x: Array, shape: Shape, dtype: DTypeLike, role: str) -> Array:
    _require_fit(operand, shape, role)
    if operand.quantized and dtype != np.uint8:
        x = dequantize(operand, x)
    return np.ascontiguousarray(x.transpose(0, 3, 1, 2)) if len(shape) == 4 else x.reshape(shape)


def _from_onnx(operand: Operand, x: Array) -> Array:
    _require_fit(operand, x.shape, "input")
    x = x.transpose(0, 2, 3, 1) if x.ndim == 4 else x.reshape(operand.shape)
    if operand.quantized and x.dtype != np.uint8:
        x = np.clip(np.rint(x / operand.scale) + operand.zero_point, 0, 255)
    return x.astype(np.uint8 if operand.quantized else np.float32)


def _errors(graph: Graph, inputs: Sequence[Array], expected: Sequence[Array]) -> list[float]:
    _require_count(graph.outputs, len(expected), "outputs")
    return [
        distance(_to_onnx(operand, got, want.shape, want.dtype, "output"), want)
        for operand, got, want in zip(graph.outputs, run(graph, inputs), expected, strict=True)
    ]


def _input_shape(declared: Sequence[Any], operand: Operand) -> Shape:
    """The ONNX input's shape, with symbolic dimensions taken from the .daq."""
    known = operand.shape
    if len(known) == 4:
        known = (known[0], known[3], known[1], known[2])
    if len(declared) == len(known):
        return tuple(d if isinstance(d, int) else k for d, k in zip(declared, known, strict=True))
    if all(isinstance(d, int) for d in declared):
        return tuple(declared)
    raise NoReference(f"input {operand.name!r} has a symbolic shape: pass --input-shape")


def _session(path: Path) -> Any:  # noqa: ANN401 - ONNX Runtime comes without types
    import onnxruntime as ort  # slow to import, and needed only with --onnx

    options = ort.SessionOptions()
    options.log_severity_level = 4
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    try:
        return ort.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base class
        raise NoReference(f"ONNX Runtime cannot load {path}: {error}") from None


def against_onnx(graph: Graph, path: Path, shapes: Mapping[str, Shape], limits: Range) -> list[Comparison]:
    session = _session(path)
    declared = session.get_inputs()
    if unknown := set(shapes) - {d.name for d in declared}:
        raise NoReference(f"--input-shape names no ONNX input: {sorted(unknown)}")
    _require_count(graph.inputs, len(declared), "inputs")
    errors, references = [], []
    for seed in SEEDS:
        inputs, feed = random_inputs(graph, seed, limits), {}
        for operand, x, d in zip(graph.inputs, inputs, declared, strict=True):
            dtype = _ONNX_TYPES.get(d.type)
            if dtype is None or (dtype is np.uint8 and not operand.quantized):
                raise Mismatch(f"ONNX input {d.name!r} is {d.type}, not {operand.dtype.name}")
            shape = shapes.get(d.name) or _input_shape(d.shape, operand)
            feed[d.name] = _to_onnx(operand, x, shape, dtype, "input").astype(dtype)
        try:
            expected = [np.asarray(x) for x in session.run(None, feed)]
        except Exception as error:
            raise NoReference(f"ONNX Runtime cannot run {path}: {error}") from None
        references.append(expected)
        errors.append(_errors(graph, inputs, expected))
    return [
        Comparison(
            "onnx",
            operand.name,
            max(error1, error2),
            min(distance(first, second), distance(second, first)),
            bool(np.isfinite(first).all() and np.isfinite(second).all()),
        )
        for operand, error1, error2, first, second in zip(graph.outputs, *errors, *references, strict=True)
    ]


def _read_arrays(path: Path) -> list[Array]:
    try:
        stored = np.load(path)
        return [stored] if isinstance(stored, np.ndarray) else list(stored.values())
    except (OSError, ValueError, EOFError) as error:
        raise NoReference(f"cannot read {path}: {error}") from None


def against_arrays(graph: Graph, given: Path, wanted: Path, limits: Range) -> list[Comparison]:
    """With one recorded input, `change` is how far a random input lands from `wanted`."""
    inputs, expected = _read_arrays(given), _read_arrays(wanted)
    _require_count(graph.inputs, len(inputs), "inputs")
    errors = _errors(graph, [_from_onnx(o, x) for o, x in zip(graph.inputs, inputs, strict=True)], expected)
    changes = _errors(graph, random_inputs(graph, SEEDS[0], limits), expected)
    return [
        Comparison("io", operand.name, error, change, bool(np.isfinite(want).all()))
        for operand, error, change, want in zip(graph.outputs, errors, changes, expected, strict=True)
    ]
