"""Judges rewritten models by ONNX Runtime alone, at several sizes and at values from tiny to the largest.

Usage: compare_results.py FOLDER. Each SEED~WHAT.onnx there must compute what SEED.onnx does. Prints each that does
not, and at the end the WHAT of each that was compared.
"""

import itertools
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray

Array = NDArray[Any]
Feeds = dict[str, Array]

# Another order of adding overflows at other inputs, so graphs with these do not get the largest numbers.
SUMS = re.compile("Conv|Gemm|MatMul|Attention|Norm|LRN|AveragePool|LpPool|Reduce(Mean|Sum|L1|L2)")


def load(model: onnx.ModelProto) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


def checker_fault(model: onnx.ModelProto) -> str:
    try:
        onnx.checker.check_model(model, full_check=True)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError) as error:
        return str(error)
    return ""


def size_settings(symbols: list[str], may_shrink: bool, random: np.random.Generator) -> Iterator[dict[str, int]]:
    """A symbol that ends in a number is known to run at that size. Each other in turn is 0, and then all are random."""
    usual = {each: int(each.rpartition("_")[2]) if "_" in each else 5 + place for place, each in enumerate(symbols)}
    yield usual
    for symbol in symbols:
        if "_" not in symbol:  # ONNX Runtime crashes on some of the longer graphs with an empty input.
            yield usual | {symbol: 0}
    for _ in range(3 if symbols else 0):
        yield {each: int(random.integers(1 if may_shrink else size, size + 6)) for each, size in usual.items()}


def trials(source: "Source", result: onnx.ModelProto, seed: int) -> Iterator[tuple[str, Feeds]]:
    """Inputs for the result, which may have pinned a size that its source left open."""
    random = np.random.default_rng(seed)
    kinds: dict[str, Callable[[list[int]], Array]] = {
        "small": lambda shape: random.uniform(-1, 1, shape),
        "whole": lambda shape: random.integers(-30, 31, shape),
        "few": lambda shape: random.integers(-1, 3, shape),
        "constant": lambda shape: np.full(shape, random.integers(1, 100)),
        "zero": np.zeros,
        "large": lambda shape: random.uniform(-80, 80, shape),
        "larger": lambda shape: random.uniform(-2000, 2000, shape),
        "largest": lambda shape: random.uniform(-source.largest, source.largest, shape),
    }
    shapes = {
        each.name: [dim.dim_param or dim.dim_value for dim in each.type.tensor_type.shape.dim]
        for each in result.graph.input
    }
    symbols = sorted({size for shape in shapes.values() for size in shape if isinstance(size, str)})
    for sizes in size_settings(symbols, not source.has_pools, random):
        for kind, make in kinds.items():
            feeds = {name: make([sizes.get(size, size) for size in shape]) for name, shape in shapes.items()}
            yield f"{kind} values at {sizes}", {name: np.asarray(each, np.float32) for name, each in feeds.items()}


def magnitude(values: Array) -> float:
    return float(np.abs(values[np.isfinite(values)]).max(initial=0))


class Source:
    def __init__(self, path: Path) -> None:
        self.model = onnx.load(path)
        self.session = load(self.model)
        self.is_valid = not checker_fault(self.model)
        operators = " ".join(node.op_type for node in self.model.graph.node)
        self.largest = 1e12 if SUMS.search(operators) else 3e38
        # ONNX defines no result for an input that is smaller than the window.
        self.has_pools = "Pool" in operators
        self.has_norms = "Normalization" in operators
        self.has_steps = bool(re.search("Floor|Ceil|Round", operators))

    def run(self, feeds: Feeds) -> list[Array] | None:
        """None where the source fails, or gives an infinity or no number."""
        try:
            outputs = [each.astype(np.float64) for each in self.session.run(None, feeds)]
        except Exception:  # ONNX Runtime's errors have no other common base.
            return None
        # ONNX Runtime does not reduce an empty tensor along a negative axis, against the shape that ONNX infers.
        for declared, output in zip(self.model.graph.output, outputs, strict=True):
            dims = declared.type.tensor_type.shape.dim
            if dims and (
                len(dims) != output.ndim or any(0 < a.dim_value != b for a, b in zip(dims, output.shape, strict=True))
            ):
                return None
        return outputs if all(np.isfinite(each).all() for each in outputs) else None

    def allowances(self, feeds: Feeds, outputs: list[Array]) -> list[float]:
        """What the source itself makes of a change in its inputs' last bits. A step must fall where it fell."""
        random = np.random.default_rng(0)
        nudged = {name: (each * random.uniform(1 - 1e-6, 1, each.shape)).astype("f") for name, each in feeds.items()}
        others = outputs if self.has_steps else self.run(nudged) or outputs
        # A norm takes away its input's magnitude, and leaves the rounding errors that go with it.
        least = 5e-5 + (1e-5 * max(map(magnitude, feeds.values())) if self.has_norms else 0)
        return [least + 1e-4 * magnitude(a) + 20 * magnitude(a - b) for a, b in zip(outputs, others, strict=True)]


def compare(source: Source, result: onnx.ModelProto, seed: int) -> str | None:
    """What is wrong with the result: empty for nothing, and None if the two could not be compared."""
    session = None
    for what, feeds in trials(source, result, seed):
        expected = source.run(feeds)
        if expected is None:
            continue
        if not session and source.is_valid and (fault := checker_fault(result)):
            return fault
        try:
            session = session or load(result)
            actual = session.run(None, feeds)
        except Exception as error:
            return None if "NOT_IMPLEMENTED" in str(error) else f"{what}: {error}"
        for wanted, got, allowed in zip(expected, actual, source.allowances(feeds, expected), strict=True):
            if wanted.shape != got.shape:
                return f"{what}: the shape is {got.shape}, not {wanted.shape}"
            wrong = ~(np.abs(wanted - got) <= allowed)
            if wrong.any():
                return f"{what}: {got[wrong][0]} in place of {wanted[wrong][0]}"
    return "" if session else None


def main(folder: Path) -> int:
    onnxruntime.set_default_logger_severity(4)
    compared = []
    status = 0
    for seed, paths in itertools.groupby(sorted(folder.glob("*~*.onnx")), lambda path: path.name.partition("~")[0]):
        try:
            source = Source(folder / f"{seed}.onnx")
        except Exception:
            continue
        for path in paths:
            result = onnx.load(path)
            fault = compare(source, result, int(seed))
            if fault:
                status = 1
                nodes = "; ".join(onnx.printer.to_text(node).strip() for node in source.model.graph.node)
                became = " ".join(node.op_type for node in result.graph.node)
                print(f"{path.stem}: {fault}\n  opset {source.model.opset_import[0].version}: {nodes}\n  -> {became}")
            elif fault is not None:
                compared.append(path.stem.partition("~")[2])
    print(*compared)
    return status


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
