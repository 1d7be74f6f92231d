"""What judging a model against every target costs beside merely opening it, and whether memory grows with models.

Usage: ./dev bench judge_speed [MODEL], where MODEL is a name in the zoo; gpt2_10k unless given.
"""

import os
import sys
from pathlib import Path

from harness import ANSWERS, Run, print_table, program, run, zoo_model

GOAL = 2
REPEATS = 5
BATCH = 10


def measure(arguments: list[str | Path]) -> Run:
    """One run of opscope-cli, with its result thrown away. A finding is no failure here."""
    return run(["sh", "-c", f'exec "$@" > {os.devnull}', "sh", program("opscope-cli"), *arguments], allowed=ANSWERS)


def main() -> None:
    model = zoo_model(sys.argv[1] if len(sys.argv) > 1 else "gpt2_10k")
    cases: dict[str, list[str | Path]] = {
        "info": ["info", model],
        "check": ["check", model],
        "check --target all": ["check", model, "--target", "all"],
        "check --target all --format json": ["check", model, "--target", "all", "--format", "json"],
        f"check --format json, {BATCH} models": ["check", *[model] * BATCH, "--format", "json"],
    }
    # The cases take turns, so that a busy spell slows them alike.
    rounds = [{name: measure(arguments) for name, arguments in cases.items()} for _ in range(REPEATS)]
    medians = {name: sorted((each[name] for each in rounds), key=lambda r: r.seconds)[REPEATS // 2] for name in cases}
    base = medians["info"].seconds
    print_table(
        [model.stem, "seconds", "CPU seconds", "peak MB", "times info"],
        [
            [name, f"{r.seconds:.2f}", f"{r.cpu_seconds:.2f}", f"{r.peak_mb:.0f}", f"{r.seconds / base:.2f}"]
            for name, r in medians.items()
        ],
    )
    ratio = medians["check --target all"].seconds / base
    print(f"\nAll targets take {ratio:.2f} times as long as info; the goal is at most {GOAL}.")


if __name__ == "__main__":
    main()
