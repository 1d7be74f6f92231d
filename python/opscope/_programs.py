"""Finds and starts the programs that the wheel holds."""

import os
import signal
import sys
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
TREE = PACKAGE / "tree"


def path_of(program: str) -> str:
    return str(TREE / "bin" / program)


def environment() -> dict[str, str]:
    """This process's, and where the programs find fonts, and the runtimes that were installed beside them."""
    # `pip install --user` and `--target` put a package outside the interpreter's own folder.
    installed_in = sys.prefix if PACKAGE.is_relative_to(Path(sys.prefix).resolve()) else str(PACKAGE.parent)
    return {"FONTCONFIG_FILE": str(TREE / "share/fonts/fonts.conf"), **os.environ, "OPSCOPE_ENVIRONMENT": installed_in}


def become(program: str) -> None:
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execve(path_of(program), [program, *sys.argv[1:]], environment())


def window() -> None:
    become("opscope")


def command_line() -> None:
    become("opscope-cli")
