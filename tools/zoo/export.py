"""Exports a PyTorch model, and measures whether a wrong conversion of it would show in its outputs."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime as ort
import torch
from torch import Tensor, nn
from torch.utils._pytree import tree_leaves

Stats = dict[str, float]
Maker = Callable[[Path], Stats]
Arrays = Sequence[np.ndarray]

# All three are fractions of max|output|.
MIN_SENSITIVITY = 1e-2
MIN_MUTATION = 1e-3
MAX_NOISE = 2e-5


def export(model: nn.Module, args: tuple[Tensor, ...], path: Path, opset: int | None, **options: object) -> None:
    """Use the default (dynamo) exporter, or the TorchScript one if `opset` is given."""
    options.setdefault("external_data", False)
    torch.onnx.export(model, args, str(path), dynamo=opset is None, opset_version=opset, verbose=False, **options)


def run_ort(path: Path, feeds: Sequence[Sequence[Tensor]], optimise: bool) -> list[Arrays]:
    options = ort.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    if not optimise:
        options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    runtime = ort.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    names = [i.name for i in runtime.get_inputs()]
    return [runtime.run(None, {n: x.numpy() for n, x in zip(names, feed, strict=True)}) for feed in feeds]


@torch.no_grad()
def run_torch(model: nn.Module, *args: Tensor) -> Arrays:
    return [y.numpy() for y in tree_leaves(model(*args))]


def distances(reference: Arrays, other: Arrays) -> list[float]:
    return [float(np.abs(a - b).max() / np.abs(a).max()) for a, b in zip(reference, other, strict=True)]


def compare(model: nn.Module, path: Path, *feeds: Sequence[Tensor]) -> Stats:
    """Measure the response to changing from the first feed to the second, and float32 noise."""
    plain, optimised = run_ort(path, feeds, False), run_ort(path, feeds, True)
    others = optimised + [run_torch(model, *feed) for feed in feeds]
    noise = np.max([distances(a, b) for a, b in zip(plain * 2, others, strict=True)])
    stats = {"sensitivity": min(distances(plain[0], plain[1])), "noise": float(noise)}
    if not (stats["sensitivity"] >= MIN_SENSITIVITY and stats["noise"] <= MAX_NOISE):
        raise ValueError(f"numerically unsuitable: {stats}")
    return stats


@torch.no_grad()
def mutate(model: nn.Module, x: Tensor) -> float:
    """Swap two input channels of the middle convolution; return how far the output moves."""
    convs: list[Any] = []

    def collect(conv: nn.Module, _: object, output: Tensor) -> None:
        if isinstance(conv, nn.Conv2d) and conv.weight.shape[1] > 1 and output.shape[-1] > 1:
            convs.append(conv)  # Neither depthwise nor a squeeze-and-excitation gate.

    with nn.modules.module.register_module_forward_hook(collect):
        before = run_torch(model, x)
    weight = convs[len(convs) // 2].weight
    weight[:, [0, 1]] = weight[:, [1, 0]]
    moved = max(distances(before, run_torch(model, x)))
    if not moved > MIN_MUTATION:
        raise ValueError(f"a channel swap moves the output by only {moved:.1e}")
    return moved
