"""What the benchmarks share: where things are, how a command is measured, and how a table is printed."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]

TOOLS = Path(__file__).resolve().parents[2] / "tools"

# The exit statuses of opscope-cli that are answers: good, a finding, and written but not checked.
GOOD, FINDING, NOT_CHECKED = 0, 1, 3
ANSWERS = (GOOD, FINDING, NOT_CHECKED)


@dataclass(frozen=True)
class Run:
    """The cost and the outcome of one command, its child processes included."""

    seconds: float
    cpu_seconds: float
    peak_mb: float
    exit_code: int
    out: str
    err: str


def _folder(variable: str) -> Path:
    if variable not in os.environ:
        sys.exit(f"{variable} is not set; run this through ./dev bench")
    return Path(os.environ[variable])


def program(name: str) -> Path:
    """A built program, such as "opscope-cli"."""
    return _folder("OPSCOPE_BIN") / name


def published_models() -> list[Path]:
    """The models from other exporters in the shared folder. Without it there are none, and a note says so."""
    folder = _folder("OPSCOPE_SHARED") / "data" / "onnx-wild"
    models = sorted(folder.glob("*.onnx"))
    if not models:
        print(f"{folder} has no models, so the published ones are left out; see OPSCOPE_SHARED", file=sys.stderr)
    return models


def zoo_folder() -> Path:
    """Where `./dev zoo` puts its models."""
    return _folder("OPSCOPE_ZOO")


def vision_models() -> list[Path]:
    """Those of the zoo's vision models that have been generated."""
    return sorted(zoo_folder().glob("*.onnx")) or sys.exit("the zoo has no vision models; run ./dev zoo")


def zoo_model(name: str) -> Path:
    """The zoo's NAME.onnx, in whichever of its folders that lies."""
    found = sorted(zoo_folder().rglob(f"{name}.onnx"))
    if not found:
        sys.exit(f"the zoo has no {name}.onnx; run ./dev zoo")
    return found[0]


def run(
    command: Command, environment: Mapping[str, str] | None = None, *, allowed: Container[int] | None = (GOOD,)
) -> Run:
    """Runs the command once. An exit status that is not `allowed` ends the benchmark; None allows all.

    Linux starts a child's peak memory at its parent's, so measure before importing or loading anything large.
    """
    with tempfile.TemporaryFile("w+", errors="replace") as out, tempfile.TemporaryFile("w+", errors="replace") as err:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=out, stderr=err, env={**os.environ, **(environment or {})})
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        peak_mb = usage.ru_maxrss * 1024 / 1e6
        result = Run(seconds, usage.ru_utime + usage.ru_stime, peak_mb, process.returncode, out.read(), err.read())
    if allowed is not None and result.exit_code not in allowed:
        sys.exit(f"{' '.join(map(str, command))} ended with status {result.exit_code}:\n{result.err}")
    return result


def median_runs(
    commands: Sequence[Command],
    environment: Mapping[str, str] | None = None,
    *,
    repeats: int = 5,
    outputs: Sequence[Path] = (),
) -> list[Run]:
    """For each command, its run of median time. They take turns, so that a busy spell slows them alike.

    `outputs` are removed before each run, so that no run pays for freeing an earlier one's file.
    """

    def fresh_run(command: Command) -> Run:
        for output in outputs:
            output.unlink(missing_ok=True)
            os.sync()
        return run(command, environment)

    rounds = [[fresh_run(command) for command in commands] for _ in range(repeats)]
    return [sorted(runs, key=lambda each: each.seconds)[repeats // 2] for runs in zip(*rounds, strict=True)]


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Prints a Markdown table with its columns lined up."""
    lines = [[str(cell) for cell in row] for row in [header, *rows]]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)) + " |")
