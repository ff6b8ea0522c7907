"""A task of an evaluation, whichever format it was written in."""

from dataclasses import dataclass
from pathlib import Path

from resolve.core.errors import ResolveError


class UnfitTaskError(ResolveError):
    """The task cannot be tried or judged on this machine, so it says nothing about a model."""


@dataclass(frozen=True)
class Task:
    """Of all this, a run is given only the repository, the statement, the checks and the image.

    `fingerprint` changes with the task's record. `repos` and `usual_images` are places to look, best first.
    With `may_use_testbed`, a repository in the image's /testbed comes before them.
    """

    id: str
    fingerprint: str
    statement: str
    test_command: str
    repos: tuple[Path, ...]
    commit: str | None = None
    hidden_tests: Path | None = None
    test_patch: str = ""
    reference_patch: str = ""
    fail_to_pass: tuple[str, ...] = ()
    pass_to_pass: tuple[str, ...] | None = None
    already_failing: tuple[str, ...] = ()
    checks: tuple[str, ...] = ()
    image: str | None = None
    usual_images: tuple[str, ...] = ()
    may_use_testbed: bool = False
