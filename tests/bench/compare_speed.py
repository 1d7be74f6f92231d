"""Times `compare` on two ResNet-50s, against `run` on each of them once."""

import random
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import harness

MOST_RATIO = 4
REPEATS = 3


def write_copies(source: Path, folder: Path) -> dict[str, Path]:
    """Runs in a process of its own, since a child's peak memory starts at its parent's."""
    import onnx
    import planted_faults

    def other_weights(graph: onnx.GraphProto, rng: random.Random) -> None:
        for tensor in (each for each in graph.initializer if each.data_type == onnx.TensorProto.FLOAT):
            array = onnx.numpy_helper.to_array(tensor)
            tensor.CopyFrom(onnx.numpy_helper.from_array(array * array.dtype.type(rng.uniform(0.98, 1)), tensor.name))

    changes: dict[str, Callable[[onnx.GraphProto, random.Random], object]] = {
        "other names": planted_faults.disguise,
        "one weight changed": planted_faults.weight,
        "one attribute changed": planted_faults.attribute,
        "all weights changed": other_weights,
    }
    copies = {}
    for index, (name, change) in enumerate(changes.items()):
        model = onnx.load(source)
        change(model.graph, random.Random(0))
        copies[name] = folder / f"{index}.onnx"
        onnx.save(model, copies[name])
    return copies


def median_run(command: harness.Command) -> harness.Run:
    runs = [harness.run(command, allowed=(harness.GOOD, harness.FINDING)) for _ in range(REPEATS)]
    return sorted(runs, key=lambda run: run.seconds)[REPEATS // 2]


def main() -> int:
    cli, source = harness.program("opscope-cli"), harness.zoo_model("resnet50")
    rows, ratios = [], []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with ProcessPoolExecutor(1) as pool:
            copies = pool.submit(write_copies, source, folder).result()
        first = median_run([cli, "run", source, "-o", folder / "out.npz"])
        for kind, copy in copies.items():
            both = first.seconds + median_run([cli, "run", copy, "-o", folder / "out.npz"]).seconds
            compared = median_run([cli, "compare", source, copy])
            ratios.append(compared.seconds / both)
            rows.append(
                [kind, f"{compared.seconds:.2f}", f"{both:.2f}", f"{ratios[-1]:.1f}", f"{compared.peak_mb:.0f}"]
            )
    harness.print_table(["second model", "compare, s", "both runs, s", "ratio", "peak MB"], rows)
    met = max(ratios) <= MOST_RATIO
    print(f"\nGoal, at most {MOST_RATIO} times as long:", "met" if met else "missed")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
