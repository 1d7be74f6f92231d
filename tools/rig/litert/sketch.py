"""A .tflite under construction, as the JSON that flatc turns into the file."""

import random
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from rig.runtimes import ROOT

FORMAT = ROOT / "core" / "formats" / "tflite"
# By name: its code, its table of options, and the first and last version that LiteRT resolves.
BUILTINS = {
    name: (code, table, int(first or 0), int(last or 0))
    for code, (name, table, first, last) in enumerate(
        re.findall(r'\{"(\w+)"(?:, "(\w*)")?(?:, (\d+), (\d+))?\}', (FORMAT / "builtins.inc").read_text())
    )
}
QUANTIZED = ("int8", "uint8", "int16")
# Forms whose activations are float32 and whose weights are not: behind a DEQUANTIZE, or given to the operator.
WEIGHT_FORMS = ("half", "weights", "hybrid")

Shape = Sequence[int]
Table = dict[str, Any]
# Scales, zero points and their axis.
Grid = tuple[list[float], list[int], int]


def grid(scale: float, zero_point: int = 0) -> Grid:
    return [scale], [zero_point], 0


class Sketch:
    """Values are numbers of tensors. One that is neither constant nor computed is an input."""

    def __init__(self, form: str = "float32", seed: str = "") -> None:
        self.form = form
        self.type = "float32" if form in WEIGHT_FORMS else form
        self.random = random.Random(seed)
        self.model: Table = {"version": 3, "operator_codes": [], "subgraphs": [], "buffers": [{}]}
        self.begin_graph()

    def begin_graph(self) -> int:
        self.graph: Table = {"tensors": [], "inputs": [], "outputs": [], "operators": []}
        self.model["subgraphs"].append(self.graph)
        return len(self.model["subgraphs"]) - 1

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, *choices: Any) -> Any:  # noqa: ANN401
        return self.random.choice(choices)

    def shape(self, *ranks: int) -> list[int]:
        rank = self.pick(*(ranks or (1, 2, 2, 3, 3, 4, 4, 4, 4, 5, 6)))
        sizes = [self.pick(1, 2, 3, 4) if rank > 4 else self.pick(1, 2, 3, 4, 6, 8) for _ in range(rank)]
        return [1, *sizes[1:]] if rank > 1 and self.chance(0.7) else sizes

    def any_grid(self, kind: str) -> Grid | None:
        if kind not in QUANTIZED:
            return None
        zero_point = {"int8": self.pick(0, -128, -7, 12), "uint8": self.pick(0, 128, 100), "int16": 0}[kind]
        return grid(self.pick(0.02, 0.05, 0.11) / (256 if kind == "int16" else 1), zero_point)

    def tensor(self, value: int) -> Table:
        return dict(self.graph["tensors"][value])

    def grid_of(self, value: int) -> Grid | None:
        found = self.tensor(value).get("quantization")
        return (found["scale"], found["zero_point"], found["quantized_dimension"]) if found else None

    def value(self, shape: Shape, kind: str = "", on: Grid | None = None, **fields: Any) -> int:
        kind = kind or self.type
        number = len(self.graph["tensors"])
        name = f"g{len(self.model['subgraphs']) - 1}t{number}"
        tensor = {"name": name, "shape": list(shape), "type": kind.upper(), "has_rank": True, **fields}
        if on := on or self.any_grid(kind):
            tensor["quantization"] = dict(zip(("scale", "zero_point", "quantized_dimension"), on, strict=True))
        self.graph["tensors"].append(tensor)
        return number

    def like(self, other: int, shape: Shape | None = None) -> int:
        """With the other's type and grid."""
        tensor = self.tensor(other)
        return self.value(tensor["shape"] if shape is None else shape, tensor["type"].lower(), self.grid_of(other))

    def constant(self, elements: Any, kind: str = "int32", on: Grid | None = None) -> int:  # noqa: ANN401
        array = np.asarray(elements, kind)
        self.model["buffers"].append({"data": list(array.tobytes())})
        return self.value(array.shape, kind, on, buffer=len(self.model["buffers"]) - 1)

    def filled(self, shape: Shape, kind: str = "", on: Grid | None = None) -> int:
        """A constant of positive numbers, so that it may divide."""
        kind = kind or self.type
        steps = np.array([self.random.randrange(1, 9) for _ in range(int(np.prod(shape)))]).reshape(shape)
        if kind == "float32" and self.form == "half":
            return self.add("DEQUANTIZE", [self.constant(steps / 8, "float16")], self.value(shape))
        return self.constant(steps / 8 if kind.startswith("float") else steps, kind, on)

    def operand(self, shape: Shape, constant: float = 0.4, on: Grid | None = None) -> int:
        return self.filled(shape, on=on) if self.chance(constant) else self.value(shape, on=on)

    def add(self, op: str, inputs: Sequence[int], outputs: int | Sequence[int], **options: Any) -> int:
        """Gives the first output. `version` and `intermediates` are taken out of the options."""
        outputs = [outputs] if isinstance(outputs, int) else list(outputs)
        number, table, first, _ = BUILTINS[op]
        code = {"deprecated_builtin_code": min(number, 127), "builtin_code": number}
        code["version"] = options.pop("version", first or 1)
        codes = self.model["operator_codes"]
        codes += [] if code in codes else [code]
        operator = {"opcode_index": codes.index(code), "inputs": list(inputs), "outputs": outputs}
        if "intermediates" in options:
            operator["intermediates"] = options.pop("intermediates")
        if options:
            operator |= {"builtin_options_type": table, "builtin_options": options}
        self.graph["operators"].append(operator)
        return outputs[0] if outputs else -1

    def finish(self) -> Table:
        """Unless ports were named, the values that nothing gives are inputs, and those that nothing reads outputs."""
        for graph in self.model["subgraphs"]:
            read = [value for operator in graph["operators"] for value in operator["inputs"] if value >= 0]
            made = [value for operator in graph["operators"] for value in operator["outputs"]]
            held = {number for number, each in enumerate(graph["tensors"]) if {"buffer", "is_variable"} & each.keys()}
            graph["inputs"] = graph["inputs"] or sorted(set(read) - set(made) - held)
            graph["outputs"] = graph["outputs"] or [value for value in made if value not in read]
        return self.model
