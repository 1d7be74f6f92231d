"""Plants one fault at a time in real models, and counts how often `compare` names its node.

Half of the faulty copies have all names changed and their nodes shuffled. Each model must also be the same as such a
copy without a fault, as its `fix` result, as its daq and as its .tflite.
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
PARTS = ["faults", "across", "forms"]
FURTHER_MODELS = ["bert.float", "vit.float", "minilm.float", "squeezenet.qdq_u8", "shufflenet.qdq_s8", "bert.qdq_u8"]


def compare(first: Path, second: Path) -> dict[str, Any]:
    command: list[str | Path] = [harness.program("opscope-cli"), "compare", first, second, "--format", "json"]
    done = harness.run(command, allowed=harness.ANSWERS)
    answer: dict[str, Any] = json.loads(done.out)
    if answer["same"] != (done.exit_code == harness.GOOD):
        sys.exit(f"`same` and the exit status disagree for {second}")
    return answer


def written(command: str, path: Path, out: Path) -> bool:
    out.unlink(missing_ok=True)
    harness.run([harness.program("opscope-cli"), command, path, "-o", out, "--no-verify"], allowed=harness.ANSWERS)
    return out.exists()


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


def is_named_in_daq(path: Path, rng: random.Random, folder: Path) -> bool | None:
    """A faulty weight in a copy with other names, which is then converted."""
    model = onnx.load(path)
    holders = planted_faults.weight(model.graph, rng)
    in_first = [index for index, node in enumerate(model.graph.node) if node.output[0] in holders]
    planted_faults.disguise(model.graph, rng)
    onnx.save(model, folder / "faulty.onnx")
    if not holders or not written("convert", folder / "faulty.onnx", folder / "faulty.daq"):
        return None
    answer = compare(path, folder / "faulty.daq")
    named = ((answer["first"] or {}).get("a") or {}).get("index") in in_first
    if not named:
        print(f"{path.stem}, weight of node {in_first[0]} in its daq: {answer['message']}", file=sys.stderr)
    return named


def is_named_beside_float(path: Path, rng: random.Random, copy: Path) -> bool | None:
    """A scale that is far off, in a quantized model with other names. A weight's reader counts as its own node."""
    source = path.with_name(path.name.split(".")[0] + ".float.onnx")
    model = onnx.load(path)
    if ".qdq" not in path.name or not (holders := planted_faults.scale(model.graph, rng, (64, 1 / 64))):
        return None
    stored = planted_faults.stored_tensors(model.graph)
    weights = {node.output[0] for node in model.graph.node if node.output[0] in holders and node.input[0] in stored}
    holders += [node.output[0] for node in model.graph.node if weights & set(node.input)]
    names = planted_faults.disguise(model.graph, rng)
    onnx.save(model, copy)
    answer = compare(source, copy)
    named = model.graph.node[answer["first"]["b"]["index"]].output[0] in [names[name] for name in holders]
    if not named:
        print(f"{path.stem}, scale of {holders[0]}, beside the float model: {answer['message']}", file=sys.stderr)
    return named


def equal_forms(path: Path, rng: random.Random, folder: Path) -> dict[str, Path]:
    """Without those that Opscope refuses to write."""
    model = onnx.load(path)
    planted_faults.disguise(model.graph, rng)
    forms = {"renamed": folder / "renamed.onnx"}
    onnx.save(model, forms["renamed"])
    for name, command in [("fix", "fix"), ("daq", "convert"), ("tflite", "convert")]:
        out = folder / ("fixed.onnx" if name == "fix" else f"converted.{name}")
        if written(command, path, out):
            forms[name] = out
    return forms


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", help="names in the zoo; by default its vision models and six others")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rounds", type=int, default=1, help="how often each kind of fault is planted in each model")
    parser.add_argument("--only", choices=PARTS)
    arguments = parser.parse_args()
    models = [harness.zoo_model(name) for name in arguments.models or FURTHER_MODELS]
    models += [] if arguments.models else harness.vision_models()

    tried: Counter[str] = Counter()
    right: Counter[str] = Counter()
    parts = [arguments.only] if arguments.only else PARTS

    def count(kind: str, is_right: bool | None) -> None:
        if is_right is not None:
            tried[kind] += 1
            right[kind] += is_right

    with tempfile.TemporaryDirectory(dir=harness.zoo_folder().parent) as name:
        folder = Path(name)
        for path in models:
            rng = random.Random(f"{arguments.seed} {path.name}")
            for _ in range(arguments.rounds):
                for kind in planted_faults.PLANTS if "faults" in parts else []:
                    count(kind, is_named(path, kind, tried[kind] % 2 == 1, rng, folder / "faulty.onnx"))
                if "across" in parts:
                    count("weight, in a daq", is_named_in_daq(path, rng, folder))
                    count("scale, beside the float model", is_named_beside_float(path, rng, folder / "faulty.onnx"))
            for form, copy in equal_forms(path, rng, folder).items() if "forms" in parts else []:
                answer = compare(path, copy)
                count(form, answer["same"])
                if not answer["same"]:
                    print(f"{path.stem} and its {form} form: {answer['message']}", file=sys.stderr)

    harness.print_table(["second model", "pairs", "right"], [[kind, tried[kind], right[kind]] for kind in tried])
    faults = planted_faults.PLANTS.keys()
    met = sum(right[kind] for kind in faults) >= LEAST_NAMED * sum(tried[kind] for kind in faults)
    met = met and all(right[form] == tried[form] for form in ["renamed", "fix", "daq", "tflite"])
    print(f"\nGoal, {LEAST_NAMED:.0%} of the faults named and every equal form the same:", "met" if met else "missed")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
