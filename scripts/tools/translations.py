"""Collects all text for people into the .ts files, and checks their translations.

lupdate finds what the window passes to `tr`. The core has no Qt, so its literals, and the sentences of the back ends'
rules, are found here and handed to lupdate under the context "core". The exit code is 1 if a translation is missing or
faulty.
"""

from __future__ import annotations

import argparse
import re
import shutil
import string
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
CORE_CONTEXT = "core"
# To people who use Paddle this word means pruning channels. A cut is 截取 or 裁剪.
MISLEADING = "剪枝"
# "{1:.0}" prints none of a text. That is how a translation drops "is" or "are" on purpose.
LEFT_OUT = ".0"

TOKEN = re.compile(
    r"""//[^\n]* | /\*.*?\*/ | R"(\w*)\(.*?\)\1" | "(?:\\.|[^"\\])*" | \d[\w.']* | '(?:\\.|[^'\\])+' | \w+ | \S""",
    re.VERBOSE | re.DOTALL,
)
Tokens = list[str]


@dataclass(frozen=True)
class Message:
    context: str
    source: str
    translation: str
    is_finished: bool


def tokens_of(code: str) -> Tokens:
    return [match[0] for match in TOKEN.finditer(code) if not match[0].startswith(("//", "/*"))]


def calls_in(tokens: Tokens) -> Iterator[tuple[str, list[Tokens]]]:
    """Each name before parentheses, with its arguments or parameters. What is nested in those is left out of them."""
    open_brackets: list[tuple[str, list[Tokens]]] = []
    for before, token in zip(["", *tokens], tokens, strict=False):
        if token in ("(", "[", "{"):
            open_brackets.append((before if token == "(" else "", [[]]))
        elif not open_brackets:
            continue
        elif token in (")", "]", "}"):
            yield open_brackets.pop()
        elif token == ",":
            open_brackets[-1][1].append([])
        else:
            open_brackets[-1][1][-1].append(token)


def literals_in(argument: Tokens) -> Iterator[str]:
    """As C++ spells them, without their quotes. Neighbours are joined."""
    parts: list[str] = []
    for token in [*argument, ""]:
        if token.startswith('"'):
            parts.append(token[1:-1])
        elif parts:
            yield "".join(parts)
            parts = []


def core_literals(sources: list[str]) -> list[str]:
    """What is passed to `phrase`, to `counted`, and to any function that takes a format, as `say` and `fail` do."""
    calls = [call for code in sources for call in calls_in(tokens_of(code))]
    positions = {("phrase", 0), ("counted", 1)}
    positions |= {(name, i) for name, parts in calls for i, part in enumerate(parts) if "format_string" in part}
    found = {
        "{} " + literal if name == "counted" else literal
        for name, arguments in calls
        for i, argument in enumerate(arguments)
        if (name, i) in positions
        for literal in literals_in(argument)
    }
    return sorted(found - {"{}"})


def rule_literals(text: str) -> list[str]:
    """The sentences in a file of back ends' rules, as C++ would spell them. Each is one line of that file."""
    sentences = re.findall(r"^ +(?:fails|wrong|differs|remedy): (.*)$", text, re.MULTILINE)
    return [sentence.replace('"', r"\"") for sentence in sentences]


def update(ts_file: Path, lupdate: str, scratch: Path) -> None:
    files = sorted(file for folder in ("core", "ui") for file in (ROOT / folder).rglob("*") if file.is_file())
    sources = [file.read_text(encoding="utf-8") for file in files if file.suffix in (".cpp", ".h")]
    rules = "".join(file.read_text(encoding="utf-8") for file in (ROOT / "resources" / "backends").glob("*.yaml"))
    literals = sorted({*core_literals(sources), *rule_literals(rules)})
    listing = scratch / "core.cpp"
    listing.write_text(
        "".join(f'QT_TRANSLATE_NOOP("{CORE_CONTEXT}", "{literal}");\n' for literal in literals),
        encoding="utf-8",
    )
    options = ["-silent", "-no-obsolete", "-locations", "none", "-source-language", "en", "-I", str(ROOT)]
    # It remarks on C++ that it cannot follow. The window's test would notice a string lost to that.
    done = subprocess.run([lupdate, *options, ROOT / "ui", listing, "-ts", ts_file], capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)


def messages_in(ts_file: Path) -> Iterator[Message]:
    for context in ElementTree.parse(ts_file).iter("context"):
        for message in context.iter("message"):
            yield Message(
                context.findtext("name", ""),
                message.findtext("source", ""),
                message.findtext("translation", ""),
                message.find("translation[@type]") is None,
            )


def fields_of(text: str) -> set[tuple[int, str]] | None:
    """The arguments that a format of the core uses, with their specifications. None if fmt would refuse it."""
    try:
        fields = [(name, spec or "") for _, name, spec, _ in string.Formatter().parse(text) if name is not None]
    except ValueError:
        return None
    if all(name == "" for name, _ in fields):
        return {(i, spec) for i, (_, spec) in enumerate(fields)}
    if all(name.isdigit() for name, _ in fields):
        return {(int(name), "" if spec == LEFT_OUT else spec) for name, spec in fields}
    return None


def fault_of(message: Message) -> str | None:
    source, translation = message.source, message.translation
    if not message.is_finished or not translation:
        return "is not translated"
    if MISLEADING in translation:
        return f"says {MISLEADING}"
    if message.context == CORE_CONTEXT:
        return None if fields_of(translation) == fields_of(source) else "has other placeholders"
    for what, pattern in (("placeholders", r"%\d+"), ("shortcut letters", r"&(?=\w)"), ("file patterns", r"\*[.\w]*")):
        if Counter(re.findall(pattern, translation)) != Counter(re.findall(pattern, source)):
            return f"has other {what}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="work on a copy, and change nothing")
    parser.add_argument("--lupdate", default=shutil.which("lupdate", path="/usr/lib/qt6/bin") or "lupdate")
    options = parser.parse_args()
    faults = 0
    for ts_file in sorted((ROOT / "resources" / "translations").glob("*.ts")):
        with tempfile.TemporaryDirectory() as scratch:
            updated = Path(shutil.copy(ts_file, scratch)) if options.check else ts_file
            update(updated, options.lupdate, Path(scratch))
            messages = list(messages_in(updated))
        for message in messages:
            if fault := fault_of(message):
                faults += 1
                print(f"{ts_file.name}: {message.context}: {message.source!r} {fault}")
        print(f"{ts_file.name}: {len(messages)} strings")
    if faults:
        print(f"{faults} faults. Run scripts/translate, and mend them in the .ts file.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
