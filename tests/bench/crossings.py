"""Counts the crossings and overlaps in `opscope-cli draw --flat`, from the geometry alone.

Usage: ./dev bench crossings [MODEL...]

Edges of one source do not count against each other. "Pairs" counts every two edges that cross, so an edge across a
trunk of twelve counts twelve times; "points" counts the places where lines cross, which is what the eye sees.
Exits with 1 if anything overlaps, or if a model has more crossing pairs than its goal.
"""

import json
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from harness import print_table, program, run, zoo_model

# The goals for bert and densenet121 are the counts of Netron and of Graphviz.
GOALS = {"resnet50": 0, "googlenet": 0, "inception_v3": 0, "shufflenet_v2_x1_0": 0, "bert": 250, "densenet121": 6538}
SLACK = 0.01


@dataclass(frozen=True)
class Shape:
    """A box, or a segment of an edge; those run at right angles, so a flat rectangle is exact."""

    left: float
    top: float
    right: float
    bottom: float
    source: int | str | None = None

    @property
    def is_box(self) -> bool:
        return self.source is None

    @property
    def is_upright(self) -> bool:
        return self.right - self.left < SLACK


@dataclass
class Counts:
    pairs: int = 0
    points: int = 0
    boxes_on_boxes: int = 0
    edges_through_boxes: int = 0
    edges_along_edges: int = 0


def shapes_of(drawing: dict[str, Any]) -> Iterator[Shape]:
    for node in drawing["nodes"]:
        yield Shape(node["x"], node["y"], node["x"] + node["width"], node["y"] + node["height"])
    for edge in drawing["edges"]:
        for (x1, y1), (x2, y2) in pairwise(edge["points"]):
            if abs(x1 - x2) > SLACK and abs(y1 - y2) > SLACK:
                sys.exit(f"the edge from {edge['from']} to {edge['to']} is slanted")
            yield Shape(min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2), edge["from"])


def touching(shapes: Sequence[Shape]) -> Iterator[tuple[Shape, Shape]]:
    """Every two shapes that share a point, found by a sweep down the page."""
    reached: list[Shape] = []
    for shape in sorted(shapes, key=lambda each: each.top):
        reached = [other for other in reached if other.bottom >= shape.top - SLACK]
        for other in reached:
            if other.left <= shape.right + SLACK and shape.left <= other.right + SLACK:
                yield other, shape
        reached.append(shape)


def reach_into(one: Shape, other: Shape) -> bool:
    """Whether they share more than a piece of outline."""
    across = min(one.right - other.left, other.right - one.left)
    down = min(one.bottom - other.top, other.bottom - one.top)
    return min(across, down) > SLACK


def count(drawing: dict[str, Any]) -> Counts:
    counts = Counts()
    points = set()
    for one, other in touching(list(shapes_of(drawing))):
        if one.is_box and other.is_box:
            counts.boxes_on_boxes += 1
        elif one.is_box or other.is_box:
            counts.edges_through_boxes += reach_into(one, other)
        elif one.source == other.source:
            continue
        elif one.is_upright == other.is_upright:
            counts.edges_along_edges += 1
        else:
            counts.pairs += 1
            points.add((max(one.left, other.left), max(one.top, other.top)))
    counts.points = len(points)
    return counts


def draw(name: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "drawing.json"
        run([program("opscope-cli"), "draw", zoo_model(name), "--flat", "-o", path])
        drawing: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    return drawing


def main() -> int:
    rows = []
    is_met = True
    for name in sys.argv[1:] or GOALS:
        drawing = draw(name)
        counts = count(drawing)
        overlaps = [counts.boxes_on_boxes, counts.edges_through_boxes, counts.edges_along_edges]
        is_met = is_met and not any(overlaps) and counts.pairs <= GOALS.get(name, counts.pairs)
        sizes = [len(drawing["nodes"]), len(drawing["edges"])]
        rows.append([name, *sizes, GOALS.get(name, ""), counts.pairs, counts.points, *overlaps])
    header = ["model", "boxes", "edges", "goal", "pairs", "points", "box on box", "edge in box", "edge along edge"]
    print_table(header, rows)
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
