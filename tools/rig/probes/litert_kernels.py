"""LiteRT's Interpreter: whether its builtin kernels run a file, and which operators XNNPACK takes from them.

litert_kernels.py builtin | xnnpack
"""

import sys
from pathlib import Path

from ai_edge_litert.interpreter import Interpreter

from rig.probes.litert_files import Outline, apart, builtin_outputs, letters, outputs, same
from rig.probes.litert_plan import Planner
from rig.probes.serve import Reply, serve


def run_both_ways(path: str) -> Reply:
    """On the builtin kernels alone, and with XNNPACK, as an app gets it."""
    wanted = builtin_outputs(path)
    return {"outcome": "loads" if same(outputs(Interpreter(path, num_threads=1)), wanted) else "differs"}


def borders(path: str, outline: Outline) -> Reply:
    """The Interpreter shows each partition's inputs and outputs; its members lie between them."""
    interpreter = Interpreter(path, num_threads=1)
    try:
        interpreter.allocate_tensors()
    except RuntimeError as error:
        if "unresolved custom op" not in str(error) and "Select TensorFlow" not in str(error):
            raise
    makers = {value: index for index, made in enumerate(outline.outputs) for value in made}
    partitions = [node for node in interpreter._get_ops_details() if node["op_name"] == "DELEGATE"]
    taken: set[int] = set()
    for partition in partitions:
        waiting, given = list(partition["outputs"]), set(partition["inputs"])
        while waiting:
            value = waiting.pop()
            if value in makers and value not in given and makers[value] not in taken:
                taken.add(makers[value])
                waiting += outline.inputs[makers[value]]
    # It unpacks constant weights once, if it takes all their readers.
    for index in reversed(range(len(outline.ops))):
        if outline.ops[index] in ("DEQUANTIZE", "DENSIFY") and outline.is_weight(outline.inputs[index][0], makers):
            readers = {reader for reader, read in enumerate(outline.inputs) if outline.outputs[index][0] in read}
            taken |= {index} if readers and readers <= taken else set()
    return {"outcome": "loads", "nodes": letters(outline, taken), "partitions": len(partitions)}


def ask_xnnpack(path: str) -> Reply:
    outline = Outline(Path(path).read_bytes())
    # An operator without outputs leads to no border.
    if all(outline.outputs):
        return apart(borders, path, outline)
    return apart(lambda: Planner(gpu=False).plan(path, outline))


if __name__ == "__main__":
    serve(lambda path, _: apart(run_both_ways, path) if sys.argv[1] == "builtin" else ask_xnnpack(path))
