"""Asks ONNX Runtime which nodes a plug-in provider takes. The argument is qnn-htp, qnn-cpu or webgpu."""

import importlib
import re
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import onnx
import onnxruntime

from rig.probes.serve import Reply, one_line, serve

# The optimisers add to a node's name, so a tag in it survives them.
TAG = re.compile(r"node(\d+)x")
REFUSAL = re.compile(r"Validation FAILED for .*\n((?:\tOperator type: .*\n)+)\tREASON : (.*)")
SNAPDRAGON_8_ELITE = "69"


def register(provider: str) -> tuple[Any, dict[str, str]]:
    """The provider's device and options."""
    package = importlib.import_module("onnxruntime_ep_webgpu" if provider == "webgpu" else "onnxruntime_qnn")
    options = {}
    if provider == "qnn-htp":
        options = {"backend_path": package.get_qnn_htp_path(), "soc_model": SNAPDRAGON_8_ELITE}
    elif provider == "qnn-cpu":
        options = {"backend_path": package.get_qnn_cpu_path()}
    onnxruntime.register_execution_provider_library(package.get_ep_name(), package.get_library_path())
    return next(device for device in onnxruntime.get_ep_devices() if device.ep_name == package.get_ep_name()), options


def reasons(log: str) -> dict[str, str]:
    """QNN's reason for each node that it refused, or the back end's if it was the back end that refused."""
    found: dict[str, str] = {}
    end = 0
    for refusal in REFUSAL.finditer(log):
        back_end = re.search(r"<E> (.*)", log[end : refusal.start()]) if "Failed to add node" in refusal[2] else None
        found |= dict.fromkeys(TAG.findall(refusal[1]), one_line(back_end[1] if back_end else refusal[2], 300))
        end = refusal.end()
    return found


def probe(device: Any, settings: dict[str, str], path: str, printed: Callable[[], str]) -> Reply:  # noqa: ANN401
    model = onnx.load(path)
    for index, node in enumerate(model.graph.node):
        node.name = f"node{index}x"
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # QNN gives its reasons only in the verbose log.
    options.log_severity_level = 0 if settings else 2
    onnxruntime.set_default_logger_severity(options.log_severity_level)
    options.add_session_config_entry("session.record_ep_graph_assignment_info", "1")
    options.add_provider_for_devices([device], settings)
    try:
        # With the fallback, Python would hide a failed compilation by starting again on the CPU.
        session = onnxruntime.InferenceSession(model.SerializeToString(), options, enable_fallback=False)
    except Exception as error:  # The binding's exceptions have no common base.
        return {"outcome": "refused", "detail": one_line(error), "reasons": reasons(printed())}

    nodes, made, partitions = ["g"] * len(model.graph.node), [], 0
    for subgraph in session.get_provider_graph_assignment_info():
        taken = subgraph.ep_name != "CPUExecutionProvider"
        partitions += taken
        for assigned in subgraph.get_nodes():
            if tag := TAG.search(assigned.name):
                # The host wins if the runtime made copies of the node.
                nodes[int(tag[1])] = "t" if taken and nodes[int(tag[1])] != "h" else "h"
            elif not taken:
                made.append(assigned.op_type)
    found = {index: reason for index, reason in reasons(printed()).items() if nodes[int(index)] != "t"}
    return {"outcome": "loads", "nodes": "".join(nodes), "made": made, "partitions": partitions, "reasons": found}


if __name__ == "__main__":
    serve(partial(probe, *register(sys.argv[1])))
