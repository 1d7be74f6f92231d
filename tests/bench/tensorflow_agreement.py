"""Whether the translations that `fix` saves compute what TensorFlow does.

Usage: ./dev bench tensorflow_agreement [WORD]

Each case is run in TensorFlow and, translated, in ONNX Runtime: once with fixed sizes, and once with open ones. WORD
picks the cases whose name has it.
"""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
import tensorflow as tf
from harness import print_table, program, run
from tensorflow_cases import Array, Case, cases, keras_models


def difference(model: Path, options: Sequence[str], inputs: Sequence[Array], expected: Array, case: Case) -> str | None:
    """What is wrong with the model's translation, if anything."""
    saved = model.with_suffix(".onnx")
    saved.unlink(missing_ok=True)
    fixed = run([program("opscope-cli"), "fix", model, "-o", saved, "--no-verify", *options], allowed=None)
    if fixed.exit_code != 0:
        return "refused: " + " ".join((fixed.out + fixed.err).split())[:400]
    try:
        session = onnxruntime.InferenceSession(saved, providers=["CPUExecutionProvider"])
        names = sorted(port.name for port in session.get_inputs())
        got = session.run(None, dict(zip(names, inputs, strict=True)))[0]
    except Exception as error:  # Its errors share no other base class.
        return "does not run: " + " ".join(str(error).split())[:400]
    if (got.shape, got.dtype) != (expected.shape, expected.dtype):
        return f"is {got.dtype}{list(got.shape)}, not {expected.dtype}{list(expected.shape)}"
    is_same = got == expected
    if expected.dtype.kind == "f":
        is_same = np.isclose(got, expected, rtol=case.relative, atol=case.absolute, equal_nan=True)
    if is_same.all():
        return None
    return f"{(~is_same).sum()} of {got.size} differ, first {got[~is_same][0]} for {expected[~is_same][0]}"


def as_graph(case: Case, path: Path, *, is_open: bool) -> str | None:
    graph = tf.Graph()
    with graph.as_default():
        ports = []
        for place, array in enumerate(case.inputs):
            shape = [None if is_open and axis in case.open_axes else size for axis, size in enumerate(array.shape)]
            ports.append(tf.compat.v1.placeholder(array.dtype, shape, name=f"x{place}"))
        result = tf.identity(case.build(*ports), name="y")
    with tf.compat.v1.Session(graph=graph) as session:
        expected = np.asarray(session.run(result, dict(zip(ports, case.inputs, strict=True))))
    path.write_bytes(graph.as_graph_def().SerializeToString())
    options = ["--output", "y"]
    fed = list(case.inputs)
    if case.last_is_value:
        options += ["--value", f"x{len(fed) - 1}={str(fed.pop()).lower()}"]
    return difference(path, options, fed, expected, case)


def as_saved_model(case: Case, path: Path) -> str | None:
    model = case.build()
    expected = np.asarray(model(case.inputs[0]))
    model.export(path, verbose=False)
    return difference(path, [], case.inputs, expected, case)


def main() -> None:
    onnxruntime.set_default_logger_severity(4)
    word = sys.argv[1] if len(sys.argv) > 1 else ""
    results = {}
    with tempfile.TemporaryDirectory() as folder:
        for case in cases():
            for sizes in ("fixed", "open") if word in case.name else ():
                results[f"{case.name}, {sizes}"] = as_graph(case, Path(folder, "graph.pb"), is_open=sizes == "open")
        for case in keras_models():
            if word in case.name:
                results[case.name] = as_saved_model(case, Path(folder, case.name))
    faults = [[name, fault] for name, fault in results.items() if fault]
    print(f"TensorFlow {tf.__version__}, ONNX Runtime {onnxruntime.__version__}")
    print(f"{len(results) - len(faults)} of {len(results)} agree")
    if faults:
        print_table(["case", "fault"], faults)
        sys.exit(1)


if __name__ == "__main__":
    main()
