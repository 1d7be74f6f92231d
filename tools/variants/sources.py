"""The float models that the forms are made from, and the forms that make up the set."""

import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import onnx
from huggingface_hub import hf_hub_download, snapshot_download

# Takes the zoo's folder and a folder for scratch files.
Source = Callable[[Path, Path], onnx.ModelProto]


def from_zoo(file: str, symbols: tuple[str, ...], zoo: Path, _scratch: Path) -> onnx.ModelProto:
    """`symbols` open the first input's sizes; an empty one leaves its size as it is."""
    path = zoo / f"{file}.onnx"
    if not path.exists():
        subprocess.run([sys.executable, Path(__file__).parents[1] / "make_zoo.py", zoo, path.stem], check=True)
    model = onnx.load(path)
    for dim, symbol in zip(model.graph.input[0].type.tensor_type.shape.dim, symbols, strict=False):
        if symbol:
            dim.dim_param = symbol
    return model


def from_hub(repository: str, file: str, _zoo: Path, _scratch: Path) -> onnx.ModelProto:
    return onnx.load(hf_hub_download(repository, file))


def decoder(precision: str, _zoo: Path, scratch: Path) -> onnx.ModelProto:
    """The builder is run as a script, so that its package's native library, which has telemetry, is never loaded."""
    weights = snapshot_download(
        "HuggingFaceTB/SmolLM2-135M-Instruct", allow_patterns=["*.json", "model.safetensors", "merges.txt"]
    )
    builder = Path(os.environ["OPSCOPE_GENAI"], "onnxruntime_genai", "models", "builder.py")
    command = [sys.executable, str(builder), "-i", weights, "-o", str(scratch / "built"), "-c", str(scratch / "cache")]
    command += ["-p", precision, "-e", "cpu", "--extra_options", "hf_token=false", "hf_remote=false"]
    built = subprocess.run(command, capture_output=True, text=True, check=False)
    if built.returncode != 0:
        raise RuntimeError(built.stderr[-2000:])
    return onnx.load(scratch / "built" / "model.onnx")


IMAGES = ("batch", "", "height", "width")
ONE_IMAGE = ("", "", "height", "width")  # PyTorch's default exporter writes the batch into a Reshape.

SOURCES: dict[str, Source] = {
    "mobilenet_v3_small.float": partial(from_zoo, "mobilenet_v3_small", ONE_IMAGE),
    "squeezenet.float": partial(from_zoo, "squeezenet1_1", ONE_IMAGE),
    "shufflenet.float": partial(from_zoo, "shufflenet_v2_x1_0", ()),
    "mobilenet_v2.float": partial(from_zoo, "mobilenet_v2", IMAGES),
    "resnet18.float": partial(from_zoo, "resnet18", IMAGES),
    "efficientnet_b0.float": partial(from_zoo, "efficientnet_b0", ()),
    "bert.float": partial(from_zoo, "browse/bert", ()),
    "vit.float": partial(from_zoo, "browse/vit", ()),
    "lstm.float": partial(from_zoo, "browse/lstm", ()),
    "minilm.float": partial(from_hub, "Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"),
    "piper.float": partial(from_hub, "rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"),
    "whisper_encoder.float": partial(from_hub, "Xenova/whisper-tiny", "onnx/encoder_model.onnx"),
    "kokoro.float": partial(from_hub, "onnx-community/Kokoro-82M-v1.0-ONNX", "onnx/model.onnx"),
    "smollm2.float": partial(decoder, "fp32"),
    "smollm2.int4": partial(decoder, "int4"),
}

# Small models first.
FORMS = {
    "mobilenet_v3_small": "float qdq_s8 qdq_u8 qdq_a16 qoperator dynamic extended all qdq_u8.extended.ort",
    "squeezenet": "float qdq_u8 qoperator all extended.ort",
    "shufflenet": "float qdq_a16 qoperator qdq_s8.all",
    "bert": "float qdq_u8 dynamic nbits fuse fuse.dynamic extended dynamic.extended.ort",
    "vit": "float qdq_a16 qoperator nbits extended",
    "lstm": "float dynamic",
    "mobilenet_v2": "float qoperator qoperator.all all basic.ort",
    "resnet18": "float qdq_s8 qoperator all",
    "efficientnet_b0": "float qdq_u8 qoperator extended",
    "minilm": "float dynamic nbits qdq_a16 fuse fuse.dynamic fuse.nbits dynamic.extended.ort",
    "smollm2": "int4 float",
    "piper": "float dynamic extended.ort",
    "kokoro": "float dynamic nbits.extended",
}
