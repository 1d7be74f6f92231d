"""Quantizes trained classifiers beside ONNX Runtime's three calibrations, and compares error, time and memory.

Name models to measure only those. ONNX Runtime's models are kept for the next run, but the one that is timed is made
anew unless --no-timing is given.
"""

import argparse
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import harness
import numpy as np
import onnx
import onnxruntime

sys.path.insert(0, str(harness.TOOLS))

from rig.answers import answers
from rig.cases import files
from rig.runtimes import RUNTIMES

HERE = Path(__file__).parent
METHODS = ("MinMax", "Entropy", "Percentile")

# By model and target, the least gain in dB over ONNX Runtime's best.
LEAST_GAINS = {
    "resnet18": {"daq": 7.0, "ort-qnn": 1.0},
    "mobilenet_v2": {"daq": 7.0, "ort-qnn": 2.4},
    "mobilenet_v3_small": {"daq": 7.0, "ort-qnn": 2.4},
}
MOST_TIME_RATIO = 1.0
MOST_MEMORY_RATIO = 0.25


def resident_mb(process: Path) -> float:
    """Of all the descendants of the process with this folder in /proc."""
    total = 0.0
    try:
        for children in process.glob("task/*/children"):
            for child in (Path("/proc", number) for number in children.read_text().split()):
                # Until it starts its program, a child only shows its parent's pages.
                if (child / "cmdline").read_bytes() == (process / "cmdline").read_bytes():
                    continue
                total += int((child / "statm").read_text().split()[1]) * 4096 / 1e6 + resident_mb(child)
    except OSError:
        pass  # It has just ended.
    return total


def measured(command: harness.Command) -> tuple[harness.Run, float]:
    """With the peak of the memory that its processes hold together."""
    done = threading.Event()
    peak = 0.0

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.01):
            peak = max(peak, resident_mb(Path("/proc/self")))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        run = harness.run(command)
    finally:
        done.set()
        watcher.join()
    return run, peak


def logits(model: Path, data: Path) -> np.ndarray:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # Otherwise the 8-bit kernels saturate on processors without VNNI.
    options.add_session_config_entry("session.x64quantprecision", "1")
    session = onnxruntime.InferenceSession(model, options)
    return np.concatenate([session.run(None, {"input": sample[None]})[0] for sample in np.load(data)["input"]])


def quality(expected: np.ndarray, given: np.ndarray) -> tuple[float, float]:
    """The SQNR in dB over all samples, and the share of them that get the same class."""
    sqnr = 10 * np.log10(np.square(expected).sum() / np.square(given - expected).sum())
    return float(sqnr), float((expected.argmax(1) == given.argmax(1)).mean())


def is_taken_whole(model: Path, target: str) -> bool:
    """By the real HTP compiler, in one partition; for daq, by the converter."""
    if target == "daq":
        command: harness.Command = [harness.program("opscope-cli"), "check", model, "--target", target]
        return harness.run(command, allowed=harness.ANSWERS).exit_code == harness.GOOD
    ((_, answer),) = answers(RUNTIMES[target], files([model]))
    # It always leaves the input's QuantizeLinear and the output's DequantizeLinear to the CPU.
    left = [
        node.op_type for node, letter in zip(onnx.load(model).graph.node, answer.nodes, strict=False) if letter == "h"
    ]
    return answer.partitions == 1 and sorted(left + answer.made) == ["DequantizeLinear", "QuantizeLinear"]


def measure(folder: Path, name: str, target: str, expected: np.ndarray, is_timed: bool) -> tuple[list[str], list[str]]:
    """A row of the table, and the goals that were missed."""
    model, data, test = folder / f"{name}.onnx", folder / "calibrate.npz", folder / "test.npz"
    theirs = []
    their_cost = None
    for method in METHODS:
        kept = folder / "baselines" / f"{name}.{target}.{method}.onnx"
        kept.parent.mkdir(exist_ok=True)
        command: harness.Command = [sys.executable, HERE / "quantize_baseline.py", model, data, target, method, kept]
        if is_timed and method == "Percentile":
            their_cost = measured(command)
        elif not kept.exists():
            harness.run(command)
        theirs.append(quality(expected, logits(kept, test)))
    with tempfile.TemporaryDirectory() as scratch:
        result = Path(scratch, "quantized.onnx")
        run, peak = measured(
            [harness.program("opscope-cli"), "quantize", model, "-o", result, "--data", data, "--target", target]
        )
        sqnr, agreement = quality(expected, logits(result, test))
        is_whole = is_taken_whole(result, target)

    their_sqnr, their_agreement = (max(each) for each in zip(*theirs, strict=True))
    goals = {"SQNR": sqnr - their_sqnr >= LEAST_GAINS[name][target], "top-1": agreement > their_agreement}
    goals["placement"] = is_whole
    row = [name, target, f"{sqnr:.1f} / {their_sqnr:.1f}", f"{agreement:.1%} / {their_agreement:.1%}"]
    row.append("yes" if is_whole else "no")
    costs = [f"{run.seconds:.1f}", f"{run.cpu_seconds:.1f}", f"{peak:.0f}"]
    if their_cost:
        their_run, their_peak = their_cost
        others = [f"{their_run.seconds:.1f}", f"{their_run.cpu_seconds:.1f}", f"{their_peak:.0f}"]
        costs = [f"{ours} / {other}" for ours, other in zip(costs, others, strict=True)]
        goals["time"] = run.seconds <= MOST_TIME_RATIO * their_run.seconds
        goals["memory"] = peak <= MOST_MEMORY_RATIO * their_peak
    return row + costs, [f"{goal} of {name} for {target}" for goal, is_met in goals.items() if not is_met]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", metavar="MODEL", help=", ".join(LEAST_GAINS))
    parser.add_argument("--no-timing", action="store_true")
    arguments = parser.parse_args()
    names = arguments.models or list(LEAST_GAINS)
    if unknown := set(names) - set(LEAST_GAINS):
        parser.error(f"there is no model {unknown.pop()}")
    folder = harness.zoo_folder().parent / "trained"
    subprocess.run([sys.executable, HERE / "quantize_inputs.py", folder, *names], check=True)

    rows, missed = [], []
    for name in names:
        expected = logits(folder / f"{name}.onnx", folder / "test.npz")
        for target in LEAST_GAINS[name]:
            row, goals = measure(folder, name, target, expected, not arguments.no_timing)
            rows.append(row)
            missed += goals
    print("Opscope / the best of ONNX Runtime's calibrations; for the costs, its Percentile\n")
    header = ["model", "target", "SQNR in dB", "same class", "taken whole", "seconds", "CPU seconds", "peak MB"]
    harness.print_table(header, rows)
    print("\nGoals:", "missed for the " + ", ".join(missed) if missed else "met")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
