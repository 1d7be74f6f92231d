"""Draws a valid model of one node, or of one QDQ unit, from a seed. The same seed gives the same bytes anywhere."""

import random
from functools import cache
from typing import Any

import onnx
from onnx import helper

from rig.recipes import RECIPES
from rig.sketch import Invalid, Sketch
from rig.units import Unit

OPSETS = [7, 9, 10, 11, 11, 12, 13, 13, 13, 14, 15, 16, 17, 17, 17, 18, 18, 19, 20, 21, 21, 22, 23, 24, 25]
FIRST_UNIT_OPSET = 13
ATTEMPTS = 50


@cache
def opsets(op: str, newest: int, *, quantized: bool) -> list[int]:
    """The opsets at which the operator is drawn; none if it is newer than `newest`."""

    def defines(opset: int) -> bool:
        return bool(onnx.defs.has(op, opset)) and not onnx.defs.get_schema(op, opset).deprecated

    usual = [opset for opset in OPSETS if defines(opset)] or [onnx.defs.get_schema(op).since_version]
    return [opset for opset in usual if (FIRST_UNIT_OPSET if quantized else 0) <= opset <= newest]


def assemble(s: Sketch, *, steered: bool = False, open_batch: bool = False) -> Any:  # noqa: ANN401
    """The model, with its outputs inferred. If `steered`, every operand that steers is constant."""
    operands = [s.operands.get(place) for place in range(max(s.operands) + 1)]
    given = [operand for operand in operands if operand]
    constants = [operand for operand in given if operand.constant or (steered and operand.steers)]
    inputs = [helper.make_tensor_value_info(o.name, o.type, o.shape) for o in given if o not in constants]
    if open_batch and inputs[0].type.tensor_type.shape.dim and not given[0].steers:
        inputs[0].type.tensor_type.shape.dim[0].dim_param = "batch"
    results = [f"out{place}" for place in range(s.outputs)]
    node = helper.make_node(s.op, [operand.name if operand else "" for operand in operands], results, "subject")
    node.attribute.extend(helper.make_attribute(name, value) for name, value in sorted(s.attributes.items()))
    graph = helper.make_graph([node], "drawn", inputs, [], [operand.tensor() for operand in constants])
    imports = [helper.make_opsetid("", s.opset)]
    model = helper.make_model(graph, opset_imports=imports, ir_version=max(4, helper.find_min_ir_version_for(imports)))
    model = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True)
    inferred = {value.name: value for value in model.graph.value_info}
    for name in results:
        stated = helper.make_tensor_value_info(name, given[0].type, s.result)
        model.graph.output.append(inferred.get(name, stated) if s.result is None else stated)
    del model.graph.value_info[:]
    return model


def finish(s: Sketch) -> Any:  # noqa: ANN401
    """Where an operand is computed, the outputs declare their sizes at times, and their rank always."""
    if all(operand.constant for operand in s.operands.values()):
        raise Invalid
    exact = assemble(s, steered=True)
    open_batch = s.chance(0.05) and s.result is None
    model = assemble(s, open_batch=open_batch)
    declares = s.chance(0.5) and not open_batch
    for value, known in zip(model.graph.output, exact.graph.output, strict=True):
        tensor, full = value.type.tensor_type, known.type.tensor_type
        if any(size.HasField("dim_value") and size.dim_value <= 0 for size in full.shape.dim):
            raise Invalid
        if declares:
            value.CopyFrom(known)
        elif not tensor.HasField("shape") and full.HasField("shape"):
            tensor.shape.SetInParent()
            for _ in full.shape.dim:
                tensor.shape.dim.add()
        for size in value.type.tensor_type.shape.dim:
            if size.dim_param.startswith("unk__"):
                size.ClearField("dim_param")
    if s.quantized:
        Unit(s, model).wrap()
    onnx.checker.check_model(model, full_check=True)
    return model


@cache
def draw(op: str, seed: int, *, quantized: bool, newest_opset: int) -> bytes:
    rng = random.Random(f"{op} {seed} {quantized}")
    failure: Exception = Invalid()
    for _ in range(ATTEMPTS):
        s = Sketch(rng, op, rng.choice(opsets(op, newest_opset, quantized=quantized)), quantized=quantized)
        try:
            RECIPES[op].draw(s)
            return bytes(finish(s).SerializeToString(deterministic=True))
        except (Invalid, onnx.shape_inference.InferenceError, onnx.checker.ValidationError) as error:
            failure = error
    raise RuntimeError(f"the recipe for {op} makes no valid node: {failure}")
