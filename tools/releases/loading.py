"""What only loading models tells of a release: the versions that it reads, and its kernels if it lists none."""

import copy
import hashlib
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import onnx
from onnx import TensorProto, helper
from rig.answers import Probe
from rig.cases import Case, write
from rig.runtimes import MODELS

from releases.registry import Kernel, Operator, Registry, Version

PLAIN_VALUES = {"INT": 1, "FLOAT": 1.0, "STRING": "a", "INTS": [1], "FLOATS": [1.0], "STRINGS": ["a"]}
# In the refusals that mean that a kernel, a type or a part of the schema is missing, and not that the node is faulty.
MISSING = (
    "NOT_IMPLEMENTED",
    "No Op registered",
    "not a registered",
    "Type Error",
    "MLDataType for",
    "Unrecognized attribute",
)
# ONNX Runtime's own operators with a function body, which Opscope does not have. It serves types that no kernel has.
EXPANDED = [("", "LayerNormalization"), *(("com.microsoft", op) for op in ("FastGelu", "Gelu", "QuickGelu"))]
INPUT_COUNT = re.compile(r"has input size (\d+) not in range \[min=\d+, max=(\d+)")


@dataclass
class Bounds:
    ir: int
    opsets: dict[str, int]


def refusal(probe: Probe, model: onnx.ModelProto) -> str:
    """Why the model does not load; empty if it does."""
    data = model.SerializeToString()
    path = MODELS / "releases" / f"{hashlib.sha256(data).hexdigest()[:16]}.onnx"
    if not path.exists():
        write(path, data)
    return probe.answer(Case(path.stem, path)).detail


def model_of(node: onnx.NodeProto, types: list[str], opsets: dict[str, int], ir: int = 7) -> onnx.ModelProto:
    elements = [TensorProto.DataType.Value(each.removeprefix("tensor(").rstrip(")").upper()) for each in types]
    inputs = [helper.make_tensor_value_info(*each, None) for each in zip(node.input, elements, strict=True)]
    graph = helper.make_graph(
        [node], "one", inputs, [helper.make_empty_tensor_value_info(each) for each in node.output]
    )
    imports = [helper.make_opsetid(*each) for each in ({"": 13} | opsets).items()]
    return helper.make_model(graph, ir_version=ir, opset_imports=imports)


def measure_bounds(probe: Probe, domains: Iterable[str]) -> Bounds:
    def newest(first: int, model_at: Callable[[int], onnx.ModelProto]) -> int:
        version = first
        while not refusal(probe, model_at(version)):
            version += 1
            if version > 100:
                raise RuntimeError(f"{probe.runtime.release} reads any version")
        if version == first:
            raise RuntimeError(f"{probe.runtime.release} loads no model")
        return version - 1

    def plain(opsets: dict[str, int], ir: int = 7) -> onnx.ModelProto:
        return model_of(helper.make_node("Neg", ["x"], ["y"]), ["tensor(float)"], opsets, ir)

    def newest_opset(domain: str) -> int:
        return newest(1 if domain else 13, lambda opset: plain({domain: opset}))

    return Bounds(newest(7, lambda ir: plain({}, ir)), {domain: newest_opset(domain) for domain in sorted(domains)})


def trial(
    operator: Operator, version: Version, types: dict[str, str], extra: str = "", count: int = 0
) -> onnx.ModelProto:
    """A node with the attributes that it needs and `extra`, and with the inputs that it needs but at least `count`."""
    needed = [place + 1 for place, each in enumerate(version.inputs) if each.option != "Optional"]
    inputs = version.inputs[: max([count, *needed])]
    outputs = [each for each in version.outputs if each.option != "Optional"] or version.outputs[:1]
    settings = {
        name: PLAIN_VALUES[kind]
        for name, (kind, required) in version.attributes.items()
        if (required or name == extra) and kind in PLAIN_VALUES
    }
    names = [f"x{place}" for place in range(len(inputs))], [f"y{place}" for place in range(len(outputs))]
    node = helper.make_node(operator[1], *names, domain=operator[0], **settings)
    return model_of(node, [types.get(each.type, each.type) for each in inputs], {operator[0]: version.since})


def add_bodies(probe: Probe, registry: Registry) -> None:
    """Counts each combination of types that such an operator loads with as a kernel."""
    for operator in EXPANDED:
        version = registry[operator][0]
        names = sorted({each.type for each in version.inputs})
        for chosen in itertools.product(*(version.types[name] for name in names)):
            types = dict(zip(names, chosen, strict=True))
            model = trial(operator, version, types)
            model.opset_import[0].version = 13  # The bodies need it.
            if not refusal(probe, model):
                version.kernels.append(
                    {name: frozenset([types[name]] if name in types else each) for name, each in version.types.items()}
                )


def tensors(types: frozenset[str]) -> list[str]:
    """Float first."""
    found = [each for each in types if each.startswith("tensor(")]
    return sorted(found, key=lambda each: (each != "tensor(float)", each))


@dataclass
class Doubt:
    """A model that needs one thing, and how to take that thing out of the registry."""

    model: onnx.ModelProto
    withdraw: Callable[[], object]
    # Whether that thing is the number of its inputs.
    counts: bool = False


def doubts_about(operator: Operator, version: Version) -> Iterator[Doubt]:
    def drop_type(kernel: Kernel, name: str, dropped: str) -> Callable[[], object]:
        return lambda: kernel.update({name: kernel[name] - {dropped}})

    def drop_attribute(name: str) -> Callable[[], object]:
        return lambda: version.attributes.pop(name)

    def drop_inputs(count: int) -> Callable[[], object]:
        return lambda: setattr(version, "inputs", version.inputs[: count - 1])

    for kernel in version.kernels:
        plain = {name: tensors(types)[0] for name, types in kernel.items() if tensors(types)}
        if not all(plain.get(each.type, each.type).startswith("tensor(") for each in version.inputs):
            continue
        # ONNX's own schemas never change once they are released.
        may_differ = operator[0].startswith("com.microsoft")
        for count in range(len(version.inputs) + 1 if may_differ else 1):
            yield Doubt(trial(operator, version, plain, count=count), kernel.clear)
        for name in sorted(plain.keys() & {each.type for each in version.inputs}):
            for other in tensors(kernel[name])[1:]:
                yield Doubt(trial(operator, version, plain | {name: other}), drop_type(kernel, name, other))
        if may_differ and kernel is version.kernels[0]:
            for name in sorted(version.attributes):
                yield Doubt(trial(operator, version, plain, extra=name), drop_attribute(name))
            for count in range(1, len(version.inputs) + 1):
                yield Doubt(trial(operator, version, plain, count=count), drop_inputs(count), counts=True)


def probe_registry(probe: Probe, bounds: Bounds, later: Probe, later_registry: Registry) -> Registry:
    """The later release's registry, less what a node finds missing in this release and not in that one."""
    registry = copy.deepcopy(later_registry)
    doubts = [
        doubt
        for operator, versions in registry.items()
        for version in versions
        if version.since <= bounds.opsets[operator[0]]
        for doubt in doubts_about(operator, version)
    ]

    def lacks(asked: Probe, doubt: Doubt) -> bool:
        why = refusal(asked, doubt.model)
        if doubt.counts:
            return any(int(given) > int(most) for given, most in INPUT_COUNT.findall(why))
        return any(mark in why for mark in MISSING)

    # Backwards, so that a kernel is cleared after its types.
    for doubt in reversed(doubts):
        if lacks(probe, doubt) and not lacks(later, doubt):
            doubt.withdraw()
    for versions in registry.values():
        for version in versions:
            version.kernels = [kernel for kernel in version.kernels if len(kernel) == len(version.types)]
    return registry
