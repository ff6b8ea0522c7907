"""Where a run's commands run: an image, and what its set-up left for the workspace."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

LoginAccess = Literal["given", "relayed", "none"]
"""A set-up can read the user's index and proxy logins, use them through a relay that hides them, or do neither."""

SERVICE_CONTROL = "/opt/resolve/services/control.sh"
"""Where an environment that has services keeps the script that starts and stops them."""


@dataclass(frozen=True)
class Dockerfile:
    """How to build an image. Both paths lie in the repository."""

    path: str
    context: str = "."
    arguments: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Environment:
    """An image, and the `built` paths that each sandbox adds to its files. They are in no checkpoint.

    An absolute one is a module that was compiled from the project, and stays where it is in the image.
    `failed_setups` says, by a project's root, why that project could not be set up and what to do about it.
    """

    image: str
    built: tuple[str, ...] = ()
    failed_setups: Mapping[str, str] = field(default_factory=dict)
    has_services: bool = False
    hosts: Mapping[str, str] = field(default_factory=dict)  # the services' host names, and their addresses


@dataclass(frozen=True)
class KeptSetup:
    """A saved set-up. `image` and `built` are as in `Environment`, and `lacking` names what it could not install."""

    image: str
    built: tuple[str, ...] = ()
    lacking: tuple[str, ...] = ()


@dataclass(frozen=True)
class StaleDependencies:
    """How the environment that a patch is checked in falls short of what the patch asks for.

    `manifests` changed, and were not installed from. `compiled` are changed sources of a library that was not built
    again. `failure` says why the patch's own set-up failed. `failed_setups` is as in `Environment`. Each sentence of
    `outdated_copies` names a change that the repository's own vendored copy lacks. `unfetched` says why some
    of the patch's dependencies are missing, through no known fault of its own.
    """

    manifests: tuple[str, ...] = ()
    compiled: tuple[str, ...] = ()
    failure: str | None = None
    failed_setups: Mapping[str, str] = field(default_factory=dict)
    outdated_copies: tuple[str, ...] = ()
    unfetched: str | None = None
