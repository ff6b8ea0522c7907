"""The interface of one kind of server, and what the kinds share for reading a container's settings."""

import re
import shlex
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from resolve.languages.project import Service, Toolchain


@dataclass(frozen=True)
class Daemon:
    """A program that runs for as long as the sandbox does, in a folder of its own.

    The command `serve` stays in the foreground, and the command `probe` succeeds once it takes requests.
    """

    title: str
    serve: str
    probe: str


class ServerKind(ABC):
    """Knows how to install, initialise and start one kind of server.

    `services` are those that one server stands for. There are several when projects each ask for one in the same
    place. Their values come from the repository, and must stay text in every command and statement.
    """

    name: str
    title: str
    port: int

    @abstractmethod
    def toolchain(self, services: Sequence[Service]) -> Toolchain:
        """Returns the packages of the server and its client programs."""

    @abstractmethod
    def initialise(self, services: Sequence[Service]) -> str:
        """Returns a script that makes the folder `data` in the current one, for each start to copy.

        It runs in the set-up, under `set -e` and not as root. It must open no port, since it may share the host's.
        """

    @abstractmethod
    def daemons(self, services: Sequence[Service], address: str) -> list[Daemon]:
        """Returns what runs at the address. The first one has a copy of `data`, and serves it on the usual port."""

    def notes(self, service: Service) -> list[str]:
        """Returns a sentence for each way in which the server differs from the service's image."""
        return []


def nearest_toolchain(package: str, version: str, service: Service, companions: tuple[str, ...] = ()) -> Toolchain:
    """Returns the package at the version of an image's tag, or else at the nearest one. A newer one is preferred."""
    numbers = re.match(r"(\d{1,4})(?:\.\d{1,4})?", version, re.ASCII)
    if not numbers:
        return Toolchain(package, location=service.location, companions=companions)
    wanted, major = f"{numbers[0]}.*", int(numbers[1])
    others = (f"{major}.*", f"{major + 1}.*", f"{major + 2}.*", "")
    fallbacks = tuple(other for other in others if other != wanted)
    return Toolchain(package, wanted, service.location, fallbacks=fallbacks, companions=companions)


def first_variable(service: Service, *names: str) -> str:
    """Returns the first of these variables that is not empty. An empty one may be a secret of the workflow's."""
    return next(filter(None, map(service.variables.get, names)), "")


def split_words(text: str) -> list[str]:
    """Splits a variable that holds options. Text with an open quote is split at its spaces."""
    try:
        return shlex.split(text)
    except ValueError:
        return text.split()


def long_options(words: Iterable[str]) -> Iterator[tuple[str, str | None]]:
    """Yields the name and the value of each `--name=value`, `--name value` and `--name` among a command's words."""
    pending = None
    for word in words:
        if pending is not None:
            yield pending, None if word.startswith("-") else word
            pending = None
        if word.startswith("--"):
            name, equals, value = word[2:].partition("=")
            if equals:
                yield name, value
            else:
                pending = name
    if pending is not None:
        yield pending, None


def write_file(path: str, text: str) -> str:
    """Returns a command that writes the text to a file."""
    return f"printf %s {shlex.quote(text)} >{shlex.quote(path)}"
