"""Finds a repository's Bats tests. They may run any of its files, so they make one project, at its top."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from resolve.languages.base import Installer, Language
from resolve.languages.project import CiJob, Location, Project, Purpose, Step, Toolchain

if TYPE_CHECKING:
    from resolve.core.files import Files

# Bats and its libraries are often submodules, and have tests of their own.
_NOT_OWN = re.compile(r"bats-(core|support|assert|file|mock|detik)|test_helpers?|fixtures?|testdata|examples?|vendor")


class BatsInstaller(Installer):
    def find_projects(self, files: Files) -> list[Project]:
        return [Project("", "bats", location=Location(path)) for path in _test_files(files)[:1]]

    def purpose_of(self, words: Sequence[str], folder: str, files: Files) -> Purpose | None:
        return "test" if words and posixpath.basename(words[0]) == "bats" else None

    def describe(self, project: Project, files: Files, job: CiJob | None) -> Project:
        folders = sorted({f"./{posixpath.dirname(path)}".rstrip("/") for path in _test_files(files)})
        command = shlex.join(["bats", "--tap", *folders])
        test = Step("test", command, location=project.location, language="bats", runner="bats")
        return replace(project, toolchains=(Toolchain("bats-core", "", project.location),), checks=(test,))


class BatsScripts(Language):
    """It claims no ending: a `.bats` file is always a test, and the gate follows shell scripts in its own way."""

    name = "bats"
    endings = ()
    installer = BatsInstaller()


BATS = BatsScripts()


def _test_files(files: Files) -> list[str]:
    copies = tuple(path.removesuffix("bin/bats") for path in files.paths if path.endswith("/bin/bats"))
    return sorted(
        path
        for path in files.paths
        if path.endswith(".bats") and not path.startswith(copies) and not any(map(_NOT_OWN.fullmatch, path.split("/")))
    )
