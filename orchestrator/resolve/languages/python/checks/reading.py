"""Chooses the commands that test and check a Python project."""

from __future__ import annotations

import shlex
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from resolve.languages.project import CiJob, Project, Step
from resolve.languages.python.checks.needs import Needs
from resolve.languages.python.checks.tools import parse_call
from resolve.languages.shell import parse_shell

if TYPE_CHECKING:
    from resolve.core.files import Files


@dataclass(frozen=True)
class Checks:
    """A project's steps, and what they need. There is no test step if only its test files say how it is tested."""

    steps: tuple[Step, ...] = ()
    needs: Needs = field(default_factory=Needs)


def read_checks(
    project: Project, files: Files, job: CiJob | None, *, python: str = "", nested: Collection[str] = ()
) -> Checks:
    """Reads a project's checks. `python` is its minor version, if known, and `nested` has the projects inside it."""
    for step in job.steps if job else ():
        for command in parse_shell(step.command).commands:
            call = parse_call(command.words)
            if step.purpose == "test" and call and call.program == "pytest" and project.contains(step.folder):
                text = shlex.join(["python3", "-m", "pytest", *call.arguments])
                test = Step("test", text, step.folder, step.variables, step.location, "python", "pytest")
                return Checks((test,), Needs(("pytest",)))
    return Checks()
