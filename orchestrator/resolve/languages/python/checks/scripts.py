"""Reads the commands of a shell script, each with the folder and the variables that the script has given it."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from resolve.languages.project import Location
from resolve.languages.python.checks.tasks import UNKNOWN, WORKSPACE, Command, in_repository, in_sandbox
from resolve.languages.shell import ShellCommand, parse_bash, parse_shell
from resolve.languages.tree_sitter_parser import parts_of

_REFERENCE = re.compile(r"\$\{(\w+|[@*])(?::?[-=]([^{}]*))?\}|\$([A-Za-z_]\w*|[@*\d])|\$\{[^{}]*\}")
_ASSIGNMENT = re.compile(r"(?s)([A-Za-z_]\w*)=(.*)")
_CURRENT_FOLDER = re.compile(r"\$\(pwd\)|`pwd`")
_PLAIN_STATEMENTS = (
    *("command", "list", "pipeline", "redirected_statement", "declaration_command", "variable_assignment"),
)
_MAX_VALUE_LENGTH = 10_000
_MAX_STATEMENTS = 500


def split_words(text: str) -> tuple[str, ...]:
    """Splits a command line as a shell would. One with an open quote has no words."""
    try:
        return tuple(shlex.split(text[:_MAX_VALUE_LENGTH]))
    except ValueError:
        return ()


def read_script(text: str, start: Command, *, count_lines: bool = False) -> Iterator[Command]:
    """Yields the commands of a script that runs where `start` does, with its words as the arguments.

    Every branch is followed, but what one sets ends with it. With `count_lines`, the text is a whole file.
    """
    shell = _Shell(start)
    tree = parse_bash(text)
    if not tree:
        yield from shell.run(text, start.location)
        return
    for statement in parts_of(tree.root)[:_MAX_STATEMENTS]:
        location = start.location
        if location and count_lines:
            location = Location(location.path, statement.start_point[0] + 1)
        runner = shell if statement.type in _PLAIN_STATEMENTS else shell.copy()
        yield from runner.run(tree.text(statement), location)


class _Shell:
    def __init__(self, start: Command) -> None:
        self._start, self._folder = start, start.folder
        self._exported = dict(start.variables)
        self._unexported: dict[str, str] = {}

    def copy(self) -> _Shell:
        shell = _Shell(replace(self._start, folder=self._folder, variables=self._exported))
        shell._unexported = dict(self._unexported)
        return shell

    def run(self, text: str, location: Location | None) -> Iterator[Command]:
        for command in parse_shell(_CURRENT_FOLDER.sub("${PWD}", text)).commands[:_MAX_STATEMENTS]:
            written = split_words(command.text)
            words = self._expand_words(command)
            if written[:1] == ("export",):
                self._exported |= {name: self._unexported[name] for name in written if name in self._unexported}
                self._exported |= self._assignments(written[1:])
            elif not command.words:
                for name, value in self._assignments(written).items():
                    (self._exported if name in self._exported else self._unexported)[name] = value
            elif words[:1] in (("cd",), ("pushd",)):
                folder = in_repository(self._folder, words[-1]) if words[1:] else None
                self._folder = self._folder if folder is None else folder
            elif words == ("popd",):
                self._folder = self._start.folder
            elif words:
                own = self._assignments(list(takewhile(_ASSIGNMENT.fullmatch, written)))
                yield Command(words, self._folder, self._exported | own, location)

    def _assignments(self, words: Sequence[str]) -> dict[str, str]:
        found = filter(None, map(_ASSIGNMENT.fullmatch, words))
        return {each[1]: UNKNOWN if re.search(r"\$\(|`", each[2]) else self._expand(each[2]) for each in found}

    def _expand_words(self, command: ShellCommand) -> tuple[str, ...]:
        words: list[str] = []
        for word in command.words:
            if word in ("$@", "${@}", "$*"):
                words += self._start.words
            elif _REFERENCE.fullmatch(word) and f'"{word}"' not in command.text:
                words += self._expand(word).split()
            else:
                words.append(self._expand(word))
        return tuple(words)

    def _expand(self, text: str) -> str:
        values: Mapping[str, str] = {
            **dict.fromkeys(("GITHUB_WORKSPACE", "CI_PROJECT_DIR"), WORKSPACE),
            **{str(number): word for number, word in enumerate(self._start.words, 1)},
            "@": " ".join(self._start.words),
            "PYTHONPATH": "",
            "PWD": in_sandbox(self._folder),
            **self._unexported,
            **self._exported,
        }

        def value_of(reference: re.Match[str]) -> str:
            value = values.get(reference[1] or reference[3] or "", UNKNOWN)
            return reference[2] if reference[2] is not None and value in ("", UNKNOWN) else value

        return _REFERENCE.sub(value_of, text[:_MAX_VALUE_LENGTH])[:_MAX_VALUE_LENGTH]
