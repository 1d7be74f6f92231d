"""How often `check` agrees with the real runtimes, and whether they take what `fix` calls green.

The models are ONNX's node tests, nodes drawn from seeds that no profile was fitted to, and whole models: the zoo, its
quantized forms and published ones, each as it is and with its open sizes pinned. `partial` counts as green.
Arguments name the targets. The status is 1 if QNN's HTP, WebGPU or OpenVINO misses a goal.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness import TOOLS, print_table, program, published_models, run, vision_models, zoo_folder

sys.path.append(str(TOOLS))

from rig.answers import Probe, answers
from rig.cases import FIRST_FRESH_SEED, Case, drawn_case, drawn_names, files, node_tests, pinned
from rig.comparison import Comparison, Tally, compare, share
from rig.runtimes import MODELS, RUNTIMES, Runtime

WITH_GOALS = ("ort-qnn", "ort-webgpu", "openvino")
FRESH_SEEDS = range(FIRST_FRESH_SEED, FIRST_FRESH_SEED + 5)
MAX_FALSELY_GREEN, MAX_FALSELY_RED, MIN_NODES_RIGHT, MIN_PARTITIONS_EXACT = 0.02, 0.03, 0.995, 0.95
PARTS = ("nodes", "models", "fix")
PUBLISHED = ("minilm.float", "piper.float", "whisper_encoder.float")
QUANTIZED = ("qdq_s8", "qdq_u8", "qdq_a16", "qoperator", "dynamic")

Row = list[str]


def measured(runtime: Runtime, cases: Sequence[Case]) -> list[Comparison]:
    return compare(runtime, answers(runtime, cases), runtime.target)


def node_rows(runtime: Runtime, tests: list[Case], missed: list[str]) -> Iterator[Row]:
    fresh = [drawn_case(runtime, name, MODELS) for name in drawn_names(runtime, FRESH_SEEDS)]
    for title, cases in (("node tests", tests), ("fresh nodes", fresh)):
        tally = Tally.of(measured(runtime, cases))
        if runtime.target in WITH_GOALS:
            if tally.falsely_green > MAX_FALSELY_GREEN * tally.green:
                missed.append(f"{runtime.target}: too many {title} are falsely green")
            if tally.falsely_red > MAX_FALSELY_RED * (tally.cases - tally.green):
                missed.append(f"{runtime.target}: too many {title} are falsely red")
        yield [runtime.target, title, *tally.cells()]


def whole_models() -> list[Case]:
    variants = zoo_folder() / "variants"
    quantized = [path for path in sorted(variants.glob("*.onnx")) if path.stem.partition(".")[2] in QUANTIZED]
    quantized = [path for path in quantized if not path.stem.startswith("kokoro")]
    named = [variants / f"{name}.onnx" for name in PUBLISHED]
    originals = files([*vision_models(), zoo_folder() / "browse", *quantized, *named, *published_models()])
    return list({case.path: case for each in originals for case in (each, pinned(each, MODELS))}.values())


def model_row(runtime: Runtime, models: list[Case], missed: list[str]) -> Row:
    comparisons = measured(runtime, models)
    tally = Tally.of(comparisons)
    missed += [
        f"{runtime.target}: {each.case.name} is falsely {'green' if each.green else 'red'}"
        for each in comparisons
        if not each.agrees
    ]
    judged = sum(1 for each in comparisons for _ in each.judged_nodes())
    right = judged - sum(len(each.wrong_nodes()) for each in comparisons)
    if right < MIN_NODES_RIGHT * judged:
        missed.append(f"{runtime.target}: too few nodes of whole models are right")
    split = [each for each in comparisons if runtime.is_qnn and each.answer.outcome == "loads"]
    exact = sum(each.partitions == each.answer.partitions for each in split)
    if exact < MIN_PARTITIONS_EXACT * len(split):
        missed.append(f"{runtime.target}: too few counts of partitions are exact")
    nodes = f"{right:,} of {judged:,} ({right / judged:.2%})"
    return [runtime.target, *tally.cells()[:3], nodes, share(exact, len(split)) if split else ""]


def fixed_to_green(runtime: Runtime, model: Case, folder: Path) -> Case | None:
    """What `fix` writes, if it says that nothing is left red."""
    result, report = folder / "fixed.onnx", folder / "report.json"
    command = ["fix", str(model.path), "--target", runtime.target, "--no-verify", "-o", str(result)]
    run([program("opscope-cli"), *command, "--report", report], allowed=None)
    if not result.exists():
        return None
    after = json.loads(report.read_text())["after"]
    return None if after["unsupported"] or after["unknown"] or after["problems"] else Case(model.name, result)


def fix_row(runtime: Runtime, models: list[Case], missed: list[str]) -> Row:
    """Fixes the models that the runtime does not take whole; of one with open sizes, the pinned form."""
    names = {model.name for model in models}
    settled = [model for model in models if f"{model.name}.pinned" not in names]
    red = [each.case for each in measured(runtime, settled) if not each.taken]
    green = taken = 0
    with Probe(runtime) as probe:
        for model in red:
            with tempfile.TemporaryDirectory() as folder:
                if fixed := fixed_to_green(runtime, model, Path(folder)):
                    [after] = compare(runtime, [(fixed, probe.answer(fixed))], runtime.target)
                    green += 1
                    taken += after.taken
                    if not after.taken:
                        missed.append(f"{runtime.target}: {model.name} is green after fix; {after.runtime_reason()}")
    return [runtime.target, str(len(red)), str(green), str(taken)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("targets", nargs="*", metavar="TARGET", default=list(RUNTIMES), help="all by default")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="print only these tables")
    args = parser.parse_args()
    if unknown := set(args.targets) - RUNTIMES.keys():
        parser.error(f"unknown: {' '.join(sorted(unknown))}; choose from {' '.join(RUNTIMES)}")
    runtimes = [RUNTIMES[target] for target in args.targets]
    with_goals = [runtime for runtime in runtimes if runtime.target in WITH_GOALS]
    missed: list[str] = []
    if "nodes" in args.only:
        tests = node_tests()
        rows = [row for runtime in runtimes for row in node_rows(runtime, tests, missed)]
        print_table(["Target", "Set", "Models", "Falsely green", "Falsely red", "Agreement"], rows)
    models = whole_models() if with_goals and {"models", "fix"} & set(args.only) else []
    if models and "models" in args.only:
        rows = [model_row(runtime, models, missed) for runtime in with_goals]
        print()
        print_table(["Target", "Models", "Falsely green", "Falsely red", "Nodes right", "Partitions exact"], rows)
    if models and "fix" in args.only:
        rows = [fix_row(runtime, models, missed) for runtime in with_goals]
        print()
        print_table(["Target", "Not taken whole", "Green after fix", "Of those, taken whole"], rows)
    print("", *(missed or ["No goal is missed."]), sep="\n")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
