"""Hold the profiles to a recorded slice of their runtimes' answers, so that none drifts unseen. Needs no runtime.

tests/targets/recorded/TARGET.txt has a line for each operator: its name, a hash of the models drawn for it, and a
letter for each model: T if the runtime takes it, H if not. A small letter marks a model on which the profile is known
to be wrong. Any other disagreement fails. The files of LiteRT's targets have a line for each model.

After a recipe or a runtime's release has changed, --record asks the runtimes and writes the files anew.
"""

import argparse
import functools
import hashlib
import itertools
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from rig.answers import answers
from rig.cases import Case, drawn_case, drawn_names
from rig.comparison import check, compare
from rig.listing import Subject
from rig.litert import recorded as litert
from rig.runtimes import LITERT_RUNTIMES, MODELS, ROOT, RUNTIMES, Runtime

RECORDED = ROOT / "tests" / "targets" / "recorded"
SEEDS = range(3)


def drawn(runtime: Runtime, folder: Path) -> dict[str, list[Case]]:
    """By the head of its line: the operator and the hash."""
    cases = [drawn_case(runtime, name, folder) for name in drawn_names(runtime, SEEDS)]
    groups = [list(group) for _, group in itertools.groupby(cases, lambda case: case.op)]
    hashes = [hashlib.sha256("".join(case.digest for case in group).encode()).hexdigest()[:6] for group in groups]
    return {f"{group[0].op} {digest}": group for group, digest in zip(groups, hashes, strict=True)}


def record(runtime: Runtime) -> None:
    groups = drawn(runtime, MODELS)
    comparisons = compare(runtime, answers(runtime, [*itertools.chain(*groups.values())]), runtime.target)
    letters = {each.case.name: ("HT" if each.agrees else "ht")[each.taken] for each in comparisons}
    lines = [f"{head} {''.join(letters[case.name] for case in group)}" for head, group in groups.items()]
    RECORDED.mkdir(exist_ok=True)
    (RECORDED / f"{runtime.target}.txt").write_text("\n".join([runtime.release, *lines, ""]))


def faults(runtime: Runtime, profile: str, folder: Path) -> Iterator[str]:
    release, *lines = (RECORDED / f"{runtime.target}.txt").read_text().splitlines()
    recorded = dict(line.rsplit(" ", 1) for line in lines)
    groups = drawn(runtime, folder)
    if stale := sorted({head.split()[0] for head in recorded.keys() ^ groups.keys()}):
        yield f"the models of {' '.join(stale)} are not those that were recorded"
    elif release != runtime.release:
        yield f"{runtime.release} is pinned, but {release} was recorded"
    else:
        cases = [*itertools.chain(*groups.values())]
        letters = "".join(recorded[head] for head in groups)
        for case, letter, report in zip(cases, letters, check(profile, cases), strict=True):
            if "error" in report:
                yield f"{case.name} is not read: {report['error']}"
            elif letter.isupper() and report["passes"] != (letter == "T"):
                yield f"{case.name} is falsely {'green' if report['passes'] else 'red'}: {Subject(case).text}"


def record_litert(runtime: Runtime) -> None:
    lines = litert.lines(runtime, litert.cases_by_head(SEEDS, MODELS))
    (RECORDED / f"{runtime.target}.txt").write_text("\n".join([runtime.release, *lines, ""]))


def litert_faults(runtime: Runtime, cases: dict[str, Case]) -> Iterator[str]:
    release, *lines = (RECORDED / f"{runtime.target}.txt").read_text().splitlines()
    if release != runtime.release:
        yield f"{runtime.release} is pinned, but {release} was recorded"
    yield from litert.faults(runtime, lines, cases)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    known = [*RUNTIMES, *LITERT_RUNTIMES]
    parser.add_argument("targets", nargs="*", metavar="TARGET", default=known, help="all by default")
    parser.add_argument("--record", action="store_true", help="ask the runtimes, and write the files")
    parser.add_argument("--profile", metavar="FILE", help="judge by this file, not by the built-in profile")
    args = parser.parse_args()
    if unknown := set(args.targets) - set(known):
        parser.error(f"unknown: {' '.join(sorted(unknown))}; choose from {' '.join(known)}")
    found = []
    with tempfile.TemporaryDirectory() as folder:
        litert_cases = functools.cache(lambda: litert.cases_by_head(SEEDS, Path(folder)))
        for target in args.targets:
            if target in LITERT_RUNTIMES and args.record:
                record_litert(LITERT_RUNTIMES[target])
            elif target in LITERT_RUNTIMES:
                found += [f"{target}: {each}" for each in litert_faults(LITERT_RUNTIMES[target], litert_cases())]
            elif args.record:
                record(RUNTIMES[target])
            else:
                found += [
                    f"{target}: {each}" for each in faults(RUNTIMES[target], args.profile or target, Path(folder))
                ]
    print(*found, f"{len(args.targets)} targets, {len(found)} faults", sep="\n")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
