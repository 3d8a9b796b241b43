"""Replays what each release has answered. SHEARS_CLI names the program, and SHEARS_TESTS the folder of its tests."""

import json
import os
import shutil
import tempfile
import unittest
from pathlib import Path

from .answers import HERE, Sandbox, differences, flags_of, without_wording

CLI = Path(os.environ.get("SHEARS_CLI") or HERE.parents[1] / "build/bin/shears-cli").resolve()
TESTS = Path(os.environ.get("SHEARS_TESTS") or HERE.parents[1] / "build/tests").resolve()
RELEASES = sorted(path.parent for path in HERE.glob("*/answers.jsonl"))


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def recorded_answers(release):
    """A file that is now saved otherwise, for a reason that CHANGELOG.md gives too, is expected with its new hash."""
    text = (release / "answers.jsonl").read_text()
    for hashes in read_json(HERE / "revised_files.json").values():
        for old, new in hashes.items():
            text = text.replace(old, new)
    return map(json.loads, text.splitlines())


class TestReleases(unittest.TestCase):
    def setUp(self):
        self.assertTrue(RELEASES)

    def sandbox(self):
        return Sandbox(Path(self.enterContext(tempfile.TemporaryDirectory())))

    def assert_upholds(self, recorded, now):
        if found := list(differences(recorded, now)):
            self.fail("\n".join(found))

    def test_commands_answer_as_they_did(self):
        for release in RELEASES:
            sandbox = self.sandbox()
            shutil.copytree(release / "recipes", sandbox.folder / "recipes")
            for recorded in recorded_answers(release):
                command = recorded.pop("command")
                with self.subTest(command, release=release.name):
                    self.assert_upholds(recorded, sandbox.answer(CLI, command))
            for recipe in (release / "recipes").iterdir():
                with self.subTest(recipe.name, release=release.name):
                    self.assert_upholds(read_json(recipe), read_json(sandbox.folder / "out" / recipe.name))

    def test_help_lists_every_flag_that_it_did(self):
        """That each is accepted too follows from the commands, since record.py insists that they use them all."""
        flags = flags_of(CLI)
        for release in RELEASES:
            for command, recorded in read_json(release / "flags.json").items():
                with self.subTest(command, release=release.name):
                    self.assertEqual(set(recorded.split()) - set(flags[command]), set())

    def test_library_answers_as_it_did(self):
        for release in RELEASES:
            with self.subTest(release=release.name):
                now = self.sandbox().answer(TESTS / f"use_library_{release.name}")
                self.assert_upholds(read_json(release / "library.json"), now)


class TestComparing(unittest.TestCase):
    RECORDED = without_wording({"kept": [1, 2], "passed": True, "difference": 0.5, "warnings": ["Old."], "notes": []})

    def differences(self, **changes):
        now = {"kept": [1, 2], "passed": True, "difference": 0.5, "warnings": ["Old."], "notes": []} | changes
        return list(differences(self.RECORDED, without_wording({k: v for k, v in now.items() if v is not None})))

    def test_allows_new_keys_new_sentences_and_rounding(self):
        self.assertEqual(self.differences(files=[], warnings=["New."], notes=["More."], difference=0.50001), [])

    def test_finds_what_changed(self):
        self.assertEqual(self.differences(kept=None), ["/kept is gone"])
        self.assertEqual(self.differences(kept=[1, 3]), ["/kept/1 was 2, and is 3"])
        self.assertEqual(self.differences(kept=[1, 2, 3]), ["/kept was [1, 2], and is [1, 2, 3]"])
        self.assertEqual(self.differences(passed=1), ["/passed was true, and is 1"])
        self.assertEqual(self.differences(difference=0.51), ["/difference was 0.5, and is 0.51"])
        self.assertEqual(self.differences(warnings=[]), ["/warnings/filled is gone"])
        self.assertEqual(self.differences(notes="Text."), ['/notes/type was "list", and is "str"'])
