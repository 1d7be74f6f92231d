"""What the probes of LiteRT's targets share: reading a .tflite, feeding it, and outliving a runtime that aborts."""

import os
import pickle
import signal
import tempfile
from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter, OpResolverType

from rig.probes.serve import Reply, one_line

NAMES = {code: name for name, code in vars(schema.BuiltinOperator).items() if name.isupper()}
PATIENCE_SECONDS = 300


class Outline:
    """The operators of subgraph 0."""

    def __init__(self, content: bytes) -> None:
        self.model = schema.Model.GetRootAs(content)
        self.graph = self.model.Subgraphs(0)
        operators = [self.graph.Operators(index) for index in range(self.graph.OperatorsLength())]
        codes = [self.model.OperatorCodes(operator.OpcodeIndex()) for operator in operators]
        numbers = [max(code.BuiltinCode(), code.DeprecatedBuiltinCode()) for code in codes]
        self.ops = [NAMES.get(number, str(number)) for number in numbers]
        self.inputs = [[each.Inputs(place) for place in range(each.InputsLength())] for each in operators]
        self.outputs = [[each.Outputs(place) for place in range(each.OutputsLength())] for each in operators]

    def is_weight(self, value: int, makers: Mapping[int, int]) -> bool:
        buffer = self.model.Buffers(self.graph.Tensors(value).Buffer())
        return (
            buffer.DataLength() > 0 or buffer.Offset() > 1 or (value in makers and self.ops[makers[value]] == "DENSIFY")
        )


def letters(outline: Outline, taken: Collection[int]) -> str:
    return "".join("t" if index in taken else "h" for index in range(len(outline.ops)))


def apart(function: Callable[..., Reply], *arguments: object) -> Reply:
    """Runs it in a child process. A reply with an outcome other than `loads` has what the runtime said."""
    with tempfile.TemporaryFile() as result, tempfile.TemporaryFile("w+", errors="replace") as log:
        if not (child := os.fork()):
            for descriptor in (1, 2):
                os.dup2(log.fileno(), descriptor)
            signal.alarm(PATIENCE_SECONDS)
            try:
                reply = function(*arguments)
            except (Exception, SystemExit) as error:
                reply = {"outcome": "refused", "detail": str(error)}
            pickle.dump(reply, result)
            result.flush()
            os._exit(0)
        status = os.waitpid(child, 0)[1]
        result.seek(0)
        log.seek(0)
        reply = {"outcome": "crashed", "detail": f"status {status}"} if status else pickle.load(result)
        said = "".join(line for line in log if not line.startswith("INFO"))
        if reply["outcome"] in ("refused", "crashed"):
            reply["detail"] = one_line(f"{reply['detail']} {said}")
        return reply | ({"log": said} if "log" in reply else {})


def sample(details: Mapping[str, Any], place: int) -> Any:  # noqa: ANN401
    """Floats and int16 are positive, 8-bit integers fill their range, and wider ones are 0 or 1, so as to index."""
    kind, shape, random = np.dtype(details["dtype"]), details["shape"], np.random.default_rng(place)
    if kind.kind == "f":
        return np.asarray(random.random(shape) * 2 + 0.1, kind)
    if kind.kind in "iu" and kind.itemsize <= 2:
        return np.asarray(random.integers(-127 if kind == np.int8 else 1, np.iinfo(kind).max, shape), kind)
    return np.full(shape, b"a") if kind.kind in "SO" else np.full(shape, np.prod(shape) > 5 or kind.kind == "b", kind)


def outputs(interpreter: Any) -> list[Any]:  # noqa: ANN401
    interpreter.allocate_tensors()
    for place, details in enumerate(interpreter.get_input_details()):
        interpreter.set_tensor(details["index"], sample(details, place))
    interpreter.invoke()
    return [interpreter.get_tensor(details["index"]) for details in interpreter.get_output_details()]


def builtin_outputs(path: str) -> list[Any]:
    return outputs(Interpreter(path, experimental_op_resolver_type=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES))


def same(got: list[Any], expected: list[Any]) -> bool:
    """But for rounding."""
    for own, wanted in zip(got, expected, strict=False):
        if wanted.dtype.kind not in "fiub":
            continue
        largest = np.abs(np.nan_to_num(wanted.astype(float))).max(initial=0)
        allowed = 0.05 * largest + 1e-4 if wanted.dtype.kind == "f" else {1: 4, 2: 400}.get(wanted.itemsize, 0)
        close = own.size == wanted.size and np.allclose(own.ravel(), wanted.ravel().astype(float), 0, allowed, True)
        if not close:
            return False
    return True
