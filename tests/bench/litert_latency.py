"""Prints, as JSON, the least CPU milliseconds of a run of each .tflite on XNNPACK with one thread.

It runs in LiteRT's own environment. The files take turns, so that a busy spell slows them alike. Each is loaded twice,
since where its weights come to lie in memory can cost a tenth.
"""

import json
import sys
import time

import numpy as np
from ai_edge_litert.interpreter import Interpreter

LEAST_ROUNDS = 6
LEAST_SECONDS = 0.5


def loaded(path: str) -> Interpreter:
    interpreter = Interpreter(model_path=path, num_threads=1)
    interpreter.allocate_tensors()
    random = np.random.default_rng(0)
    for port in interpreter.get_input_details():
        is_float = np.issubdtype(port["dtype"], np.floating)
        values = random.standard_normal(port["shape"]) if is_float else np.ones(port["shape"])
        interpreter.set_tensor(port["index"], values.astype(port["dtype"]))
    return interpreter


def main() -> None:
    paths = sys.argv[1:]
    interpreters = [loaded(path) for path in [*paths, *reversed(paths)]]
    times: list[list[float]] = [[] for _ in interpreters]
    while len(times[0]) < LEAST_ROUNDS or sum(times[0]) < LEAST_SECONDS:
        for interpreter, own in zip(interpreters, times, strict=True):
            start = time.thread_time()  # Not the process's, since NumPy's idle threads spin.
            interpreter.invoke()
            own.append(time.thread_time() - start)
    print(json.dumps([1000 * min(times[index] + times[-1 - index]) for index in range(len(paths))]))


if __name__ == "__main__":
    main()
