"""Has the compiler of another system read the programs' sources, with this system's headers of the libraries.

It builds nothing, so it finds what is spelt in a way that only Linux and libstdc++ accept, and no more.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Only these are lent from /usr/include, so that a header of Linux itself is not found.
LIBRARIES = [
    "fmt",
    "tl",
    "nlohmann",
    "CLI",
    "google",
    "onnx",
    "re2",
    "yaml-cpp",
    "oneapi",
    "simdjson.h",
    "zip*.h",
    "dnnl*",
]
# Reading these again for each file would take most of the time.
COMMON = ["algorithm", "filesystem", "fstream", "functional", "map", "ranges", "unordered_map", "fmt/format.h"]
WINDOW = ["QBoxLayout", "QCoreApplication", "QMouseEvent", "QPainter", "QWidget"]


def own_flags(command: str) -> list[str]:
    words = shlex.split(command)
    flags = [word for word in words if word.startswith(("-I", "-D"))]
    return flags + [f"-isystem{words[i + 1]}" for i, word in enumerate(words) if word == "-isystem"]


def sources_in(file: Path) -> list[Path]:
    """A unit (scripts/cmake/Units.cmake) stands for the files that it includes."""
    if file.parent.name != "Unity":
        return [file]
    return [Path(name) for name in re.findall(r'^#include "(.+)"', file.read_text(encoding="utf-8"), re.MULTILINE)]


def precompile(compiler: list[str], flags: list[str], header: Path, names: list[str]) -> list[str]:
    header.write_text("".join(f"#include <{name}>\n" for name in names), encoding="utf-8")
    subprocess.run([*compiler, *flags, "-x", "c++-header", header, "-o", f"{header}.gch"], check=True)
    return ["-include", str(header)]


def is_accepted(command: list[str]) -> bool:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        errors = [line for line in done.stderr.splitlines() if "error" in line]
        print(command[-1], *errors[:5], sep="\n    ", flush=True)
    return done.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with compile_commands.json")
    parser.add_argument("compiler", type=shlex.split, help="its command, with any flags")
    parser.add_argument("parts", nargs="*", default=["app", "core", "ui"], help="files or folders")
    args = parser.parse_args()

    flags_of = {
        entry["file"]: own_flags(entry["command"])
        for entry in json.loads((args.build / "compile_commands.json").read_text(encoding="utf-8"))
        if any(source.is_relative_to(ROOT / part) for source in sources_in(Path(entry["file"])) for part in args.parts)
    }
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(os.cpu_count()) as pool:
        lent = Path(name)
        for path in (path for pattern in LIBRARIES for path in Path("/usr/include").glob(pattern)):
            (lent / path.name).symlink_to(path)
        compiler = [*args.compiler, "-std=c++20", "-DNDEBUG", "-fPIC", "-w", f"-isystem{lent}"]
        headers: dict[bool, list[str]] = {}
        commands = []
        for file, flags in flags_of.items():
            has_widgets = "-DQT_WIDGETS_LIB" in flags
            if has_widgets not in headers:
                shared = [flag for flag in flags if flag.startswith("-isystem")] + ["-DFMT_SHARED"]
                names = COMMON + WINDOW if has_widgets else COMMON
                headers[has_widgets] = precompile(compiler, shared, lent / f"common{len(headers)}.h", names)
            commands.append([*compiler, *flags, *headers[has_widgets], "-fsyntax-only", file])
        verdicts = list(pool.map(is_accepted, commands))
    print(f"{args.compiler[0]} accepts {sum(verdicts)} of {len(verdicts)} units.")
    return 0 if verdicts and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
