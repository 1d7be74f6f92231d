"""The recorded slice of the answers of LiteRT's runtimes; see recorded_answers.py.

A line has a case, a hash of its model, and the answer: the first letter of the outcome, and T or H for each operator
that is taken or left. It ends in `miss` where the profile is known to be wrong.
"""

from collections.abc import Iterator
from pathlib import Path

from rig.answers import Answer
from rig.cases import Case
from rig.comparison import check
from rig.litert.cases import drawn_cases, trap_cases
from rig.litert.comparison import Comparison, compare
from rig.runtimes import Runtime

OUTCOMES = {outcome[0]: outcome for outcome in ("loads", "refused", "crashed", "differs")}


def cases_by_head(seeds: range, folder: Path) -> dict[str, Case]:
    return {case.path.stem: case for case in [*drawn_cases(seeds, folder), *trap_cases(folder).values()]}


def lines(runtime: Runtime, cases: dict[str, Case]) -> Iterator[str]:
    for head, each in zip(cases, compare(runtime, list(cases.values())), strict=True):
        yield f"{head} {each.answer.outcome[0]}{each.answer.nodes.upper()}{'' if each.agrees else ' miss'}"


def faults(runtime: Runtime, recorded: list[str], cases: dict[str, Case]) -> Iterator[str]:
    rows = {head: rest for head, *rest in map(str.split, recorded)}
    if stale := sorted({head.rpartition("-")[0] for head in rows.keys() ^ cases.keys()}):
        yield f"the models {' '.join(stale)} are not those that were recorded"
        return
    for (head, case), report in zip(cases.items(), check(runtime.target, list(cases.values())), strict=True):
        letters, *miss = rows[head]
        each = Comparison(runtime, case, Answer(OUTCOMES[letters[0]], nodes=letters[1:].lower()), report)
        if not each.agrees and not miss:
            yield f"{case.name} was answered {letters}; the profile says: {each.profile_reason() or 'supported'}"
