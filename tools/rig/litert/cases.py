"""The .tflite files that are put to a runtime."""

import hashlib
import json
import re
import subprocess
import tempfile
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import numpy as np

from rig.cases import Case, write
from rig.litert import graphs
from rig.litert.recipes import RECIPES
from rig.litert.sketch import BUILTINS, FORMAT, Sketch, Table
from rig.litert.traps import traps

# The models of several operators have recipes by names in lower case, and are drawn this often for each seed.
GRAPHS_PER_SEED = {graphs.branches.__name__: 4, graphs.gated.__name__: 3, graphs.streaming.__name__: 2}
OPERATORS = sorted(RECIPES)
SHOWN_ELEMENTS = 8


def draw(op: str, seed: int) -> Table:
    function, forms = RECIPES[op]
    sketch = Sketch(forms[seed % len(forms)], f"{op}.{seed}")
    function(sketch, op)
    if op in BUILTINS and sketch.chance(0.2):
        sketch.model["operator_codes"][-1]["version"] = sketch.random.randint(*BUILTINS[op][2:])
    return sketch.finish()


def compiled(models: Mapping[str, Table], folder: Path) -> list[Case]:
    """Each file lies beside its JSON. Two keys are not the schema's: the bytes under `behind` follow the FlatBuffer
    from byte 4096 on, and `identifier` replaces TFL3.
    """
    texts = {name: json.dumps(model) for name, model in models.items()}
    paths = {
        name: folder / f"{name}-{hashlib.sha256(text.encode()).hexdigest()[:8]}.tflite" for name, text in texts.items()
    }
    if missing := [name for name, path in paths.items() if not path.exists()]:
        for name in missing:
            write(paths[name].with_suffix(".json"), texts[name].encode())
        with tempfile.TemporaryDirectory() as made:
            sources = [paths[name].with_suffix(".json") for name in missing]
            subprocess.run(["flatc", "-b", "--unknown-json", "-o", made, FORMAT / "tflite.fbs", *sources], check=True)
            results = {path.stem: path.read_bytes() for path in Path(made).iterdir()}
        for name in missing:
            content, behind = results[paths[name].stem], bytes(models[name].get("behind", []))
            content = content[:4] + models[name].get("identifier", "TFL3").encode() + content[8:]
            write(paths[name], content.ljust(4096, b"\0") + behind if behind else content)
    return [Case(name, path, name.partition(".")[0]) for name, path in paths.items()]


def drawn_cases(seeds: Iterable[int], folder: Path, ops: Collection[str] = ()) -> list[Case]:
    models = {}
    for op in sorted(ops) or OPERATORS:
        count = GRAPHS_PER_SEED.get(op, 1)
        for seed in (count * each + extra for each in seeds for extra in range(count)):
            models[f"{op}.{seed}"] = draw(op, seed)
    return compiled(models, folder)


def trap_cases(folder: Path) -> dict[str, Case]:
    """By title."""
    models = traps()
    named = {"trap." + re.sub(r"\W+", "_", title): model for title, model in models.items()}
    return dict(zip(models, compiled(named, folder), strict=True))


def node_text(case: Case, index: int) -> str:
    """Such as `v1 int8[1,4]@0.05,0 c:int32[2]=[0,1] axis=1 -> int8[4]@0.05,0`; nothing for a real file."""
    if not case.op:
        return ""
    model = json.loads(case.path.with_suffix(".json").read_text())
    graph = model["subgraphs"][0]

    def value_text(value: int) -> str:
        tensor = graph["tensors"][value]
        kind, on = tensor["type"].lower(), tensor.get("quantization")
        text = f"{'c:' if 'buffer' in tensor else ''}{kind}{tensor['shape']}"
        if on:
            text += f"@{on['scale'][0]:.3g},{on['zero_point'][0]}" if len(on["scale"]) == 1 else "@channels"
        elif "buffer" in tensor and kind in ("int32", "int64") and np.prod(tensor["shape"]) <= SHOWN_ELEMENTS:
            text += f"={np.frombuffer(bytes(model['buffers'][tensor['buffer']]['data']), kind).tolist()}"
        return text.replace(" ", "")

    operator = graph["operators"][index]
    inputs = [value_text(value) if value >= 0 else "-" for value in operator["inputs"]]
    options = [f"{name}={value}" for name, value in operator.get("builtin_options", {}).items()]
    version = model["operator_codes"][operator["opcode_index"]]["version"]
    return " ".join([f"v{version}", *inputs, *options, "->", *map(value_text, operator["outputs"])])
