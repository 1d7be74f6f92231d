"""Asks a runtime about models, in a child process that may abort or hang, and keeps the answers on disk."""

import json
import select
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from rig.cases import Case
from rig.runtimes import ANSWERS, Runtime

PATIENCE_SECONDS = 600


@dataclass(frozen=True)
class Answer:
    # loads, refused, crashed, or differs: it runs, but not as LiteRT's builtin kernels do
    outcome: str
    detail: str = ""
    # A letter for each node of the file: taken, left to the host or refused (h), gone before partitioning, or not
    # reached (?). Empty if the runtime speaks only of the whole.
    nodes: str = ""
    # The operators left to the host that the runtime made itself, or that are in a subgraph.
    made: list[str] = field(default_factory=list)
    partitions: int = 0
    # By the node's index.
    reasons: dict[str, str] = field(default_factory=dict)
    seconds: float = 0
    # The bytes that TFLite Micro took.
    arena: int = 0


class Probe:
    """A runtime's answers. Its process is started at the first model that it has not been asked about."""

    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.process: subprocess.Popen[str] | None = None
        # A line for each model. Several processes may append at once.
        self.store = runtime.store
        lines = self.store.read_text().splitlines() if self.store.exists() else []
        self.known = dict(line.split(" ", 1) for line in lines)

    def __enter__(self) -> "Probe":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def answer(self, case: Case) -> Answer:
        if case.digest not in self.known:
            self.known[case.digest] = json.dumps(asdict(self.ask(case.path)))
            ANSWERS.mkdir(parents=True, exist_ok=True)
            with self.store.open("ab", buffering=0) as file:
                file.write(f"{case.digest} {self.known[case.digest]}\n".encode())
        return Answer(**json.loads(self.known[case.digest]))

    def line(self, seconds: float) -> str:
        """The child's next line, or nothing if it ends or the time is up."""
        assert self.process and self.process.stdout
        return self.process.stdout.readline() if select.select([self.process.stdout], [], [], seconds)[0] else ""

    def start(self) -> None:
        module, *arguments = self.runtime.probe.split()
        command = [str(self.runtime.python()), "-m", f"rig.probes.{module}", *arguments]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=self.runtime.variables())
        if self.line(PATIENCE_SECONDS) != "ready\n":
            self.close()
            sys.exit(f"{self.runtime.release} does not start")

    def ask(self, model: Path) -> Answer:
        """A crash counts only in a fresh process, since an earlier model may have done the damage."""
        fresh = self.process is None
        if fresh:
            self.start()
        assert self.process and self.process.stdin
        if self.process.poll() is None:
            print(json.dumps(str(model)), file=self.process.stdin, flush=True)
        if reply := self.line(PATIENCE_SECONDS + model.stat().st_size / 1e5):
            return Answer(**json.loads(reply))
        self.close()
        return Answer("crashed", "the runtime aborted or hung") if fresh else self.ask(model)

    def close(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process = None


def answers(runtime: Runtime, cases: Sequence[Case], *, ask: bool = True) -> list[tuple[Case, Answer]]:
    """Without `ask`, the cases that have no answer yet are left out."""
    with Probe(runtime) as probe:
        if missing := len({case.digest for case in cases} - probe.known.keys()):
            print(f"{'asking' if ask else 'not asking'} {runtime.release} about {missing} models", file=sys.stderr)
        return [(case, probe.answer(case)) for case in cases if ask or case.digest in probe.known]
