"""Seeded random weights that keep a deep network numerically meaningful."""

import zlib
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.modules.conv import _ConvNd


def reseed(name: str, seed: int = 0) -> None:
    torch.manual_seed(zlib.crc32(name.encode(), seed))


@torch.no_grad()
def randomise(model: nn.Module, *batch: Tensor) -> nn.Module:
    """Redraw the parameters, then calibrate each layer on `batch` in one forward pass."""
    for module in model.eval().modules():
        for name, p in module.named_parameters(recurse=False):
            if "bias" in name:
                # A positive shift keeps deep networks from amplifying rounding errors.
                p.normal_(*((0.6, 0.4) if isinstance(module, nn.BatchNorm2d) else (0.0, 0.2)))
            elif "Norm" in type(module).__name__:  # Gains: some negative, some big enough for ReLU6.
                p.log_normal_(-0.3, 0.4).mul_(torch.where(torch.rand_like(p) < 0.05, -1, 1))
            elif p.ndim == 1 or name == "layer_scale":
                p.uniform_(0.1, 0.6)
            else:
                p.normal_(0, p[0].numel() ** -0.5)

    def set_statistics(bn: nn.BatchNorm2d, args: tuple[Tensor, ...]) -> None:
        var, mean = torch.var_mean(args[0], dim=(0, 2, 3))
        var += 0.05 * args[0].square().mean()  # Nearly constant channels must not blow up.
        bn.running_mean.copy_(mean + 0.1 * var.sqrt() * torch.randn_like(mean))
        bn.running_var.copy_(var * torch.empty_like(var).uniform_(0.8, 1.25))

    def set_scale(layer: nn.Module, _: object, output: Tensor) -> Tensor:
        scale = output.std()
        for p in layer.parameters(recurse=False):
            p.div_(scale)
        return output / scale

    hooks = []
    for module in model.modules():
        if isinstance(module, nn.BatchNorm2d):
            hooks.append(module.register_forward_pre_hook(set_statistics))
        elif isinstance(module, (_ConvNd, nn.Linear)):
            hooks.append(module.register_forward_hook(set_scale))
    model(*batch)
    for hook in hooks:
        hook.remove()
    return model


@torch.no_grad()
def add_biases(model: nn.Module, x: Tensor) -> None:
    """Give a bias to each convolution that feeds a batch norm, leaving the result unchanged.

    When onnxscript 0.5.6 folds batch norms it names a new bias after the convolution's input, so
    two convolutions with one input share a bias and the exported model is silently wrong.
    """
    last: list[Any] = [None, None]

    def visit(module: nn.Module, args: tuple[Tensor, ...], output: Tensor) -> None:
        if isinstance(module, _ConvNd) and module.bias is None:
            last[:] = module, output
        elif isinstance(module, nn.BatchNorm2d) and args[0] is last[1]:
            last[0].bias = nn.Parameter(module.running_mean.clone())
            module.running_mean.mul_(2)

    with nn.modules.module.register_module_forward_hook(visit):
        model(x)
