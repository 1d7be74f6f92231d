"""Shapes, costs and verdicts of quantized and fused models, against what ONNX Runtime really produces.

    ./dev variants
    ./dev bench shapes_known [NAME...] [--only shapes|costs|verdicts]... [--target ID]...

A NAME is a model, such as minilm, or a pattern for files, such as '*.qoperator*'. It fails when a goal is missed.

shapes    Each size of `info --values` is evaluated as Python at every setting of the symbols. A shape is known if all
          its sizes follow from the inputs' symbols. It is wrong if its rank, its type or one size differs in one run;
          a fresh symbol must stand for one number throughout a run. Shapes that differ between two runs on inputs of
          the same sizes depend on data: they can be wrong, but are left out of the share. An .ort file
          declares shapes and the other tools do not read it, so it is held to the goals but left out of the sum.
costs     MACs and parameters at the first setting, against the float source's. The MACs are those of the whole model,
          also of what follows a size that depends on data.
verdicts  The nodes that `check` calls unknown at that setting, but for those of a domain that the target does not know.
"""

import argparse
import json
import math
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

from harness import ANSWERS, print_table, program, run, zoo_folder
from shape_answers import PEERS, RUNS, Answers, Stated, answers_for
from variants.feeds import SETTINGS

LEAST_SHARE = 0.995
COST_TOLERANCE = 0.02
PARTS = ("shapes", "costs", "verdicts")

OUR_FUNCTIONS = {"min": min, "max": max}
SYMPY_FUNCTIONS = {"Min": min, "Max": max, "floor": math.floor, "ceiling": math.ceil, "Mod": lambda a, b: a % b}


@cache
def compiled(size: str, is_ours: bool) -> CodeType:
    """SymPy's quotients are exact, so the numbers of the other tools become fractions."""
    return compile(size if is_ours else re.sub(r"\b\d+(\.\d+)?\b", r"Fraction(\g<0>)", size), "size", "eval")


def evaluate(size: int | str | None, symbols: Mapping[str, int], is_ours: bool) -> float | None:
    """None if the size is unknown, or has a symbol that is not given."""
    if not isinstance(size, str):
        return size
    names = OUR_FUNCTIONS if is_ours else {**SYMPY_FUNCTIONS, "Fraction": Fraction}
    known = symbols if is_ours else {name: Fraction(number) for name, number in symbols.items()}
    try:
        number: float = eval(compiled(size, is_ours), {"__builtins__": names}, known)
    except NameError:
        return None
    except (SyntaxError, ZeroDivisionError):
        return math.nan if is_ours else None
    return number


@dataclass
class Score:
    """The names of values. `counted` are those that do not depend on data."""

    counted: set[str]
    known: set[str] = field(default_factory=set)
    wrong: set[str] = field(default_factory=set)


def score(answers: Answers, shapes: Mapping[str, Stated], runs: Sequence[int], *, is_ours: bool) -> Score:
    result = Score({name for name in answers.shapes if not answers.depends_on_data(name)})
    claims = {name: shape for name in answers.shapes if (shape := shapes.get(name)) is not None}
    result.known = result.counted & claims.keys()
    for index in runs:
        given = {name: SETTINGS[RUNS[index][0]][name] for name in answers.symbols()}
        with_fresh = dict(given)
        for name, shape in claims.items():
            for size, real in zip(shape, answers.shapes[name][index], strict=False):
                if isinstance(size, str) and size.isidentifier():
                    with_fresh.setdefault(size, real)
        sizes = {size for shape in claims.values() for size in shape}
        from_inputs = {size: evaluate(size, given, is_ours) for size in sizes}
        numbers = {size: evaluate(size, with_fresh, is_ours) for size in sizes} if is_ours else from_inputs
        for name, shape in claims.items():
            real_shape = answers.shapes[name][index]
            if len(shape) != len(real_shape) or any(
                numbers[size] not in (None, real) for size, real in zip(shape, real_shape, strict=True)
            ):
                result.wrong.add(name)
            if any(from_inputs[size] is None for size in shape):
                result.known.discard(name)
    result.known -= result.wrong
    return result


def ask(*arguments: str | Path) -> Any:  # noqa: ANN401
    return json.loads(run([program("opscope-cli"), *arguments, "--format", "json"], allowed=ANSWERS).out)


def size_options(answers: Answers) -> list[str]:
    return [word for name in sorted(answers.symbols()) for word in ("--size", f"{name}={SETTINGS[0][name]}")]


def runs_that_fit(answers: Answers, inputs: Sequence[Mapping[str, Any]]) -> list[int]:
    """Where Opscope says that it took an open batch as 1, it claims nothing about a larger one."""
    taken = {
        symbol: size
        for port in inputs
        for symbol, size in zip(answers.inputs[port["name"]] or (), port["shape"], strict=True)
        if isinstance(symbol, str) and isinstance(size, int)
    }
    runs = [index for index, (setting, _) in enumerate(RUNS) if taken.items() <= SETTINGS[setting].items()]
    if len({RUNS[index][0] for index in runs}) < 2:
        sys.exit(f"fewer than two settings fit the sizes that Opscope assumed: {taken}")
    return runs


def first_faults(answers: Answers, ours: Score, values: Mapping[str, Any]) -> list[str]:
    """A line for each operator that misses although nothing is amiss with its inputs."""
    missed = (ours.counted - ours.known) | ours.wrong
    faults = defaultdict(list)
    for operator, inputs, outputs in answers.nodes:
        for name in missed.intersection(outputs):
            is_wrong = name in ours.wrong
            if (ours.wrong if is_wrong else missed).isdisjoint(inputs):
                faults["WRONG" if is_wrong else "unknown", operator].append(name)
    lines = []
    for (kind, operator), names in sorted(faults.items()):
        value = values.get(names[0])
        said = f"{value['type']}{value['shape']}" if value else "not listed"
        real = " ".join(dict.fromkeys(map(str, answers.shapes[names[0]])))
        lines.append(
            f"{kind} at {len(names)} {operator}: `{names[0]}` is {said}, really {answers.types[names[0]]}{real}"
        )
    return lines


def share(part: int, whole: int) -> str:
    """Rounded down, so that 100% means all."""
    return f"{1000 * part // whole / 10:.1f}%"


class Survey:
    """Each of the three measures gives its cells of a model's row, and notes what misses a goal."""

    def __init__(self, targets: Sequence[str]) -> None:
        self.targets = targets
        self.totals: Counter[str] = Counter()
        self.notes: dict[str, list[str]] = defaultdict(list)
        self.failed: set[str] = set()

    def miss(self, path: Path, note: str) -> None:
        self.notes[path.name].append(note)
        self.failed.add(path.name)

    def shapes(self, path: Path, answers: Answers) -> list[object]:
        info = ask("info", path, "--values")
        values = {value["name"]: value for value in info["values"]}
        runs = runs_that_fit(answers, info["inputs"])
        ours = score(answers, {name: value["shape"] for name, value in values.items()}, runs, is_ours=True)
        for name, kind in answers.types.items():
            if name in values and values[name]["type"] not in (kind, None, "", "undefined", "?"):
                ours.wrong.add(name)
                ours.known.discard(name)
        self.notes[path.name] += first_faults(answers, ours, values)
        if ours.wrong or len(ours.known) < LEAST_SHARE * len(ours.counted):
            self.miss(path, f"{len(ours.counted - ours.known - ours.wrong)} shapes unknown, {len(ours.wrong)} wrong")
        counts = Counter(counted=len(ours.counted), data=len(answers.shapes) - len(ours.counted))
        peers = {} if path.suffix == ".ort" else answers.peers
        scores = {name: score(answers, shapes, runs, is_ours=False) for name, shapes in peers.items()}
        for tool, result in {"Opscope": ours, **scores}.items():
            counts.update({tool: len(result.known), f"{tool} wrong": len(result.wrong)})
        if peers:
            self.totals.update(counts)
        return shape_cells(counts)

    def costs(self, path: Path, _answers: Answers) -> list[object]:
        source = path.with_name(f"{path.name.partition('.')[0]}.float.onnx")
        ours, floats = (costs_of(model, source) for model in (path, source))
        cells: list[object] = []
        for key in ("macs", "parameters"):
            ratio = ours[key] / floats[key] if floats[key] else math.nan
            if not abs(ratio - 1) <= COST_TOLERANCE:
                self.miss(path, f"{key}: {ours[key]}, and {floats[key]} in the float source")
            cells.append(f"{ratio:.3f}")
        return cells

    def verdicts(self, path: Path, answers: Answers) -> list[object]:
        count = 0
        for target in self.targets:
            report = ask("check", path, "--target", target, *size_options(answers))
            unknown = Counter(
                f"{node['op']} ({node['code']})"
                for node in report["nodes"] + report["inner_nodes"]
                if node["status"] == "unknown" and node["code"] != "unknown-domain"
            )
            if unknown:
                self.miss(path, f"unknown on {target}: {', '.join(f'{n} {op}' for op, n in unknown.most_common(5))}")
            count += unknown.total()
        self.totals["unknown nodes"] += count
        return [count]


@cache
def costs_of(path: Path, source: Path) -> dict[str, float]:
    """A size that depends on data is taken as it was in the float source, so that both do the same work."""
    floats = answers_for(source)
    info = ask("info", path, "--values", *size_options(floats))
    fresh: dict[str, int] = {}
    for value in info["values"]:
        if value["name"] in floats.shapes:
            for size, real in zip(value["shape"] or (), floats.shapes[value["name"]][0], strict=False):
                if isinstance(size, str) and size.isidentifier():
                    fresh.setdefault(size, real)
    macs = evaluate(info["macs_expression"], fresh, is_ours=True)
    return {"macs": math.nan if macs is None else macs, "parameters": info["parameters"]}


def shape_cells(counts: Counter[str]) -> list[object]:
    cells: list[object] = [counts["counted"], counts["data"]]
    for tool in ("Opscope", *PEERS):
        cells += [share(counts[tool], counts["counted"]), counts[f"{tool} wrong"]] if tool in counts else ["", ""]
    return cells


def chosen(names: Sequence[str]) -> list[Path]:
    folder = zoo_folder() / "variants"
    models = sorted([*folder.glob("*.onnx"), *folder.glob("*.ort")])
    paths = []
    for name in names or ["*"]:
        found = [path for path in models if path.match(name) or path.name.startswith(f"{name}.")]
        paths += found or sys.exit(f"{folder} has no {name}; run ./dev variants")
    return list(dict.fromkeys(paths))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--only", action="append", choices=PARTS)
    parser.add_argument("--target", action="append", help="ort-qnn by default, whose limits ask the most of shapes")
    args = parser.parse_args()
    parts = [part for part in PARTS if part in (args.only or PARTS)]

    survey, rows = Survey(args.target or ["ort-qnn"]), []
    paths = chosen(args.names)
    for path in paths:
        answers = answers_for(path)
        cells = [cell for part in parts for cell in getattr(survey, part)(path, answers)]
        rows.append([path.name.removesuffix(".onnx"), *cells])
    headers = {
        "shapes": ["shapes", "by data", *(cell for tool in ("Opscope", *PEERS) for cell in (tool, "wrong"))],
        "costs": ["MACs / float", "parameters / float"],
        "verdicts": ["unknown nodes"],
    }
    sums: dict[str, list[object]] = {
        "shapes": shape_cells(survey.totals) if "shapes" in parts else [],
        "costs": ["", ""],
        "verdicts": [survey.totals["unknown nodes"]],
    }
    rows.append(["all", *(cell for part in parts for cell in sums[part])])
    print_table(["model", *(cell for part in parts for cell in headers[part])], rows)
    for name, notes in survey.notes.items():
        if notes:
            print(f"\n{name}", *notes, sep="\n  ")
    print(f"\n{len(paths) - len(survey.failed)} of {len(paths)} models meet the goals")
    return 1 if survey.failed else 0


if __name__ == "__main__":
    sys.exit(main())
