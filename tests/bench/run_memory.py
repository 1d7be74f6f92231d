"""Whether the memory of `run` grows with the samples, and its time faster than they do.

Usage: ./dev bench run_memory
"""

import sys
import tempfile
from pathlib import Path

from harness import print_table, program, run

FEW, MANY = 50, 500
MAX_MEMORY_RATIO = 1.2
MAX_TIME_RATIO = 1.5 * MANY / FEW

# The output is as large as the input, so that saving has to stream too.
MODEL = """<ir_version: 8, opset_import: ["" : 17]>
g (float[N, 3, 224, 224] x) => (float[N, 3, 224, 224] y) { y = Relu(x) }"""

# Run apart, since a child's peak memory starts at its parent's.
WRITE_DATA = """
import sys, numpy
numpy.savez_compressed(sys.argv[1], x=numpy.resize(numpy.arange(251, dtype="f4"), (int(sys.argv[2]), 3, 224, 224)))
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        model, data, result = (Path(name) / each for each in ("relu.onnxtxt", "data.npz", "result.npz"))
        model.write_text(MODEL)
        runs = []
        rows = []
        for count in FEW, MANY:
            run([sys.executable, "-c", WRITE_DATA, data, str(count)])
            runs.append(run([program("opscope-cli"), "run", model, "--data", data, "-o", result]))
            saved_mb = result.stat().st_size / 1e6
            rows.append([count, f"{saved_mb:.0f}", f"{runs[-1].cpu_seconds:.2f}", f"{runs[-1].peak_mb:.0f}"])
    print_table(["samples", "MB read and saved", "CPU seconds", "peak MB"], rows)
    few, many = runs
    if many.peak_mb > MAX_MEMORY_RATIO * few.peak_mb or many.cpu_seconds > MAX_TIME_RATIO * few.cpu_seconds:
        sys.exit(f"missed: at most {MAX_MEMORY_RATIO} times the memory and {MAX_TIME_RATIO:.0f} times the time")


if __name__ == "__main__":
    main()
