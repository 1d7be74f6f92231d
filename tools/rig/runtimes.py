"""The runtimes that can be asked on an ordinary Linux machine, and their installation."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PINS = ROOT / "packaging" / "runtimes"


def folder(variable: str, name: str) -> Path:
    """The folder that the variable names, or else one in Opscope's cache."""
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get(variable) or Path(os.environ.get("OPSCOPE_CACHE") or caches / "opscope") / name)


ENVIRONMENTS = folder("OPSCOPE_RUNTIMES", "runtimes")
ANSWERS = folder("OPSCOPE_ANSWERS", "answers")
MODELS = ANSWERS / "models"


@dataclass(frozen=True)
class Runtime:
    target: str
    # The name of its Python environment.
    environment: str
    # A module of rig.probes, and its arguments.
    probe: str
    # For pip. The first is the runtime itself, and names the release. One for Python, such as python=3.10, is conda's.
    pins: tuple[str, ...]
    # Nodes are drawn up to this opset, since newer ones would all be refused for the same reason.
    newest_opset: int = 26
    # Whether nodes are also drawn as QDQ units.
    units: bool = True
    # Whether it compiles partitions, and leaves the Q on a model's input and the DQ on its output to the CPU.
    is_qnn: bool = False

    @property
    def release(self) -> str:
        return self.pins[0].replace("==", "-")

    @property
    def store(self) -> Path:
        """Where its answers are kept. LiteRT's targets share one environment."""
        return ANSWERS / f"{self.target if self.environment == 'litert' else self.environment}.{self.release}.jsonl"

    def python(self) -> Path:
        """Installs the runtime unless it is there."""
        prefix = ENVIRONMENTS / self.environment
        python = prefix / "bin" / "python"
        installed = {path.stem.lower().replace("_", "-") for path in prefix.glob("lib/*/site-packages/*.dist-info")}
        if self.release not in installed:
            print(f"installing {' '.join(self.pins)} into {prefix}", file=sys.stderr)
            interpreter = [pin for pin in self.pins if pin.startswith("python=")]
            if interpreter:
                conda_create(prefix, *interpreter, "pip")
            else:
                subprocess.run([sys.executable, "-m", "venv", prefix], check=True)
            pip = [str(python), "-m", "pip", "install", "--quiet", "--no-compile"]
            # OpenVINO's only further dependency is its telemetry.
            alone = self.pins[:1] if self.target == "openvino" else ()
            subprocess.run([*pip, *(pin for pin in self.pins if pin not in (*alone, *interpreter))], check=True)
            if alone:
                subprocess.run([*pip, "--no-deps", *alone], check=True)
        return python

    def variables(self) -> dict[str, str]:
        """The environment of its probe."""
        variables = {"PYTHONPATH": str(ROOT / "tools"), "ORT_DISABLE_TELEMETRY": "1", "TF_CPP_MIN_LOG_LEVEL": "3"}
        variables |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONWARNINGS": "ignore"}
        if self.target in ("ort-webgpu", "litert-gpu"):
            variables |= {"ORT_WEBGPU_EP_ALLOW_SOFTWARE_ADAPTER": "1", "VK_ICD_FILENAMES": str(software_vulkan())}
        return {**os.environ, **variables}


def conda_create(prefix: Path, *packages: str) -> None:
    tool = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    tool = tool or os.environ.get("MAMBA_EXE") or os.environ.get("CONDA_EXE")
    if tool is None:
        sys.exit(f"micromamba, mamba or conda is needed to fetch {packages[0]}; none is on PATH")
    channel = ["--override-channels", "-c", "conda-forge"]
    subprocess.run([tool, "create", "-y", "-q", "-p", prefix, *channel, *packages], check=True)


def software_vulkan() -> Path:
    """The manifest of Mesa's lavapipe, which stands in for a GPU. Debian 12's own is too old."""
    prefix = ENVIRONMENTS / "lavapipe"
    manifest = prefix / "share/vulkan/icd.d/lvp_icd.x86_64.json"
    if not manifest.exists():
        conda_create(prefix, *pins("lavapipe"))
    return manifest


def pins(name: str) -> tuple[str, ...]:
    return tuple((PINS / f"{name}.txt").read_text().split())


def cpu_releases() -> dict[str, Runtime]:
    """`ort-cpu@X` for each line of ort-releases.txt."""
    runtimes = {}
    for line in (PINS / "ort-releases.txt").read_text().splitlines():
        minor = line.split()[0].partition("==")[2].rpartition(".")[0]
        runtimes[minor] = Runtime(f"ort-cpu@{minor}", f"ort-{minor}", "ort_cpu", tuple(line.split()))
    return runtimes


CPU_RELEASES = cpu_releases()
*OLDER_CPU_RELEASES, NEWEST_CPU_RELEASE = CPU_RELEASES.values()
RUNTIMES = {
    runtime.target: runtime
    for runtime in [
        Runtime("ort-qnn", "qnn", "ort_plugin qnn-htp", pins("qnn"), is_qnn=True),
        Runtime("ort-qnn-cpu", "qnn-cpu", "ort_plugin qnn-cpu", pins("qnn-cpu"), is_qnn=True),
        Runtime("ort-webgpu", "webgpu", "ort_plugin webgpu", pins("webgpu"), units=False),
        Runtime("openvino", "openvino", "openvino_cpu", pins("openvino")),
        Runtime("onnx-tf", "onnx-tf", "onnx_tensorflow", pins("onnx-tf"), newest_opset=17, units=False),
        replace(NEWEST_CPU_RELEASE, target="ort-cpu"),
        *OLDER_CPU_RELEASES,
    ]
}
# Their models are .tflite files; see rig.litert.
LITERT_RUNTIMES = {
    target: Runtime(target, "litert", probe, (*sorted(pins("litert"), key=lambda pin: not pin.startswith(package)),))
    for target, probe, package in [
        ("litert", "litert_kernels builtin", "ai-edge-litert"),
        ("litert-xnnpack", "litert_kernels xnnpack", "ai-edge-litert"),
        ("litert-gpu", "litert_plan", "ai-edge-litert"),
        ("litert-micro", "litert_micro", "tflite-micro"),
        ("ethos-u55", "litert_vela ethos-u55-128", "ethos-u-vela"),
        ("ethos-u65", "litert_vela ethos-u65-256", "ethos-u-vela"),
        ("ethos-u85", "litert_vela ethos-u85-256", "ethos-u-vela"),
    ]
}
