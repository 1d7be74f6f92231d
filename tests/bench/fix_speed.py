"""What fixing costs beside checking on 100,000 nodes, and whether a row of batch norms takes linear time.

Usage: ./dev bench fix_speed [TARGET...]; ort-nnapi, ort-coreml and onnx-tf unless given. Times are CPU seconds.
"""

import statistics
import sys
import tempfile
from pathlib import Path

import onnx.parser
from harness import ANSWERS, Command, print_table, program, run, zoo_model

GOAL = 5
REPEATS = 3
ROW_LENGTHS = [2_000, 20_000]


def cpu_seconds(commands: list[Command]) -> list[float]:
    """The median for each command of opscope-cli. They take turns, and a finding is no failure."""

    def measure(arguments: Command) -> float:
        return run([program("opscope-cli"), *arguments], allowed=ANSWERS).cpu_seconds

    rounds = [[measure(command) for command in commands] for _ in range(REPEATS)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def write_row(path: Path, length: int) -> Path:
    """A Conv with that many batch norms after it."""
    norms = " ".join(f"v{i + 1} = BatchNormalization(v{i}, one, zero, zero, one)" for i in range(length))
    text = f"""<ir_version: 8, opset_import: ["": 17]> g (float[1,1,2,2] x) => (float[1,1,2,2] v{length})
        <float[1,1,1,1] w = {{1}}, float[1] one = {{1}}, float[1] zero = {{0}}> {{ v0 = Conv(x, w) {norms} }}"""
    onnx.save(onnx.parser.parse_model(text), path)
    return path


def main() -> None:
    model = zoo_model("transformer_100k")
    with tempfile.TemporaryDirectory() as folder:
        save: Command = ["-o", Path(folder, "out.onnx"), "--no-verify"]
        rows = []
        for target in sys.argv[1:] or ["ort-nnapi", "ort-coreml", "onnx-tf"]:
            check, fix = cpu_seconds([["check", model, "--target", target], ["fix", model, "--target", target, *save]])
            rows.append([target, f"{check:.2f}", f"{fix:.2f}", f"{fix / check:.1f}", GOAL])
        print_table([model.stem, "check", "fix --no-verify", "ratio", "goal"], rows)
        short, long = cpu_seconds([["fix", write_row(Path(folder, f"{n}.onnx"), n), *save] for n in ROW_LENGTHS])
    print(f"\n{ROW_LENGTHS[0]:,} batch norms take {short:.2f} s, and ten times as many {long / short:.1f} times that.")


if __name__ == "__main__":
    main()
