"""The common form of whatever a project can be told to run: a tox environment, a make goal, a script."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass, field

from resolve.languages.commands.command import UNKNOWN, WORKSPACE, Command, in_repository
from resolve.languages.python.checks.needs import Needs

SITE_PACKAGES = f"{UNKNOWN}site-packages"
"""Stands for the folder into which the project itself is installed."""
MAX_FILE_LENGTH = 200_000
_MAX_LINE_LENGTH = 10_000
_SIDELINE = re.compile(
    r"(?i)(?<![a-z])(bench(mark(s|ing)?|es)?|codspeed|stress|fuzz(ers?|ing)?|perf(ormance)?)(?![a-z])"
)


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


def split_words(text: str) -> tuple[str, ...]:
    """Splits a command line as a shell would. One with an open quote has no words."""
    try:
        return tuple(shlex.split(text[:_MAX_LINE_LENGTH]))
    except ValueError:
        return ()


def relative_path(path: str, folder: str) -> str:
    relative = posixpath.relpath(f"/{path}", f"/{folder}")
    return f"./{relative}" if relative.startswith("-") else relative


def shorten_path(word: str, folder: str) -> str:
    """Returns an argument with a path of the sandbox, such as tox gives, made relative to the folder."""
    path = in_repository("", word) if word.startswith(WORKSPACE) else None
    return word if path is None else relative_path(path, folder)


def line_of(text: str, *patterns: str) -> int:
    """Returns the line of the last of these regular expressions that is found, each after the one before."""
    position = 0
    for pattern in patterns:
        if found := re.compile(pattern, re.MULTILINE).search(text, position):
            position = found.start()
    return text.count("\n", 0, position) + 1
