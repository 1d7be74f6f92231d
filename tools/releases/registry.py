"""A release's kernel registry, by the version of each operator."""

import json
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from rig.runtimes import Runtime

OPEN_END = 2**31 - 1

# The domain and the name.
Operator = tuple[str, str]
# The types that one kernel takes, by the schema's type constraint, as ONNX spells them: tensor(float).
Kernel = dict[str, frozenset[str]]


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    option: str = "Single"
    mixed: bool = False


@dataclass
class Version:
    """One schema of an operator, with the kernels that serve it."""

    since: int
    inputs: list[Parameter]
    outputs: list[Parameter]
    # The kind of each, and whether it is required.
    attributes: dict[str, tuple[str, bool]]
    types: dict[str, list[str]]
    kernels: list[Kernel] = field(default_factory=list)


# Each operator's versions are in rising order.
Registry = dict[Operator, list[Version]]


def in_force(versions: list[Version], opset: int) -> Version | None:
    return next((each for each in reversed(versions) if each.since <= opset), None)


def serves(kernel: dict[str, Any], since: int) -> bool:
    """A kernel with an open end serves only the version that it was written for."""
    first, last = kernel["versions"]
    return bool(first == since or first < since <= last < OPEN_END)


def constrained(kernel: dict[str, Any], version: Version) -> Kernel:
    """A kernel may name an input in place of its type constraint, and may leave a constraint out."""
    names = {each.name: each.type for each in (*version.inputs, *version.outputs)} | {
        each: each for each in version.types
    }
    given = {names.get(name): types for name, types in kernel["types"].items()}

    def taken(allowed: list[str], listed: list[str]) -> frozenset[str]:
        """Kernels and schemas spell maps differently, and a profile does not tell containers apart anyway."""
        has_containers = any(not each.startswith("tensor(") for each in listed)
        return frozenset(each for each in allowed if (each in listed if each.startswith("tensor(") else has_containers))

    return {name: taken(allowed, given.get(name, allowed)) for name, allowed in version.types.items()}


def read_registry(runtime: Runtime) -> Registry | None:
    """None for a release whose Python package does not export it."""
    command = [str(runtime.python()), "-m", "rig.probes.ort_registry"]
    dump = json.loads(subprocess.run(command, env=runtime.variables(), stdout=subprocess.PIPE, check=True).stdout)
    if dump is None:
        return None
    kernels = defaultdict(list)
    for kernel in dump["kernels"]:
        kernels[kernel["domain"], kernel["op"]].append(kernel)
    registry: Registry = {}
    for schema in sorted(dump["schemas"], key=lambda each: each["since"]):
        operator = schema["domain"], schema["op"]
        if operator not in kernels:
            continue
        inputs, outputs = ([Parameter(**each) for each in schema[side]] for side in ("inputs", "outputs"))
        attributes = {name: (kind, required) for name, (kind, required) in schema["attributes"].items()}
        version = Version(schema["since"], inputs, outputs, attributes, schema["types"])
        if not schema["deprecated"]:
            version.kernels = [constrained(each, version) for each in kernels[operator] if serves(each, version.since)]
        registry.setdefault(operator, []).append(version)
    return registry
