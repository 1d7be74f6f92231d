"""Turns a call into a command line, and its output into a Result."""

import functools
import json
import os
import subprocess
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from opscope._programs import environment, path_of
from opscope._results import Error, NotCheckedWarning, Refused, Result

File = str | os.PathLike[str]

FINDING = 1
NOT_CHECKED = 3


def _text(value: object) -> str:
    """A sequence, such as a shape or an array, is written as JSON."""
    if isinstance(value, str | os.PathLike):
        return os.fspath(value)
    return json.dumps(value, separators=(",", ":"), default=lambda array: array.tolist())


def _words(options: Mapping[str, object]) -> Iterator[str]:
    for keyword, value in options.items():
        flag = "--" + keyword.replace("_", "-")
        if value is None or value is False:
            continue
        if value is True:
            yield flag
        elif isinstance(value, Mapping):
            yield from (f"{flag}={name}={_text(each)}" for name, each in value.items())
        elif isinstance(value, Iterable) and not isinstance(value, str):
            items = list(value)
            if all(isinstance(item, str | os.PathLike) for item in items):
                yield from (f"{flag}={_text(item)}" for item in items)
            else:
                yield f"{flag}={','.join(map(_text, items))}"
        else:
            yield f"{flag}={_text(value)}"


def _run(command: str, files: Iterable[File], words: Iterable[str]) -> subprocess.CompletedProcess[str]:
    # A name that begins with a dash would be taken for an option.
    names = (f"./{name}" if name.startswith("-") else name for name in map(_text, files))
    done = subprocess.run(
        [path_of("opscope-cli"), command, *names, *words],
        env=environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode not in (0, FINDING, NOT_CHECKED):
        raise Error(done.stderr.strip() or f"opscope-cli ended with status {done.returncode}")
    return done


def _reported(command: str, files: Iterable[File], words: Iterable[str]) -> Result:
    """Runs a command that takes long or writes a file, and so gives both forms of its report at once."""
    with tempfile.TemporaryDirectory(prefix="opscope-") as folder:
        keys, page = Path(folder, "report.json"), Path(folder, "report.html")
        done = _run(command, files, [*words, f"--report={keys}", f"--report={page}"])
        content = page.read_text("utf-8")
        messages = (done.stdout + done.stderr).strip()
        result = Result(json.loads(keys.read_bytes()), done.returncode, messages, lambda: content)
    if result.status == NOT_CHECKED:
        warnings.warn(result.messages, NotCheckedWarning, stacklevel=3)
    return result


def _written(result: Result) -> Result:
    if result.status == FINDING:
        raise Refused(result)
    return result


def info(path: File, **options: object) -> Result:
    """A model's inputs, outputs, operators and cost."""
    done = _run("info", [path], [*_words(options), "--format=json"])
    return Result(json.loads(done.stdout), done.returncode, done.stderr.strip(), lambda: None)


def check(path: File, target: File | None = None, **options: object) -> Result:
    """Whether a target runs a model, and why not. The result is true if it passes."""
    words = list(_words({"target": target, **options}))
    done = _run("check", [path], [*words, "--format=json"])
    keys = json.loads(done.stdout)
    if isinstance(keys, list):
        raise Error("check() takes one target. Call it once for each.")
    folder, changed = os.getcwd(), os.stat(path).st_mtime_ns

    # The page draws the graph, which takes longer than judging it, so it is made when it is asked for.
    @functools.cache
    def page() -> str | None:
        is_same = os.getcwd() == folder and os.path.exists(path) and os.stat(path).st_mtime_ns == changed
        return _run("check", [path], [*words, "--format=html"]).stdout if is_same else None

    return Result(keys, done.returncode, done.stderr.strip(), page)


def compare(a: File, b: File, data: File | None = None, **options: object) -> Result:
    """What differs between two models, and the node at which their numbers part. True if they are the same."""
    return _reported("compare", [a, b], _words({"data": data, **options}))


def convert(path: File, out: File, target: str | None = None, **options: object) -> Result:
    """Writes a .tflite or .daq file, and checks that it computes the same. Raises Refused if it cannot."""
    return _written(_reported("convert", [path], ["-o", os.fspath(out), *_words({"target": target, **options})]))


def quantize(path: File, out: File, data: File | None = None, target: File | None = None, **options: object) -> Result:
    """Writes a model in a target's scheme, and measures what that costs. Raises Refused if work is left."""
    words = _words({"data": data, "target": target, **options})
    return _written(_reported("quantize", [path], ["-o", os.fspath(out), *words]))


def fix(path: File, out: File, target: File | None = None, **options: object) -> Result:
    """Rewrites a model, and checks that it computes the same. Raises Refused if work is left."""
    return _written(_reported("fix", [path], ["-o", os.fspath(out), *_words({"target": target, **options})]))
