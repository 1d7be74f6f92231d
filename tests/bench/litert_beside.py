"""Converts the zoo's CNNs and five transformers to .tflite, beside onnx2tf, and runs both results.

Usage: ./dev bench litert_beside [--reuse] [NAME...]

It installs the pinned onnx2tf, LiteRT and a software GPU, and fails when a goal is missed. onnx2tf's files and costs
are kept in the cache, and --reuse takes those of an earlier run on the same model. Latency is always measured anew.
"""

import argparse
import hashlib
import json
import shutil
import sys
import tempfile
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from harness import ANSWERS, GOOD, TOOLS, Command, Run, median_runs, print_table, program, run, vision_models, zoo_model

sys.path.insert(0, str(TOOLS))
from rig.runtimes import LITERT_RUNTIMES, Runtime, folder, pins

ONNX2TF = Runtime("onnx2tf", "onnx2tf", "", pins("onnx2tf"))
GPU = LITERT_RUNTIMES["litert-gpu"]
KEPT = folder("OPSCOPE_ANSWERS", "answers") / ONNX2TF.release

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
class Converted:
    cost: Run
    # It does not exist if the converter failed.
    file: Path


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


def shapes_of(model: Path) -> tuple[str, ...]:
    return SHAPES.get(model.stem, ())


def files_of(model: Path) -> list[Path]:
    return sorted(model.parent.glob(f"{model.name}*"))


def digest_of(model: Path) -> str:
    digest = hashlib.sha256(" ".join(shapes_of(model)).encode())
    for path in files_of(model):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]


def run_onnx2tf(model: Path, result: Path) -> Run:
    """On a copy, since it rewrites its input."""
    python = ONNX2TF.python()
    # It calls its helpers by name, and is to start from compiled modules as it would for a user.
    environment = {"PATH": f"{python.parent}:/usr/bin:/bin", "PYTHONDONTWRITEBYTECODE": ""}
    shapes = ("-ois", *shapes_of(model)) if shapes_of(model) else ()
    result.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        for file in files_of(model):
            shutil.copy(file, scratch)
        command: Command = [python, "-m", "onnx2tf", "-i", Path(scratch, model.name), "-o", scratch]
        done = run([*command, "-tb", "flatbuffer_direct", *shapes], ONNX2TF.variables() | environment, allowed=None)
        for file in Path(scratch).glob("*_float32.tflite"):
            shutil.move(file, result)
    return replace(done, out="", err=done.err[-2000:])


def convert_by_onnx2tf(model: Path, *, reuse: bool) -> Converted:
    file = KEPT / f"{model.stem}.{digest_of(model)}.tflite"
    record = file.with_suffix(".json")
    if not KEPT.exists():
        KEPT.mkdir(parents=True)
        run_onnx2tf(zoo_model("squeezenet1_1"), KEPT / "first.tflite")  # Its first run compiles its modules.
    if not (reuse and record.exists()):
        record.write_text(json.dumps(asdict(run_onnx2tf(model, file))))
    return Converted(Run(**json.loads(record.read_text())), file)


def own_command(model: Path, file: Path) -> Command:
    shapes = [word for shape in shapes_of(model) for word in ("--input-shape", shape)]
    return [program("opscope-cli"), "convert", model, "-o", file, *shapes]


def convert(model: Path, scratch: Path) -> Converted:
    file = scratch / f"{model.stem}.tflite"
    return Converted(median_runs([[*own_command(model, file), "--no-verify"]], repeats=3, outputs=[file])[0], file)


def left_by_gpu(file: Path) -> str:
    from rig.answers import Probe  # It loads onnx, which would count in the converters' peak memory.

    if not file.exists():
        return "fails"
    with Probe(GPU) as probe:
        answer = probe.ask(file)
    return str(answer.nodes.count("h")) if answer.outcome == "loads" and answer.partitions == 1 else "fails"


def latencies(ours: Path, theirs: Path) -> list[float]:
    command: Command = [GPU.python(), Path(__file__).with_name("litert_latency.py"), ours]
    both = run([*command, theirs], allowed=None)
    return list(json.loads((both if both.exit_code == GOOD else run(command)).out))


def try_out(model: Path, ours: Converted, theirs: Converted) -> Result:
    is_checked = run(own_command(model, ours.file), allowed=ANSWERS).exit_code == GOOD
    left = [left_by_gpu(each.file) for each in (ours, theirs)]
    return Result(model.stem, ours.cost, theirs.cost, is_checked, latencies(ours.file, theirs.file), left)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--reuse", action="store_true")
    parser.add_argument("names", nargs="*", metavar="NAME")
    arguments = parser.parse_args()
    models = [*map(zoo_model, arguments.names)] or [*vision_models(), *map(zoo_model, TRANSFORMERS)]
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        pairs = [(convert(model, Path(scratch)), convert_by_onnx2tf(model, reuse=arguments.reuse)) for model in models]
        for model, pair in zip(models, pairs, strict=True):
            results.append(try_out(model, *pair))
            print(*results[-1].row(), sep="  |  ", file=sys.stderr)
    print("Each cell has Opscope's figure, then onnx2tf's.\n")
    header = ["Model", "CPU seconds", "Peak MB", "XNNPACK ms", "Left by the GPU", "Goals missed"]
    print_table(header, [result.row() for result in results])
    return 1 if any(result.misses() for result in results) else 0


if __name__ == "__main__":
    sys.exit(main())
