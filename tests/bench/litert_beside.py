"""Converts the zoo's CNNs and five transformers to .tflite, beside onnx2tf, and runs both results.

Usage: ./dev bench litert_beside [NAME...]

It installs the pinned onnx2tf, LiteRT and a software GPU, and fails when a goal is missed.
"""

import json
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness import ANSWERS, GOOD, TOOLS, Command, Run, print_table, program, run, vision_models, zoo_model

sys.path.insert(0, str(TOOLS))
from rig.answers import Probe
from rig.runtimes import LITERT_RUNTIMES, Runtime, pins

ONNX2TF = Runtime("onnx2tf", "onnx2tf", "", pins("onnx2tf"))
GPU = LITERT_RUNTIMES["litert-gpu"]

LEAST_TIME_RATIO = 20
LEAST_MEMORY_RATIO = 4
# Two runs of one file differ by about so much.
LATENCY_NOISE = 0.02

TOKENS = ("input_ids:1,128", "attention_mask:1,128")
TRANSFORMERS = {
    "vit": (),
    "swin_t": (),
    "bert": TOKENS,
    "minilm.float": (*TOKENS, "token_type_ids:1,128"),
    "whisper_encoder.float": ("input_features:1,80,3000",),
}
# With its batch left open, onnx2tf writes a slower file.
SHAPES = {**TRANSFORMERS, "mobilenet_v2": ("input:1,3,224,224",)}


@dataclass(frozen=True)
class Result:
    name: str
    ours: Run
    theirs: Run
    is_checked: bool
    # Ours, then onnx2tf's if it wrote a file that runs.
    latencies: list[float]
    # How many operators the GPU leaves, or why it takes none.
    left: list[str]

    def misses(self) -> list[str]:
        is_transformer = self.name in TRANSFORMERS
        goals = {"checked": self.is_checked, "whole on the GPU": self.left[0] == "0"}
        if is_transformer and self.name != "vit":
            del goals["whole on the GPU"]
        if len(self.latencies) == 2:
            ours, theirs = self.latencies
            goals["CPU time"] = self.theirs.cpu_seconds >= LEAST_TIME_RATIO * self.ours.cpu_seconds
            goals["memory"] = self.theirs.peak_mb >= LEAST_MEMORY_RATIO * self.ours.peak_mb
            goals["latency"] = ours <= theirs * (1 - LATENCY_NOISE if is_transformer else 1 + LATENCY_NOISE)
        return [goal for goal, is_met in goals.items() if not is_met]

    def row(self) -> list[str]:
        return [
            self.name,
            f"{self.ours.cpu_seconds:.2f} / {self.theirs.cpu_seconds:.1f}",
            f"{self.ours.peak_mb:.0f} / {self.theirs.peak_mb:.0f}",
            " / ".join([*(f"{each:.2f}" for each in self.latencies), "fails"][:2]),
            " / ".join(self.left),
            ", ".join(self.misses()),
        ]


def run_onnx2tf(model: Path, folder: Path) -> tuple[Run, Path]:
    """On a copy, since it rewrites its input."""
    for file in model.parent.glob(f"{model.name}*"):
        shutil.copy(file, folder)
    python = ONNX2TF.python()
    shapes = SHAPES.get(model.stem, ())
    command: Command = [python, "-m", "onnx2tf", "-i", folder / model.name, "-o", folder, "-tb", "flatbuffer_direct"]
    # It calls its helpers by name, and is to start from compiled modules as it would for a user.
    environment = {"PATH": f"{python.parent}:/usr/bin:/bin", "PYTHONDONTWRITEBYTECODE": ""}
    done = run([*command, *(("-ois", *shapes) if shapes else ())], ONNX2TF.variables() | environment, allowed=None)
    return done, next(folder.glob("*_float32.tflite"), folder / "missing.tflite")


def left_by_gpu(file: Path) -> str:
    with Probe(GPU) as probe:
        answer = probe.ask(file)
    return str(answer.nodes.count("h")) if answer.outcome == "loads" and answer.partitions == 1 else "fails"


def latencies(ours: Path, theirs: Path) -> list[float]:
    command: Command = [GPU.python(), Path(__file__).with_name("litert_latency.py"), ours]
    both = run([*command, theirs], allowed=None)
    return list(json.loads((both if both.exit_code == GOOD else run(command)).out))


def measure(model: Path, folder: Path) -> Result:
    ours = folder / "ours.tflite"
    shapes = [word for shape in SHAPES.get(model.stem, ()) for word in ("--input-shape", shape)]
    convert: Command = [program("opscope-cli"), "convert", model, "-o", ours, *shapes]
    is_checked = run(convert, allowed=ANSWERS).exit_code == GOOD
    ours.unlink(missing_ok=True)
    own = run([*convert, "--no-verify"])
    other, theirs = run_onnx2tf(model, folder)
    left = [left_by_gpu(file) if file.exists() else "fails" for file in (ours, theirs)]
    return Result(model.stem, own, other, is_checked, latencies(ours, theirs), left)


def main() -> int:
    names = sys.argv[1:] or [*(model.stem for model in vision_models()), *TRANSFORMERS]
    with tempfile.TemporaryDirectory() as folder:
        run_onnx2tf(zoo_model("squeezenet1_1"), Path(folder))  # Its first run compiles its modules.
    results = []
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            results.append(measure(zoo_model(name), Path(folder)))
        print(*results[-1].row(), sep="  |  ", file=sys.stderr)
    print("Each cell has Opscope's figure, then onnx2tf's.\n")
    header = ["Model", "CPU seconds", "Peak MB", "XNNPACK ms", "Left by the GPU", "Goals missed"]
    print_table(header, [result.row() for result in results])
    return 1 if any(result.misses() for result in results) else 0


if __name__ == "__main__":
    sys.exit(main())
