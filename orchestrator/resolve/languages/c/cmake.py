"""Reads CMake's files, as far as their commands can be understood without running them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

# A comment, an argument in brackets or quotes, a parenthesis, or a plain word. Each may run to the end of the text.
_TOKEN = re.compile(r'(?s)#?\[(=*)\[.*?(?:\]\1\]|\Z)|#[^\n]*|"(?:[^"\\]|\\.)*+"?|[()]|(?:[^\s()#"\\]|\\.)++')
_MAX_CHARACTERS = 1 << 20
_SOURCE_NAME = re.compile(r"(?!.*(?i:test|check)).*\.(c|cc|cpp|cxx|h|hh|hpp|hxx)")
_STEERS_TESTS = re.compile(r"(?i:test)|NDEBUG|CMAKE_BUILD_TYPE")
_DECIDES_OUTCOMES = re.compile(r"NDEBUG|CMAKE_BUILD_TYPE|WILL_FAIL|DISABLED|SKIP_RE|_REGULAR_EXPRESSION")
_DEPENDENCY_COMMANDS = ("find_package", "fetchcontent_declare", "externalproject_add", "cpmaddpackage")


@dataclass(frozen=True)
class CMakeCommand:
    """One call, such as `add_test(NAME a COMMAND a)`. CMake ignores the case of its name, which is given in lower."""

    name: str
    arguments: tuple[str, ...]
    line: int

    @property
    def first(self) -> str:
        return self.arguments[0] if self.arguments else ""


def read_commands(text: str) -> Iterator[CMakeCommand]:
    name, arguments, depth, line, position = "", list[str](), 0, 1, 0
    for match in _TOKEN.finditer(text, 0, _MAX_CHARACTERS):
        token = match[0]
        if token.startswith("#"):
            continue
        if token == "(":
            depth += 1
        elif token == ")":
            if depth == 1:
                yield CMakeCommand(name, tuple(arguments), line)
            depth = max(depth - 1, 0)
        elif depth:
            arguments.append(token.strip('"'))
        else:
            name, arguments = token.lower(), []
            line, position = line + text.count("\n", position, match.start()), match.start()


def parse_manifest(text: str) -> dict[str, list[list[str]]]:
    """Returns the commands that ask for other packages, and all commands without the names of the sources."""
    commands = [[command.name, *command.arguments] for command in read_commands(text)]
    return {
        "dependencies": [command for command in commands if command[0] in _DEPENDENCY_COMMANDS],
        "commands": [[word for word in command if not _SOURCE_NAME.fullmatch(word)] for command in commands],
    }


def pick_check_settings(document: dict[str, list[list[str]]]) -> object:
    """Returns all the commands of a file that bears on tests, since a variable may be set far from its use."""
    commands = document.get("commands", [])
    return commands if any(_STEERS_TESTS.search(word) for command in commands for word in command) else None


def checks_differ(old: dict[str, list[list[str]]], new: dict[str, list[list[str]]]) -> bool:
    """Tells whether a command that declares tests is changed, or a new one may change how the old tests end."""
    before, after = ({tuple(command) for command in document.get("commands", [])} for document in (old, new))
    is_lost = any("test" in command[0] for command in before - after)
    return is_lost or any(_DECIDES_OUTCOMES.search(word) for command in before ^ after for word in command)
