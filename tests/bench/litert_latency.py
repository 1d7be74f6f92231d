"""Prints, as JSON, the least CPU milliseconds of a run of each .tflite on XNNPACK with one thread.

It runs in LiteRT's own environment. The files take turns, so that a busy spell slows them alike.
"""

import json
import sys
import time

import numpy as np
from ai_edge_litert.interpreter import Interpreter

LEAST_ROUNDS = 12
LEAST_SECONDS = 1.0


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
    interpreters = [loaded(path) for path in sys.argv[1:]]
    times: list[list[float]] = [[] for _ in interpreters]
    while len(times[0]) < LEAST_ROUNDS or sum(times[0]) < LEAST_SECONDS:
        for interpreter, own in zip(interpreters, times, strict=True):
            start = time.process_time()
            interpreter.invoke()
            own.append(time.process_time() - start)
    print(json.dumps([1000 * min(own) for own in times]))


if __name__ == "__main__":
    main()
