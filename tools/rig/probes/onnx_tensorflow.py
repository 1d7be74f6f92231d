"""Asks onnx-tensorflow whether it converts a model, by tracing it as its `export_graph` does."""

from collections.abc import Callable
from typing import Any
from unittest import mock

import onnx
from onnx_tf.backend import TensorflowBackend, prepare
from onnx_tf.handlers.backend.rnn_mixin import RNNMixin

from rig.probes.serve import Reply, one_line, serve

convert_node = TensorflowBackend._onnx_node_to_tensorflow_op


def probe(path: str, _: Callable[[], str]) -> Reply:
    answers: dict[tuple[str, ...], str] = {}

    def watch(node: Any, *args: Any, **options: Any) -> Any:  # noqa: ANN401
        answers[tuple(node.outputs)] = "h"
        result = convert_node(node, *args, **options)
        answers[tuple(node.outputs)] = "t"
        return result

    # These handlers keep the first model's cell in their class, and would give it to the next.
    for handler in RNNMixin.__subclasses__():
        handler.rnn_cell = None
    model = onnx.load(path)
    try:
        with mock.patch.object(TensorflowBackend, "_onnx_node_to_tensorflow_op", staticmethod(watch)):
            prepared = prepare(model)
            prepared.tf_module.is_export = True
            prepared.tf_module.__call__.get_concrete_function(**prepared.signatures)
    except Exception as error:  # A handler may fail in any way. The cause ends the message.
        detail = f"{type(error).__name__}: {one_line(str(error)[-300:])}"
        nodes = "".join(answers.get(tuple(node.output), "?") for node in model.graph.node)
        return {"outcome": "refused", "detail": detail, "nodes": nodes}
    return {"outcome": "loads"}


if __name__ == "__main__":
    serve(probe)
