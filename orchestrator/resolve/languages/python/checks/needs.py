"""What a project's tests need installed."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Needs:
    """What to install beside the project itself. Every path is relative to the top of the repository.

    `requirements` are in the standard form, such as `pytest>=8`, and none is an option, an address or a path. `extras`
    and `groups` are the project's own. `inputs` are the files that all this was read from. `indexes` are the
    options of pip, each with its value, that say where to look.
    """

    requirements: tuple[str, ...] = ()
    requirement_files: tuple[str, ...] = ()
    constraint_files: tuple[str, ...] = ()
    extras: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    inputs: frozenset[str] = frozenset()
    indexes: tuple[str, ...] = ()

    def __or__(self, other: Needs) -> Needs:
        return Needs(
            _union(self.requirements, other.requirements),
            _union(self.requirement_files, other.requirement_files),
            _union(self.constraint_files, other.constraint_files),
            _union(self.extras, other.extras),
            _union(self.groups, other.groups),
            self.inputs | other.inputs,
            _union(self.indexes, other.indexes),
        )

    def __len__(self) -> int:
        return sum(map(len, (self.requirements, self.requirement_files, self.extras, self.groups)))

    def extended(self, other: Needs) -> Needs:
        """Adds what cannot contradict it: packages that it does not name, and groups that are not for one version."""
        named = set(map(package_name, self.requirements))
        requirements = tuple(each for each in other.requirements if package_name(each) not in named)
        groups = tuple(group for group in other.groups if not re.search(r"\d$", group))
        return self | replace(other, requirements=requirements, groups=groups, constraint_files=())


def package_name(requirement: str) -> str:
    """Returns the name of a requirement's package, in its normal spelling."""
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement.strip())[0]).lower()


def _union(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*first, *second)))
