"""Prints disagreements by kind, and what the nodes that a runtime refuses have in common."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import onnx
from onnx import helper, numpy_helper

from rig.cases import Case
from rig.comparison import Comparison, Tally, share

SHOWN_ELEMENTS = 8


def type_name(kind: int) -> str:
    return str(onnx.TensorProto.DataType.Name(kind)).lower()


def attribute_text(attribute: Any) -> str:  # noqa: ANN401
    value = helper.get_attribute_value(attribute)
    if isinstance(value, onnx.TensorProto):
        return type_name(value.data_type)
    text = f"{value:.3g}" if isinstance(value, float) else value.decode() if isinstance(value, bytes) else str(value)
    return "graph" if isinstance(value, onnx.GraphProto) else text.replace(" ", "")[:40]


class Subject:
    """The node that a case is about, as a line of text and as a set of features."""

    def __init__(self, case: Case) -> None:
        model = case.load()
        graph = model.graph
        self.constants = {tensor.name: tensor for tensor in graph.initializer}
        self.declared = {value.name: value.type for value in [*graph.input, *graph.output]}
        self.producers = {name: node for node in graph.node for name in node.output}
        node = next((node for node in graph.node if node.op_type == case.op), None)
        self.features: set[str] = set()
        if node is None:
            self.text = " ".join(sorted({node.op_type for node in graph.node}))
            return
        opset = next((each.version for each in model.opset_import if each.domain == node.domain), 1)
        known = onnx.defs.has(node.op_type, opset, node.domain)
        version = onnx.defs.get_schema(node.op_type, opset, node.domain).since_version if known else opset
        attributes = [f"{attribute.name}={attribute_text(attribute)}" for attribute in node.attribute]
        self.features |= {f"version {version}", f"{len(node.output)} outputs", *attributes}
        inputs = [self.operand(f"in{place}", name, node) if name else "-" for place, name in enumerate(node.input)]
        outputs = [self.operand("out", value.name, None) for value in graph.output]
        self.text = " ".join([f"v{version}@{opset}", *inputs, *attributes, "->", *outputs])

    def operand(self, label: str, name: str, reader: Any) -> str:  # noqa: ANN401
        """Such as float[1,3], c:int64[2]=[0,1] for a constant, and dq(uint8)float[1,3] in a unit."""
        prefix = ""
        producer = self.producers.get(name) if reader else None
        if producer is not None and producer.op_type == "DequantizeLinear" and producer.input[-1] in self.constants:
            zero = self.constants[producer.input[-1]]
            prefix = f"dq({type_name(zero.data_type)}{',per-axis' if zero.dims else ''})"
            name = producer.input[0].removesuffix("_q")
            self.features.add(f"{label} {prefix}")
        if name in self.constants:
            tensor = self.constants[name]
            kind, sizes, values = type_name(tensor.data_type), list(tensor.dims), numpy_helper.to_array(tensor)
            shown = f"={values.tolist()}" if values.size <= SHOWN_ELEMENTS and values.ndim < 2 and not prefix else ""
            text = f"c:{kind}{sizes}{shown}"
        elif name in self.declared and self.declared[name].HasField("tensor_type"):
            tensor = self.declared[name].tensor_type
            kind = type_name(tensor.elem_type)
            sizes = [size.dim_value if size.HasField("dim_value") else "?" for size in tensor.shape.dim]
            text = f"{kind}{sizes}".replace("'", "")
        else:
            return str(self.declared[name].WhichOneof("value")) if name in self.declared else "computed"
        self.features |= {
            f"{label} rank {len(sizes)}",
            f"{label} {'constant' if name in self.constants else 'computed'}",
        }
        self.features |= ({f"{label} open"} if "?" in sizes else set()) | (set() if prefix else {f"{label} {kind}"})
        return prefix + text.replace(" ", "")


def shorten(text: str) -> str:
    return text if len(text) < 280 else f"{text[:100]} ... {text[-170:]}"


def kind_of(reason: str) -> str:
    """The reason without what differs from node to node."""
    return shorten(re.sub(r"\S+\.(cc|h|cpp):\d+|node\d+x\S*|\b\d+\b", "#", reason))


def print_cases(comparisons: Sequence[Comparison], examples: int) -> None:
    kinds: dict[tuple[str, str, str], list[Comparison]] = defaultdict(list)
    for each in comparisons:
        if not each.agrees:
            reason = each.runtime_reason() if each.green else each.profile_reason()
            kinds[each.case.op, "falsely green" if each.green else "falsely red", kind_of(reason)].append(each)
    for (op, direction, reason), members in sorted(kinds.items()):
        print(f"{op}: {len(members)} {direction}: {reason}")
        for each in members[:examples]:
            print(f"    {each.case.name}: {Subject(each.case).text}")


def print_every_case(comparisons: Sequence[Comparison]) -> None:
    for each in comparisons:
        answer = "taken" if each.taken else f"NOT ({shorten(each.runtime_reason())})"
        print(f"{' ' if each.agrees else '!'} {each.case.name}: {Subject(each.case).text}: {answer}")


def print_features(comparisons: Sequence[Comparison]) -> None:
    """For each operator: the types that were taken, and the features with which no node was."""
    by_op: dict[str, list[Comparison]] = defaultdict(list)
    for each in comparisons:
        by_op[each.case.op].append(each)
    for op, members in sorted(by_op.items()):
        taken: Counter[str] = Counter()
        refused: Counter[str] = Counter()
        for each in members:
            (taken if each.taken else refused).update(Subject(each.case).features)
        print(f"{op}: {sum(each.taken for each in members)} of {len(members)} taken")
        if taken:
            seen = sorted(feature for feature in taken if feature.startswith(("in0", "version")))
            print(f"    taken with: {', '.join(seen)}")
            print(f"    never with: {', '.join(f'{f} ({n})' for f, n in refused.most_common() if f not in taken)}")


def print_models(comparisons: Sequence[Comparison], examples: int) -> None:
    for each in comparisons:
        verdict = "right" if each.agrees else "FALSELY GREEN" if each.green else "FALSELY RED"
        wrong = each.wrong_nodes()
        line = f"{each.case.name}: {verdict}, {'whole' if each.taken else 'not whole'}; {len(wrong)} nodes wrong"
        if each.runtime.is_qnn and each.answer.outcome == "loads":
            line += f"; {each.partitions} partitions for the runtime's {each.answer.partitions}"
        print(line)
        if each.answer.outcome != "loads" or not each.agrees:
            print(f"    {each.profile_reason() if each.taken else each.runtime_reason()}")
        if each.made_on_host:
            print(f"    on the host, and not in the file's main graph: {dict(Counter(each.made_on_host))}")
        kinds: dict[str, list[str]] = defaultdict(list)
        for node, taken in wrong:
            index = node["index"]
            gone = each.answer.nodes[index : index + 1] == "g"
            reason = node["reason"] if taken else each.answer.reasons.get(str(index), "")
            direction = "red, but gone" if gone else "red, but taken" if taken else "green, but not taken"
            kinds[f"{node['op']} {direction}: {kind_of(reason)}"].append(f"{index}:{node['name']}")
        for kind, names in sorted(kinds.items()):
            print(f"    {len(names)} {kind}  [{' '.join(names[:examples])}]")
    judged = sum(1 for each in comparisons for _ in each.judged_nodes())
    print(f"nodes wrong: {share(sum(len(each.wrong_nodes()) for each in comparisons), judged)}")


def print_tally(comparisons: Sequence[Comparison]) -> None:
    cases, green, red, agreement = Tally.of(comparisons).cells()
    print(f"{cases} cases; falsely green {green}; falsely red {red}; agreement {agreement}")
