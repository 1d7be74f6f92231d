"""Fixes the zoo's vision models for two targets, and holds each result to ONNX's full checker and to a second run.

Then it writes the zoo's models and the published ones with every rule left out, and compares them with their files.
Arguments name the models to try; with --no-verify, results are not run against their originals.
"""

import json
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

import onnx
from harness import ANSWERS, GOOD, Command, print_table, program, published_models, run, vision_models, zoo_folder

TARGETS = ("ort-nnapi", "onnx-tf")
FLAGS = [argument for argument in sys.argv[1:] if argument.startswith("--")]
NAMES = [argument for argument in sys.argv[1:] if argument not in FLAGS]


def fix(model: Path, folder: Path, *options: str | Path) -> dict[str, Any]:
    """The report of one run."""
    report = folder / "report.json"
    command: Command = [program("opscope-cli"), "fix", model, "--report", report, *options]
    run(command, allowed=ANSWERS)
    return dict(json.loads(report.read_text()))


def blocking(counts: dict[str, int]) -> int:
    """The nodes and problems that keep a model from passing."""
    return counts["unsupported"] + counts["unknown"] + counts["problems"]


def outcome(model: Path, target: str, folder: Path) -> tuple[list[str], bool]:
    """The cells of one model and target, and whether the result passes `check`."""
    fixed = folder / "fixed.onnx"
    report = fix(model, folder, "--target", target, "-o", fixed, *FLAGS)
    if not report["written"]:
        sys.exit(f"{model.name} was not saved for {target}: {report['verification']['message']}")
    onnx.checker.check_model(fixed, full_check=True)
    if any(not change["needs_person"] for change in fix(fixed, folder, "--target", target, "--dry-run")["changes"]):
        sys.exit(f"a second run changes {model.name} for {target}")
    command: Command = [program("opscope-cli"), "check", fixed, "--target", target]
    passes = run(command, allowed=ANSWERS).exit_code == GOOD
    verification = report["verification"]
    errors = [output["error"] for output in verification["outputs"]]
    error = f"{max(errors):.0e}" if verification["outcome"] == "checked" else verification["outcome"]
    return [f"{blocking(report['before'])} → {blocking(report['after'])}", error], passes


def normalized(message: Any) -> object:  # noqa: ANN401 - protobuf comes without types
    """What a message says: without empty fields, the order of declarations, or how tensors are stored."""
    if isinstance(message, onnx.TensorProto):
        return message.name, message.data_type, list(message.dims), hash(onnx.numpy_helper.to_array(message).tobytes())
    fields: dict[str, object] = {}
    for field, value in message.ListFields():
        if hasattr(value, "ListFields"):
            fields[field.name] = normalized(value)
        elif field.message_type:
            items = [repr(normalized(item)) for item in value]
            fields[field.name] = sorted(items) if field.name in ("initializer", "value_info", "opset_import") else items
        elif value not in ("", b"") and (field.name, value) != ("domain", "ai.onnx"):  # ONNX's other name for "".
            fields[field.name] = repr(value)
    return fields


def survives(model: Path, folder: Path) -> bool:
    """Whether reading and writing alone leave the model as it was."""
    command: Command = [program("opscope-cli"), "fix", model, "--dry-run", "--skip", "?"]
    rules = re.findall(r"[a-z0-9-]+", run(command, allowed=None).err.split("Choose from:")[1])
    fix(model, folder, "-o", folder / "same.onnx", "--no-verify", *(f"--skip={rule}" for rule in rules))
    return normalized(onnx.load(model)) == normalized(onnx.load(folder / "same.onnx"))


def chosen(models: list[Path]) -> list[Path]:
    """Those that the arguments name, or all."""
    return [model for model in sorted(models) if not NAMES or model.stem in NAMES]


def main() -> None:
    """Prints the table and the totals."""
    vision = chosen(vision_models())
    others = chosen([*zoo_folder().glob("browse/*.onnx"), *published_models()])
    rows = []
    passed = dict.fromkeys(TARGETS, 0)
    with tempfile.TemporaryDirectory() as folder:
        for model in vision:
            rows.append([model.stem])
            for target in TARGETS:
                cells, passes = outcome(model, target, Path(folder))
                rows[-1] += cells
                passed[target] += passes
            print(*rows[-1], file=sys.stderr)
        changed = [model.stem for model in vision + others if not survives(model, Path(folder))]
    print_table(["Model", *(title for target in TARGETS for title in (f"Red for {target}", "Error"))], rows)
    for target, count in passed.items():
        print(f"{target}: {count} of {len(vision)} pass")
    print(f"Changed by reading and writing, of {len(vision + others)}: {', '.join(changed) or 'none'}")


if __name__ == "__main__":
    main()
