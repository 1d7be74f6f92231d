"""Asks OpenVINO whether it converts a model and compiles it for the CPU, and if not, which nodes are to blame."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import onnx
import openvino
from openvino.frontend import FrontEndManager

from rig.probes.serve import Reply, one_line, serve

UNCONVERTED = {"NotSupportedONNXNode", "ONNXFrameworkNode", "ONNXSubgraphFrameworkNode", "FrameworkNode"}


def blame(path: str, converted: Any, refused: list[Any]) -> str:  # noqa: ANN401
    """Finds each operation's ONNX node by a value's name, else by the operation that reads it."""
    nodes = onnx.load(path, load_external_data=False).graph.node
    producers = {value: index for index, node in enumerate(nodes) for value in node.output}
    owners: dict[str, int] = {}
    for op in reversed(converted.get_ordered_ops()):
        named = [producers[name] for output in op.outputs() for name in output.get_names() if name in producers]
        readers = [target.get_node().get_name() for output in op.outputs() for target in output.get_target_inputs()]
        if candidates := named or [owners[reader] for reader in readers if reader in owners]:
            owners[op.get_name()] = min(candidates)
    computing = [op for op in refused if op.get_type_name() not in ("Constant", "Parameter", "Result")]
    blamed = {owners.get(op.get_name()) for op in computing}
    return "".join("h" if index in blamed else "t" for index in range(len(nodes)))


def refused_nodes(core: Any, path: str, converted: Any) -> str:  # noqa: ANN401
    try:
        if converted is not None:
            taken = core.query_model(converted, "CPU")
            return blame(path, converted, [op for op in converted.get_ops() if op.get_friendly_name() not in taken])
        manager = FrontEndManager()
        front_end = manager.load_by_framework("onnx")
        partly = front_end.convert_partially(front_end.load(path))
        return blame(path, partly, [op for op in partly.get_ops() if op.get_type_name() in UNCONVERTED])
    except Exception:  # Then it cannot say which.
        return ""


def probe(core: Any, path: str, _: Callable[[], str]) -> Reply:  # noqa: ANN401
    converted = None
    try:
        converted = core.read_model(path)
        core.compile_model(converted, "CPU", {"INFERENCE_NUM_THREADS": 1})
    except Exception as error:  # The binding's exceptions have no common base.
        message = re.sub(r"(Exception from|Check '.*' failed at) \S+:\d+:", "", str(error))
        detail = f"{'read' if converted is None else 'compile'}: {one_line(message, 700)}"
        return {"outcome": "refused", "detail": detail, "nodes": refused_nodes(core, path, converted)}
    return {"outcome": "loads"}


if __name__ == "__main__":
    serve(partial(probe, openvino.Core()))
