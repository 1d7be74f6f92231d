"""Puts a drawn node between DequantizeLinear and QuantizeLinear, in the forms that quantizers write."""

from typing import Any

from onnx import TensorProto, helper

from rig.sketch import Operand, Sketch, element_type

# Quantizers give these operators' outputs the scale of their input.
MOVERS = (
    "DepthToSpace", "Expand", "Flatten", "Gather", "GatherElements", "GatherND", "Identity", "MaxPool", "Pad",
    "Reshape", "Resize", "Slice", "SpaceToDepth", "Split", "Squeeze", "Tile", "TopK", "Transpose", "Unsqueeze",
)  # fmt: skip
BIASED = ("BatchNormalization", "Conv", "ConvTranspose", "Gemm", "InstanceNormalization", "LayerNormalization")
MIDDLE = {"uint8": 128, "int8": 0, "uint16": 32768, "int16": 0, "int32": 0}
SCALE = 1 / 16


class Unit:
    """Rewrites the graph of one node in place."""

    def __init__(self, s: Sketch, model: Any) -> None:  # noqa: ANN401
        self.s, self.graph = s, model.graph
        self.activations = s.pick("uint8", "uint8", "uint8", "int8", "int8", "uint16", "uint16", "int16")
        self.weights = s.pick(self.activations, self.activations, "int8", "uint8")
        # ONNX's own Q and DQ have 16 bits only from opset 21.
        self.domain = "com.microsoft" if "16" in self.activations and s.opset < 21 else ""
        if self.domain:
            model.opset_import.append(helper.make_opsetid(self.domain, 1))
        self.per_channel = s.op in ("Conv", "ConvTranspose", "Gemm", "MatMul") and s.chance(0.3)
        self.float_edges = s.chance(0.75)

    def wrap(self) -> None:
        node = self.graph.node.pop()
        for place, operand in self.s.operands.items():
            if operand.type == TensorProto.FLOAT and not operand.steers:
                node.input[place] = self.constant(place, operand) if operand.constant else self.computed(operand)
        floats = [value for value in self.graph.output if value.type.tensor_type.elem_type == TensorProto.FLOAT]
        names = [value.name for value in floats]
        node.output[:] = [f"{name}_real" if name in names else name for name in node.output]
        self.graph.node.append(node)
        scale = SCALE if self.s.chance(0.85 if self.s.op in MOVERS else 0.15) else SCALE * 1.5
        for value in floats:
            self.result(value, scale)

    def parameters(self, name: str, kind: str, scale: float, shape: list[int], *, centred: bool = True) -> list[str]:
        zero = MIDDLE[kind] + (0 if centred else 3)
        for operand in (
            Operand(f"{name}_scale", TensorProto.FLOAT, shape, [scale], constant=True, steers=True),
            Operand(f"{name}_zero", element_type(kind), shape, [zero], constant=True, steers=True),
        ):
            self.graph.initializer.append(operand.tensor())
        return [f"{name}_scale", f"{name}_zero"]

    def add(self, op: str, source: str, parameters: list[str], result: str, **attributes: int) -> str:
        self.graph.node.append(helper.make_node(op, [source, *parameters], [result], domain=self.domain, **attributes))
        return result

    def computed(self, operand: Operand) -> str:
        name = operand.name
        parameters = self.parameters(name, self.activations, SCALE, [])
        if self.float_edges:
            name = self.add("QuantizeLinear", name, parameters, f"{name}_q")
        else:
            value = next(value for value in self.graph.input if value.name == name)
            value.type.tensor_type.elem_type = element_type(self.activations)
        return self.add("DequantizeLinear", name, parameters, f"{operand.name}_real")

    def channel_axis(self, place: int, operand: Operand) -> int | None:
        weights = self.s.operands[1]
        if not self.per_channel or not weights.constant or len(weights.shape) < 2:
            return None
        across = {"Conv": 0, "ConvTranspose": 1, "Gemm": 1 - self.s.attributes.get("transB", 0)}
        axis: int = across.get(self.s.op, len(weights.shape) - 1)
        return axis if place == 1 else 0 if operand.shape == [weights.shape[axis]] else None

    def constant(self, place: int, operand: Operand) -> str:
        is_bias = place == 2 and self.s.op in BIASED
        kind = "int32" if is_bias else self.weights if self.s.op in (*BIASED, "MatMul") else self.activations
        axis = self.channel_axis(place, operand) if self.per_channel else None
        stored = Operand(operand.name, element_type(kind), operand.shape, operand.values, constant=True, steers=False)
        next(tensor for tensor in self.graph.initializer if tensor.name == operand.name).CopyFrom(stored.tensor())
        shape = [] if axis is None else [operand.shape[axis]]
        centred = is_bias or self.s.chance(0.8)
        parameters = self.parameters(operand.name, kind, SCALE * SCALE if is_bias else SCALE, shape, centred=centred)
        attributes = {} if axis is None else {"axis": axis}
        return self.add("DequantizeLinear", operand.name, parameters, f"{operand.name}_real", **attributes)

    def result(self, value: Any, scale: float) -> None:  # noqa: ANN401
        name = value.name
        parameters = self.parameters(name, self.activations, scale, [])
        if self.float_edges:
            quantized = self.add("QuantizeLinear", f"{name}_real", parameters, f"{name}_q")
            self.add("DequantizeLinear", quantized, parameters, name)
        else:
            self.add("QuantizeLinear", f"{name}_real", parameters, name)
            value.type.tensor_type.elem_type = element_type(self.activations)
