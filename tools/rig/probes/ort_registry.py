"""Prints the schemas and CPU kernels of the ONNX Runtime that it runs in as JSON; null if that does not export them."""

import json
from typing import Any

from onnxruntime.capi import _pybind_state as binding


def parameters(formals: list[Any]) -> list[dict[str, Any]]:
    return [
        {"name": each.name, "type": each.typeStr, "option": each.option.name, "mixed": not each.isHomogeneous}
        for each in formals
    ]


def registry() -> dict[str, Any]:
    schemas = [
        {
            "domain": each.domain,
            "op": each.name,
            "since": each.since_version,
            "deprecated": each.deprecated,
            "inputs": parameters(each.inputs),
            "outputs": parameters(each.outputs),
            "attributes": {name: [known.type.name, known.required] for name, known in each.attributes.items()},
            "types": {known.type_param_str: known.allowed_type_strs for known in each.type_constraints},
        }
        for each in binding.get_all_operator_schema()
    ]
    kernels = [
        {"domain": each.domain, "op": each.op_name, "versions": each.version_range, "types": each.type_constraints}
        for each in binding.get_all_opkernel_def()
        if each.provider == "CPUExecutionProvider"
    ]
    return {"schemas": schemas, "kernels": kernels}


if __name__ == "__main__":
    print(json.dumps(registry() if hasattr(binding, "get_all_opkernel_def") else None))
