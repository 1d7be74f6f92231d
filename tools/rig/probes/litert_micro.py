"""TFLite Micro: whether it runs a file, whether it computes what LiteRT does, and the size of its arena."""

import re
from pathlib import Path

from tflite_micro import runtime

from rig.probes.litert_files import Outline, apart, builtin_outputs, same, sample
from rig.probes.serve import Reply, serve

ARENA_BYTES = 256 << 20


def run(path: str) -> Reply:
    interpreter = runtime.Interpreter.from_file(path, arena_size=ARENA_BYTES)
    graph = Outline(Path(path).read_bytes()).graph
    for place in range(graph.InputsLength()):
        interpreter.set_input(sample(interpreter.get_input_details(place), place), place)
    interpreter.invoke()
    results = [interpreter.get_output(place) for place in range(graph.OutputsLength())]
    interpreter.print_allocations()
    return {"outcome": "loads", "outputs": results, "log": ""}


def probe(path: str, _: object) -> Reply:
    reply = apart(run, path)
    if reply["outcome"] != "loads":
        return reply
    arena = int(re.findall(r"allocation total (\d+)", reply["log"])[0])
    expected = apart(lambda: {"outcome": "loads", "outputs": builtin_outputs(path)}).get("outputs", [])
    return {"outcome": "loads" if same(reply["outputs"], expected) else "differs", "arena": arena}


if __name__ == "__main__":
    serve(probe)
