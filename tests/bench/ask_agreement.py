"""Whether `check --ask` says what the same runtimes say through their Python packages, which the rig asks.

  ./dev bench ask_agreement [--every N] [--cached] [--targets ID...] [--models PATH...]

It takes every Nth of ONNX's node tests, and the published models or the given ones. It exits 1 on any difference.
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from harness import TOOLS, print_table, program, published_models, run

sys.path.insert(0, str(TOOLS))

from rig.answers import Answer, answers
from rig.cases import files, node_tests
from rig.runtimes import RUNTIMES, Runtime


def differences(runtime: Runtime, report: dict[str, Any], answer: Answer) -> list[str]:
    if "error" in report or answer.outcome == "crashed":
        return [] if "error" in report and answer.outcome != "loads" else [report.get("error", "it did not crash")]
    loads = all(problem["code"] != "runtime-does-not-load" for problem in report["problem_codes"])
    if loads != (answer.outcome == "loads"):
        return [f"it {'loads' if loads else 'does not load'}, but the probe says: {answer.outcome} {answer.detail}"]
    found = []
    for node, letter in zip(report["nodes"], answer.nodes, strict=False):
        if node["code"] == "not-answered":
            continue
        # A node that holds a graph takes the worst verdict in it, and the probe does not look there.
        is_left = node["status"] == "unsupported" or node["code"] == "quantizes-port"
        if letter == ("t" if is_left else "h") and not (is_left and node["op"] in ("If", "Loop", "Scan")):
            found.append(f"node {node['index']} ({node['op']}) is {node['status']}, but the probe says `{letter}`")
    if loads and report["passes"] and set(answer.made) - {"QuantizeLinear", "DequantizeLinear"}:
        found.append(f"it passes, but the runtime leaves {answer.made} on the CPU")
    if loads and not report["passes"] and "h" not in answer.nodes and not answer.made:
        found.append("it fails, but the probe names nothing on the CPU")
    if loads and runtime.is_qnn and not report["inner_nodes"] and len(report["partitions"]) != answer.partitions:
        found.append(f"{len(report['partitions'])} partitions, but the probe has {answer.partitions}")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="0 for no node test")
    parser.add_argument("--cached", action="store_true", help="leave out what the rig has not yet asked")
    parser.add_argument("--targets", nargs="+", default=["ort-qnn", "ort-webgpu", "openvino"], choices=RUNTIMES)
    parser.add_argument("--models", nargs="+", type=Path)
    args = parser.parse_args()
    cases = (node_tests()[:: args.every] if args.every else []) + files(args.models or published_models())

    rows = []
    for runtime in (RUNTIMES[target] for target in args.targets):
        environment = runtime.variables() | {"VIRTUAL_ENV": str(runtime.python().parents[1])}
        answered, differing = answers(runtime, cases, ask=not args.cached), 0
        for case, answer in answered:
            options = ["--target", runtime.target, "--ask", "--format=json"]
            result = run([program("opscope-cli"), "check", case.path, *options], environment, allowed=None)
            found = differences(runtime, json.loads(result.out) if result.out else {"error": result.err}, answer)
            differing += bool(found)
            for line in found[:3]:
                print(f"{runtime.target}, {case.name}: {line.strip()}", file=sys.stderr)
        rows.append((runtime.target, runtime.release, len(answered), differing))
    print_table(["target", "runtime", "models", "differing"], rows)
    sys.exit(any(row[3] or not row[2] for row in rows))


if __name__ == "__main__":
    main()
