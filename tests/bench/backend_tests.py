"""Converts ONNX's backend test models, and runs each result on the recorded input.

A .daq runs in the independent checker, and a .tflite in LiteRT's interpreter. Every input after the first is made
constant.
"""

import argparse
import importlib
import json
import multiprocessing
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from harness import TOOLS, print_table, program, run
from onnx import numpy_helper

SETS = ("node", "pytorch-converted", "pytorch-operator")
TOLERANCE = 1e-4
GOOD = ("matches", "refused")
TARGETS = {"daq": "daq-api29", "tflite": "litert"}
LEAST_MATCHES = {"daq": 0, "tflite": 900}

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


def as_port(tensor: Any) -> Any:  # noqa: ANN401
    """NHWC for rank 4."""
    array = numpy_helper.to_array(tensor)
    return array.transpose(0, 2, 3, 1) if array.ndim == 4 else array


def is_close(result: Any, expected: Any) -> bool:  # noqa: ANN401
    """Within the tolerance of the largest value, or else by ONNX's own rule: some recordings have four digits."""
    largest = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    rules = ({"rtol": 0.0, "atol": TOLERANCE * largest}, {"rtol": 1e-3, "atol": 1e-7})
    return any(np.allclose(result, expected, rule["rtol"], rule["atol"], equal_nan=True) for rule in rules)


def daq_matches(test: Path, daq: Path) -> bool:
    """A quantized port stands for real numbers if the recording has floats there."""
    graph = checker["load"].load(checker["parse"].parse(daq.read_bytes()), 29)
    port = graph.inputs[0]
    given = as_port(recorded(test, "input")[0]).reshape(port.shape)
    if port.quantized and given.dtype != np.uint8:
        given = np.clip(np.rint(given / port.scale) + port.zero_point, 0, 255).astype(np.uint8)
    results = checker["execute"].run(graph, [given])
    for port, result, tensor in zip(graph.outputs, results, recorded(test, "output"), strict=True):
        expected = as_port(tensor).ravel()
        if port.quantized and expected.dtype != np.uint8:
            result = checker["execute"].dequantize(port, result)
        if not is_close(result.ravel().astype(np.float64), expected.astype(np.float64)):
            return False
    return True


def interpreter_matches(test: Path, tflite: Path) -> bool:
    """Shapes must be the recorded ones, and integers exact, but for a quantized result, which may be a step off."""
    interpreter = importlib.import_module("ai_edge_litert.interpreter").Interpreter(str(tflite))
    interpreter.allocate_tensors()
    for port, tensor in zip(interpreter.get_input_details(), recorded(test, "input"), strict=False):
        interpreter.set_tensor(port["index"], np.array(as_port(tensor), port["dtype"], order="C"))
    interpreter.invoke()
    for port, tensor in zip(interpreter.get_output_details(), recorded(test, "output"), strict=True):
        result, expected = interpreter.get_tensor(port["index"]), as_port(tensor)
        if result.shape != expected.shape:
            return False
        found, wanted = result.astype(np.float64), expected.astype(np.float64)
        if expected.dtype.kind in "biu":
            is_right = np.allclose(found, wanted, rtol=0, atol=1 if port["quantization"][0] else 0)
        elif expected.dtype == np.float16:
            is_right = np.allclose(found, wanted, rtol=2e-3, atol=2e-3, equal_nan=True)
        else:
            is_right = is_close(found, wanted)
        if not is_right:
            return False
    return True


def tflite_matches(test: Path, tflite: Path) -> bool:
    """In a process of its own, which LiteRT may abort."""
    importlib.import_module("ai_edge_litert.interpreter")
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as process:
        try:
            return process.submit(interpreter_matches, test, tflite).result()
        except (BrokenProcessPool, RuntimeError, ValueError) as error:
            print(f"{test.name}: {error}")
            return False


def outcome(test: Path, folder: Path, ending: str) -> tuple[str, str]:
    """What became of one test, and the first reason if it was refused."""
    model, result = folder / "model.onnx", folder / f"model.{ending}"
    if not write_with_constant_inputs(test, model):
        model = test / "model.onnx"
    check = run([program("opscope-cli"), "check", model, "--target", TARGETS[ending], "--format", "json"], allowed=None)
    convert = run([program("opscope-cli"), "convert", model, "-o", result, "--no-verify"], allowed=None)
    if not {check.exit_code, convert.exit_code} <= {0, 1}:
        return "crashes or cannot be read", check.err + convert.err
    if check.exit_code != convert.exit_code:
        return "check and convert disagree", convert.err
    if convert.exit_code == 1:
        report = json.loads(check.out)
        reasons = [node["reason"] for node in report["nodes"] if node["status"] in ("unsupported", "unknown")]
        return "refused", [*reasons, *report["problems"]][0]
    matches = daq_matches if ending == "daq" else tflite_matches
    return ("matches" if matches(test, result) else "converts wrongly"), ""


def main() -> int:
    """Prints the counts, and fails if anything but a match or a refusal happened."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", help="keep only the tests whose name holds it, and list them")
    parser.add_argument("--format", choices=TARGETS, default="daq")
    arguments = parser.parse_args()
    wanted = arguments.word
    data = Path(onnx.__file__).parent / "backend" / "test" / "data"
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for test in sorted(test for name in SETS for test in (data / name).iterdir() if (wanted or "") in test.name):
            result, detail = outcome(test, Path(folder), arguments.format)
            counts[result] += 1
            if wanted is not None or result not in GOOD:
                print(f"{test.name}: {result} {detail.strip()}", flush=True)
    print_table(["Outcome", "Models"], [*counts.most_common(), ("all", counts.total())])
    is_short = wanted is None and counts["matches"] < LEAST_MATCHES[arguments.format]
    return int(is_short or any(result not in GOOD for result in counts))


if __name__ == "__main__":
    sys.exit(main())
