"""Write quantized and fused forms of models into ZOO/variants/, with ONNX Runtime's own tools.

A NAME is a model, for all of its forms in the set, or one form, as in minilm.fuse.dynamic: the model, and then the
steps in order. The default is the whole set. Existing files are skipped.

  float            the source of the others
  int4             of smollm2 only: what onnxruntime-genai's builder writes for the CPU
  qdq_s8           QDQ with the tool's defaults
  qdq_u8, qdq_a16  QDQ by the recipe for QNN; below opset 21, 16 bits take com.microsoft's Q and DQ
  qoperator        QLinearConv, and com.microsoft's QLinearAdd, QGemm and the like
  dynamic          MatMulInteger; after `fuse` also QAttention
  nbits            MatMulNBits and GatherBlockQuantized: 4 bits, in blocks of 32
  fuse             a BERT's Attention, SkipLayerNormalization, BiasGelu and EmbedLayerNormalization
  basic, extended, all
                   what a session's optimiser leaves at that level; the layouts of `all` depend on the processor
  ort              last, after one of those three: an .ort file, beside the same model as ONNX

Every ONNX file is bare: it declares no sizes but its inputs'. The scales come from one sample of noise, so the
structure is real and the accuracy is not. Run this through `./dev variants`, which installs what it needs.
"""

import argparse
import logging
import sys
import tempfile
import time
import traceback
from pathlib import Path

import onnx
from variants.sources import FORMS, SOURCES
from variants.steps import OPTIMISERS, STEPS, forget_shapes


def is_form(name: str) -> bool:
    if name in SOURCES or f"{name}.float" in SOURCES:
        return True
    earlier, _, step = name.rpartition(".")
    if step == "ort":
        return earlier.rpartition(".")[2] in OPTIMISERS and is_form(earlier)
    return step in STEPS and not earlier.endswith(".ort") and is_form(earlier)


def before(name: str, zoo: Path) -> Path:
    """The file to which the last step of the name applies."""
    earlier = name.rpartition(".")[0]
    return make(earlier if "." in earlier else f"{earlier}.float", zoo)


def make(name: str, zoo: Path) -> Path:
    """Makes the form, and those on the way to it. A file appears only once it is complete."""
    target = zoo / "variants" / (name if name.endswith(".ort") else f"{name}.onnx")
    if target.exists():
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=target.parent) as scratch:
        draft = Path(scratch, target.name)
        if target.suffix == ".ort":
            make(target.stem, zoo)
            OPTIMISERS[target.stem.rpartition(".")[2]](before(target.stem, zoo), draft)
        else:
            if name in SOURCES:
                model = SOURCES[name](zoo, Path(scratch))
            else:
                # The quantizers write beside their input.
                source = Path(scratch, "source.onnx")
                source.hardlink_to(before(name, zoo))
                STEPS[name.rpartition(".")[2]](source, draft)
                model = onnx.load(draft)
            forget_shapes(model)
            onnx.save(model, draft)
        draft.rename(target)
    return target


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("zoo", type=Path, metavar="ZOO")
    parser.add_argument("names", nargs="*", metavar="NAME", default=list(FORMS))
    args = parser.parse_args()
    if unknown := [name for name in args.names if not is_form(name)]:
        parser.error(f"unknown: {' '.join(unknown)}; the models are {' '.join(FORMS)}, and --help lists the steps")
    logging.disable(logging.WARNING)
    ok = True
    for name in args.names:
        for form in [f"{name}.{steps}" for steps in FORMS[name].split()] if name in FORMS else [name]:
            start = time.monotonic()
            try:
                print(f"{make(form, args.zoo).name}: {time.monotonic() - start:.1f} s", flush=True)
            except Exception:
                traceback.print_exc()
                print(f"{form} could not be made", file=sys.stderr, flush=True)
                ok = False
    return 0 if ok else 1


if __name__ == "__main__":
    raise SystemExit(main())
