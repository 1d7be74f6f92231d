"""Compares a schema dump with ONNX's Python `onnx.defs`, field by field. Usage: compare_schemas.py DUMP.json"""

import json
import sys
from pathlib import Path
from typing import Any

from onnx import defs, helper

Fields = dict[str, Any]

SCHEMA_FIELDS = [
    *("line", "doc", "since_version", "deprecated", "domain", "name"),
    *("min_input", "max_input", "min_output", "max_output"),
    *("has_function", "has_context_dependent_function"),
    *("has_data_propagation_function", "has_type_and_shape_inference_function"),
]


def fields(thing: object, names: list[str]) -> Fields:
    return {name: getattr(thing, name) for name in names}


def plain(value: object) -> object:
    if isinstance(value, list):
        return [plain(item) for item in value]
    return value.decode() if isinstance(value, bytes) else value


def parameter(each: defs.OpSchema.FormalParameter) -> Fields:
    return fields(each, ["name", "type_str", "description", "min_arity", "is_homogeneous"]) | {
        "types": sorted(each.types),
        "option": each.option.name,
        "differentiation_category": each.differentiation_category.name,
    }


def attribute(each: defs.OpSchema.Attribute) -> Fields:
    default = plain(helper.get_attribute_value(each.default_value)) if each.default_value.type else None
    return fields(each, ["name", "description", "required"]) | {"type": each.type.name, "default_value": default}


def source_file(path: str) -> str:
    """Each build of ONNX has its sources in another folder."""
    return path.rpartition("onnx/defs/")[2]


def described(schema: defs.OpSchema) -> Fields:
    return fields(schema, SCHEMA_FIELDS) | {
        "file": source_file(schema.file),
        "doc": schema.doc or "",
        "support_level": schema.support_level.name,
        "attributes": {name: attribute(each) for name, each in schema.attributes.items()},
        "inputs": [parameter(each) for each in schema.inputs],
        "outputs": [parameter(each) for each in schema.outputs],
        "type_constraints": [
            fields(each, ["type_param_str", "description", "allowed_type_strs"]) for each in schema.type_constraints
        ],
    }


def key(schema: Fields) -> tuple[str, str, int]:
    return schema["domain"], schema["name"], schema["since_version"]


def main() -> None:
    dump = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    ours = sorted((each | {"file": source_file(each["file"])} for each in dump), key=key)
    theirs = sorted(map(described, defs.get_all_schemas_with_history()), key=key)
    for mine, other in zip(ours, theirs, strict=True):
        for name in mine.keys() | other.keys():
            if mine[name] != other[name]:
                sys.exit(f"{key(other)} differs in {name}: {mine[name]!r} is not {other[name]!r}")
    print(f"{len(ours)} schemas agree")


if __name__ == "__main__":
    main()
