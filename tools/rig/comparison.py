"""Sets Opscope's verdicts beside a runtime's answers."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from rig.answers import Answer
from rig.cases import Case
from rig.runtimes import ROOT, Runtime

Report = dict[str, Any]
GREEN = ("supported", "partial")
BATCH = 500
PROGRAM = Path(os.environ.get("OPSCOPE_BIN", ROOT / "build/bin")) / "opscope-cli"


def check(target: str, cases: Sequence[Case]) -> Iterator[Report]:
    """The JSON report of each case. The target is an id, or the path of a profile."""
    for start in range(0, len(cases), BATCH):
        paths = [str(case.path) for case in cases[start : start + BATCH]]
        command = [str(PROGRAM), "check", "--target", target, "--format", "json", *paths]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if not result.stdout:
            sys.exit(f"{PROGRAM} ended with status {result.returncode}: {result.stderr}")
        reports = json.loads(result.stdout)
        yield from reports if isinstance(reports, list) else [reports]


@dataclass(frozen=True)
class Wiring:
    """What the comparison needs of a graph."""

    # The Q nodes on the model's inputs and the DQ nodes on its outputs, unless the model is nothing else.
    edges: frozenset[int]
    # For each node, those that it reads or that read it.
    neighbours: list[set[int]]
    outputs: int

    @staticmethod
    def of(graph: Any) -> "Wiring":  # noqa: ANN401
        inputs, outputs = {value.name for value in graph.input}, {value.name for value in graph.output}
        producers = {name: index for index, node in enumerate(graph.node) for name in node.output if name}
        neighbours: list[set[int]] = [set() for _ in graph.node]
        edges = set()
        for index, node in enumerate(graph.node):
            if (node.op_type == "QuantizeLinear" and node.input[0] in inputs) or (
                node.op_type == "DequantizeLinear" and node.output[0] in outputs
            ):
                edges.add(index)
            for producer in (producers[name] for name in node.input if name in producers):
                neighbours[index].add(producer)
                neighbours[producer].add(index)
        return Wiring(frozenset(edges if len(graph.node) > 1 else ()), neighbours, len(outputs))


@dataclass
class Comparison:
    runtime: Runtime
    case: Case
    answer: Answer
    report: Report

    @cached_property
    def wiring(self) -> Wiring:
        return Wiring.of(self.case.load().graph)

    @cached_property
    def on_host(self) -> set[int]:
        """The file's nodes that the runtime does not take, but for those that QNN leaves by design."""
        found = {index for index, letter in enumerate(self.answer.nodes) if letter == "h"}
        return found - self.wiring.edges if found and self.runtime.is_qnn else found

    @cached_property
    def made_on_host(self) -> list[str]:
        """Where the runtime adds a last Transpose, the DQ on an output is one of its own."""
        made = self.answer.made
        if self.runtime.is_qnn and made and self.wiring.edges and made.count("DequantizeLinear") <= self.wiring.outputs:
            return [op for op in made if op != "DequantizeLinear"]
        return made

    @property
    def taken(self) -> bool:
        """Whether the runtime takes the whole model."""
        # ONNX Runtime 1.26 records no provider for a float16 node that it will cast for the CPU, so it looks gone.
        refused = {self.answer.nodes[int(index)] for index in self.answer.reasons if self.answer.nodes}
        if "g" in refused and not self.answer.partitions:
            return False
        return self.answer.outcome == "loads" and not self.on_host and not self.made_on_host

    @property
    def green(self) -> bool:
        return bool(self.report.get("passes"))

    @property
    def agrees(self) -> bool:
        return self.green == self.taken

    def runtime_reason(self) -> str:
        if self.answer.outcome != "loads":
            cause = next(iter(self.answer.reasons.values()), self.answer.detail)
            return f"{self.answer.outcome}: {cause}"
        reasons = [
            self.answer.reasons[str(index)] for index in sorted(self.on_host) if str(index) in self.answer.reasons
        ]
        nodes = self.report.get("nodes")
        ops = {nodes[index]["op"] for index in self.on_host if nodes} | {f"+{op}" for op in self.made_on_host}
        return reasons[0] if reasons else f"on the host: {' '.join(sorted(ops))}"

    def profile_reason(self) -> str:
        if "error" in self.report:
            return str(self.report["error"])
        red = [node for node in self.report["nodes"] if node["status"] not in GREEN]
        red.sort(key=lambda node: node["op"] != self.case.op)
        return str([*self.report["problems"], *(node["reason"] for node in red), ""][0])

    def judged_nodes(self) -> Iterator[tuple[Report, bool]]:
        """Each node of which the runtime's answer is known, and whether it takes it.

        A node that is gone counts as taken, unless it may have been merged into a neighbour on the host.
        """
        nodes = self.report.get("nodes", [])
        letters = self.answer.nodes or ("t" if self.answer.outcome == "loads" else "?") * len(nodes)
        for node in nodes:
            index = node["index"]
            letter = letters[index]
            if letter == "?" or (self.runtime.is_qnn and index in self.wiring.edges):
                continue
            if letter == "g" and node["status"] not in GREEN and self.wiring.neighbours[index] & self.on_host:
                continue
            yield node, letter != "h"

    def wrong_nodes(self) -> list[tuple[Report, bool]]:
        return [(node, taken) for node, taken in self.judged_nodes() if (node["status"] in GREEN) != taken]

    @property
    def partitions(self) -> int:
        return len(self.report.get("partitions", []))


def compare(runtime: Runtime, answered: Sequence[tuple[Case, Answer]], profile: str) -> list[Comparison]:
    reports = check(profile, [case for case, _ in answered])
    return [Comparison(runtime, *pair, report) for pair, report in zip(answered, reports, strict=True)]


@dataclass(frozen=True)
class Tally:
    """Whole models, with `partial` counted as green."""

    cases: int
    green: int
    falsely_green: int
    falsely_red: int

    @staticmethod
    def of(comparisons: Sequence[Comparison]) -> "Tally":
        wrong = [each.green for each in comparisons if not each.agrees]
        return Tally(len(comparisons), sum(each.green for each in comparisons), sum(wrong), wrong.count(False))

    @property
    def agreement(self) -> float:
        return 1 - (self.falsely_green + self.falsely_red) / max(self.cases, 1)

    def cells(self) -> list[str]:
        """The cases, the false among the green and among the red, and the agreement."""
        shares = [(self.falsely_green, self.green), (self.falsely_red, self.cases - self.green)]
        return [f"{self.cases:,}", *(share(part, whole) for part, whole in shares), f"{self.agreement:.1%}"]


def share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} ({part / max(whole, 1):.1%})"
