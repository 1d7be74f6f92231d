"""Predicts the NNAPI graph that the stock runtime builds, enforcing every load rule."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from . import nnapi
from .graph import Graph, Operand, Operation
from .parse import Initializer, Layer, Model, Shape
from .schema import DataType, RuleError, require

_BINARY = ("ADD", "SUB", "MUL", "MINIMUM", "MAXIMUM")
_NO_FUSE = {"fuse_code": 0}


def _slice_shape(op: Operation) -> Shape:
    p, sizes = op.params, []
    for axis, size in enumerate(op.inputs[0].shape):
        if not p["shrink_axis_mask"] >> axis & 1:
            start = 0 if p["begin_mask"] >> axis & 1 else p["starts"][axis]
            end = size if p["end_mask"] >> axis & 1 else p["ends"][axis]
            sizes.append(math.trunc((end - start) / p["strides"][axis]))
    return tuple(sizes)


def _check_declared_shape(op: Operation) -> None:
    """Compare the true shape with the runtime's, for the layers where they can differ."""
    first = op.inputs[0].shape
    if op.kind in _BINARY:
        rule, declared = "L3", max(first, op.inputs[1].shape, key=len)
    elif op.kind in ("PRELU", "POW"):
        rule, declared = "L3", first
    elif op.kind == "FULLY_CONNECTED":
        rule, declared = "L7", (first[0], op.inputs[1].shape[0])
    elif op.kind == "STRIDED_SLICE":
        rule, declared = "L9", _slice_shape(op)
    else:
        return
    true = op.output.shape
    message = f"the runtime declares shape {list(declared)}, but the true shape is {list(true)}"
    require(declared == true, rule, message)


class _Loader:
    def __init__(self, model: Model, api: int) -> None:
        self.model = model
        self.api = api
        self.graph = Graph()
        self.by_name: dict[str, Operand] = {}
        self.first_type: dict[str, tuple[DataType, float]] = {}
        self.file_names: set[str] = set()
        self.replaced: set[str] = set()  # file names taken over by runtime-made tensors

    def run(self) -> Graph:
        for initializer in self.model.initializers:
            self.add_initializer(initializer)
        for name, shape in self.model.inputs:
            self.add_input(name, shape)
        for index, layer in enumerate(self.model.layers):
            try:
                self.add_layer(layer)
            except RuleError as error:
                where = f"layer {index} ({layer.spec.name} -> {layer.output!r})"
                raise RuleError(error.rule, f"{where}: {error.message}") from None
        self.choose_outputs()
        self.report_unused()
        return self.graph

    def warn(self, rule: str, message: str) -> None:
        self.graph.warnings.append(f"[{rule}] {message}")

    def define(self, operand: Operand, *, from_file: bool) -> Operand:
        name = operand.name
        if from_file:
            if name in self.file_names:
                self.warn("G2", f"{name!r} is defined more than once")
            self.file_names.add(name)
            self.replaced.discard(name)
        elif name in self.file_names:
            self.replaced.add(name)
        self.by_name[name] = operand
        self.first_type.setdefault(name, (operand.dtype, operand.scale))
        return operand

    def find(self, name: str) -> Operand:
        require(name in self.by_name, "G1", f"{name!r} is not defined at this point")
        require(name not in self.replaced, "G3", f"{name!r} was replaced by a runtime-made tensor")
        operand = self.by_name[name]
        same_type = self.first_type[name] == (operand.dtype, operand.scale)
        require(same_type, "G2", f"{name!r} was redefined with another type or scale")
        return operand

    def quantization(self, name: str) -> tuple[float, int]:
        info = self.model.quant_infos.get(name)
        if info is None or not info.scales:
            raise RuleError("Q1", f"{name!r} needs a QuantInfo with a scale")
        return info.scales[0], info.zero_point

    def add_initializer(self, tensor: Initializer) -> None:
        operand = Operand(tensor.name, tensor.shape or (1,), tensor.dtype)
        if tensor.dtype is not DataType.FLOAT32:
            operand.scale, zero_point = self.quantization(tensor.name)
            operand.zero_point = zero_point if operand.quantized else 0
        nnapi.check_operand(operand)
        message = f"{tensor.name!r} holds {tensor.data.size} values for shape {list(operand.shape)}"
        require(tensor.data.size >= operand.size, "T2", message)
        if tensor.data.size > operand.size:
            self.warn("T2", message)
        operand.value = tensor.data[: operand.size].reshape(operand.shape)
        self.define(operand, from_file=True)

    def add_input(self, name: str, shape: Shape) -> None:
        operand = Operand(name, shape or (1,))
        if info := self.model.quant_infos.get(name):
            is_quant8 = info.data_type == DataType.QUANT8_ASYMM
            require(is_quant8, "Q1", f"the QuantInfo of input {name!r} must be QUANT8_ASYMM")
            operand.dtype = DataType.QUANT8_ASYMM
            operand.scale, operand.zero_point = self.quantization(name)
        nnapi.check_operand(operand)
        self.graph.inputs.append(self.define(operand, from_file=True))

    def add_layer(self, layer: Layer) -> None:
        kind, params, out = layer.spec.name, layer.params, layer.output
        require(self.api >= layer.spec.min_api, "L1", f"needs API level {layer.spec.min_api}")
        require(kind != "DEQUANTIZE", "Q4", "the runtime throws on every DEQUANTIZE layer")
        require(layer.tensors, "L8", "there are no inputs")
        info = self.model.quant_infos.get(out)
        require(info is None or info.scales is not None, "F3", "its QuantInfo has no scales")
        if kind in nnapi.WEIGHTED and not layer.tensors[2]:
            inputs = [self.find(name) for name in layer.tensors[:2]]
            inputs.append(self.default_bias(kind, *inputs))
        else:
            inputs = [self.find(name) for name in layer.tensors]
        if kind == "PRELU" and self.api < 29:
            self.expand_prelu(inputs[0], inputs[1], out)
        elif kind == "SUB" and self.api < 28:
            negated = self.helper("MUL", [inputs[1], self.minus_one(out)], out + "_imm1")
            self.emit("ADD", [inputs[0], negated], params, out, quant_info=False)
        else:
            self.emit(kind, inputs, params, out, quant_info=layer.spec.takes_quant_info)
        if kind == "CONV_2D":
            self.check_conv_options(self.graph.operations[-1])

    def check_conv_options(self, op: Operation) -> None:
        require(not op.params["nchw"], "L5", "nchw must be false")
        for kernel, dilation in zip(op.kernel, op.dilations, strict=True):
            harmless = self.api >= 30 or (self.api == 29 and kernel == 1)
            require(dilation == 1 or harmless, "L5", f"dilation {dilation} needs API level 30")

    def default_bias(self, kind: str, x: Operand, weight: Operand) -> Operand:
        usable = kind != "DEPTHWISE_CONV_2D" or weight.shape[-1] == 1
        require(usable, "L6", "a depthwise bias is required: the default one has length 1")
        bias = Operand(weight.name + "_b", weight.shape[:1])
        if weight.quantized:
            bias.dtype = DataType.INT32
            bias.scale = float(np.float32(x.scale) * np.float32(weight.scale))
        bias.value = np.zeros(bias.shape, np.int32 if weight.quantized else np.float32)
        return self.define(bias, from_file=False)

    def minus_one(self, out: str) -> Operand:
        constant = Operand(out + "_neg1", (1,), value=np.full(1, -1, np.float32))
        return self.define(constant, from_file=False)

    def expand_prelu(self, x: Operand, alpha: Operand, out: str) -> None:
        positive = self.helper("RELU", [x], out + "_imm1")
        minus_one = self.minus_one(out)
        branch = self.helper("MUL", [x, minus_one], out + "_imm2")
        branch = self.helper("RELU", [branch], out + "_imm3")
        branch = self.helper("MUL", [branch, alpha], out + "_imm4")
        branch = self.helper("MUL", [branch, minus_one], out + "_imm5")
        self.emit("ADD", [positive, branch], _NO_FUSE, out, quant_info=False)

    def helper(self, kind: str, inputs: list[Operand], name: str) -> Operand:
        """Emit one step of a low-API expansion."""
        for operand in inputs:
            self.find(operand.name)  # the runtime looks each name up again at every step
        params = {} if kind == "RELU" else _NO_FUSE
        return self.emit(kind, inputs, params, name, quant_info=False, from_file=False)

    def emit(
        self,
        kind: str,
        inputs: list[Operand],
        params: dict[str, Any],
        name: str,
        *,
        quant_info: bool,
        from_file: bool = True,
    ) -> Operand:
        output = Operand(name, (), inputs[0].dtype)
        op = Operation(kind, inputs, params, output)
        output.shape = nnapi.true_shape(op, self.api)
        _check_declared_shape(op)
        if quant_info and (info := self.model.quant_infos.get(name)):
            known = info.data_type in tuple(DataType) and len(info.scales or ()) == 1
            require(known, "Q1", "the output's QuantInfo needs one scale and a loadable type")
            output.dtype = DataType(info.data_type)
            output.scale, output.zero_point = self.quantization(name)
        elif output.quantized:
            require(not quant_info, "Q1", "a quantized output needs a QuantInfo")
            raise RuleError("Q3", "the runtime gives this layer's quantized output scale 0")
        nnapi.check_operand(output)
        nnapi.check_types(op, self.api)
        self.graph.operations.append(op)
        for key, value in params.items():
            if isinstance(value, tuple):
                self.define(Operand(f"input_{key}_of_{name}", (), DataType.INT32), from_file=False)
        return self.define(output, from_file=from_file)

    def choose_outputs(self) -> None:
        graph, names = self.graph, self.model.outputs
        require(graph.inputs, "G4", "the model has no inputs")
        require(graph.operations, "G4", "the model has no layers")
        if not names:
            read = {
                operand.name
                for op in graph.operations
                for operand in (op.inputs[:2] if op.kind in nnapi.WEIGHTED else op.inputs)
            }
            unread = {op.output.name for op in graph.operations} - read
            names = sorted(unread, key=lambda name: name.encode("utf-8", "surrogateescape"))
            require(names, "G5", "the model has no outputs")
            self.warn("G6", f"no outputs are listed; the runtime picks {names}")
        produced = {op.output for op in graph.operations}
        input_sizes = {operand.name: operand.size for operand in graph.inputs}
        for name in names:
            output = self.find(name)
            require(output in produced, "G5", f"output {name!r} is an input or an initializer")
            require(output not in graph.outputs, "G5", f"output {name!r} is listed twice")
            clash = input_sizes.get(name, output.size) != output.size
            require(not clash, "G2", f"output {name!r} hides the size of the input of that name")
            graph.outputs.append(output)

    def report_unused(self) -> None:
        used = {operand for op in self.graph.operations for operand in op.inputs}
        used.update(self.graph.outputs)
        for name in sorted(self.file_names - self.replaced):
            if self.by_name[name] not in used:
                self.warn("G7", f"{name!r} is never used")


def load(model: Model, api: int) -> Graph:
    """Return the graph for this API level, or raise RuleError at the first broken rule."""
    return _Loader(model, api).run()
