"""Whether `fix --dynamic-batch` gives what single runs give: ./dev bench dynamic_batch [NAME...].

It takes the zoo's vision models, its vit, swin_t and bert, and the published models. ONNX Runtime in Python runs the
original three times and the result once, apart from Opscope's own check. It fails if a saved model is wrong, or a
model of the zoo is refused.
"""

import re
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime as ort
from harness import ANSWERS, FINDING, print_table, program, published_models, run, vision_models, zoo_model
from numpy.typing import NDArray

BATCH = 3
TOLERANCE = 1e-4
OPEN_SIZE = 64
TRANSFORMERS = ("vit", "swin_t", "bert")

Arrays = list[NDArray[Any]]


def session(path: Path) -> ort.InferenceSession:
    options = ort.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = 1
    return ort.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def sample(model: ort.InferenceSession, random: np.random.Generator) -> dict[str, NDArray[Any]]:
    feeds: dict[str, NDArray[Any]] = {}
    for port in model.get_inputs():
        shape = [1, *(size if isinstance(size, int) else OPEN_SIZE for size in port.shape[1:])]
        if port.type == "tensor(float)":
            feeds[port.name] = random.standard_normal(shape, np.float32)
        else:
            kind = np.dtype(port.type.removeprefix("tensor(").removesuffix(")"))
            feeds[port.name] = random.integers(0, 2 if "mask" in port.name else 256, shape).astype(kind)
    return feeds


def judged(original: Path, opened: Path) -> tuple[bool, str]:
    """Whether it is wrong, and the largest difference as a share of the largest value of its output."""
    try:
        single = session(original)
    except ort.capi.onnxruntime_pybind11_state.Fail:
        return False, "not known: ONNX Runtime does not load the original"
    random = np.random.default_rng(1)
    samples = [sample(single, random) for _ in range(BATCH)]
    runs: list[Arrays] = [single.run(None, feeds) for feeds in samples]
    results = session(opened).run(None, {name: np.concatenate([each[name] for each in samples]) for name in samples[0]})
    errors = []
    for result, parts in zip(results, zip(*runs, strict=True), strict=True):
        expected = np.concatenate(parts)
        if result.shape != expected.shape:
            return True, f"the shape is {result.shape}, not {expected.shape}"
        if not np.any(expected) and not np.any(result):
            return False, "not known: an output is all zeros on noise"
        errors.append(np.abs(result - expected).max() / np.abs(expected).max())
    worst = np.max(errors)
    return not worst <= TOLERANCE, f"{worst:.0e}"


def main(*names: str) -> int:
    zoo = [*vision_models(), *map(zoo_model, TRANSFORMERS)]
    models = [model for model in [*zoo, *published_models()] if not names or model.stem in names]
    rows: list[list[object]] = []
    faults = 0
    for model in models:
        print(model.stem, file=sys.stderr)
        with tempfile.TemporaryDirectory() as folder:
            opened = Path(folder) / "open.onnx"
            done = run([program("opscope-cli"), "fix", model, "-o", opened, "--dynamic-batch"], allowed=ANSWERS)
            if not opened.exists():
                faults += model in zoo or done.exit_code != FINDING
                rows.append([model.stem, done.exit_code, "", done.err.strip().rpartition("saved. ")[2]])
                continue
            is_wrong, figure = judged(model, opened)
            faults += is_wrong
            changes = re.search(r"^batch\s+(\d+)", done.out, re.MULTILINE)
            rows.append([model.stem, done.exit_code, changes[1] if changes else 0, figure])
    print_table(["model", "exit status", "changes for the batch", "error at a batch of 3, or why it was refused"], rows)
    print(f"\n{faults} of {len(models)} are wrong, or of the zoo and refused")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
