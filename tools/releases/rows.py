"""A registry in the terms of a profile. Operands are named as Opscope's own schemas name them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import onnx
from rig.runtimes import ROOT

from releases.loading import Bounds
from releases.registry import Kernel, Operator, Parameter, Registry, Version, in_force

TYPE_SETS = {
    "floats": "bfloat16 float16 float32 float64",
    "ints": "int16 int32 int64 int8 uint16 uint32 uint64 uint8",
    "float8": "float8e4m3fn float8e4m3fnuz float8e5m2 float8e5m2fnuz",
}
RENAMED = {"float": "float32", "double": "float64"}
ELEMENTS = {name.lower() for name in onnx.TensorProto.DataType.keys()}  # noqa: SIM118

Row = dict[str, Any]
# For each operator and opset, the `types` of its row as JSON.
Table = dict[Operator, dict[int, str]]


@cache
def known_versions() -> Registry:
    """ONNX's schemas, and those of resources/schemas."""
    known: Registry = defaultdict(list)
    for schema in onnx.defs.get_all_schemas_with_history():
        inputs, outputs = (
            [Parameter(each.name, each.type_str) for each in side] for side in (schema.inputs, schema.outputs)
        )
        types = {each.type_param_str: each.allowed_type_strs for each in schema.type_constraints}
        known[schema.domain, schema.name].append(Version(schema.since_version, inputs, outputs, {}, types))
    for path in (ROOT / "resources" / "schemas").glob("*.json"):
        for facts in json.loads(path.read_bytes())["operators"]:
            inputs, outputs = ([Parameter(**each) for each in facts.get(side, [])] for side in ("inputs", "outputs"))
            attributes = {each["name"]: (each["type"], False) for each in facts.get("attributes", [])}
            types = {each["name"]: each["types"] for each in facts.get("constraints", [])}
            operator = "" if path.stem == "ai.onnx" else path.stem, facts["name"]
            known[operator].append(Version(facts["since"], inputs, outputs, attributes, types))
    return {operator: sorted(versions, key=lambda each: each.since) for operator, versions in known.items()}


def type_names(types: Iterable[str]) -> frozenset[str]:
    elements = {
        each.removeprefix("tensor(").rstrip(")") if each.startswith("tensor(") else "container" for each in types
    }
    return frozenset(RENAMED.get(each, each) for each in elements & (ELEMENTS | {"container"}))


def types_text(types: frozenset[str]) -> str:
    sets = [name for name, members in TYPE_SETS.items() if types >= set(members.split())]
    return " ".join(sets + sorted(types - {each for name in sets for each in TYPE_SETS[name].split()}))


def places(version: Version) -> dict[str, Parameter]:
    sides = {"inputs": version.inputs, "outputs": version.outputs}
    return {f"{side}[{place}]": each for side, formals in sides.items() for place, each in enumerate(formals)}


def by_operand(kernel: Kernel, version: Version, known: Version | None) -> Kernel:
    """What the schema demands anyway is `any`. Where the two schemas group operands differently, places name them."""
    operands = {}
    theirs = places(known) if known else {}
    for name, types in kernel.items():
        own = [place for place, each in places(version).items() if each.type == name]
        for place in own if known is None else [place for place in own if place in theirs]:
            constraint = theirs[place].type if known else ""
            others = [each for each in theirs if theirs[each].type == constraint and each in places(version)]
            operand = constraint if known and constraint in known.types and set(others) <= set(own) else place
            allowed = type_names(known.types.get(constraint, [constraint])) if known else frozenset()
            operands[operand] = frozenset(["any"]) if known and type_names(types) >= allowed else type_names(types)
    return operands


def merged(kernels: list[Kernel]) -> list[Kernel]:
    """Joins kernels that differ in one constraint, until none do."""
    for name in sorted({name for kernel in kernels for name in kernel}) * 2:
        groups: dict[tuple[frozenset[str], ...], Kernel] = {}
        for kernel in kernels:
            group = groups.setdefault(tuple(kernel[each] for each in sorted(kernel) if each != name), dict(kernel))
            group[name] |= kernel[name]
        kernels = list(groups.values())
    return [
        kernel
        for kernel in kernels
        if not any(other != kernel and all(kernel[name] <= other[name] for name in kernel) for other in kernels)
    ]


def table_of(registry: Registry, bounds: Bounds) -> Table:
    table: Table = defaultdict(dict)
    for operator, versions in registry.items():
        for opset in range(1, bounds.opsets[operator[0]] + 1):
            version = in_force(versions, opset)
            if version is None:
                continue
            known = in_force(known_versions().get(operator, []), opset)
            kernels = [by_operand(each, version, known) for each in merged(version.kernels)]
            choices = [
                {operand: types_text(types) for operand, types in sorted(kernel.items()) if "any" not in types}
                for kernel in kernels
                if all(kernel.values())
            ]
            choices = [{}] if {} in choices else [json.loads(each) for each in sorted(set(map(json.dumps, choices)))]
            if choices:
                table[operator][opset] = json.dumps(choices[0] if len(choices) == 1 else choices)
    return dict(table)


def ranges(opsets: list[int], operator: Operator, newest: int) -> tuple[str, str]:
    """The key and the value that bound a row; the value is empty if the row may as well hold at every opset."""
    known = known_versions().get(operator)
    runs = [[opset, opset] for opset in opsets if opset - 1 not in opsets]
    for run in runs:
        while run[1] + 1 in opsets:
            run[1] += 1
    is_onnx = all(onnx.defs.has(operator[1], low, operator[0]) for low, _ in runs)
    texts = [f"{low}+" if high == newest else f"{low}-{high}" if high > low else str(low) for low, high in runs]
    is_always = runs == [[known[0].since if known else 1, newest]]
    return ("versions", "") if is_always else ("versions" if is_onnx else "opsets", " ".join(texts))


def words(names: Iterable[str]) -> str:
    return " ".join(sorted(names))


def with_domain(domain: str) -> Row:
    return {"domain": domain} if domain else {}


def kernel_rows(table: Table, operators: Iterable[Operator], bounds: Bounds) -> list[Row]:
    groups = defaultdict(list)
    for operator in operators:
        domain, op = operator
        for types in set(table[operator].values()):
            opsets = [opset for opset, each in table[operator].items() if each == types]
            is_custom = operator not in known_versions()
            groups[domain, is_custom, ranges(opsets, operator, bounds.opsets[domain]), types].append(op)
    rows = [
        {"ops": words(ops), **with_domain(domain), "custom": is_custom, key: bound, "types": json.loads(types)}
        for (domain, is_custom, (key, bound), types), ops in groups.items()
    ]
    rows.sort(key=lambda row: (row.get("domain", ""), row["ops"], json.dumps(row)))
    return [{key: value for key, value in row.items() if value} for row in rows]


def operator_rows(operators: Iterable[Operator]) -> list[Row]:
    by_domain = defaultdict(list)
    for domain, op in operators:
        by_domain[domain].append(op)
    return [{"ops": words(ops), **with_domain(domain)} for domain, ops in sorted(by_domain.items())]


def schema_rules(registry: Registry, operator: Operator) -> Iterator[str]:
    """Contrib operators gain attributes and inputs without a new version, which an earlier release refuses."""
    known = known_versions().get(operator, [])
    if not operator[0].startswith("com.microsoft") or not known:
        return
    version = registry[operator][-1]
    yield from (f"{name} is absent" for name in sorted(known[-1].attributes.keys() - version.attributes.keys()))
    if len(version.inputs) < len(known[-1].inputs):
        yield f"slots(inputs) <= {len(version.inputs)}"
    if len(version.outputs) < len(known[-1].outputs):
        yield f"slots(outputs) <= {len(version.outputs)}"
