"""The models that are put to a runtime: drawn nodes, ONNX's node tests, and files."""

import hashlib
import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import onnx

from rig.draw import draw, opsets
from rig.recipes import RECIPES
from rig.runtimes import Runtime

# The seeds from here on are the benchmark's, and no profile is fitted to them.
FIRST_FRESH_SEED = 1_000_000
# Whisper's encoder leaves these open, and takes no others.
FIXED_BY_WEIGHTS = {"feature_size": 80, "encoder_sequence_length": 3000}


@dataclass
class Case:
    name: str
    path: Path
    # The operator that the case is about; empty for a whole model.
    op: str = ""

    @cached_property
    def digest(self) -> str:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def load(self) -> Any:  # noqa: ANN401
        return onnx.load(self.path, load_external_data=False)


def write(path: Path, model: bytes) -> None:
    """The file appears only once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(f".{os.getpid()}")
    partial.write_bytes(model)
    partial.replace(path)


def drawn_case(runtime: Runtime, name: str, folder: Path) -> Case:
    """The case of a name such as Conv.7, or Conv.q7 for a QDQ unit."""
    op, _, seed = name.partition(".")
    model = draw(op, int(seed.lstrip("q")), quantized=seed.startswith("q"), newest_opset=runtime.newest_opset)
    path = folder / f"{name}-{hashlib.sha256(model).hexdigest()[:8]}.onnx"
    if not path.exists():
        write(path, model)
    return Case(name, path, op)


def drawn_names(runtime: Runtime, seeds: Iterable[int], ops: Collection[str] = ()) -> list[str]:
    """For each seed, a node of each operator, and a unit of each that quantizers put into one."""
    names = []
    for op in sorted(ops or RECIPES):
        for form in ("", "q") if runtime.units and RECIPES[op].in_units else ("",):
            if opsets(op, runtime.newest_opset, quantized=bool(form)):
                names += [f"{op}.{form}{seed}" for seed in seeds]
    return names


def node_tests(ops: Collection[str] = ()) -> list[Case]:
    """A test of several nodes, such as an expanded function, has the operator `several`."""
    cases = []
    for path in sorted((Path(onnx.__file__).parent / "backend/test/data/node").glob("*/model.onnx")):
        found = {node.op_type for node in onnx.load(path).graph.node}
        found = found - {"Constant"} or found
        op = found.pop() if len(found) == 1 else "several"
        if not ops or op in ops:
            cases.append(Case(path.parent.name, path, op))
    return cases


def files(paths: Iterable[Path], pattern: str = "*.onnx") -> list[Case]:
    """Each file, and the models that lie directly in each folder."""
    found = [model for path in paths for model in (sorted(path.glob(pattern)) if path.is_dir() else [path])]
    return [Case(path.stem, path.resolve()) for path in found]


def pinned(case: Case, folder: Path) -> Case:
    """The model with a batch of 1, images of 224 and sequences of 32, where its inputs leave them open."""
    path = folder / f"{case.name}.pinned-{case.digest[:8]}.onnx"
    if not path.exists():
        model = case.load()
        shapes = [value.type.tensor_type.shape.dim for value in model.graph.input]
        unknown = [(shape, axis) for shape in shapes for axis, size in enumerate(shape) if size.dim_value <= 0]
        if not unknown:
            return case
        sizes = dict(FIXED_BY_WEIGHTS)
        for shape, axis in unknown:
            usual = 1 if axis == 0 else 224 if len(shape) == 4 else 32
            symbol = shape[axis].dim_param
            shape[axis].dim_value = sizes.setdefault(symbol, usual) if symbol.isidentifier() else usual
        onnx.load_external_data_for_model(model, str(case.path.parent))
        write(path, model.SerializeToString())
    return Case(f"{case.name}.pinned", path)
