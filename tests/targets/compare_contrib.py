"""Compares `ort-cpu` with what the installed ONNX Runtime loads, for a node of each contrib operator in many types.

Usage: compare_contrib.py OPSCOPE_CLI [OPERATOR...]
"""

import itertools
import json
import multiprocessing
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any

import onnx
import onnxruntime
from onnx import TensorProto, helper

Facts = dict[str, Any]

SCHEMAS = Path(__file__).resolve().parents[2] / "resources" / "schemas"
TARGET = f"ort-cpu@{onnxruntime.__version__}"
TYPES = [
    "float",
    "float16",
    "bfloat16",
    "double",
    "uint8",
    "int8",
    "uint16",
    "int16",
    "int32",
    "int64",
    "uint4",
    "bool",
    "string",
]
MAX_COMBINATIONS = 32

# For attributes that a schema demands, where the plainest value of their kind will not do.
SETTINGS: Facts = {"block_size": 32, "K": 32, "kernel_shape": [1, 1], "opset": 13}
# Those that only the kernel demands. The node is tried with and without them.
KERNEL_SETTINGS: dict[str, Facts] = {
    "AttnLSTM": {"hidden_size": 1},
    "Crop": {"border": [0, 0, 0, 0]},
    "DynamicQuantizeLSTM": {"hidden_size": 1},
    "FusedGemm": {"activation": "Relu"},
    "ImageScaler": {"bias": [0.0]},
    "MaxpoolWithMask": {"kernel_shape": [1, 1]},
    "ParametricSoftplus": {"alpha": 1.0, "beta": 1.0},
    "ReorderOutput": {"channels": 1},
    "ScaledTanh": {"alpha": 1.0, "beta": 1.0},
    "Tokenizer": {"separators": [" "]},
    "Upsample": {"scales": [1, 1, 2, 2]},
}
# In ONNX's own domain a node is tried at opset 8, where all of them exist, unless a function body needs more.
OPSETS = {"LayerNormalization": 13}
# Without these optional inputs ONNX Runtime reads past an array, with any outcome.
NEVER_OMITTED = {"QLinearLeakyRelu": "Y_zero_point", "QLinearSigmoid": "Y_zero_point"}
# The inputs whose shapes are read while the model loads.
SHAPES: dict[str, Facts] = {
    "MatMulNBits": {"bias": [1]},
    "EmbedLayerNormalization": {"input_ids": [1, 1], "segment_ids": [1, 1], "gamma": [1], "beta": [1]}
    | {f"{table}_embedding": [1, 1] for table in ("word", "position", "segment")},
}


def plain_value(attribute: Facts) -> object:
    plainest = {"INT": 1, "FLOAT": 1.0, "STRING": "a", "INTS": [1], "FLOATS": [1.0], "STRINGS": ["a"]}
    return SETTINGS.get(attribute["name"], plainest[attribute["type"]])


def type_choices(schema: Facts, inputs: list[Facts]) -> Iterator[dict[str, str]]:
    """Every combination of allowed types if they are few, or else one change at a time; and one that is not allowed."""
    allowed = {each["name"]: each["types"] for each in schema.get("constraints", [])}
    options = {
        name: [each for each in TYPES if f"tensor({each})" in allowed.get(name, [name])]
        for name in dict.fromkeys(each["type"] for each in inputs)
    }
    combinations = [dict(zip(options, types, strict=True)) for types in itertools.product(*options.values())]
    if not combinations:
        return
    first = combinations[0]
    for types in combinations:
        if len(combinations) <= MAX_COMBINATIONS or sum(types[name] != first[name] for name in types) <= 1:
            yield types
    for name, taken in itertools.islice(options.items(), 1):
        yield from [first | {name: each} for each in TYPES if each not in taken][:1]


def model_of(
    domain: str, schema: Facts, inputs: list[Facts | None], types: dict[str, str], more: Facts
) -> onnx.ModelProto:
    names = [f"x{place}" if each else "" for place, each in enumerate(inputs)]
    outputs = [f"y{place}" for place in range(max(schema["outputCount"][0], 1))]
    settings = {each["name"]: plain_value(each) for each in schema.get("attributes", []) if each.get("required")}
    if schema["name"] == "EmbedLayerNormalization":
        outputs.append("mask_index")  # Without it ONNX Runtime reads past an array, with any outcome.
    shapes = SHAPES.get(schema["name"], {})
    graph = helper.make_graph(
        [helper.make_node(schema["name"], names, outputs, domain=domain, **(settings | more))],
        "one",
        [
            helper.make_tensor_value_info(
                name, TensorProto.DataType.Value(types[each["type"]].upper()), shapes.get(each["name"])
            )
            for name, each in zip(names, inputs, strict=True)
            if each
        ],
        [helper.make_empty_tensor_value_info(name) for name in outputs],
    )
    opsets = {"": 13, domain: schema["since"]} if domain else {"": max(schema["since"], OPSETS.get(schema["name"], 8))}
    imports = [helper.make_opsetid(*each) for each in opsets.items()]
    return helper.make_model(graph, ir_version=10, opset_imports=imports)


def without(settings: Facts, name: str) -> Facts:
    return {key: value for key, value in settings.items() if key != name}


def trimmed(inputs: list[Facts | None]) -> list[Facts | None]:
    return trimmed(inputs[:-1]) if inputs and not inputs[-1] else inputs


def variants(schema: Facts) -> Iterator[tuple[list[Facts | None], dict[str, str], Facts]]:
    """The inputs, types and further attributes of each node to try."""
    every = schema["inputs"]
    optional = [each for each in every if each.get("option") == "Optional"]
    optional = [each for each in optional if each["name"] != NEVER_OMITTED.get(schema["name"])]
    least = trimmed([None if each in optional else each for each in every])
    more = KERNEL_SETTINGS.get(schema["name"], {})
    for inputs in [least, every] if optional else [every]:
        for types in type_choices(schema, [each for each in inputs if each]):
            yield inputs, types, more
    for types in itertools.islice(type_choices(schema, every), 1):
        yield least, types, more | {"no_such_attribute": 1}
        for name in more:
            yield least, types, without(more, name)
        for omitted in optional:
            yield trimmed([None if each is omitted else each for each in every]), types, more


def models(wanted: list[str]) -> Iterator[tuple[str, onnx.ModelProto]]:
    for path in sorted(SCHEMAS.glob("*.json")):
        domain = "" if path.stem == "ai.onnx" else path.stem
        for schema in json.loads(path.read_text(encoding="utf-8"))["operators"]:
            # These need a decoder, or inputs in threes, which a schema does not describe.
            needs_more = schema["name"] == "QLinearConcat" or any(
                each["type"] == "GRAPH" for each in schema.get("attributes", [])
            )
            if needs_more or (wanted and schema["name"] not in wanted):
                continue
            for inputs, types, more in variants(schema):
                names = ",".join(each["name"] if each else "" for each in inputs)
                title = f"{path.stem}.{schema['name']}-{schema['since']}({names}) {types} {more}"
                yield title, model_of(domain, schema, inputs, types, more)


def fails_every_run(node: onnx.NodeProto) -> bool:
    """These kernels check only when they run; tests/contrib/cases has ONNX Runtime refuse such nodes."""
    if node.op_type == "Crop":
        return all(each.name != "border" for each in node.attribute)
    pairs = {"GroupQueryAttention": [1, 3], "SparseAttention": [1]}.get(node.op_type, [])
    return any(bool(node.input[first]) != bool(node.input[first + 1]) for first in pairs)


def load_error(path: Path) -> str:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    try:
        onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"], enable_fallback=False)
    except Exception as error:  # Its errors share no other base class.
        return " ".join(str(error).split())
    graph = onnx.load(path).graph
    if graph.node[0].op_type == "QuickGelu" and graph.input[0].type.tensor_type.elem_type == TensorProto.DOUBLE:
        return "with the default optimizations its body is fused again, and then has no kernel"
    return "it cannot run" if fails_every_run(graph.node[0]) else ""


def load_errors(paths: list[Path]) -> list[str]:
    """In a child process, since ONNX Runtime crashes on a few of the nodes that it cannot take."""
    errors: list[str] = []
    while len(errors) < len(paths):
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
            try:
                errors.extend(pool.map(load_error, paths[len(errors) :]))
            except BrokenProcessPool:
                errors.append("it crashes")
    return errors


def main() -> None:
    onnxruntime.disable_telemetry_events()
    onnxruntime.set_default_logger_severity(4)
    with tempfile.TemporaryDirectory() as folder:
        titles = {}
        for number, (title, model) in enumerate(models(sys.argv[2:])):
            path = Path(folder) / f"{number}.onnx"
            onnx.save(model, path)
            titles[path] = title
        errors = load_errors(list(titles))
        command = [sys.argv[1], "check", "--target", TARGET, "--format", "json", *map(str, titles)]
        results = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)

    misses = 0
    for title, error, result in zip(titles.values(), errors, results, strict=True):
        node = result["nodes"][0]
        if node["status"] != ("unsupported" if error else "supported"):
            misses += 1
            print(f"{title}: {node['status']} ({node['reason']}), but {error[-120:] or 'it loads'}")
    print(f"{len(results)} nodes, of which {errors.count('')} load; {misses} missed")
    sys.exit(1 if misses or "" not in errors else 0)


if __name__ == "__main__":
    main()
