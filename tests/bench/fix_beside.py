"""`fix` without a target beside onnxslim and onnxsim: the nodes that each leaves, and the time that it takes.

    ./dev variants minilm.float piper.float whisper_encoder.float
    ./dev bench fix_beside

Each program reads the model, simplifies it with its defaults and writes it; none runs the result. Times are CPU seconds
of the whole command. It fails if `fix` leaves more nodes than another, even with their Constant nodes left out.
"""

import os
import sys
import tempfile
from pathlib import Path

import onnx
from harness import Command, median_runs, print_table, program, zoo_model

MODELS = ["minilm", "piper", "whisper_encoder"]
PEERS = {
    "onnxslim": "import onnx, onnxslim, sys; onnx.save(onnxslim.slim(onnx.load(sys.argv[1])), sys.argv[2])",
    "onnxsim": "import onnx, onnxsim, sys; onnx.save(onnxsim.simplify(onnx.load(sys.argv[1]))[0], sys.argv[2])",
}
REPEATS = 3


def count_nodes(path: Path, *, with_constants: bool) -> int:
    nodes = onnx.load(path, load_external_data=False).graph.node
    return sum(with_constants or node.op_type != "Constant" for node in nodes)


def main() -> int:
    environment = {"PYTHONPATH": os.environ["OPSCOPE_SIMPLIFIERS"], "ORT_DISABLE_TELEMETRY": "1"}
    rows = []
    is_shortest = True
    with tempfile.TemporaryDirectory() as folder:
        ours, *theirs = results = [Path(folder, f"{name}.onnx") for name in ["fix", *PEERS]]
        for name in MODELS:
            model = zoo_model(f"{name}.float")
            commands: list[Command] = [[program("opscope-cli"), "fix", model, "-o", ours, "--no-verify"]]
            commands += [[sys.executable, "-c", PEERS[result.stem], model, result] for result in theirs]
            seconds = [each.cpu_seconds for each in median_runs(commands, environment, repeats=REPEATS)]
            counts = [count_nodes(result, with_constants=result == ours) for result in results]
            is_shortest = is_shortest and counts[0] == min(counts)
            nodes = [f"{count:,}" for count in [count_nodes(model, with_constants=True), *counts]]
            rows.append([name, *nodes, *(f"{each:.2f}" for each in seconds), f"{min(seconds[1:]) / seconds[0]:.1f}"])
    programs = ["fix", *PEERS]
    print_table(["Model", "Nodes", *programs, *(f"{each}, s" for each in programs), "Times as fast"], rows)
    return 0 if is_shortest else 1


if __name__ == "__main__":
    sys.exit(main())
