"""What a project's checks need installed."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Needs:
    """What to install beside the project itself. Every path is relative to the top of the repository.

    `requirements` are in the standard form, such as `pytest>=8`, and none is an option or a path. `extras` and `groups`
    are the project's own. `inputs` are the files that all this was read from.
    """

    requirements: tuple[str, ...] = ()
    requirement_files: tuple[str, ...] = ()
    constraint_files: tuple[str, ...] = ()
    extras: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    inputs: frozenset[str] = frozenset()
