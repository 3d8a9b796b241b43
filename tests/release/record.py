"""Records what a release answers, into a folder named after its version, which test_release.py replays from then on.

At a release, first give each new flag, recipe key and table key a line in commands.txt, and each new part of the header
a use in a new VERSION/use_library.cpp. Copy the header to VERSION/shears/shears.h, build, and run from tests/:

    python3 -m release.record ../build/bin/shears-cli ../build/tests/use_library_VERSION

A release's folder never changes, and neither does any file in files/ that it reads. This script adds:

    answers.jsonl   each command with its exit code, its JSON and the hashes of what it saved
    flags.json      the flags in each command's help
    recipes/        the recipes that it wrote
    library.json    what use_library.cpp answered

The window's settings file, Shears.conf, is copied there after changing each setting; see test_settings.cpp.
"""

import argparse
import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from .answers import HERE, Sandbox, flags_of


def read_commands() -> list[str]:
    lines = (HERE / "commands.txt").read_text(encoding="utf-8").replace("\\\n", "").splitlines()
    return [" ".join(line.split()) for line in lines if line and not line.startswith("#")]


def unused_flags(flags: dict[str, list[str]], commands: list[str]) -> list[str]:
    used = {
        ("" if words[0].startswith("-") else words[0], word) for words in map(shlex.split, commands) for word in words
    }
    return [
        f"{command} {flag}"
        for command in flags
        for flag in flags[command]
        if (command, flag) not in used and not (command and flag in ("-h", "--help"))
    ]


def record(cli: Path, library_user: Path) -> None:
    version = subprocess.run([cli, "--version"], capture_output=True, text=True, check=True).stdout.split()[-1]
    release = HERE / version
    if (release / "answers.jsonl").exists():
        sys.exit(f"{version} is recorded already.")
    answers = []
    with tempfile.TemporaryDirectory() as scratch:
        sandbox = Sandbox(Path(scratch))
        recipes = sandbox.folder / "recipes"
        recipes.mkdir()
        for command in read_commands():
            answers.append({"command": command, **sandbox.answer(cli, command)})
            for recipe in (sandbox.folder / "out").glob("*.shears"):
                shutil.copy(recipe, recipes)
        flags = flags_of(cli)
        if unused := unused_flags(flags, [answer["command"] for answer in answers if answer["exit"] != 2]):
            sys.exit(f"No command that works uses {', '.join(unused)}.")
        shutil.copytree(recipes, release / "recipes", dirs_exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        library = Sandbox(Path(scratch)).answer(library_user)
    lines = [json.dumps(answer, separators=(",", ":")) + "\n" for answer in answers]
    (release / "answers.jsonl").write_text("".join(lines))
    (release / "flags.json").write_text(json.dumps({key: " ".join(flags[key]) for key in flags}, indent=2) + "\n")
    (release / "library.json").write_text(json.dumps(library, indent=2) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("CLI", "USE_LIBRARY"):
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    record(*vars(parser.parse_args()).values())


if __name__ == "__main__":
    main()
