"""Writes beside each model of a folder what ONNX Runtime's basic optimizations make of it, as NAME.basic.

Prints the release, and a line for each model that it refuses.

Usage: optimize_models.py FOLDER
"""

import os
import sys
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime


def optimize(path: Path) -> None:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(path.with_suffix(".basic"))
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    options.add_session_config_entry("session.disable_prepacking", "1")
    onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])


def main() -> None:
    print(onnxruntime.__version__)
    for path in sorted(Path(sys.argv[1]).glob("*.onnx")):
        try:
            optimize(path)
        except Exception as error:  # The binding's exceptions have no common base.
            print(f"{path.name}: {error}")


if __name__ == "__main__":
    main()
