"""Runs plain `fix` on published models, and prints its answer and what the check costs beside `--no-verify`.

Arguments are further ONNX files. The last row is one Relu on 64 MB, for the check's memory.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import ANSWERS, Command, print_table, program, published_models, run

RELU = (
    "import onnx, sys; onnx.save(onnx.parser.parse_model("
    '\'<ir_version: 8, opset_import: ["" : 17]> g (float[1, 256, 256, 256] x) => (float[1, 256, 256, 256] y)'
    " { y = Relu(x) }'), sys.argv[1])"
)


def row(model: Path, folder: Path) -> list[str]:
    """The cells of one model."""
    report = folder / "report.json"
    command: Command = [program("opscope-cli"), "fix", model, "-o", folder / "fixed.onnx", "--report", report]
    plain = run([*command, "--no-verify"], allowed=ANSWERS)
    checked = run(command, allowed=ANSWERS)
    answer = json.loads(report.read_text())["verification"]["message"]
    costs = [f"{plain.cpu_seconds:.1f} s", f"{checked.cpu_seconds:.1f} s", f"{checked.peak_mb:.0f} MB"]
    return [model.stem, str(checked.exit_code), *costs, answer[:100]]


def main() -> None:
    """Prints the table."""
    with tempfile.TemporaryDirectory() as name:
        relu = Path(name) / "relu_64mb.onnx"
        # In a process of its own, so that ONNX's library does not count in the peaks.
        subprocess.run([sys.executable, "-c", RELU, relu], check=True)
        models = [*published_models(), *map(Path, sys.argv[1:]), relu]
        rows = [row(model, Path(name)) for model in models]
    print_table(["Model", "Status", "CPU, --no-verify", "CPU", "Largest process", "Answer"], rows)


if __name__ == "__main__":
    main()
