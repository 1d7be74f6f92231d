"""Which operators LiteRT's CompiledModel gives to a delegate. As a program, it asks the GPU accelerator.

LiteRT has no call for that. So a last accelerator is registered, which takes nothing and looks at the plan that the
others have left. The layouts of the structures are those of the pinned release.
"""

import ctypes
import re
from collections.abc import Callable
from ctypes import CFUNCTYPE, POINTER, byref, c_char_p, c_int, c_void_p, cast
from pathlib import Path
from typing import Any

import ai_edge_litert
import numpy as np
from ai_edge_litert.interpreter import Interpreter

from rig.probes.litert_files import Outline, apart, builtin_outputs, letters, same, sample
from rig.probes.serve import Reply, one_line, serve

FOLDER = Path(ai_edge_litert.__file__).parent
CPU, GPU = 1, 2
# A small file is also run, unless it has signatures, which reorder its ports. A software GPU is slow on the others.
MAX_RUN_BYTES = 20_000
LIBRARY_FOLDER_OPTION, TEXT_KIND = 22, 8
# Places in TfLiteContext and TfLiteNode, counted in pointers.
GET_PLAN, GET_NODE, NODE_PARAMETERS, NODE_DELEGATE = 1, 7, 5, 8
Pointers = POINTER(c_void_p)


class Option(ctypes.Structure):
    _fields_ = (("tag", ctypes.c_int64), ("kind", ctypes.c_int64), ("value", c_char_p))


def int_array(address: int) -> list[int]:
    numbers = cast(address, POINTER(c_int))
    return [numbers[place + 1] for place in range(numbers[0])]


class Planner:
    def __init__(self, *, gpu: bool) -> None:
        self.gpu = gpu
        self.library = ctypes.CDLL(str(FOLDER / "libLiteRt.so"))
        self.callbacks: list[Any] = []
        self.seen: tuple[list[int], int] | None = None
        self.folder = Option(LIBRARY_FOLDER_OPTION, TEXT_KIND, bytes(FOLDER))
        self.environment = self.create("LiteRtCreateEnvironment", int(gpu), byref(self.folder))
        self.delegate = (c_void_p * 16)(None, cast(self.callback(self.look, 2), c_void_p), None, None, None, 1)
        # In place of a destructor.
        self.keep = self.callback(lambda _: 0, 1)
        self.add_onlooker()

    def call(self, name: str, *arguments: object) -> int:
        if status := getattr(self.library, name)(*arguments):
            raise RuntimeError(f"{name} gave status {status}")
        return 0

    def create(self, name: str, *arguments: object) -> c_void_p:
        handle = c_void_p()
        self.call(name, *arguments, byref(handle))
        return handle

    def callback(self, function: Callable[..., int], count: int) -> Any:  # noqa: ANN401
        self.callbacks.append(CFUNCTYPE(c_int, *[c_void_p] * count)(function))
        return self.callbacks[-1]

    def add_onlooker(self) -> None:
        def giving(data: Any) -> Any:  # noqa: ANN401
            return self.callback(lambda _, into: ctypes.memmove(into, byref(data), ctypes.sizeof(data)) and 0, 2)

        wrap = self.callback(
            lambda *given: self.call("LiteRtWrapDelegate", self.delegate, self.keep, c_void_p(given[4])), 5
        )
        accelerator = self.create("LiteRtCreateAccelerator")
        self.call("LiteRtSetAcceleratorGetName", accelerator, giving(c_char_p(b"onlooker")))
        self.call("LiteRtSetAcceleratorGetVersion", accelerator, giving((c_int * 3)(1, 0, 0)))
        self.call("LiteRtSetAcceleratorGetHardwareSupport", accelerator, giving(c_int(CPU)))
        self.call("LiteRtSetDelegateFunction", accelerator, wrap)
        self.call("LiteRtRegisterAccelerator", self.environment, accelerator, None, None)

    def look(self, context: int, _: int) -> int:
        """Called for each subgraph, the main one first."""
        if self.seen is None:
            functions, plan, node, kernel = cast(context, Pointers), c_void_p(), c_void_p(), c_void_p()
            CFUNCTYPE(c_int, c_void_p, Pointers)(functions[GET_PLAN])(context, plan)
            get_node = CFUNCTYPE(c_int, c_void_p, c_int, Pointers, Pointers)(functions[GET_NODE])
            left, partitions = [], 0
            for index in int_array(plan.value or 0):
                get_node(context, index, node, kernel)
                if cast(node, Pointers)[NODE_DELEGATE]:
                    partitions += 1
                else:
                    left.append(index)
            self.seen = left, partitions
        return 0

    def plan(self, path: str, outline: Outline) -> Reply:
        self.seen = None
        model = self.create("LiteRtCreateModelFromFile", self.environment, path.encode())
        options = self.create("LiteRtCreateOptions")
        self.call("LiteRtSetOptionsHardwareAccelerators", options, CPU | GPU if self.gpu else CPU)
        settings = {b"xnnpack": b'num_threads = 1\nkernel_mode = "%s"\n' % (b"builtin" if self.gpu else b"delegate")}
        settings |= {b"gpu_options": b"precision = 2\n"} if self.gpu else {}
        for group, text in settings.items():
            opaque = self.create("LiteRtCreateOpaqueOptions", group, text, self.keep)
            self.call("LiteRtAddOpaqueOptions", options, opaque)
        compiled = self.create("LiteRtCreateCompiledModel", self.environment, model, options)
        reply = self.reply(outline)
        if self.gpu and "t" in reply["nodes"] and Path(path).stat().st_size < MAX_RUN_BYTES:
            expected = apart(
                lambda: {
                    "outcome": "loads",
                    "outputs": builtin_outputs(path),
                    "inputs": Interpreter(path).get_input_details(),
                }
            )
            if "outputs" in expected and not outline.model.SignatureDefsLength():
                reply["outcome"] = (
                    "loads" if same(self.run(model, compiled, expected), expected["outputs"]) else "differs"
                )
        self.library.LiteRtDestroyCompiledModel(compiled)
        self.library.LiteRtDestroyModel(model)
        return reply

    def buffers(self, model: c_void_p, compiled: c_void_p, side: str, shapes: list[Any]) -> Any:  # noqa: ANN401
        signature, made = self.create("LiteRtGetModelSignature", model, 0), []
        for place, shape in enumerate(shapes):
            tensor, kind = self.create(f"LiteRtGetSignature{side}TensorByIndex", signature, place), (c_int * 18)()
            self.call("LiteRtGetRankedTensorType", tensor, kind)
            # The type of the elements and the rank come first. The file's own shapes may be open or stale.
            kind[1 : 2 + len(shape)] = [len(shape), *shape]
            needs = self.create(f"LiteRtGetCompiledModel{side}BufferRequirements", compiled, 0, place)
            made.append(self.create("LiteRtCreateManagedTensorBufferFromRequirements", self.environment, kind, needs))
        return (c_void_p * len(made))(*made)

    def exchange(self, buffer: c_void_p, given: bytes | None = None) -> bytes:
        """Writes into the buffer, or reads it."""
        size, data = self.create("LiteRtGetTensorBufferPackedSize", buffer).value or 0, c_void_p()
        self.call("LiteRtLockTensorBuffer", buffer, byref(data), given is not None)
        if given is not None:
            ctypes.memmove(data, given, min(size, len(given)))
        held = ctypes.string_at(data, size)
        self.call("LiteRtUnlockTensorBuffer", buffer)
        return held

    def run(self, model: c_void_p, compiled: c_void_p, expected: Reply) -> list[Any]:
        inputs = self.buffers(model, compiled, "Input", [details["shape"] for details in expected["inputs"]])
        outputs = self.buffers(model, compiled, "Output", [each.shape for each in expected["outputs"]])
        for place, details in enumerate(expected["inputs"]):
            self.exchange(c_void_p(inputs[place]), sample(details, place).tobytes())
        self.call("LiteRtRunCompiledModel", compiled, 0, len(inputs), inputs, len(outputs), outputs)
        pairs = zip(outputs, expected["outputs"], strict=True)
        return [np.frombuffer(self.exchange(c_void_p(buffer)), like.dtype) for buffer, like in pairs]

    def reply(self, outline: Outline) -> Reply:
        left, partitions = self.seen or (range(len(outline.ops)), 0)
        taken = set(range(len(outline.ops))) - set(left)
        return {"outcome": "loads", "nodes": letters(outline, taken), "partitions": partitions}


def main() -> None:
    planner: Planner | None = None

    def probe(path: str, printed: Callable[[], str]) -> Reply:
        nonlocal planner
        planner = planner or Planner(gpu=True)
        outline = Outline(Path(path).read_bytes())
        try:
            reply = planner.plan(path, outline)
        except RuntimeError as error:
            said = re.findall(r"^(?:ERROR: |[EF]\d{4} .*?\] )(?!Following operations)(.*)", printed(), re.MULTILINE)
            return {"outcome": "refused", "detail": one_line(" ".join(said) or error)}
        # It gives its reasons by operator, not by node.
        reasons = dict(re.findall(r"^([A-Z_0-9]+): (.*)", printed(), re.MULTILINE))
        left = [index for index, letter in enumerate(reply["nodes"]) if letter == "h"]
        return reply | {"reasons": {str(index): reasons.get(outline.ops[index], "") for index in left}}

    serve(probe)


if __name__ == "__main__":
    main()
