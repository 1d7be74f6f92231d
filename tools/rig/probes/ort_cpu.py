"""Asks any release of ONNX Runtime whether it loads a model on the CPU."""

from collections.abc import Callable

import onnxruntime

from rig.probes.serve import Reply, one_line, serve


def probe(path: str, _: Callable[[], str]) -> Reply:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    try:
        onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    except Exception as error:  # The binding's exceptions have no common base.
        return {"outcome": "refused", "detail": one_line(error).replace(path, "the model")}
    return {"outcome": "loads"}


if __name__ == "__main__":
    serve(probe)
