"""Frame times and GUI stalls of the graph view, fully expanded: ./dev bench graph_frames [MODEL [SCALE]].

MODEL is a name in the zoo and SCALE the screen's scale factor. It fails if a frame or a stall is over its budget.
"""

import json
import sys

from harness import print_table, program, run, zoo_model

FRAME_BUDGET_MS = 16
STALL_BUDGET_MS = 100


def main(model: str = "transformer_100k", scale: str = "1") -> int:
    driver = program("../test-bin/graph_frames")
    result = run([driver, zoo_model(model)], {"QT_QPA_PLATFORM": "offscreen", "QT_SCALE_FACTOR": scale})
    lines = [json.loads(line) for line in result.out.splitlines()]
    frames = [line for line in lines if "motion" in line]
    stalls = [line for line in lines if "command" in line]
    boxes = next(line["boxes"] for line in lines if "boxes" in line)

    print(f"{model}: {boxes} boxes in a view of 1600 x 900 at scale {scale}; peak memory {result.peak_mb:.0f} MB\n")
    print_table(
        ["motion", "zoom", "median ms", "worst ms", "worst CPU ms"],
        [
            [each["motion"], f"{each['zoom']:.2g}", *(f"{each[key]:.1f}" for key in ("median", "worst", "worst_cpu"))]
            for each in frames
        ],
    )
    print()
    print_table(
        ["command", "longest stall ms", "CPU ms", "settled after ms"],
        [[each["command"], *(f"{each[key]:.0f}" for key in ("stall", "stall_cpu", "settled"))] for each in stalls],
    )
    frame = max(each["worst"] for each in frames)
    stall = max(each["stall"] for each in stalls)
    print(f"\nworst frame {frame:.1f} of {FRAME_BUDGET_MS} ms; longest stall {stall:.0f} of {STALL_BUDGET_MS} ms")
    return 0 if frame < FRAME_BUDGET_MS and stall < STALL_BUDGET_MS else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
