"""Other kinds of model, for viewing and judging: transformers, control flow, functions and quantization."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
import transformers
from onnx import TensorProto
from onnxruntime import quantization
from torch import Tensor, nn
from torchvision.models import ConvNeXt, SwinTransformer, VisionTransformer, get_model
from torchvision.models.convnext import CNBlockConfig

from zoo.builder import Builder
from zoo.export import Maker, Stats, compare, distances, export, run_ort, run_torch
from zoo.vision import VISION
from zoo.weights import randomise, reseed


class TextModel(nn.Module):
    """A Hugging Face model with plain tensors for inputs and output."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        return self.model(input_ids=input_ids, attention_mask=attention_mask)[0]


class Tagger(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Embedding(1000, 32)
        self.lstm = nn.LSTM(32, 64, num_layers=2, bidirectional=True, batch_first=True)
        self.head = nn.Linear(128, 17)

    def forward(self, tokens: Tensor) -> Tensor:
        return self.head(self.lstm(self.embed(tokens))[0])


class GatedRecurrence(nn.Module):
    """Once scripted: an If inside a Loop, then another If, all using outer-scope values."""

    def __init__(self) -> None:
        super().__init__()
        self.up, self.down, self.head = nn.Linear(32, 32), nn.Linear(32, 32), nn.Linear(32, 10)

    def forward(self, x: Tensor) -> Tensor:
        state = x[0]
        for step in range(x.size(0)):
            if x[step].sum() > 0:
                state = torch.tanh(self.up(state) + x[step])
            else:
                state = torch.sigmoid(self.down(state)) * x[step]
        if state.mean() > 0:
            state = torch.relu(state)
        return self.head(state)


def exported(model: nn.Module, path: Path, opset: int | None, *feeds: tuple[Tensor, ...], **options: object) -> Stats:
    export(model, feeds[0], path, opset, **options)
    return compare(model, path, *feeds)


def image_model(build: Callable[[], nn.Module], opset: int | None, path: Path, **options: object) -> Stats:
    x, y = torch.randn(2, 1, 3, 224, 224)
    return exported(randomise(build(), torch.cat([x, y])), path, opset, (x,), (y,), **options)


def text_model(kind: str, layers: int, opset: int | None, path: Path, **settings: object) -> Stats:
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=1000, hidden_size=32, num_attention_heads=4, num_hidden_layers=layers,
        use_cache=False, bos_token_id=1, eos_token_id=2, **settings,
    )  # fmt: skip
    auto = transformers.AutoModel if kind == "bert" else transformers.AutoModelForCausalLM
    lengths = (16, 16) if kind == "llama" else (16, 16, 23)  # A third feed proves the length is dynamic.
    feeds = [(torch.randint(1000, (1, n)), (torch.arange(n) < n - 2).long()[None]) for n in lengths]
    model = randomise(TextModel(auto.from_config(config, attn_implementation="eager")), *feeds[0])
    names = ["input_ids", "attention_mask"]
    options: dict[str, Any] = {"input_names": names, "output_names": ["output"]}
    if len(feeds) > 2:
        options["dynamic_axes" if opset else "dynamic_shapes"] = {name: {1: "sequence"} for name in names}
    return exported(model, path, opset, *feeds, **options)


def lstm(path: Path) -> Stats:
    feeds = [(torch.randint(1000, (1, 20)),) for _ in range(2)]
    return exported(randomise(Tagger(), *feeds[0]), path, 13, *feeds, input_names=["tokens"], output_names=["tags"])


def control_flow(path: Path) -> Stats:
    x, y = torch.randn(2, 12, 1, 32)
    model = torch.jit.script(randomise(GatedRecurrence(), x))
    return exported(model, path, 17, (x,), (y,), input_names=["x"], dynamic_axes={"x": {0: "steps"}})


def convnext_loop(path: Path) -> Stats:
    """The default exporter follows this network's global pooling with a Loop that computes indices."""
    stages = [CNBlockConfig(16, 32, 2), CNBlockConfig(32, 64, 2), CNBlockConfig(64, None, 2)]
    return image_model(partial(ConvNeXt, stages), None, path)


def ssdlite_nms(path: Path) -> Stats:
    x, y = torch.randn(2, 1, 3, 320, 320)
    model = get_model("ssdlite320_mobilenet_v3_large", weights_backbone=None, num_classes=6)
    randomise(model, torch.cat([x, y]))
    export(model, (x,), path, 11, input_names=["images"], output_names=["boxes", "scores", "labels"])
    a, b = run_ort(path, [[x], [y]], False)
    scores = slice(1, 2)  # Near ties may reorder the boxes and labels.
    noise = distances(a[scores], run_torch(model, x)[scores])[0]
    return {"sensitivity": distances(a[scores], b[scores])[0], "noise": noise}


FUNCTIONS = (
    """<domain: "blocks", opset_import: ["": 17]>
    ConvAct <alpha> (x, w) => (y) {
        h = Conv <pads = [1, 1, 1, 1]> (x, w)
        y = LeakyRelu <alpha: float = @alpha> (h)
    }""",
    """<domain: "blocks", opset_import: ["": 17, "blocks": 1]>
    Residual <slope> (x, w1, w2) => (y) {
        a = blocks.ConvAct <alpha: float = @slope> (x, w1)
        b = blocks.ConvAct <alpha = 0.5> (a, w2)
        y = Add (x, b)
    }""",
)


def local_functions(path: Path) -> Stats:
    """Written by hand: PyTorch's export_modules_as_functions is not reproducible and can crash."""
    g = Builder([onnx.parser.parse_function(text) for text in FUNCTIONS])
    x = g.node("/stem", "ConvAct", "input", g.weight("stem", torch.randn(16, 3, 3, 3) / 5), domain="blocks", alpha=0.1)
    for block in range(6):
        weights = [g.weight(f"blocks.{block}.w{n}", torch.randn(16, 16, 3, 3) / 16) for n in (1, 2)]
        x = g.node(f"/blocks.{block}", "Residual", x, *weights, domain="blocks", slope=0.05 * block)
    g.linear("/head", g.node("/head", "Flatten", g.node("/head", "GlobalAveragePool", x)), 16, 10)
    return g.save(path, {"input": (TensorProto.FLOAT, [1, 3, 32, 32])}, [1, 10])


def mobilenet_v2_qdq(path: Path) -> Stats:
    class Reader(quantization.CalibrationDataReader):
        samples = ({"input": torch.randn(1, 3, 224, 224).numpy()} for _ in range(16))

        def get_next(self) -> dict[str, np.ndarray] | None:
            return next(self.samples, None)

    with tempfile.TemporaryDirectory() as scratch:
        source, prepared = Path(scratch, "source.onnx"), Path(scratch, "prepared.onnx")
        reseed("mobilenet_v2")  # The same weights as the float model in the vision set.
        VISION["mobilenet_v2"](source)
        quantization.quant_pre_process(source, prepared)
        uint8 = quantization.QuantType.QUInt8
        quantization.quantize_static(
            prepared, path, Reader(), quantization.QuantFormat.QDQ,
            per_channel=False, activation_type=uint8, weight_type=uint8,
        )  # fmt: skip
        feeds = [[x] for x in torch.randn(2, 1, 3, 224, 224)]
        (a, b), (exact, _) = run_ort(path, feeds, False), run_ort(source, feeds, False)
    return {"sensitivity": min(distances(a, b)), "quantisation_error": max(distances(exact, a))}


BROWSE: dict[str, Maker] = {
    "vit": partial(image_model, partial(VisionTransformer, 224, 16, 12, 4, 64, 256), None),
    "swin_t": partial(image_model, partial(SwinTransformer, [4, 4], 24, [2, 2, 6, 2], [3, 6, 12, 24], [7, 7]), 17),
    "bert": partial(text_model, "bert", 12, None, intermediate_size=128),
    "llama_3k": partial(text_model, "llama", 48, None, intermediate_size=96, num_key_value_heads=2),
    "gpt2_10k": partial(text_model, "gpt2", 64, 17),
    "lstm": lstm,
    "control_flow": control_flow,
    "convnext_loop": convnext_loop,
    "local_functions": local_functions,
    "ssdlite_nms": ssdlite_nms,
    "mobilenet_v2_qdq": mobilenet_v2_qdq,
}
