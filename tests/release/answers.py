"""Runs a program on a copy of files/, and turns what it prints and saves into an answer that can be stored."""

import ast
import hashlib
import json
import math
import re
import shlex
import shutil
import struct
import subprocess
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
# The values of these keys are sentences or timings. Only their types are stored, and whether a list has any items.
UNSTABLE_KEYS = {"warnings", "notes", "message", "reason", "format_reason", "what", "seconds"}
# Processors round differently.
TOLERANCE = 1e-4


class Sandbox:
    """Commands run one after another in the same folder, so each can read what earlier ones saved under out/."""

    def __init__(self, folder: Path) -> None:
        self.folder = shutil.copytree(HERE / "files", folder / "files")
        (self.folder / "out").mkdir()
        (self.folder / "weightless").mkdir()
        shutil.copy(self.folder / "legacy/model.pdmodel", self.folder / "weightless")

    def answer(self, program: Path, arguments: str = "") -> dict[str, Any]:
        before = self.contents()
        words = shlex.split(arguments)
        done = subprocess.run([program, *words], cwd=self.folder, capture_output=True, encoding="utf-8", check=False)
        after = self.contents()
        changed = sorted(name for name in before | after if before.get(name) != after.get(name))
        answer: dict[str, Any] = {"exit": done.returncode, "complains": done.stderr != ""}
        if not words:
            answer["lines"] = done.stdout.splitlines()
        elif "--json" in words and done.stdout:
            answer["json"] = without_wording(json.loads(done.stdout))
        else:
            answer["prints"] = done.stdout != ""
        return answer | {"changed": [[name, self.summary_of(name)] for name in changed]}

    def contents(self) -> dict[str, bytes]:
        files = (path for path in self.folder.rglob("*") if path.is_file())
        return {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in files}

    def summary_of(self, name: str) -> Any:
        path = self.folder / name
        if not path.exists():
            return "removed"
        # Recipes are kept whole instead. A conversion or a folding may pick other ops in a later release.
        if path.suffix == ".shears" or name.startswith("out/rewritten/"):
            return "written"
        if path.suffix == ".npz":
            with zipfile.ZipFile(path) as archive:
                return {member: summary_of_array(archive.read(member)) for member in archive.namelist()}
        return hashlib.sha256(path.read_bytes()).hexdigest()[:16]


def summary_of_array(npy: bytes) -> dict[str, Any]:
    start = 10 + struct.unpack_from("<H", npy, 8)[0]
    header = ast.literal_eval(npy[10:start].decode())
    code = {"<f4": "<f", "<i4": "<i", "<i8": "<q", "|b1": "?"}[header["descr"]]
    elements = [round(element, 6) for (element,) in struct.iter_unpack(code, npy[start:])]
    return {"dtype": header["descr"], "shape": list(header["shape"]), "sample": elements[:: len(elements) // 7 + 1]}


def without_wording(value: Any) -> Any:
    if isinstance(value, list):
        return [without_wording(item) for item in value]
    if isinstance(value, dict):
        return {key: kind_of(item) if key in UNSTABLE_KEYS else without_wording(item) for key, item in value.items()}
    return value


def kind_of(value: Any) -> Any:
    """An empty list may gain sentences, since keys may be added; one that had some must not lose them all."""
    return {"type": type(value).__name__} | ({"filled": True} if isinstance(value, list) and value else {})


def differences(recorded: Any, now: Any, path: str = "") -> Iterator[str]:
    """Tells where `now` breaks with what was recorded. It may have more keys."""
    if isinstance(recorded, dict) and isinstance(now, dict):
        for key, value in recorded.items():
            yield from differences(value, now[key], f"{path}/{key}") if key in now else [f"{path}/{key} is gone"]
    elif isinstance(recorded, list) and isinstance(now, list) and len(recorded) == len(now):
        for index, (old, new) in enumerate(zip(recorded, now, strict=True)):
            yield from differences(old, new, f"{path}/{index}")
    elif isinstance(recorded, float) and isinstance(now, float):
        if not math.isclose(recorded, now, rel_tol=TOLERANCE, abs_tol=TOLERANCE):
            yield f"{path} was {recorded}, and is {now}"
    elif type(recorded) is not type(now) or recorded != now:
        yield f"{path} was {json.dumps(recorded)}, and is {json.dumps(now)}"


def flags_of(cli: Path) -> dict[str, list[str]]:
    """Lists the flags in the help of each command, and under "" those of the program itself."""

    def help_of(command: str) -> str:
        return subprocess.run([cli, *command.split(), "--help"], capture_output=True, text=True, check=True).stdout

    commands = re.findall(r"^  (\w+)  ", re.split("(?i)subcommands:", help_of(""))[1], re.MULTILINE)
    # Versions of CLI11 differ in the spaces before and between flags.
    flags = re.compile(r"^ {2,10}(-[^ ,]+(?:, *-[^ ,]+)*)", re.MULTILINE)
    spellings = {command: flags.findall(help_of(command)) for command in ["", *commands]}
    return {command: re.split(", *", ",".join(found)) for command, found in spellings.items()}
