"""Writes the rig's files that each ask one question into a folder, and prints each title and path."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "tools"))

from rig.litert.cases import trap_cases

if __name__ == "__main__":
    for title, case in trap_cases(Path(sys.argv[1])).items():
        print(title, case.path, sep="\t")
