"""How often `check --target ort-cpu` predicts whether ONNX Runtime loads each of ONNX's backend node tests."""

import json
import sys
from pathlib import Path

import onnx
import onnxruntime
from harness import print_table, program, run

GOAL = 0.995
TARGET = f"ort-cpu@{onnxruntime.__version__}"


def load_error(model: Path) -> str | None:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    try:
        onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # Its errors share no other base class.
        return " ".join(str(error).split())
    return None


def refusals(models: list[Path]) -> dict[Path, str | None]:
    """Why Opscope expects each model not to load, or None if it expects that it loads."""
    checked = run([program("opscope-cli"), "check", "--target", TARGET, "--format", "json", *models], allowed=None)
    reasons = {}
    for result in json.loads(checked.out):
        blocking = [node["reason"] for node in result.get("nodes", []) if node["status"] in ("unsupported", "unknown")]
        causes = [result["error"]] if "error" in result else result["problems"] + blocking
        reasons[Path(result["model"])] = causes[0] if causes else None
    return reasons


def main() -> None:
    onnxruntime.set_default_logger_severity(4)
    models = sorted((Path(onnx.__file__).parent / "backend/test/data/node").glob("*/model.onnx"))
    predicted = refusals(models)
    errors = {model: load_error(model) for model in models}
    misses = [model for model in models if (predicted[model] is None) != (errors[model] is None)]
    loading = sum(error is None for error in errors.values())
    agreement = 1 - len(misses) / len(models)

    print(f"ONNX {onnx.__version__}, ONNX Runtime {onnxruntime.__version__}, optimisations off\n")
    print_table(
        ["prediction", "right", "of", "share"],
        [
            [TARGET, len(models) - len(misses), len(models), f"{agreement:.2%}"],
            ["always loads", loading, len(models), f"{loading / len(models):.2%}"],
        ],
    )
    print()
    print_table(
        ["miss", "ONNX Runtime", "why it was refused"],
        [
            [model.parent.name, "refuses" if errors[model] else "loads", str(errors[model] or predicted[model])[-160:]]
            for model in misses
        ],
    )
    if agreement < GOAL:
        sys.exit(f"below the goal of {GOAL:.1%}")


if __name__ == "__main__":
    main()
