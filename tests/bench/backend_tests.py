"""Converts ONNX's backend test models and runs each .daq, in the independent checker, on the recorded input.

Every input after the first is made constant. An argument keeps only the tests whose name holds it, and lists them.
"""

import importlib
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from harness import TOOLS, print_table, program, run
from onnx import numpy_helper

SETS = ("node", "pytorch-converted", "pytorch-operator")
TOLERANCE = 1e-4
GOOD = ("matches", "refused")

sys.path.append(str(TOOLS))
checker = {name: importlib.import_module(f"daqcheck.{name}") for name in ("parse", "load", "execute")}


def recorded(test: Path, kind: str) -> list[Any]:
    """The test's input or output tensors, in order."""
    files = sorted((test / "test_data_set_0").glob(f"{kind}_*.pb"), key=lambda file: int(file.stem.split("_")[1]))
    return [onnx.load_tensor(str(file)) for file in files]


def write_with_constant_inputs(test: Path, path: Path) -> bool:
    """False if an input is a sequence or the like, which cannot be made constant."""
    model = onnx.load(test / "model.onnx")
    initialized = {tensor.name for tensor in model.graph.initializer}
    inputs = [value for value in model.graph.input if value.name not in initialized]
    if not all(value.type.HasField("tensor_type") for value in inputs):
        return False
    for value, tensor in list(zip(inputs, recorded(test, "input"), strict=True))[1:]:
        tensor.name = value.name
        model.graph.initializer.append(tensor)
        model.graph.input.remove(value)
    model.ir_version = max(model.ir_version, 4)
    onnx.save(model, path)
    return True


def in_daq_order(tensor: Any) -> Any:  # noqa: ANN401
    """NHWC for rank 4, and flat."""
    array = numpy_helper.to_array(tensor)
    return (array.transpose(0, 2, 3, 1) if array.ndim == 4 else array).ravel()


def is_close(result: Any, expected: Any) -> bool:  # noqa: ANN401
    """Within the tolerance of the largest value, or else by ONNX's own rule: some recordings have four digits."""
    largest = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    rules = ({"rtol": 0.0, "atol": TOLERANCE * largest}, {"rtol": 1e-3, "atol": 1e-7})
    return any(np.allclose(result, expected, rule["rtol"], rule["atol"], equal_nan=True) for rule in rules)


def matches_recording(test: Path, daq: Path) -> bool:
    """A quantized port stands for real numbers if the recording has floats there."""
    graph = checker["load"].load(checker["parse"].parse(daq.read_bytes()), 29)
    port = graph.inputs[0]
    given = in_daq_order(recorded(test, "input")[0]).reshape(port.shape)
    if port.quantized and given.dtype != np.uint8:
        given = np.clip(np.rint(given / port.scale) + port.zero_point, 0, 255).astype(np.uint8)
    results = checker["execute"].run(graph, [given])
    for port, result, tensor in zip(graph.outputs, results, recorded(test, "output"), strict=True):
        expected = in_daq_order(tensor)
        if port.quantized and expected.dtype != np.uint8:
            result = checker["execute"].dequantize(port, result)
        if not is_close(result.ravel().astype(np.float64), expected.astype(np.float64)):
            return False
    return True


def outcome(test: Path, folder: Path) -> tuple[str, str]:
    """What became of one test, and the first reason if it was refused."""
    model, daq = folder / "model.onnx", folder / "model.daq"
    if not write_with_constant_inputs(test, model):
        model = test / "model.onnx"
    check = run([program("opscope-cli"), "check", model, "--format", "json"], allowed=None)
    convert = run([program("opscope-cli"), "convert", model, "-o", daq, "--no-verify"], allowed=None)
    if not {check.exit_code, convert.exit_code} <= {0, 1}:
        return "crashes or cannot be read", check.err + convert.err
    if check.exit_code != convert.exit_code:
        return "check and convert disagree", convert.err
    if convert.exit_code == 1:
        report = json.loads(check.out)
        reasons = [node["reason"] for node in report["nodes"] if node["status"] in ("unsupported", "unknown")]
        return "refused", [*reasons, *report["problems"]][0]
    return ("matches" if matches_recording(test, daq) else "converts wrongly"), ""


def main() -> int:
    """Prints the counts, and fails if anything but a match or a refusal happened."""
    wanted = sys.argv[1] if len(sys.argv) > 1 else None
    data = Path(onnx.__file__).parent / "backend" / "test" / "data"
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for test in sorted(test for name in SETS for test in (data / name).iterdir() if (wanted or "") in test.name):
            result, detail = outcome(test, Path(folder))
            counts[result] += 1
            if wanted is not None or result not in GOOD:
                print(f"{test.name}: {result} {detail.strip()}", flush=True)
    print_table(["Outcome", "Models"], [*counts.most_common(), ("all", counts.total())])
    return int(any(result not in GOOD for result in counts))


if __name__ == "__main__":
    sys.exit(main())
