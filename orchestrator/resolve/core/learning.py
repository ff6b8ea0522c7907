"""Defines what is learnt about a project, and how a project is recognised again.

These records are stored for good: add fields, but never rename one.
"""

import re
from datetime import datetime

from pydantic import Field

from resolve.core.enums import LearningKind, Verdict
from resolve.core.record import Record

PERSON, AGENT = "person", "agent"
_REMOTE = re.compile(r"(?:[\w+.-]+://(?:[^/]*@)?([^/:]+)(?::\d*)?/|(?:[^/]*@)?([^/:]+):(?!//))(.*)", re.DOTALL)


class ProjectIdentity(Record):
    """Identifies a project. `root` is the first commit, which a shallow clone and a plain folder lack.

    `prefix` is the folder within the repository. `checkout` identifies the git directory, even after it is moved.
    """

    root: str | None = Field(None, pattern="^[0-9a-f]{40,64}$")
    place: str = Field(max_length=20_000, description="Where it was cloned from, or else its folder.")
    prefix: str = Field("", max_length=20_000)
    checkout: str | None = Field(None, max_length=100)

    def is_same(self, other: "ProjectIdentity") -> bool:
        """Compares both history and place, because neither is enough alone.

        Projects that began from one template share a first commit, and one place can hold one project after another.
        """
        same_history = not (self.root and other.root) or self.root == other.root
        same_place = self.place == other.place or (self.checkout is not None and self.checkout == other.checkout)
        return same_history and same_place and self.prefix == other.prefix


class Learning(Record):
    """One thing that was learnt about a project.

    `author` is `person`, a role, or `agent` for a program outside any run. `verdict` is that of the run `run_id`.
    """

    id: str
    project: ProjectIdentity
    kind: LearningKind
    text: str
    author: str
    run_id: str | None = None
    verdict: Verdict | None = None
    time: datetime


class LearningList(Record):
    """A project's learnings, with the most trusted first."""

    learnings: list[Learning]


def is_local(address: str) -> bool:
    """Tells whether a git remote's address is a path on this machine."""
    return address.startswith("file://") or not _REMOTE.fullmatch(address)


def place_of(address: str) -> str:
    """Normalises a git address, so that it holds no login and is the same for HTTPS and SSH."""
    if remote := _REMOTE.fullmatch(address):
        address = f"{remote[1] or remote[2]}/{remote[3].partition('?')[0].lstrip('/')}".lower()
    return address.removeprefix("file://").rstrip("/").removesuffix(".git").rstrip("/")
