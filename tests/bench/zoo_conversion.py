"""Converts the zoo's vision models and a few others, and gives each .daq to the independent checker.

Arguments name the models to try.
"""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from harness import (
    ANSWERS,
    FINDING,
    TOOLS,
    Command,
    print_table,
    program,
    published_models,
    run,
    vision_models,
    zoo_model,
)

API_LEVELS = (27, 28, 29)


def models() -> list[Path]:
    """The 24 vision models first."""
    published = [model for model in published_models() if model.stem in ("mnist_cntk", "ultraface_rfb_320")]
    return [*vision_models(), *published, zoo_model("vit"), zoo_model("mobilenet_v2_qdq")]


def checker_report(daq: Path, api: int, model: Path | None) -> dict[str, Any]:
    """What the checker says of the file at this level; with a model, of its values too."""
    command: Command = [sys.executable, TOOLS / "daq_check.py", daq, "--api", str(api), "--json"]
    return dict(json.loads(run([*command, "--onnx", model] if model else command, allowed=None).out))


def row(model: Path, folder: Path) -> list[object]:
    """The verdicts by level, then the figures at the last one."""
    daq = folder / "model.daq"
    verdicts: list[str] = []
    report: dict[str, Any] = {}
    compared = b""
    for api in API_LEVELS:
        target = f"daq-api{api}"
        command: Command = [program("opscope-cli"), "convert", model, "-o", daq, "--target", target, "--no-verify"]
        if run(command, allowed=ANSWERS).exit_code == FINDING:
            verdicts.append("refused")
        elif daq.read_bytes() == compared:
            # The values of this very file have been compared; that it loads at this level remains to be seen.
            loads = checker_report(daq, api, None)["verdict"]
            verdicts.append(report["verdict"] if loads == "PASS" else loads)
        else:
            report, compared = checker_report(daq, api, model), daq.read_bytes()
            verdicts.append(report["verdict"])
    if verdicts[-1] == "refused":
        return [model.stem, *verdicts, "", "", ""]
    source_macs = json.loads(run([program("opscope-cli"), "info", model, "--format", "json"]).out)["macs"]
    error = max((comparison["error"] for comparison in report["comparisons"]), default=float("nan"))
    return [model.stem, *verdicts, report["layers"], f"{(report['macs'] or 0) / source_macs:.2f}", f"{error:.1e}"]


def main() -> None:
    """Prints the table."""
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for model in models():
            if model.stem in (sys.argv[1:] or [model.stem]):
                rows.append(row(model, Path(folder)))
                print(*rows[-1], file=sys.stderr)
    print_table(["Model", *(f"API {api}" for api in API_LEVELS), "Layers", "MACs / source's", "Error"], rows)


if __name__ == "__main__":
    main()
