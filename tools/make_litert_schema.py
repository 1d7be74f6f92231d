"""Write LiteRT's schema and its table of builtin operators into core/formats/tflite.

    make_litert_schema.py FACTS           write tflite.fbs and builtins.inc
    make_litert_schema.py FACTS --check   exit 1 if they differ from what would be written

FACTS is JSON that was observed from the ai-edge-litert wheel: `source`, its name and version; `tables`, each as rows
of slot, field, type and default; `enums`, each as its members' numbers; and `versions`, those that the runtime
resolves for each operator. It does not say which field has which enum, or which operator which options; this file does.
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).resolve().parent.parent / "core" / "formats" / "tflite"

# By field, or by table and field: the enum or the union that it holds.
FIELD_TYPES = {
    "padding": "Padding",
    "fused_activation_function": "ActivationFunctionType",
    "weights_format": "FullyConnectedOptionsWeightsFormat",
    "kernel_type": "LSTMKernelType",
    "combiner": "CombinerType",
    "mode": "MirrorPadMode",
    "algorithm": "RngAlgorithm",
    "reduce_function": "ReduceWindowFunction",
    "comparison_direction": "StablehloComparisonDirection",
    "compare_type": "StablehloComparisonType",
    "composite_attributes_format": "CustomOptionsFormat",
    "format": "DimensionType",
    "LSHProjectionOptions.type": "LSHProjectionType",
    "details": "QuantizationDetails",
    "array_segments": "SparseIndexVector",
    "array_indices": "SparseIndexVector",
    "builtin_options": "BuiltinOptions",
    "builtin_options_2": "BuiltinOptions2",
    "type": "TensorType",
    "quantized_bias_type": "TensorType",
    "in_data_type": "TensorType",
    "out_data_type": "TensorType",
    "output_type": "TensorType",
    "out_type": "TensorType",
    "idx_out_type": "TensorType",
    "key_dtype": "TensorType",
    "value_dtype": "TensorType",
}

# The operators whose options are not named after them.
SHARED_OPTIONS = {
    "Pool2DOptions": "AVERAGE_POOL_2D L2_POOL_2D MAX_POOL_2D",
    "L2NormOptions": "L2_NORMALIZATION",
    "SequenceRNNOptions": "UNIDIRECTIONAL_SEQUENCE_RNN",
    "ReducerOptions": "MEAN SUM REDUCE_PROD REDUCE_MAX REDUCE_MIN REDUCE_ANY REDUCE_ALL",
    "MaximumMinimumOptions": "MAXIMUM MINIMUM",
    "Conv3DOptions": "CONV_3D_TRANSPOSE",
    "RandomOptions": "RANDOM_STANDARD_NORMAL RANDOM_UNIFORM MULTINOMIAL",
}

Facts = dict[str, Any]


def credit(facts: Facts) -> str:
    return (
        "// Written by tools/make_litert_schema.py. The names and numbers are facts of Google's LiteRT (Apache-2.0),\n"
        f"// observed from {facts['source']}.\n"
    )


def field_type(table: str, field: str, kind: str) -> str:
    if kind.startswith("[") or kind == "string":
        return kind
    return FIELD_TYPES.get(f"{table}.{field}") or FIELD_TYPES.get(field) or kind


def table_text(name: str, rows: list[list[Any]]) -> str:
    fields = []
    next_slot = 0
    tags = {slot - 1 for slot, _, kind, _ in rows if kind == "union"}  # FlatBuffers adds these itself.
    for slot, field, kind, default in rows:
        fields += [f"unused_{gap}:int32 (deprecated);" for gap in range(next_slot, slot)]
        next_slot = slot + 1
        if slot not in tags:
            value = f" = {'true' if kind == 'bool' else default}" if default else ""
            fields.append(f"{field}:{field_type(name, field, kind)}{value};")
    return f"table {name} {{" + "".join(f"\n  {field}" for field in fields) + ("\n}" if fields else "}")


def enum_text(name: str, kind: str, members: dict[str, int]) -> str:
    if kind == "union":
        head, members = f"union {name}", {member: number for member, number in members.items() if number}
    else:
        head = f"enum {name} : {kind}"
    return head + " {" + "".join(f"\n  {member} = {number}," for member, number in members.items()) + "\n}"


def schema_text(facts: Facts) -> str:
    kinds = {
        field_type(table, field, kind): kind for table, rows in facts["tables"].items() for _, field, kind, _ in rows
    }
    parts = [credit(facts) + "\nnamespace opscope.tflite.wire;"]
    parts += [enum_text(name, kinds[name], members) for name, members in facts["enums"].items() if name in kinds]
    parts += [table_text(name, rows) for name, rows in facts["tables"].items()]
    return "\n\n".join([*parts, 'root_type Model;\nfile_identifier "TFL3";\n'])


def builtins_text(facts: Facts) -> str:
    tables = {name.lower(): name for name in facts["tables"]}
    shared = {op: table for table, ops in SHARED_OPTIONS.items() for op in ops.split()}
    lines = [credit(facts) + "// By code: the name, the options, and the first and the last version that it resolves."]
    used = set()
    for code, (op, number) in enumerate(facts["enums"]["BuiltinOperator"].items()):
        versions = facts["versions"].get(op) or [0]
        if number != code or versions != list(range(versions[0], versions[-1] + 1)):
            sys.exit(f"{op}: the table cannot hold a gap in the codes or in the versions")
        options = shared.get(op) or tables.get(op.replace("_", "").lower() + "options", "")
        used.add(options)
        lines.append(f'{{"{op}", "{options}", {versions[0]}, {versions[-1]}}},')
    if spare := {*facts["enums"]["BuiltinOptions"], *facts["enums"]["BuiltinOptions2"]} - used - {"NONE"}:
        sys.exit(f"No operator has {', '.join(sorted(spare))}; add them to SHARED_OPTIONS")
    return "\n".join(lines) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("facts", type=Path)
    parser.add_argument("--check", action="store_true")
    arguments = parser.parse_args()
    facts = json.loads(arguments.facts.read_text())
    for name, text in {"tflite.fbs": schema_text(facts), "builtins.inc": builtins_text(facts)}.items():
        if not arguments.check:
            (FOLDER / name).write_text(text)
        elif (FOLDER / name).read_text() != text:
            print(f"{name} differs from the facts", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
