"""Quantizes a model with ONNX Runtime's own tools, in the scheme of one of Opscope's targets.

Usage: quantize_baseline.py MODEL DATA.npz TARGET METHOD OUT.onnx
"""

import sys

import numpy as np
from onnxruntime import quantization
from onnxruntime.quantization import QuantType

# Whether weights have a scale for each channel, and their type. Activations are uint8.
SCHEMES = {"daq": (False, QuantType.QUInt8), "ort-qnn": (True, QuantType.QInt8)}


class Samples(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, path: str) -> None:
        self.samples = iter(np.load(path)["input"])

    def get_next(self) -> dict[str, np.ndarray] | None:
        sample = next(self.samples, None)
        return None if sample is None else {"input": sample[None]}


def main() -> None:
    model, data, target, method, output = sys.argv[1:]
    per_channel, weight_type = SCHEMES[target]
    quantization.quantize_static(
        model,
        output,
        Samples(data),
        per_channel=per_channel,
        activation_type=QuantType.QUInt8,
        weight_type=weight_type,
        calibrate_method=quantization.CalibrationMethod[method],
    )


if __name__ == "__main__":
    main()
