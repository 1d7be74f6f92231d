"""From process start to the painted, coloured graph, beside Python's onnx.load and infer_shapes, which draw nothing.

Usage: ./dev bench open_speed [MODEL...]
"""

import sys
import tempfile
from pathlib import Path

from harness import median_runs, print_table, program, zoo_model

BASELINE = (
    "import sys, onnx; "
    "onnx.shape_inference.infer_shapes(onnx.load(sys.argv[1], load_external_data=False), data_prop=True)"
)

# The most time, as a multiple of the baseline's, and the most memory in MB.
GOALS: dict[str, tuple[float | None, int]] = {
    "resnet50": (1, 200),
    "gpt2_10k": (2.5, 300),
    "transformer_100k": (3, 1000),
    "external_5gb": (1.5, 200),
    "alexnet": (None, 200),
    "inline_1500mb": (None, 200),
}


def measure(name: str, picture: Path) -> list[str]:
    """One row of the table."""
    model = zoo_model(name)
    most_ratio, most_mb = GOALS[name]
    window, python = median_runs(
        [[program("opscope"), model, "--screenshot", picture], [sys.executable, "-c", BASELINE, model]],
        {"QT_QPA_PLATFORM": "offscreen"},
        repeats=5 if most_ratio else 1,
    )
    ratio = window.seconds / python.seconds
    is_met = window.peak_mb <= most_mb and (most_ratio is None or ratio <= most_ratio)
    return [
        name,
        f"{window.seconds:.2f} s",
        f"{python.seconds:.2f} s",
        f"{ratio:.2f}x",
        f"{window.peak_mb:.0f} MB",
        f"{python.peak_mb:.0f} MB",
        (f"{most_ratio:g}x, " if most_ratio else "") + f"{most_mb} MB",
        "yes" if is_met else "NO",
    ]


def main() -> None:
    """Measures the models that are named, or all."""
    names = sys.argv[1:] or list(GOALS)
    if unknown := set(names) - set(GOALS):
        sys.exit(f"there is no goal for {', '.join(sorted(unknown))}; choose from {', '.join(GOALS)}")
    with tempfile.TemporaryDirectory() as folder:
        rows = [measure(name, Path(folder) / "window.png") for name in names]
    print_table(["model", "Opscope", "Python", "ratio", "Opscope's peak", "Python's peak", "goal", "met"], rows)


if __name__ == "__main__":
    main()
