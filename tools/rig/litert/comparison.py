"""Sets Opscope's verdicts on .tflite files beside a runtime's answers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rig.answers import Answer, answers
from rig.cases import Case
from rig.comparison import GREEN, Report, check, share
from rig.listing import kind_of
from rig.litert.cases import node_text
from rig.runtimes import Runtime

NO_KERNEL, WRONG = "no-kernel", "wrong-results"


@dataclass(frozen=True)
class Comparison:
    runtime: Runtime
    case: Case
    answer: Answer
    report: Report

    @property
    def by_node(self) -> bool:
        """Whether the runtime takes nodes, and does not just run the file or fail."""
        return self.runtime.target not in ("litert", "litert-micro")

    @property
    def codes(self) -> set[str]:
        return {problem["code"] for problem in self.report.get("problem_codes", [])}

    @property
    def predicts_failure(self) -> bool:
        """Wrong results are no failure: the runtime does not notice them."""
        if "error" in self.report:
            return True
        if not self.by_node:
            return any(
                node["status"] not in GREEN and WRONG not in node.get("values", []) for node in self.report["nodes"]
            ) or bool(self.codes - {WRONG})
        # Vela compiles a file whether or not Micro can run what it leaves.
        return bool(self.codes - {WRONG, *([NO_KERNEL] if "ethos" in self.runtime.target else [])})

    @property
    def fails(self) -> bool:
        return self.answer.outcome in ("refused", "crashed")

    @property
    def file_agrees(self) -> bool:
        """A result that differs must be flagged. Whether the CPU runs what a delegate leaves is not asked."""
        if self.answer.outcome == "differs" and self.report.get("passes"):
            return False
        if self.fails or not self.by_node:
            return self.predicts_failure == self.fails
        return not self.predicts_failure or (self.codes <= {NO_KERNEL, WRONG} and "h" in self.answer.nodes)

    @property
    def running_agrees(self) -> bool:
        """Whether it runs at all. Garbage that is read may crash a runtime too, so a flag for that covers both."""
        return self.predicts_failure == self.fails or (self.answer.outcome == "crashed" and WRONG in self.codes)

    @property
    def agrees(self) -> bool:
        return self.file_agrees and not self.wrong_nodes()

    def judged_nodes(self) -> Iterator[tuple[Report, bool]]:
        """Each operator of which the answer is known, and whether the runtime takes it."""
        for node, letter in zip(self.report.get("nodes", []), self.answer.nodes, strict=False):
            yield node, letter == "t"

    def wrong_nodes(self) -> list[tuple[Report, bool]]:
        return [(node, taken) for node, taken in self.judged_nodes() if (node["status"] in GREEN) != taken]

    def profile_reason(self) -> str:
        red = [node["reason"] for node in self.report.get("nodes", []) if node["status"] not in GREEN]
        return str(self.report.get("error") or [*red, *self.report["problems"], ""][0])


def compare(runtime: Runtime, cases: Sequence[Case], *, ask: bool = True) -> list[Comparison]:
    answered = answers(runtime, cases, ask=ask)
    reports = check(runtime.target, [case for case, _ in answered])
    return [Comparison(runtime, *pair, report) for pair, report in zip(answered, reports, strict=True)]


@dataclass(frozen=True)
class Tally:
    files: int
    files_right: int
    nodes: int
    nodes_right: int

    @staticmethod
    def of(comparisons: Sequence[Comparison]) -> "Tally":
        nodes = sum(1 for each in comparisons for _ in each.judged_nodes())
        wrong = sum(len(each.wrong_nodes()) for each in comparisons)
        return Tally(len(comparisons), sum(each.file_agrees for each in comparisons), nodes, nodes - wrong)

    def cells(self) -> list[str]:
        return [share(self.files_right, self.files), share(self.nodes_right, self.nodes) if self.nodes else ""]


def print_disagreements(comparisons: Sequence[Comparison], examples: int) -> None:
    kinds: dict[str, list[str]] = defaultdict(list)
    for each in comparisons:
        if not each.file_agrees:
            said = f"{each.answer.outcome} {each.answer.detail}" if not each.predicts_failure else each.profile_reason()
            direction = "falsely red" if each.predicts_failure else "falsely green"
            kinds[f"{each.case.op or 'file'} {direction}: {kind_of(said)}"].append(
                f"{each.case.name}: {node_text(each.case, -1)}"
            )
        for node, taken in each.wrong_nodes():
            reason = node["reason"] if taken else each.answer.reasons.get(str(node["index"]), "")
            kind = f"{node['op']} {'red, but taken' if taken else 'green, but not taken'}: {kind_of(reason)}"
            kinds[kind].append(f"{each.case.name} #{node['index']}: {node_text(each.case, node['index'])}")
    for kind, members in sorted(kinds.items()):
        print(f"{len(members)} {kind}", *members[:examples], sep="\n    ")
    files, nodes = Tally.of(comparisons).cells()
    print(f"files on whose outcome they agree: {files}" + (f"; operators: {nodes}" if nodes else ""))
