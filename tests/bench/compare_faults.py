"""Plants one fault at a time in real models, and counts how often `compare` names its node.

Half of the faulty copies have all names changed and their nodes shuffled. Each model must also be the same as such a
copy without a fault, as its `fix` result and as its daq.
"""

import argparse
import json
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import harness
import onnx
import planted_faults

LEAST_NAMED = 0.95
FURTHER_MODELS = ["bert.float", "vit.float", "minilm.float", "squeezenet.qdq_u8", "shufflenet.qdq_s8", "bert.qdq_u8"]


def compare(first: Path, second: Path) -> dict[str, Any]:
    command: list[str | Path] = [harness.program("opscope-cli"), "compare", first, second, "--format", "json"]
    done = harness.run(command, allowed=harness.ANSWERS)
    answer: dict[str, Any] = json.loads(done.out)
    if answer["same"] != (done.exit_code == harness.GOOD):
        sys.exit(f"`same` and the exit status disagree for {second}")
    return answer


def is_named(path: Path, kind: str, is_disguised: bool, rng: random.Random, copy: Path) -> bool | None:
    """None if the model has no place for such a fault."""
    model = onnx.load(path)
    holders = planted_faults.PLANTS[kind](model.graph, rng)
    if not holders:
        return None
    in_first = [index for index, node in enumerate(model.graph.node) if node.output[0] in holders]
    if is_disguised:
        names = planted_faults.disguise(model.graph, rng)
        holders = [names[name] for name in holders]
    in_second = [index for index, node in enumerate(model.graph.node) if node.output[0] in holders]
    onnx.save(model, copy)
    answer = compare(path, copy)
    first = answer["first"] or {}
    named = (first.get("a") or {}).get("index") in in_first and (first.get("b") or {}).get("index") in in_second
    if answer["same"] or not named:
        node = model.graph.node[in_second[0]]
        print(f"{path.stem}, {kind} of {node.op_type} {in_first[0]}: {answer['message']}", file=sys.stderr)
    return named and not answer["same"]


def equal_forms(path: Path, rng: random.Random, folder: Path) -> dict[str, Path]:
    """Without those that Opscope refuses to write."""
    model = onnx.load(path)
    planted_faults.disguise(model.graph, rng)
    forms = {"renamed": folder / "renamed.onnx"}
    onnx.save(model, forms["renamed"])
    for name, command, out in [("fix", "fix", folder / "fixed.onnx"), ("daq", "convert", folder / "converted.daq")]:
        out.unlink(missing_ok=True)
        harness.run([harness.program("opscope-cli"), command, path, "-o", out, "--no-verify"], allowed=harness.ANSWERS)
        if out.exists():
            forms[name] = out
    return forms


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", help="names in the zoo; by default its vision models and six others")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rounds", type=int, default=1, help="how often each kind of fault is planted in each model")
    parser.add_argument("--only", choices=["faults", "forms"])
    arguments = parser.parse_args()
    models = [harness.zoo_model(name) for name in arguments.models or FURTHER_MODELS]
    models += [] if arguments.models else harness.vision_models()

    tried: Counter[str] = Counter()
    right: Counter[str] = Counter()
    with tempfile.TemporaryDirectory(dir=harness.zoo_folder().parent) as name:
        folder = Path(name)
        for path in models:
            rng = random.Random(f"{arguments.seed} {path.name}")
            for kind in [] if arguments.only == "forms" else list(planted_faults.PLANTS) * arguments.rounds:
                named = is_named(path, kind, tried[kind] % 2 == 1, rng, folder / "faulty.onnx")
                tried[kind] += named is not None
                right[kind] += bool(named)
            for form, copy in {} if arguments.only == "faults" else equal_forms(path, rng, folder).items():
                answer = compare(path, copy)
                tried[form] += 1
                right[form] += answer["same"]
                if not answer["same"]:
                    print(f"{path.stem} and its {form} form: {answer['message']}", file=sys.stderr)

    harness.print_table(["second model", "pairs", "right"], [[kind, tried[kind], right[kind]] for kind in tried])
    faults = planted_faults.PLANTS.keys()
    met = sum(right[kind] for kind in faults) >= LEAST_NAMED * sum(tried[kind] for kind in faults)
    met = met and all(right[form] == tried[form] for form in tried.keys() - faults)
    print(f"\nGoal, {LEAST_NAMED:.0%} of the faults named and every equal form the same:", "met" if met else "missed")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
