"""How soon an edit shows, beside opening the model: ./dev bench edit_speed [MODEL [TARGET]].

Each time runs until the graph is laid out, judged and painted. Opening is `opscope --screenshot`, as in open_speed; the
table also has it within a window that is already up. It fails if an edit takes a third of the former or more.
"""

import json
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from harness import median_runs, print_table, program, run, zoo_model

BUDGET = 1 / 3
OFFSCREEN = {"QT_QPA_PLATFORM": "offscreen"}


def main(name: str = "gpt2_10k", target: str = "daq") -> int:
    model = zoo_model(name)
    with tempfile.TemporaryDirectory() as folder:
        command = [program("opscope"), model, "--target", target, "--screenshot", Path(folder) / "window.png"]
        opening = median_runs([[str(part) for part in command]], OFFSCREEN)[0].seconds * 1000
    times: dict[str, list[float]] = defaultdict(list)
    for line in map(json.loads, run([program("../test-bin/edit_speed"), model, target], OFFSCREEN).out.splitlines()):
        times[line["step"]].append(line["ms"])
    medians = {step: statistics.median(each) for step, each in times.items()}
    print(f"{name} on {target}: opening takes {opening:.0f} ms from the program's start\n")
    print_table(
        ["step", "ms", "of opening", "of the first opening in a window that is up"],
        [
            [step, f"{ms:.0f}", f"{ms / opening:.2f}", f"{ms / medians['first opening']:.2f}"]
            for step, ms in medians.items()
        ],
    )
    return 0 if all(ms < BUDGET * opening for step, ms in medians.items() if "opening" not in step) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
