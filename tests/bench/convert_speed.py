"""Converts ResNet-50 beside `dd conv=fsync` of its weights, and compares time and peak memory."""

import sys
import tempfile
from pathlib import Path

import harness

MOST_TIME_RATIO = 1.6
MOST_MEMORY_RATIO = 1.7


def main() -> int:
    model = harness.zoo_model("resnet50")
    weights = model.with_name(f"{model.name}.data")
    weights_mb = weights.stat().st_size / 1e6
    # Beside the zoo, since the usual temporary folder may be in memory.
    with tempfile.TemporaryDirectory(dir=harness.zoo_folder().parent) as folder:
        convert: list[str | Path] = [harness.program("opscope-cli"), "convert", model, "-o", f"{folder}/out.daq"]
        copy = ["dd", f"if={weights}", f"of={folder}/copy", "bs=1M", "conv=fsync", "status=none"]
        outputs = [Path(folder, "copy"), Path(folder, "out.daq")]
        copied, converted = harness.median_runs([copy, [*convert, "--no-verify"]], repeats=21, outputs=outputs)
        verified = harness.run(convert, allowed=(harness.GOOD, harness.NOT_CHECKED))

    # A check that gave up is no measure of one that ran.
    is_checked = verified.exit_code == harness.GOOD
    runs = {"dd conv=fsync": copied, "convert --no-verify": converted}
    runs["convert" if is_checked else "convert, NOT CHECKED"] = verified
    harness.print_table(
        ["command", "seconds", "CPU seconds", "time / dd", "peak MB", "peak / weights"],
        [
            [
                name,
                f"{run.seconds:.3f}",
                f"{run.cpu_seconds:.3f}",
                f"{run.seconds / copied.seconds:.2f}",
                f"{run.peak_mb:.0f}",
                f"{run.peak_mb / weights_mb:.2f}",
            ]
            for name, run in runs.items()
        ],
    )
    met = converted.seconds <= MOST_TIME_RATIO * copied.seconds and converted.peak_mb <= MOST_MEMORY_RATIO * weights_mb
    print(f"\nGoal for --no-verify, {MOST_TIME_RATIO}x the time and {MOST_MEMORY_RATIO}x the weights:", end=" ")
    print("met" if met else "missed")
    return 0 if met and is_checked else 1


if __name__ == "__main__":
    sys.exit(main())
