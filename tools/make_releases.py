"""Write the profiles ort-cpu and ort-cpu@X from the releases in packaging/runtimes/ort-releases.txt, which it installs.

    make_releases.py           write the files
    make_releases.py --check   exit 1 if they differ from what would be written

The newest release is ort-cpu.json, in which only `version`, `reads`, `typeSets` and `operators` are written. Each
earlier one extends the one after it, and takes the limits that no registry shows from releases/limits.json.
"""

import argparse
import json
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from releases.loading import Bounds, add_bodies, measure_bounds, probe_registry
from releases.registry import Registry, read_registry
from releases.rows import TYPE_SETS, Row, Table, kernel_rows, operator_rows, schema_rules, table_of, with_domain
from rig.answers import Probe
from rig.runtimes import CPU_RELEASES, ROOT, Runtime

FOLDER = ROOT / "resources" / "targets"
LIMITS = Path(__file__).with_name("releases") / "limits.json"
PROBED = "The kernels of the next release that a running ONNX Runtime loads"
WIDTH = 120


@dataclass
class Release:
    minor: str
    runtime: Runtime
    bounds: Bounds
    registry: Registry
    table: Table
    is_probed: bool

    def facts(self) -> Row:
        opsets = {domain or "ai.onnx": opset for domain, opset in self.bounds.opsets.items()}
        version = self.runtime.release.rpartition("-")[2]
        return {"version": version, "reads": {"ir": self.bounds.ir, "opsets": opsets}, "typeSets": TYPE_SETS}


def releases() -> list[Release]:
    """The newest comes first."""
    found: list[Release] = []
    for minor, runtime in reversed(CPU_RELEASES.items()):
        own = read_registry(runtime)
        with Probe(runtime) as probe, Probe(found[-1].runtime if found else runtime) as later:
            bounds = measure_bounds(probe, {domain for domain, _ in own or found[-1].registry})
            registry = own or probe_registry(probe, bounds, later, found[-1].registry)
            add_bodies(probe, registry)
        found.append(Release(minor, runtime, bounds, registry, table_of(registry, bounds), own is None))
    return found


def newest_profile(release: Release) -> Row:
    profile: Row = json.loads((FOLDER / "ort-cpu.json").read_bytes())
    return profile | release.facts() | {"operators": kernel_rows(release.table, release.table, release.bounds)}


def earlier_profile(release: Release, later: Release, extends: str) -> Row:
    def as_read(operator: tuple[str, str]) -> dict[int, str]:
        newest = release.bounds.opsets.get(operator[0], 0)
        return {opset: types for opset, types in later.table.get(operator, {}).items() if opset <= newest}

    changed = [operator for operator, types in release.table.items() if types != as_read(operator)]
    limits = []
    for operator in sorted(release.table):
        inherited = set(schema_rules(later.registry, operator)) if operator in later.table else set()
        if rules := [rule for rule in schema_rules(release.registry, operator) if rule not in inherited]:
            limits.append({"ops": operator[1], **with_domain(operator[0]), "rules": rules})
    profile = {
        "profile": 1,
        "name": f"ONNX Runtime {release.minor} (CPU)",
        "extends": extends,
        "source": PROBED if release.is_probed else "",
        "evidence": "measured",
        **release.facts(),
        "kernels": kernel_rows(release.table, changed, release.bounds),
        "unsupported": operator_rows(later.table.keys() - release.table.keys()),
        "limits": limits + json.loads(LIMITS.read_bytes()).get(release.minor, []),
    }
    used = json.dumps(profile["kernels"]).replace('"', " ").split()
    profile["typeSets"] = {name: types for name, types in TYPE_SETS.items() if name in used}
    return {key: value for key, value in profile.items() if value}


def laid_out(value: object, indent: int, taken: int = 0) -> str:
    """On one line if it fits, and else with a line for each member."""
    line = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, dict | list) or indent + taken + len(line) < WIDTH:
        return line
    joint = ",\n" + " " * (indent + 2)
    if isinstance(value, list):
        return "[" + joint[1:] + joint.join(laid_out(each, indent + 2) for each in value) + "]"
    members = dict(value)
    if isinstance(members.get("ops"), str) and len(members["ops"]) > WIDTH - 20:
        members["ops"] = textwrap.wrap(members["ops"], WIDTH - 14)
    lines = [f'"{key}": {laid_out(each, indent + 1, len(key) + 4)}' for key, each in members.items()]
    return "{" + joint[:-1].join(lines) + "}"


def profile_text(profile: Row) -> str:
    lines = [f'  "{key}": {laid_out(value, 2, len(key) + 4)}' for key, value in profile.items()]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def files() -> Iterator[tuple[Path, str]]:
    known = releases()
    yield FOLDER / "ort-cpu.json", profile_text(newest_profile(known[0]))
    for later, release in pairwise(known):
        extends = "ort-cpu" if later is known[0] else later.runtime.target
        yield FOLDER / f"{release.runtime.target}.json", profile_text(earlier_profile(release, later, extends))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--check", action="store_true", help="change no file")
    checks = parser.parse_args().check
    stale = [(path, text) for path, text in files() if not path.exists() or path.read_text("utf-8") != text]
    for path, text in stale:
        print(path.relative_to(ROOT))
        if not checks:
            path.write_text(text, "utf-8")
    return int(checks and bool(stale))


if __name__ == "__main__":
    sys.exit(main())
