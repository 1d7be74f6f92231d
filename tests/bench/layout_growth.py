"""How the time to draw a graph grows with its size, for shapes that are hard on a layout.

Usage: ./dev bench layout_growth [SHAPE...]

Each shape is drawn by `opscope-cli draw --flat` at an eighth of its size and at its full size. The time of `check`,
which reads and judges the same file, is taken off. Exits with 1 if eight times the nodes take over 16 times as long; a
quadratic layout would take 64 times.
"""

import random
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import onnx
from harness import ANSWERS, Command, print_table, program, run
from onnx import NodeProto, TensorProto, helper

STEP = 8
GOAL = 16
REPEATS = 3


def fan(count: int) -> list[NodeProto]:
    """One input, that many nodes side by side, and one node that joins them."""
    branches = [helper.make_node("Relu", ["v0"], [f"v{n + 1}"]) for n in range(count)]
    return [*branches, helper.make_node("Sum", [node.output[0] for node in branches], ["y"])]


def tangle(count: int, reach: int | None = None) -> list[NodeProto]:
    """Each node reads two of the `reach` values before it, or of all, chosen at random."""
    chance = random.Random(count)
    nodes = []
    for n in range(1, count + 1):
        inputs = [f"v{chance.randrange(max(0, n - (reach or n)), n)}" for _ in range(2)]
        nodes.append(helper.make_node(chance.choice(["Add", "Mul", "Sub"]), inputs, ["y" if n == count else f"v{n}"]))
    return nodes


SHAPES: dict[str, tuple[Callable[[int], list[NodeProto]], int]] = {
    "fan": (fan, 50_000),
    "random": (tangle, 100_000),
    "random-deep": (lambda count: tangle(count, 200), 100_000),
}


def least_cpu_seconds(command: Command) -> float:
    return min(run(command, allowed=ANSWERS).cpu_seconds for _ in range(REPEATS))


def drawing_seconds(nodes: list[NodeProto], folder: Path) -> float:
    ports = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, 4])] for name in ("v0", "y")]
    graph = helper.make_graph(nodes, "shape", ports[0], ports[1])
    onnx.save(helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]), folder / "m.onnx")
    cli = program("opscope-cli")
    model: Command = [folder / "m.onnx", "--target", "ort-cpu"]
    drawing = least_cpu_seconds([cli, "draw", *model, "--flat", "-o", folder / "m.json"])
    return drawing - least_cpu_seconds([cli, "check", *model])


def main() -> int:
    names = sys.argv[1:] or list(SHAPES)
    if unknown := set(names) - set(SHAPES):
        sys.exit(f"there is no shape {', '.join(sorted(unknown))}; choose from {', '.join(SHAPES)}")
    rows = []
    is_met = True
    for name in names:
        make, count = SHAPES[name]
        with tempfile.TemporaryDirectory() as folder:
            small, large = (drawing_seconds(make(size), Path(folder)) for size in (count // STEP, count))
        is_met = is_met and large <= GOAL * small
        rows.append([name, f"{count:,}", f"{small:.2f} s", f"{large:.2f} s", f"{large / small:.1f}x"])
    print_table(["shape", "nodes", "at an eighth", "at full size", "ratio"], rows)
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
