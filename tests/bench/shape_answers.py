"""For shapes_known: the shapes that ONNX Runtime produces for a model, and those that two other tools infer."""

import contextlib
import hashlib
import json
import logging
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from harness import TOOLS

sys.path.append(str(TOOLS))

from variants.feeds import SETTINGS, feeds, open_inputs

# isort: split

import onnx
import onnxruntime

# A size is a number, an expression or unknown, and so may a whole shape be.
Stated = list[int | str | None] | None

# The setting and the draw of each run. The first two pairs differ in their data alone.
RUNS = ((0, 0), (0, 1), (1, 0), (1, 1), (2, 0))

# symbolic_shape_infer starts again whenever it guesses that two symbols are one, which can go on for minutes.
MOST_MERGE_ROUNDS = 10


@dataclass(frozen=True)
class Answers:
    """All of it is about the main graph."""

    stamp: str
    inputs: dict[str, Stated]
    nodes: list[tuple[str, list[str], list[str]]]  # The operator, the inputs and the outputs
    types: dict[str, str]
    shapes: dict[str, list[list[int]]]  # Of each tensor that a node other than Constant makes, by run
    peers: dict[str, dict[str, Stated]]

    def depends_on_data(self, name: str) -> bool:
        shapes = self.shapes[name]
        return shapes[0] != shapes[1] or shapes[2] != shapes[3]

    def symbols(self) -> set[str]:
        return {size for shape in self.inputs.values() for size in shape or () if isinstance(size, str)}


def stated(value: onnx.ValueInfoProto) -> Stated:
    tensor = value.type.tensor_type
    if not tensor.HasField("shape"):
        return None
    return [dim.dim_value if dim.HasField("dim_value") else dim.dim_param or None for dim in tensor.shape.dim]


def declarations(model: onnx.ModelProto) -> dict[str, Stated]:
    return {value.name: stated(value) for value in [*model.graph.output, *model.graph.value_info]}


def by_onnx(model: onnx.ModelProto) -> dict[str, Stated]:
    return declarations(onnx.shape_inference.infer_shapes(model, data_prop=True))


def by_symbolic_shape_infer(model: onnx.ModelProto) -> dict[str, Stated]:
    """The tool gives nothing once a node defeats it. Here it is credited with what it had found by then."""
    from onnxruntime.tools.symbolic_shape_infer import SymbolicShapeInference  # SymPy takes a second to load.

    logging.disable(logging.CRITICAL)
    tool = SymbolicShapeInference(int_max=2**31 - 1, auto_merge=True, guess_output_rank=False, verbose=0)
    tool._preprocess(model)
    with contextlib.suppress(Exception):
        for _ in range(MOST_MERGE_ROUNDS):
            if tool.run_:
                tool._infer_impl()
    return declarations(tool.out_mp_)


PEERS = {"ONNX": by_onnx, "symbolic_shape_infer": by_symbolic_shape_infer}


def produced(model: onnx.ModelProto) -> tuple[dict[str, str], dict[str, list[list[int]]]]:
    """Makes every computed value an output of the model, and runs it with the optimiser off."""
    graph = model.graph
    names = [name for node in graph.node if node.op_type != "Constant" for name in node.output if name]
    outputs = {value.name for value in graph.output}
    graph.output.extend(onnx.ValueInfoProto(name=name) for name in names if name not in outputs)
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    onnxruntime.set_seed(1)
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])
    types: dict[str, str] = {}
    shapes: dict[str, list[list[int]]] = {}
    for setting, draw in RUNS:
        given = feeds(graph, SETTINGS[setting], draw)
        fed = {name: onnxruntime.OrtValue.ortvalue_from_numpy(array) for name, array in given.items()}
        for name, value in zip(names, session.run_with_ort_values(names, fed), strict=True):
            if value.is_tensor():
                kind = onnx.TensorProto.DataType.Name(value.element_type()).lower()
                types[name] = {"float": "float32", "double": "float64"}.get(kind, kind)
                shapes.setdefault(name, []).append(value.shape())
    return types, shapes


def answers_for(path: Path) -> Answers:
    """They are kept beside the model. An .ort file takes no further outputs, so its twin in ONNX answers for it."""
    path = path.with_suffix(".onnx")
    kept = path.parent / "answers" / f"{path.stem}.json"
    recipe = hashlib.sha256(Path(__file__).read_bytes() + (TOOLS / "variants/feeds.py").read_bytes()).hexdigest()
    stamp = f"{path.stat().st_mtime_ns} {onnx.__version__} {onnxruntime.__version__} {recipe}"
    if kept.exists() and (fields := json.loads(kept.read_text()))["stamp"] == stamp:
        return Answers(**fields)

    print(f"running {path.name}", file=sys.stderr, flush=True)
    model = onnx.load(path)
    inputs = {value.name: stated(value) for value in open_inputs(model.graph)}
    nodes = [(f"{n.domain}.{n.op_type}".lstrip("."), list(n.input), list(n.output)) for n in model.graph.node]
    peers = {name: infer(model) for name, infer in PEERS.items()}
    answers = Answers(stamp, inputs, nodes, *produced(model), peers)
    kept.parent.mkdir(exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=kept.parent, delete=False) as file:
        json.dump(asdict(answers), file)
    Path(file.name).replace(kept)
    return answers
