"""Put models to a real runtime, and list where a target's profile disagrees with it.

  measure.py ort-qnn --seeds 0:10 --ops Conv Resize    drawn nodes and QDQ units: Conv.3, Conv.q3
  measure.py ort-qnn --node-tests                      ONNX's node tests
  measure.py ort-qnn --models FILE_OR_FOLDER...        whole models, node by node
  measure.py litert-gpu --seeds 0:10 --ops CONV_2D     for LiteRT's targets, the models are .tflite files

A runtime is installed when it is first asked, into OPSCOPE_RUNTIMES. Its answers are kept in OPSCOPE_ANSWERS, by the
model's hash and the runtime's release, and the drawn models in models/ there. Both are in the cache folder by default.
Run this through `./dev measure`.
"""

import argparse
from pathlib import Path

from rig import listing
from rig.answers import answers
from rig.cases import FIRST_FRESH_SEED, Case, drawn_case, drawn_names, files, node_tests, pinned
from rig.comparison import compare
from rig.litert import cases as litert_cases
from rig.litert import comparison as litert_comparison
from rig.recipes import RECIPES
from rig.runtimes import LITERT_RUNTIMES, MODELS, RUNTIMES


def seed_range(text: str) -> range:
    start, _, stop = text.rpartition(":")
    seeds = range(int(start or 0), int(stop))
    if not 0 <= seeds.start < seeds.stop <= FIRST_FRESH_SEED:
        raise argparse.ArgumentTypeError(f"give FROM:TO between 0 and {FIRST_FRESH_SEED}; later seeds are kept fresh")
    return seeds


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    targets = [*RUNTIMES, *LITERT_RUNTIMES]
    parser.add_argument("target", choices=targets, metavar="TARGET", help=", ".join(targets))
    parser.add_argument("--seeds", type=seed_range, metavar="FROM:TO", help="draw a node of each operator for each")
    parser.add_argument("--form", choices=["plain", "qdq"], help="draw only single nodes, or only QDQ units")
    parser.add_argument("--node-tests", action="store_true", help="take ONNX's node tests")
    parser.add_argument("--traps", action="store_true", help="for LiteRT: take the files that each ask one question")
    parser.add_argument("--models", nargs="+", type=Path, default=[], metavar="PATH", help="take whole models")
    parser.add_argument("--pin", action="store_true", help="first give sizes to what their inputs leave open")
    parser.add_argument("--ops", nargs="+", default=[], metavar="OP", help="only these operators")
    parser.add_argument("--profile", metavar="FILE", help="judge by this file, not by the built-in profile")
    parser.add_argument("--cached", action="store_true", help="leave out what the runtime has not yet been asked")
    parser.add_argument("--examples", type=int, default=3, metavar="N", help="for each kind; 3 by default")
    parser.add_argument("--list", action="store_true", help="print every case with the runtime's answer")
    parser.add_argument("--features", action="store_true", help="print what each operator was never taken with")
    args = parser.parse_args()
    if not (args.seeds or args.node_tests or args.models or (args.traps and args.target in LITERT_RUNTIMES)):
        parser.error("give --seeds, --node-tests or --models")
    is_litert = args.target in LITERT_RUNTIMES
    if is_litert and any((args.form, args.node_tests, args.pin, args.profile, args.list, args.features)):
        parser.error("LiteRT's targets take only --seeds, --traps, --models, --ops, --cached and --examples")
    if not args.node_tests and (unknown := set(args.ops) - set(litert_cases.OPERATORS if is_litert else RECIPES)):
        parser.error(f"no recipe draws {' '.join(sorted(unknown))}")
    if missing := [str(path) for path in args.models if not path.exists()]:
        parser.error(f"not found: {' '.join(missing)}")
    return args


def small_cases(args: argparse.Namespace) -> list[Case]:
    runtime, drawable = RUNTIMES[args.target], RECIPES.keys() & set(args.ops or RECIPES)
    names = drawn_names(runtime, args.seeds, drawable) if args.seeds and drawable else []
    names = [name for name in names if args.form in (None, "qdq" if ".q" in name else "plain")]
    drawn = [drawn_case(runtime, name, MODELS) for name in names]
    return drawn + (node_tests(args.ops) if args.node_tests else [])


def measure_litert(args: argparse.Namespace) -> None:
    drawn = litert_cases.drawn_cases(args.seeds or (), MODELS, args.ops)
    drawn += litert_cases.trap_cases(MODELS).values() if args.traps else []
    for cases in filter(None, (drawn, files(args.models, "*.tflite"))):
        comparisons = litert_comparison.compare(LITERT_RUNTIMES[args.target], cases, ask=not args.cached)
        litert_comparison.print_disagreements(comparisons, args.examples)


def main() -> None:
    args = arguments()
    if args.target in LITERT_RUNTIMES:
        measure_litert(args)
        return
    runtime = RUNTIMES[args.target]
    models = [pinned(case, MODELS) if args.pin else case for case in files(args.models)]
    for cases in filter(None, (small_cases(args), models)):
        answered = answers(runtime, cases, ask=not args.cached)
        comparisons = compare(runtime, answered, args.profile or args.target)
        if not cases[0].op:
            listing.print_models(comparisons, args.examples)
        elif args.list:
            listing.print_every_case(comparisons)
        elif args.features:
            listing.print_features(comparisons)
        else:
            listing.print_cases(comparisons, args.examples)
        listing.print_tally(comparisons)


if __name__ == "__main__":
    main()
