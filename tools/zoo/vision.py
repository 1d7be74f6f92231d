"""The CNNs for conversion, exported in the various ways that users export them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import timm
import torch
from torch import nn
from torchvision.models import get_model

from zoo.export import Maker, Stats, compare, export, mutate
from zoo.weights import add_biases, randomise


@dataclass(frozen=True)
class Cnn:
    """An image model and the way it is exported."""

    build: Callable[[], nn.Module]
    opset: int | None = None
    shape: tuple[int, int, int] = (3, 224, 224)
    external: bool = False
    fold_bn: bool = True  # Only the TorchScript exporter honours False.
    dynamic_batch: bool = False

    def __call__(self, path: Path) -> Stats:
        model = randomise(self.build(), torch.randn(4, *self.shape))
        x, y = torch.randn(2, 1, *self.shape)
        if self.opset is None:
            add_biases(model, x)
        options: dict[str, Any] = {"external_data": self.external, "do_constant_folding": self.fold_bn}
        example = x
        if self.dynamic_batch and self.opset:
            axes = {"input": {0: "batch"}, "output": {0: "batch"}}
            options |= {"input_names": ["input"], "output_names": ["output"], "dynamic_axes": axes}
        elif self.dynamic_batch:
            example = torch.cat([x, y])  # torch.export would specialise a dimension of 1.
            options["dynamic_shapes"] = ({0: "batch"},)
        export(model, (example,), path, self.opset, **options)
        return compare(model, path, [x], [y]) | {"mutation": mutate(model, x)}


def from_torchvision(name: str, **options: object) -> Callable[[], nn.Module]:
    return partial(get_model, name, weights=None, **options)


def from_timm(name: str, **options: object) -> Callable[[], nn.Module]:
    return partial(timm.create_model, name, pretrained=False, **options)


def classifier(name: str, **options: Any) -> dict[str, Maker]:
    return {name: Cnn(from_torchvision(name), **options)}


def inception(name: str, **options: Any) -> dict[str, Maker]:
    # The published weights switch transform_input on, so real exports contain it.
    return {name: Cnn(from_torchvision(name, transform_input=True, aux_logits=False, init_weights=False), **options)}


def segmenter(name: str, aux_loss: bool = False, **options: Any) -> dict[str, Maker]:
    return {name: Cnn(from_torchvision(name, weights_backbone=None, aux_loss=aux_loss), shape=(3, 256, 256), **options)}


VISION: dict[str, Maker] = {
    **classifier("resnet18", opset=9, fold_bn=False),
    **classifier("mobilenet_v2", opset=13, dynamic_batch=True),
    **classifier("squeezenet1_1"),
    **classifier("alexnet", opset=9),
    **classifier("vgg11_bn", external=True),
    **classifier("resnet50", external=True),
    **classifier("resnext50_32x4d"),
    **classifier("densenet121", opset=11),
    **inception("googlenet"),
    **inception("inception_v3", opset=17, shape=(3, 299, 299)),
    **classifier("mobilenet_v3_small"),
    **classifier("mobilenet_v3_large", opset=17),
    **classifier("mnasnet0_5", opset=9, fold_bn=False),
    **classifier("shufflenet_v2_x1_0"),
    **classifier("efficientnet_b0", external=True),
    **classifier("efficientnet_v2_s", opset=17, shape=(3, 384, 384)),
    **classifier("regnet_y_400mf", dynamic_batch=True),
    **classifier("convnext_tiny", opset=17),
    **segmenter("lraspp_mobilenet_v3_large"),
    **segmenter("deeplabv3_mobilenet_v3_large", opset=13),
    **segmenter("fcn_resnet50", aux_loss=True, opset=11),
    "ghostnet_100": Cnn(from_timm("ghostnet_100"), opset=13),
    "tf_efficientnet_lite0": Cnn(from_timm("tf_efficientnet_lite0"), opset=11),
    "mobilenetv4_conv_small": Cnn(from_timm("mobilenetv4_conv_small")),
}
