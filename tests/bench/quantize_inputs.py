"""Makes what the quantization benchmark works on: trained classifiers from timm, and crops of real photographs.

They are kept in the folder `trained` beside the zoo. Run by itself, this takes another folder and the models' names.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

MODELS = {
    "resnet18": "resnet18.a1_in1k",
    "mobilenet_v2": "mobilenetv2_100.ra_in1k",
    "mobilenet_v3_small": "mobilenetv3_small_100.lamb_in1k",
}

# By Debian package. Drawings and second views of one scene are left out.
PHOTOGRAPHS = {
    "mate-backgrounds": ["nature/*.jpg"],
    "lomiri-wallpapers-16.04": ["*_by_Aitzol_*.jpg", "Bridge_*.jpg", "Dragonfly_*.jpg", "Wine_*.jpg", "seeding_*.jpg"],
    "python3-sklearn": ["china.jpg", "flower.jpg"],
    "python3-skimage": ["astronaut.png", "chelsea.png", "coffee.png", "motorcycle_left.png", "rocket.jpg"],
    "opencv-doc": [
        *(f"data/{name}.jpg" for name in ("aero1", "aloeL", "apple", "baboon", "board", "building", "butterfly")),
        *(f"data/{name}.jpg" for name in ("fruits", "leuvenA", "messi5", "orange", "squirrel_cls")),
        *(f"data/{name}.png" for name in ("chicky_512", "graf1", "rubberwhale1", "smarties")),
    ],
}

SIDE = 224
CROPS = {"calibrate": 64, "test": 128}
MEAN = np.array([0.485, 0.456, 0.406], np.float32)
DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)


def fetch_photographs(folder: Path) -> None:
    folder.mkdir(parents=True)
    for package, patterns in PHOTOGRAPHS.items():
        with tempfile.TemporaryDirectory() as scratch:
            subprocess.run(["apt-get", "-qq", "download", package], cwd=scratch, check=True)
            subprocess.run(["dpkg-deb", "-x", *Path(scratch).glob("*.deb"), scratch], check=True)
            for path in (path for pattern in patterns for path in Path(scratch).rglob(pattern)):
                picture = Image.open(path)
                picture.thumbnail((1024, 1024))
                picture.convert("RGB").save(folder / f"{path.stem.lower()}.jpg", quality=95)


def crops(paths: list[Path], count: int, seed: int) -> np.ndarray:
    """Squares of half the shorter side or more, from each photograph in turn, normalised as for ImageNet."""
    random = np.random.default_rng(seed)
    result = []
    for index in range(count):
        picture = Image.open(paths[index % len(paths)])
        side = int(min(picture.size) * random.uniform(0.5, 1))
        left, top = (int(random.integers(size - side + 1)) for size in picture.size)
        crop = picture.resize((SIDE, SIDE), Image.Resampling.BILINEAR, (left, top, left + side, top + side))
        result.append(((np.asarray(crop, np.float32) / 255 - MEAN) / DEVIATION).transpose(2, 0, 1))
    return np.stack(result)


def export(name: str, path: Path) -> None:
    import timm
    import torch

    model = timm.create_model(MODELS[name], pretrained=True).eval()
    example = (torch.zeros(1, 3, SIDE, SIDE),)
    torch.onnx.export(
        model, example, path, input_names=["input"], output_names=["logits"], opset_version=17, dynamo=False
    )


def prepare(folder: Path, names: list[str]) -> None:
    """Makes what is missing. No photograph gives crops to both sets."""
    if not (folder / "pictures").exists():
        fetch_photographs(folder / "pictures")
    paths = sorted((folder / "pictures").iterdir())
    for half, (part, count) in enumerate(CROPS.items()):
        if not (folder / f"{part}.npz").exists():
            np.savez(folder / f"{part}.npz", input=crops(paths[half::2], count, seed=half))
    for name in names:
        if not (folder / f"{name}.onnx").exists():
            export(name, folder / f"{name}.onnx")


if __name__ == "__main__":
    prepare(Path(sys.argv[1]), sys.argv[2:])
