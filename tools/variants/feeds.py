"""Sizes for the models' symbols, and inputs of those sizes on which the models run."""

from collections.abc import Mapping

import numpy as np
import onnx

Sizes = Mapping[str, int]


def _setting(batch: int, height: int, width: int, length: int, past: int) -> Sizes:
    return {
        **dict.fromkeys(("batch", "batch_size"), batch),
        **dict.fromkeys(("sequence", "sequence_length", "phonemes"), length),
        "height": height,
        "width": width,
        "past_sequence_length": past,
        "total_sequence_length": past + length,
        # Whisper runs at no other sizes.
        "feature_size": 80,
        "encoder_sequence_length": 3000,
    }


# Odd and unequal, so that rounding shows and no symbol passes for another. With a cache, ONNX Runtime's
# GroupQueryAttention takes several new tokens only at batch 1, so the larger batch has none.
SETTINGS = (_setting(1, 97, 130, 7, 5), _setting(3, 70, 83, 11, 0), _setting(1, 64, 45, 4, 13))


def open_inputs(graph: onnx.GraphProto) -> list[onnx.ValueInfoProto]:
    """The inputs that have to be fed."""
    stored = {tensor.name for tensor in graph.initializer}
    return [value for value in graph.input if value.name not in stored]


def feeds(graph: onnx.GraphProto, sizes: Sizes, draw: int = 0) -> dict[str, np.ndarray]:
    """Noise and low token numbers, but for the inputs that say how the others are to be read.

    Draws 0 and 1 have the same shapes, and data so unlike that the sizes which depend on data differ.
    """
    random, result = np.random.default_rng(draw), {}
    fixed = {
        "attention_mask": 1,
        "token_type_ids": 0,
        "input_lengths": sizes["phonemes"] - draw,
        "scales": (0.667, 1e-12, 5) if draw else (0.667, 1, 0.8),  # Piper's noise, slowness, and noise of durations
        "speed": 20 if draw else 1,
    }
    for value in open_inputs(graph):
        tensor = value.type.tensor_type
        shape = [sizes[dim.dim_param] if dim.dim_param else dim.dim_value for dim in tensor.shape.dim]
        kind = onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type)
        if value.name in fixed:
            result[value.name] = np.full(shape, fixed[value.name], kind)
        elif kind.kind == "f":
            result[value.name] = (random.standard_normal(shape) * (0.1 if value.name == "style" else 1)).astype(kind)
        else:
            result[value.name] = random.integers(1, 100, shape).astype(kind)
    return result
