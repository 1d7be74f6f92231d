"""Optimises NAME.onnx with ONNX Runtime, and saves the result as NAME.ort and as NAME.twin.onnx.

Usage: save_as_ort.py NAME.onnx [sparse|external|runtime]

sparse and external first store the initializer `w` in that way. runtime records fusions instead of making them.
"""

import os
import sys
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnx
import onnxruntime
from onnx import numpy_helper

path, way = Path(sys.argv[1]), "".join(sys.argv[2:])
if way in ("sparse", "external"):
    model = onnx.load(path)
    tensor = next(each for each in model.graph.initializer if each.name == "w")
    dense = numpy_helper.to_array(tensor)
    if way == "sparse":
        places = np.flatnonzero(dense)
        parts = numpy_helper.from_array(dense.flat[places], "w"), numpy_helper.from_array(places)
        model.graph.sparse_initializer.append(onnx.helper.make_sparse_tensor(*parts, dense.shape))
        model.graph.initializer.remove(tensor)
    else:
        tensor.CopyFrom(numpy_helper.from_array(dense, "w"))
    onnx.save(model, path, save_as_external_data=way == "external", location=f"{path.name}.data")

for suffix in (".ort", ".twin.onnx"):
    options = onnxruntime.SessionOptions()
    options.optimized_model_filepath = str(path.with_suffix(suffix))
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.log_severity_level = 3
    if way == "runtime" and suffix == ".ort":
        options.add_session_config_entry("optimization.minimal_build_optimizations", "save")
    elif way == "runtime":
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
