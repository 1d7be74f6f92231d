"""How often `check` agrees with LiteRT, XNNPACK, the GPU accelerator, TFLite Micro and Vela on .tflite files.

The files are drawn from seeds that no profile was fitted to. Arguments name further files or folders of them; without
any, those of the shared folder are taken if it is there. The status is 1 if a goal is missed.
"""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from harness import TOOLS, print_table

sys.path.append(str(TOOLS))

from rig.cases import FIRST_FRESH_SEED, files
from rig.comparison import share
from rig.litert.cases import drawn_cases
from rig.litert.comparison import Comparison, Tally, compare
from rig.runtimes import LITERT_RUNTIMES, MODELS

FRESH_SEEDS = range(FIRST_FRESH_SEED, FIRST_FRESH_SEED + 5)
MIN_OPERATORS_RIGHT, MIN_MICRO_FILES_RIGHT, MAX_ARENA_ERROR = 0.99, 0.99, 0.05
# Below this, an arena is mostly the kernels' own small structures.
SMALL_ARENA_BYTES = 16_000


def arena_errors(comparisons: Sequence[Comparison]) -> list[float]:
    known = [each for each in comparisons if each.answer.arena >= SMALL_ARENA_BYTES and "arena_bytes" in each.report]
    return [abs(each.report["arena_bytes"] / each.answer.arena - 1) for each in known]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH")
    parser.add_argument("--targets", nargs="+", choices=LITERT_RUNTIMES, default=list(LITERT_RUNTIMES))
    args = parser.parse_args()
    shared = Path(os.environ.get("OPSCOPE_SHARED", ""), "data", "tflite")
    real = files(args.paths or [shared] * shared.is_dir(), "*.tflite")
    rows, missed, errors = [], [], []
    for target in args.targets:
        for title, cases in (("drawn", drawn_cases(FRESH_SEEDS, MODELS)), ("files", real)):
            if not cases:
                continue
            comparisons = compare(LITERT_RUNTIMES[target], cases)
            tally = Tally.of(comparisons)
            running = sum(each.running_agrees for each in comparisons)
            rows.append([target, title, "" if comparisons[0].by_node else share(running, tally.files), *tally.cells()])
            errors += arena_errors(comparisons)
            if tally.nodes_right < MIN_OPERATORS_RIGHT * tally.nodes:
                missed.append(f"{target}, {title}: too few operators are right")
            if target == "litert-micro" and running < MIN_MICRO_FILES_RIGHT * tally.files:
                missed.append(f"{target}, {title}: too few files are right")
    print_table(["Target", "Set", "Right on whether it runs", "On its results too", "Operators right"], rows)
    if errors:
        print(f"\nThe largest error of the arena's estimate is {max(errors):.1%}, over {len(errors)} files.")
        missed += ["the arena's estimate is too far off"] if max(errors) > MAX_ARENA_ERROR else []
    print("", *(missed or ["No goal is missed."]), sep="\n")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
