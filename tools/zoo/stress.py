"""Very large graphs and files."""

from pathlib import Path

import numpy as np
import torch
from onnx import TensorProto

from zoo.builder import Builder
from zoo.export import Maker, Stats


def transformer_100k(path: Path) -> Stats:
    """3,333 layers of 30 nodes with residuals, all fed by one mask, and 10 nodes around them."""
    g, width, length = Builder(), 8, 16
    split = g.weight("split_heads", torch.tensor([1, length, 2, width // 2]))
    merge = g.weight("merge_heads", torch.tensor([1, length, width]))
    mask = g.node("/mask", "Unsqueeze", "attention_mask", g.weight("mask_axes", torch.tensor([1, 2])))
    mask = g.node(
        "/mask", "Sub", g.weight("one", torch.tensor(1.0)), g.node("/mask", "Cast", mask, to=TensorProto.FLOAT)
    )
    mask = g.node("/mask", "Mul", mask, g.weight("masked", torch.tensor(-1e4)))
    x = g.node("/embed", "Gather", g.weight("embed.weight", torch.randn(100, width)), "input_ids")
    x = g.node("/embed", "Add", x, g.weight("embed.positions", torch.randn(length, width)))
    scale = g.weight("scale", torch.tensor((width // 2) ** -0.5))
    for layer in range(3333):
        attn, mlp = f"/layers.{layer}/attn", f"/layers.{layer}/mlp"
        h = g.norm(f"{attn}/norm", x, width)
        q, k, v = (
            g.node(scope, "Transpose", g.node(scope, "Reshape", g.linear(scope, h, width, width), split), perm=perm)
            for scope, perm in ((f"{attn}/q", [0, 2, 1, 3]), (f"{attn}/k", [0, 2, 3, 1]), (f"{attn}/v", [0, 2, 1, 3]))
        )
        h = g.node(attn, "Mul", g.node(f"{attn}/scores", "MatMul", q, k), scale)
        h = g.node(attn, "MatMul", g.node(attn, "Softmax", g.node(f"{attn}/mask", "Add", h, mask)), v)
        h = g.node(attn, "Reshape", g.node(attn, "Transpose", h, perm=[0, 2, 1, 3]), merge)
        x = g.node(attn, "Add", x, g.linear(f"{attn}/out", h, width, width))
        h = g.node(mlp, "Relu", g.linear(f"{mlp}/up", g.norm(f"{mlp}/norm", x, width), width, 2 * width))
        x = g.node(mlp, "Add", x, g.linear(f"{mlp}/down", h, 2 * width, width))
    g.node("/head", "Softmax", g.linear("/head", g.norm("/norm", x, width), width, 100))
    tokens = (TensorProto.INT64, [1, length])
    return g.save(path, {"input_ids": tokens, "attention_mask": tokens}, [1, length, 100])


def external_5gb(path: Path) -> Stats:
    """5 GiB, with one tensor over 2 GiB. Tensor n (from 1) starts with n, ends with -n, else zero."""
    g = Builder()
    with open(f"{path}.data", "wb") as data:

        def sparse(name: str, rows: int) -> str:
            offset, length, number = data.tell(), rows * 4096 * 4, len(g.weights) + 1
            data.write(np.float32(number).tobytes())
            data.seek(offset + length - 4)
            data.write(np.float32(-number).tobytes())
            tensor = TensorProto(name=name, data_type=TensorProto.FLOAT, dims=[rows, 4096])
            tensor.data_location = TensorProto.EXTERNAL
            for key, value in {"location": f"{path.name}.data", "offset": offset, "length": length}.items():
                tensor.external_data.add(key=key, value=str(value))
            g.weights.append(tensor)
            return name

        x = g.node("/embed", "Gather", sparse("embed.weight", 36 * 4096), "input_ids")
        for layer in range(44):
            scope = f"/layers.{layer}"
            h = g.node(scope, "MatMul", x, sparse(f"layers.{layer}.weight", 4096))
            x = g.node(scope, "Add", x, g.node(scope, "Tanh", h))
    return g.save(path, {"input_ids": (TensorProto.INT64, [1, 16])}, [1, 16, 4096])


def inline_1500mb(path: Path) -> Stats:
    g, x = Builder(), "input"
    for layer in range(23):
        x = g.node(f"/layers.{layer}", "Relu", g.linear(f"/layers.{layer}", x, 4096, 4096))
    return g.save(path, {"input": (TensorProto.FLOAT, [1, 4096])}, [1, 4096])


STRESS: dict[str, Maker] = {make.__name__: make for make in (transformer_100k, external_5gb, inline_1500mb)}
