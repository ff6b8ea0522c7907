"""The common form of whatever a project can be told to run: a tox environment, a make goal, a script."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from resolve.languages.project import Location
from resolve.languages.python.checks.needs import Needs

WORKSPACE = "/workspace"
UNKNOWN = "\0"
"""Stands for text that is known only at run time. No argument of a real command can hold it."""
SITE_PACKAGES = f"{UNKNOWN}site-packages"
"""Stands for the folder into which the project itself is installed."""
MAX_FILE_LENGTH = 200_000
_SIDELINE = re.compile(r"(?i)bench|codspeed|stress|fuzz|\bperf")


@dataclass(frozen=True)
class Command:
    """One simple command, which runs in `folder` with `variables` set."""

    words: tuple[str, ...]
    folder: str
    variables: Mapping[str, str] = field(default_factory=dict)
    location: Location | None = None


@dataclass(frozen=True)
class Task:
    """Commands and what they need. `alternatives` are other tasks that may run tests which this one does not."""

    commands: tuple[Command, ...] = ()
    needs: Needs = field(default_factory=Needs)
    alternatives: tuple[Task, ...] = ()
    name: str = ""


def join_tasks(tasks: Iterable[Task]) -> Task:
    joined = Task()
    for task in tasks:
        joined = Task(
            joined.commands + task.commands, joined.needs | task.needs, joined.alternatives + task.alternatives
        )
    return joined


def is_sideline(text: str) -> bool:
    """Tells whether a name or a command is about speed or endurance, which no verdict should wait for."""
    return bool(_SIDELINE.search(text))


def in_sandbox(path: str) -> str:
    """Returns the absolute path that a path of the repository has in a sandbox."""
    return posixpath.normpath(posixpath.join(WORKSPACE, path))


def in_repository(folder: str, path: str) -> str | None:
    """Returns what a command in `folder` means by `path`, from the top of the repository, unless it lies outside."""
    absolute = posixpath.normpath(posixpath.join(WORKSPACE, folder, path))
    if UNKNOWN in path or not is_within(absolute, WORKSPACE):
        return None
    return absolute[len(WORKSPACE) + 1 :]


def relative_path(path: str, folder: str) -> str:
    relative = posixpath.relpath(f"/{path}", f"/{folder}")
    return f"./{relative}" if relative.startswith("-") else relative


def shorten_path(word: str, folder: str) -> str:
    """Returns an argument with a path of the sandbox, such as tox gives, made relative to the folder."""
    path = in_repository("", word) if word.startswith(WORKSPACE) else None
    return word if path is None else relative_path(path, folder)


def is_within(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


def line_of(text: str, *patterns: str) -> int:
    """Returns the line of the last of these regular expressions that is found, each after the one before."""
    position = 0
    for pattern in patterns:
        if found := re.compile(pattern, re.MULTILINE).search(text, position):
            position = found.start()
    return text.count("\n", 0, position) + 1
