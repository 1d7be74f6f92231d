"""Graphs that are written node by node, with no exporter."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

from zoo.export import Stats


class Builder:
    """Collects the nodes and weights of a synthetic graph."""

    def __init__(self, functions: Sequence[onnx.FunctionProto] = ()) -> None:
        self.functions = functions
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[TensorProto] = []

    def node(self, scope: str, op: str, *inputs: str, **attributes: object) -> str:
        name = f"{scope}/{op}"
        self.nodes.append(helper.make_node(op, inputs, [f"{name}_output_0"], name, **attributes))
        return f"{name}_output_0"

    def weight(self, name: str, value: Tensor) -> str:
        self.weights.append(numpy_helper.from_array(value.numpy(), name))
        return name

    def linear(self, scope: str, x: str, rows: int, columns: int) -> str:
        stem = scope.strip("/").replace("/", ".")
        x = self.node(scope, "MatMul", x, self.weight(f"{stem}.weight", torch.randn(rows, columns) / rows**0.5))
        return self.node(scope, "Add", x, self.weight(f"{stem}.bias", 0.1 * torch.randn(columns)))

    def norm(self, scope: str, x: str, width: int) -> str:
        gain = self.weight(scope.strip("/").replace("/", ".") + ".weight", 0.5 + torch.rand(width))
        return self.node(scope, "LayerNormalization", x, gain)

    def save(self, path: Path, inputs: Mapping[str, tuple[int, list[int]]], output_shape: list[int]) -> Stats:
        self.nodes[-1].output[0] = "output"
        infos = [helper.make_tensor_value_info(name, *spec) for name, spec in inputs.items()]
        output = helper.make_tensor_value_info("output", TensorProto.FLOAT, output_shape)
        graph = helper.make_graph(self.nodes, path.stem, infos, [output], self.weights)
        versions = {"": 17} | {function.domain: 1 for function in self.functions}
        opsets = [helper.make_opsetid(*item) for item in versions.items()]
        onnx.save(helper.make_model(graph, ir_version=8, opset_imports=opsets, functions=self.functions), path)
        onnx.checker.check_model(path)
        return {"nodes": len(self.nodes)}
