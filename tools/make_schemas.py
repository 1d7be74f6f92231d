"""Write resources/schemas from the installed ONNX Runtime: one file for each domain in which it defines operators.

    make_schemas.py           write the files
    make_schemas.py --check   exit 1 if they differ from what would be written

Only facts are taken: names, types, defaults and arities. The descriptions are ours, from schema_summaries.toml.
"""

import argparse
import json
import sys
import tomllib
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import helper
from onnxruntime.capi._pybind_state import InvalidGraph, get_all_operator_schema, schemadef

FOLDER = Path(__file__).resolve().parent.parent / "resources" / "schemas"
SUMMARIES = Path(__file__).with_name("schema_summaries.toml")
CREDIT = "Names, types, defaults and arities are those of ONNX Runtime (Microsoft, MIT licence)."

Facts = dict[str, Any]


def plain(value: object) -> object:
    """A default as JSON holds it; a float has the fewest digits that give the same float32."""
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return float(str(np.float32(value)))
    return value.decode() if isinstance(value, bytes) else value


def attribute_facts(attribute: schemadef.OpSchema.Attribute) -> Facts:
    facts: Facts = {"name": attribute.name, "type": attribute.type.name}
    default = onnx.AttributeProto.FromString(attribute._default_value)
    if default.type != onnx.AttributeProto.UNDEFINED:
        facts["default"] = plain(helper.get_attribute_value(default))
    if attribute.required:
        facts["required"] = True
    return facts


def parameter_facts(parameter: schemadef.OpSchema.FormalParameter) -> Facts:
    facts: Facts = {"name": parameter.name, "type": parameter.typeStr}
    if parameter.option.name != "Single":
        facts["option"] = parameter.option.name
    if not parameter.isHomogeneous:
        facts["mixed"] = True
    return facts


def ignores_unknown_attributes(schema: schemadef.OpSchema) -> bool:
    """The package does not say, so a node is loaded. Its inputs are of a type that is refused next in any case."""
    if schema.deprecated:
        return False
    inputs = [f"x{place}" for place in range(max(schema.min_input, 1))]
    outputs = [f"y{place}" for place in range(max(schema.min_output, 1))]
    useless = helper.make_map_type_proto(
        onnx.TensorProto.INT64, helper.make_tensor_type_proto(onnx.TensorProto.BOOL, [])
    )
    graph = helper.make_graph(
        [helper.make_node(schema.name, inputs, outputs, domain=schema.domain, no_such_attribute=1)],
        "probe",
        [helper.make_value_info(name, useless) for name in inputs],
        [helper.make_empty_tensor_value_info(name) for name in outputs],
    )
    imports = [
        helper.make_opsetid(domain, version)
        for domain, version in {"": 13, schema.domain: schema.since_version}.items()
    ]
    model = helper.make_model(graph, ir_version=10, opset_imports=imports)
    try:
        onnxruntime.InferenceSession(model.SerializeToString(), providers=["CPUExecutionProvider"])
    except InvalidGraph as error:
        if any(words in str(error) for words in ("Unrecognized attribute", "Required attribute", "Type Error")):
            return "Unrecognized attribute" not in str(error)
        raise
    sys.exit(f"{schema.name} took an input of a type that it does not list.")


def operator_facts(schema: schemadef.OpSchema, summary: str) -> Facts:
    facts = {
        "name": schema.name,
        "since": schema.since_version,
        "summary": summary,
        "deprecated": schema.deprecated,
        "experimental": schema.support_level.name == "EXPERIMENTAL",
        "inference": schema.has_type_and_shape_inference_function,
        "ignoresUnknownAttributes": ignores_unknown_attributes(schema),
        "inputCount": [schema.min_input, schema.max_input],
        "outputCount": [schema.min_output, schema.max_output],
        "inputs": [parameter_facts(parameter) for parameter in schema.inputs],
        "outputs": [parameter_facts(parameter) for parameter in schema.outputs],
        "attributes": [attribute_facts(attribute) for _, attribute in sorted(schema.attributes.items())],
        "constraints": [
            {"name": constraint.type_param_str, "types": sorted(constraint.allowed_type_strs)}
            for constraint in schema.type_constraints
        ],
    }
    return {key: value for key, value in facts.items() if value}


def operator_text(facts: Facts) -> str:
    """A line for each input, output, attribute and constraint, so that a new release gives a readable diff."""
    is_table = {key: isinstance(value, list) and isinstance(value[0], dict) for key, value in facts.items()}
    lines = [json.dumps({key: value for key, value in facts.items() if not is_table[key]})[1:-1]]
    for key in filter(is_table.get, facts):
        lines.append(f'"{key}": [\n' + ",\n".join(f"      {json.dumps(row)}" for row in facts[key]) + "]")
    return "    {" + ",\n     ".join(lines) + "}"


def make_files() -> dict[str, str]:
    summaries = tomllib.loads(SUMMARIES.read_text(encoding="utf-8"))
    standard = {(each.domain, each.name, each.since_version) for each in onnx.defs.get_all_schemas_with_history()}
    domains: dict[str, list[Facts]] = defaultdict(list)
    for schema in sorted(get_all_operator_schema(), key=lambda each: (each.name, each.since_version)):
        if (schema.domain, schema.name, schema.since_version) not in standard:
            domain = schema.domain or "ai.onnx"
            known = summaries.get(domain, {})
            summary = known.get(schema.name, known.get("*", "")).replace("{}", schema.name)
            domains[domain].append(operator_facts(schema, summary))

    for domain, known in summaries.items():
        if stale := set(known) - {"*"} - {facts["name"] for facts in domains[domain]}:
            sys.exit(f"{SUMMARIES.name} describes what {domain} does not have: {', '.join(sorted(stale))}")
    release = ".".join(onnxruntime.__version__.split(".")[:2])
    head = f'{{\n  "provider": "ONNX Runtime {release}",\n  "credit": "{CREDIT}",\n  "operators": [\n'
    return {
        f"{domain}.json": head + ",\n".join(map(operator_text, operators)) + "\n  ]\n}\n"
        for domain, operators in domains.items()
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--check", action="store_true")
    checks = parser.parse_args().check
    onnxruntime.disable_telemetry_events()
    onnxruntime.set_default_logger_severity(4)
    made = make_files()
    stored = {path.name: path.read_text(encoding="utf-8") for path in FOLDER.glob("*.json")}
    differing = sorted(name for name in made.keys() | stored.keys() if made.get(name) != stored.get(name))
    for name in differing:
        if checks:
            print(f"{FOLDER / name} is not what ONNX Runtime {onnxruntime.__version__} gives.")
        elif name in made:
            (FOLDER / name).write_text(made[name], encoding="utf-8")
        else:
            (FOLDER / name).unlink()
    return 1 if checks and differing else 0


if __name__ == "__main__":
    sys.exit(main())
