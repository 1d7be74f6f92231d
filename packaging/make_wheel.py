"""Makes the wheel: the install tree, with every library and font that it needs but the C library, and the module."""

import argparse
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Nothing is painted with OpenGL, so no plug-in that would load the system's drivers is among them.
PLUGINS = (
    "platforms/libqxcb.so",
    "platforms/libqoffscreen.so",
    "platforminputcontexts/*.so",
    "iconengines/*.so",
    "imageformats/*.so",
)
FONTS = (
    "dejavu/DejaVuSans.ttf",
    "dejavu/DejaVuSans-Bold.ttf",
    "dejavu/DejaVuSansMono.ttf",
    "dejavu/DejaVuSansMono-Bold.ttf",
    "wqy/wqy-microhei.ttc",
)


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def system_libraries(binaries: list[Path], tree: Path) -> set[Path]:
    """What the binaries load from outside the tree, other than the C library's files."""
    c_library = {Path(line).name for line in output_of("dpkg-query", "--listfiles", "libc6").splitlines()}
    held = {path.name for path in tree.rglob("*.so*")}
    listed = output_of("ldd", *binaries)
    if missing := set(re.findall(r"(\S+) => not found", listed)):
        sys.exit(f"These libraries are not installed: {', '.join(sorted(missing))}")
    return {path for path in map(Path, re.findall(r"=> (/\S+)", listed)) if path.name not in c_library | held}


def copy(source: Path, target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    return shutil.copyfile(source, target)


def add_qt(tree: Path, plugins: Path) -> list[Path]:
    """Returns the system's files that were copied."""
    private = tree / "lib/opscope"
    sources = [path for pattern in PLUGINS for path in plugins.glob(pattern)]
    programs = [*(tree / "bin").iterdir(), private / "opscope-worker"]
    libraries = system_libraries([*programs, *sources], tree)
    binaries = [copy(path, private / "plugins" / path.relative_to(plugins)) for path in sources]
    binaries += [copy(path, private / path.name) for path in libraries]
    for binary in binaries + programs:
        # Unlike a RUNPATH, an RPATH comes before LD_LIBRARY_PATH, where a conda environment may put another Qt.
        way_up = "/.." * len(binary.parent.relative_to(tree).parts)
        output_of("patchelf", "--force-rpath", "--set-rpath", f"$ORIGIN{way_up}/lib/opscope", binary)
    (tree / "bin/qt.conf").write_text("[Paths]\nPrefix = ../lib/opscope\nPlugins = plugins\n")
    return [*sources, *libraries]


def add_fonts(tree: Path) -> list[Path]:
    fonts = [Path("/usr/share/fonts/truetype", name) for name in FONTS]
    for file in [*fonts, ROOT / "packaging/fonts.conf"]:
        copy(file, tree / "share/fonts" / file.name)
    return fonts


def add_licences(files: list[Path], folder: Path) -> None:
    # Debian 12 records some of /usr/lib as /lib.
    owners = output_of("dpkg-query", "--search", *(f"*{str(path.resolve()).removeprefix('/usr')}" for path in files))
    packages = sorted({line.split(":")[0] for line in owners.splitlines()})
    for package in packages:
        copy(Path("/usr/share/doc", package, "copyright"), folder / package / "copyright")
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    with (folder / "README").open("a") as index:
        index.write(
            "\nThe wheel also holds files of these Debian packages. `apt-get source` fetches their sources.\n\n"
        )
        index.write(output_of("dpkg-query", "--show", "--showformat=${Package} ${Version}\n", *packages))


def add_record(stage: Path, version: str) -> None:
    tag = f"py3-none-manylinux_{platform.libc_ver()[1].replace('.', '_')}_{platform.machine()}"
    record = stage / f"opscope-{version}.dist-info"
    copy(ROOT / "LICENSE", record / "LICENSE")
    (record / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: opscope\nRoot-Is-Purelib: false\nTag: {tag}\n")
    (record / "entry_points.txt").write_text(
        "[console_scripts]\nopscope = opscope._programs:window\nopscope-cli = opscope._programs:command_line\n"
    )
    (record / "METADATA").write_text(
        f"Metadata-Version: 2.1\nName: opscope\nVersion: {version}\n"
        "Summary: Inspector and converter for neural networks that ship to phones and edge chips\n"
        "License: GPL-3.0-or-later\nRequires-Python: >=3.10\nDescription-Content-Type: text/markdown\n\n"
        + (ROOT / "README.md").read_text("utf-8"),
        "utf-8",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder, which gets the wheel")
    build = parser.parse_args().build
    with tempfile.TemporaryDirectory(dir=build) as folder:
        stage = Path(folder).resolve()
        tree = shutil.copytree(ROOT / "python/opscope", stage / "opscope") / "tree"
        output_of("cmake", "--install", build, "--strip", "--prefix", tree)
        plugins = Path(output_of("qtpaths6", "--query", "QT_INSTALL_PLUGINS").strip())
        add_licences(add_qt(tree, plugins) + add_fonts(tree), tree / "share/doc/opscope/licenses")
        add_record(stage, output_of(tree / "bin/opscope-cli", "--version").split()[1])
        subprocess.run([sys.executable, "-m", "wheel", "pack", "--dest-dir", build, stage], check=True)


if __name__ == "__main__":
    main()
