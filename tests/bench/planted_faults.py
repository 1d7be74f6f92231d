"""Copies of a model with one fault, and with other names and another order of nodes."""

import heapq
import random
from collections.abc import Callable, Iterator

import numpy as np
import onnx
from onnx import helper, numpy_helper

# Each changes the model, and returns the first outputs of the nodes that hold the fault; none if it found no place.
Plant = Callable[[onnx.GraphProto, random.Random], list[str]]


def stored_tensors(graph: onnx.GraphProto) -> dict[str, onnx.TensorProto]:
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type == "Constant" and node.attribute[0].name == "value":
            tensors[node.output[0]] = node.attribute[0].t
        elif node.op_type == "Identity" and node.input[0] in tensors:
            tensors[node.output[0]] = tensors[node.input[0]]
    return tensors


def replace_input(graph: onnx.GraphProto, node: onnx.NodeProto, index: int, array: np.ndarray) -> None:
    """Exporters share equal constants, so the node gets one of its own."""
    node.input[index] = "planted"
    graph.initializer.append(numpy_helper.from_array(array, "planted"))


def weight(graph: onnx.GraphProto, rng: random.Random) -> list[str]:
    """One element by a tenth of the largest, or all of them by one percent."""
    tensors = stored_tensors(graph)
    places = [
        (node, index)
        for node in graph.node
        for index, name in enumerate(node.input)
        if node.op_type in {"Conv", "Gemm", "MatMul", "Gather", "Add", "Mul", "LayerNormalization"}
        and name in tensors
        and tensors[name].data_type == onnx.TensorProto.FLOAT
        and np.prod(tensors[name].dims) > 8
    ]
    if not places:
        return []
    node, index = rng.choice(places)
    array = numpy_helper.to_array(tensors[node.input[index]]).copy()
    peak = float(np.abs(array).max())
    if peak == 0 or rng.random() < 0.5:
        array.flat[rng.randrange(array.size)] += 0.1 * peak or 0.01
    else:
        array *= np.float32(1.01)
    replace_input(graph, node, index, array)
    return [node.output[0]]


def other_values(node: onnx.NodeProto) -> Iterator[tuple[onnx.AttributeProto, object]]:
    for held in node.attribute:
        value = helper.get_attribute_value(held)
        if held.name == "epsilon":
            yield held, value * 100
        elif held.name in {"alpha", "beta"}:
            yield held, value * 1.1
        elif held.name == "pads" and len(value) == 4 and value[0] > 0 and value[2] > 0 and node.op_type == "Conv":
            yield held, [value[0] + 1, value[1], value[2] - 1, value[3]]
        elif held.name == "perm" and len(value) > 2:
            yield held, [*value[:-2], value[-1], value[-2]]
        elif held.name == "axis" and node.op_type == "Softmax":
            yield held, value - 1


def attribute(graph: onnx.GraphProto, rng: random.Random) -> list[str]:
    places = [(node, *other) for node in graph.node for other in other_values(node)]
    if not places:
        return []
    node, held, value = rng.choice(places)
    held.CopyFrom(helper.make_attribute(held.name, value))
    return [node.output[0]]


def operands(graph: onnx.GraphProto, rng: random.Random) -> list[str]:
    tensors = stored_tensors(graph)
    nodes = [
        node
        for node in graph.node
        if len(node.input) > 1
        and node.input[0] != node.input[1]
        and (
            node.op_type in {"Sub", "Div", "Pow"}
            or (node.op_type in {"Concat", "MatMul"} and not tensors.keys() & set(node.input))
        )
    ]
    if not nodes:
        return []
    node = rng.choice(nodes)
    node.input[0], node.input[1] = node.input[1], node.input[0]
    return [node.output[0]]


def scale(graph: onnx.GraphProto, rng: random.Random, factors: tuple[float, ...] = (1.05, 2, 0.5, 16)) -> list[str]:
    """Of a quantization, for all the nodes that share it; in a float model, a number that a value is multiplied by."""
    tensors = stored_tensors(graph)
    is_quantized = any(node.op_type == "QuantizeLinear" for node in graph.node)
    kinds = {"QuantizeLinear", "DequantizeLinear"} if is_quantized else {"Mul", "Div", "BatchNormalization"}
    nodes = [
        node
        for node in graph.node
        if node.op_type in kinds
        and node.input[1] in tensors
        and tensors[node.input[1]].data_type == onnx.TensorProto.FLOAT
        and not (node.input[0] in tensors and tensors[node.input[0]].data_type == onnx.TensorProto.INT32)
    ]
    if not nodes:
        return []
    chosen = rng.choice(nodes)
    name = chosen.input[1]
    array = np.asarray(numpy_helper.to_array(tensors[name]) * np.float32(rng.choice(factors)))
    if not is_quantized:
        replace_input(graph, chosen, 1, array)
        return [chosen.output[0]]
    tensors[name].CopyFrom(numpy_helper.from_array(array, tensors[name].name))
    return [node.output[0] for node in nodes if node.input[1] == name]


PLANTS: dict[str, Plant] = {"weight": weight, "attribute": attribute, "operands": operands, "scale": scale}


def disguise(graph: onnx.GraphProto, rng: random.Random) -> dict[str, str]:
    """Numbers all values and nodes anew, and shuffles the nodes as far as they allow. Returns the values' new names."""
    read_or_given = {name for node in graph.node for name in [*node.input, *node.output] if name}
    old = sorted(read_or_given | {value.name for value in graph.input})
    names = dict(zip(old, map(str, rng.sample(range(len(old)), len(old))), strict=True))
    used = [tensor for tensor in graph.initializer if tensor.name in names]
    del graph.value_info[:]
    graph.ClearField("initializer")
    graph.initializer.extend(used)
    for named in [*graph.input, *graph.output, *graph.initializer]:
        named.name = names[named.name]

    nodes = list(graph.node)
    producers = {name: index for index, node in enumerate(nodes) for name in node.output if name}
    waits = [{producers[name] for name in node.input if name in producers} for node in nodes]
    readers: list[list[int]] = [[] for _ in nodes]
    for index, earlier in enumerate(waits):
        for producer in earlier:
            readers[producer].append(index)
    ready = sorted((rng.random(), index) for index, earlier in enumerate(waits) if not earlier)
    graph.ClearField("node")
    while ready:
        _, index = heapq.heappop(ready)
        node = nodes[index]
        node.name = f"node{len(graph.node)}"
        node.input[:] = [names.get(name, "") for name in node.input]
        node.output[:] = [names.get(name, "") for name in node.output]
        graph.node.append(node)
        for reader in readers[index]:
            waits[reader].remove(index)
            if not waits[reader]:
                heapq.heappush(ready, (rng.random(), reader))
    return names
