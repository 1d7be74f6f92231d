"""Vela: the operators that are gone from its output are on the NPU.

litert_vela.py ethos-u55-128
"""

import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ethosu.vela import vela

from rig.probes.litert_files import Outline, apart
from rig.probes.serve import Reply, serve


def with_unique_names(content: bytes) -> bytes:
    """Operators are told apart by the names of their values, which a file may lack or repeat."""
    graph = Outline(content).graph
    names = {graph.Tensors(number).Name() for number in range(graph.TensorsLength())} - {None, b""}
    if len(names) == graph.TensorsLength():
        return content
    model = schema.ModelT.InitFromPackedBuf(content, 0)
    for number, tensor in enumerate(model.subgraphs[0].tensors):
        tensor.name = f"t{number}"
    for buffer in (each for each in model.buffers if each.offset > 1):
        buffer.data, buffer.offset, buffer.size = np.frombuffer(content, np.uint8, buffer.size, buffer.offset), 0, 0
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def keys(outline: Outline) -> list[tuple[str, str]]:
    """Each operator with the name of its first output, or else of its first input."""
    values = [[*made, *read][:1] for made, read in zip(outline.outputs, outline.inputs, strict=True)]
    names = [outline.graph.Tensors(own[0]).Name().decode(errors="replace") if own else "" for own in values]
    # Vela renames what it converts into a bool output.
    return list(zip(outline.ops, (name.removesuffix("_int8") for name in names), strict=True))


def compile_file(path: str, folder: str) -> Reply:
    content = with_unique_names(Path(path).read_bytes())
    Path(folder, "m.tflite").write_bytes(content)
    status = vela.main([f"{folder}/m.tflite", "--accelerator-config", sys.argv[1], "--output-dir", folder])
    sys.stdout.flush()
    if status:
        return {"outcome": "refused", "detail": ""}
    own, left = keys(Outline(content)), Counter(keys(Outline(Path(folder, "m_vela.tflite").read_bytes())))
    nodes = "".join("h" if left[key] else "t" for key in own)
    partitions = sum(count for key, count in left.items() if key[0] == "CUSTOM" and key not in own)
    return {"outcome": "loads", "nodes": nodes, "partitions": partitions, "keys": own, "log": ""}


def probe(path: str, _: object) -> Reply:
    with tempfile.TemporaryDirectory() as folder:
        reply = apart(compile_file, path, folder)
    if reply["outcome"] == "loads":
        reasons = dict(re.findall(r"ofm: '(.*)'\nReason: (.*)", reply.pop("log")))
        reply["reasons"] = {
            str(index): reasons[key[1]] for index, key in enumerate(reply.pop("keys")) if key[1] in reasons
        }
    return reply


if __name__ == "__main__":
    serve(probe)
