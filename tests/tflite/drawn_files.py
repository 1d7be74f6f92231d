"""Draws a .tflite of each operator for some seeds into a folder, and prints each path."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "tools"))

from rig.litert.cases import drawn_cases

if __name__ == "__main__":
    for case in drawn_cases(range(int(sys.argv[2])), Path(sys.argv[1])):
        print(case.path)
