"""Brings the .ts files beside this script up to date with the sources, and lists what is left to translate."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parent.parent
PLAIN_CONTEXT = "opscope::Text"
# The keys of a target's profile whose values core/targets/profile/profile_reader.cpp translates.
PROFILE_PROSE = {"source", "credit", "note", "text", "reason", "remedy"}
# What a translation carries over unchanged: placeholders, {terms}, `code`, options, file patterns and line breaks.
KEPT = re.compile(r"`[^`]*`|\{[^{}]+\}|%[1-9n]|--[a-z][a-z-]*|\*\.\w+|\n")
ACCELERATOR = re.compile(r"&(\w)")


class Key(NamedTuple):
    context: str
    source: str
    comment: str


# None stands for a translation that is missing or unfinished.
Catalogue = dict[Key, str | None]


def read_catalogue(path: Path) -> Catalogue:
    catalogue: Catalogue = {}
    for context in ElementTree.parse(path).iter("context"):
        name = context.findtext("name", "")
        for message in context.iter("message"):
            key = Key(name, message.findtext("source", ""), message.findtext("comment", ""))
            is_finished = message.find("translation[@type]") is None
            catalogue[key] = (message.findtext("translation") or None) if is_finished else None
    return catalogue


def write_catalogue(path: Path, catalogue: Catalogue) -> None:
    """Sorted and without locations, so that moving code does not change the file."""
    root = ElementTree.Element("TS", version="2.1", language=path.stem.removeprefix("opscope_"), sourcelanguage="en")
    contexts: dict[str, ElementTree.Element] = {}
    for key, translation in sorted(catalogue.items()):
        if key.context not in contexts:
            contexts[key.context] = ElementTree.SubElement(root, "context")
            ElementTree.SubElement(contexts[key.context], "name").text = key.context
        message = ElementTree.SubElement(contexts[key.context], "message")
        ElementTree.SubElement(message, "source").text = key.source
        if key.comment:
            ElementTree.SubElement(message, "comment").text = key.comment
        ElementTree.SubElement(message, "translation", {} if translation else {"type": "unfinished"}).text = translation
    ElementTree.indent(root)
    body = ElementTree.tostring(root, encoding="unicode", short_empty_elements=False)
    path.write_text(f'<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE TS>\n{body}\n', encoding="utf-8")


def prose_in(value: object, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for name, member in value.items():
            yield from prose_in(member, name)
    elif isinstance(value, list):
        for item in value:
            yield from prose_in(item)
    elif isinstance(value, str) and key in PROFILE_PROSE:
        yield value


def keys_in_sources(lupdate: str) -> set[Key]:
    with tempfile.TemporaryDirectory() as folder:
        found = Path(folder, "found.ts")
        command = [lupdate, "-silent", "-I", "core", "-I", ".", "core", "ui", "app", "-ts", str(found)]
        run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
        if run.returncode != 0:
            sys.exit(run.stderr)
        # lupdate loses the namespace after some declarations that it cannot parse, such as an operator().
        keys = {key._replace(context="opscope::" + key.context.split("::")[-1]) for key in read_catalogue(found)}
    for profile in ROOT.glob("resources/targets/**/*.json"):
        keys |= {Key(PLAIN_CONTEXT, text, "") for text in prose_in(json.loads(profile.read_bytes()))}
    return keys


def kept_parts(text: str) -> Counter[str]:
    return Counter(KEPT.findall(text) + ["&" + letter.upper() for letter in ACCELERATOR.findall(text)])


def faults(catalogue: Catalogue, wanted: set[Key]) -> Iterator[str]:
    for key in sorted(wanted | catalogue.keys()):
        translation = catalogue.get(key)
        if key not in wanted:
            yield f"no longer in the sources: {key.source!r}"
        elif translation is None:
            yield f"not translated: {key.source!r}"
        elif kept_parts(translation) != kept_parts(key.source):
            yield f"placeholders, code or accelerator differ: {key.source!r} -> {translation!r}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change no file")
    parser.add_argument("--lupdate", default="/usr/lib/qt6/bin/lupdate", help="Qt's program of that name")
    arguments = parser.parse_args()
    wanted = keys_in_sources(arguments.lupdate)
    status = 0
    for path in sorted(ROOT.glob("translations/opscope_*.ts")):
        catalogue = read_catalogue(path)
        if not arguments.check:
            # A text that moved to another class keeps its translation.
            known = {(key.source, key.comment): text for key, text in catalogue.items() if text}
            catalogue = {key: catalogue.get(key) or known.get((key.source, key.comment)) for key in wanted}
            write_catalogue(path, catalogue)
        for fault in faults(catalogue, wanted):
            print(f"{path.relative_to(ROOT)}: {fault}", file=sys.stderr)
            status = 1
    if status != 0:
        print("Run ./dev translations, then fill in what it lists; see docs/dev/translating.md.", file=sys.stderr)
    return status


if __name__ == "__main__":
    sys.exit(main())
