"""Runs clang-tidy on the files and units (scripts/cmake/Units.cmake), skipping those that have passed as they are now.

A file counts as unchanged while it, the project headers that it includes, its flags and the checks are the same.
"""

from __future__ import annotations

import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TIDY = "clang-tidy-19"
# GCC's own flags, and its precompiled header, which Clang cannot read.
FOREIGN = re.compile(r"-Wno-restrict|-Winvalid-pch|-include \S*cmake_pch\S*|-o \S+|-c \S+")


@functools.cache
def included_by(file: Path) -> list[Path]:
    names = re.findall(r'^#include "(.+)"', file.read_text(encoding="utf-8"), re.MULTILINE)
    return [ROOT / name for name in names if (ROOT / name).is_file()]


@functools.cache
def openmp_flags() -> list[str]:
    """Lends Clang GCC's omp.h, without an attribute that it cannot read. Its own would displace other versions'."""
    folder = subprocess.check_output(["g++", "-print-file-name=include"], text=True).strip()
    return ["-idirafter", folder, "-D__malloc__(deallocator)=__malloc__"]


def fingerprint(file: Path, flags: list[str]) -> str:
    seen = {file, ROOT / ".clang-tidy"}
    waiting = [file]
    while waiting:
        found = set(included_by(waiting.pop())) - seen
        seen |= found
        waiting.extend(found)
    digest = hashlib.sha256(" ".join(flags).replace(str(ROOT), "").encode())
    for path in sorted(seen):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def tidy(file: Path, flags: list[str], passed: Path) -> bool:
    stamp = passed / fingerprint(file, flags)
    if stamp.exists():
        return True
    command = [TIDY, "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(file), "--", *flags]
    command += openmp_flags() if "-fopenmp" in flags else []
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with compile_commands.json")
    parser.add_argument("passed", type=Path, help="the folder in which passes are remembered")
    args = parser.parse_args()
    args.passed.mkdir(parents=True, exist_ok=True)

    flags_of = {
        Path(entry["file"]): shlex.split(FOREIGN.sub("", entry["command"]))[1:]
        for entry in json.loads((args.build / "compile_commands.json").read_text(encoding="utf-8"))
        if not Path(entry["file"]).is_relative_to(args.build.resolve()) or Path(entry["file"]).parent.name == "Unity"
    }
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = list(pool.map(lambda file: tidy(file, flags_of[file], args.passed), flags_of))
    return 0 if verdicts and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
