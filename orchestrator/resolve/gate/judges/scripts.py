"""Follows a check through the scripts, make targets and package scripts that it calls."""

import fnmatch
import json
import posixpath
import re
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import pairwise

from resolve.core.files import Files
from resolve.gate.judges.commands import Command, commands_in
from resolve.gate.judges.makefiles import Makefile
from resolve.languages.paths import CODE, is_test, sounds_like_a_check

_INTERPRETER = re.compile(r"(ba|da|z)?sh|python[\d.]*|node|deno|ruby|perl|php|lua|tclsh|Rscript|coverage")
_SETTINGS_FLAGS = ("-c", "-f", "-p", "-r", "--config", "--config-file", "--rcfile", "--require", "--import")
_MAX_PATH = 4096


class Calls:
    """`scripts` and `makefiles` decide a check's outcome. A program whose output a check looks at is not among them."""

    def __init__(self, files: Files, commands: Iterable[str]) -> None:
        self.scripts: set[str] = set()
        self.makefiles: set[str] = set()
        self._files, self._followed, self._read = files, set[tuple[str, str, bool]](), set[str]()
        self._parsed: dict[tuple[str, ...], Makefile] = {}
        self._pending: deque[Callable[[], None]] = deque()  # a chain of calls may be deeper than Python's stack
        for command in commands:
            self._shell(command, ".")
        while self._pending:
            self._pending.popleft()()

    def _shell(self, text: str, folder: str, wary: bool = False) -> None:
        """`wary` is for the text of a test, where what is run is mostly the thing under test."""
        if (text, folder, wary) not in self._followed:
            self._followed.add((text, folder, wary))
            self._pending.append(partial(self._commands, text, folder, wary))

    def _commands(self, text: str, folder: str, wary: bool) -> None:
        for command in commands_in(text):
            program, *arguments = command.words
            if program == "cd" and arguments and "$" not in arguments[0]:
                folder = _entered(folder, arguments[0])
            elif program in ("make", "gmake"):
                self._make(arguments, folder)
            elif program in ("npm", "yarn", "pnpm"):
                self._package_script(arguments, folder)
            else:
                self._program(command, folder, wary)

    def _program(self, command: Command, folder: str, wary: bool) -> None:
        program, *arguments = command.words
        name, pairs = posixpath.basename(program), list(pairwise(command.words))
        if name.endswith("sh") and (inline := [text for flag, text in pairs if re.fullmatch(r"-\w*c", flag)]):
            self._shell(inline[0], folder, wary)
        for word in _executed(name, program, arguments):
            for path in self._found(word, folder):
                if sounds_like_a_check(path) or not (wary or command.is_observed or name in (".", "source")):
                    self._script(path, folder)
        settings = [value for flag, value in pairs if flag in _SETTINGS_FLAGS and name not in ("test", "[", "rm", "cp")]
        settings += [word.partition("=")[2] for word in arguments if word.partition("=")[0] in _SETTINGS_FLAGS]
        self.scripts.update(path for word in settings for path in self._found(word, folder))
        if name in ("diff", "cmp"):
            sides = [paths for word in arguments if (paths := self._found(word, folder) or self._like(word, folder))]
            self.scripts.update(sides[0] if len(sides) == 1 else ())

    def _script(self, path: str, folder: str) -> None:
        if path in self._read:
            return
        self._read.add(path)
        self.scripts.add(path)
        text = self._files.text(path)
        if not path.endswith(CODE) and not re.match(r"#!.*(python|node|ruby|perl)", text):
            for start in {folder, posixpath.dirname(path)}:
                self._shell(text, start, wary=is_test(path) and "run" not in posixpath.basename(path))
            return
        for word in set(re.findall(r"[\w./-]+", text)):
            for named in self._found(word, folder) + self._found(word, posixpath.dirname(path)):
                if sounds_like_a_check(posixpath.basename(named)) and re.search("test|check", named):
                    self._pending.append(partial(self._script, named, folder))

    def _make(self, arguments: list[str], folder: str) -> None:
        values = dict(pairwise(arguments))
        folder = _entered(folder, values.get("-C", ""))
        names = [values["-f"]] if "-f" in values else ["GNUmakefile", "makefile", "Makefile"]
        self.makefiles.update(posixpath.normpath(posixpath.join(folder, name)) for name in names)
        paths = [path for name in names for path in self._found(name, folder)][:1]
        if (key := (folder, *paths)) not in self._parsed:
            self._parsed[key] = Makefile(self._makefile_text(paths, folder))
        goals = {word for word in arguments if re.fullmatch(r"\w[\w./-]*", word)} - {values.get("-C"), values.get("-f")}
        for recipe in self._parsed[key].checking_recipes(goals):
            self._shell(recipe, folder)

    def _makefile_text(self, paths: list[str], folder: str) -> str:
        """With what it includes."""
        text = "".join(map(self._files.text, paths))
        included = [path for line in re.findall(r"(?m)^[-s]?include\s+(.*)", text) for path in line.split()]
        self.makefiles.update(posixpath.normpath(posixpath.join(folder, path)) for path in included)
        found = dict.fromkeys(each for path in included for each in self._found(path, folder))
        return "\n".join([text, *map(self._files.text, found)])

    def _package_script(self, arguments: list[str], folder: str) -> None:
        name = next((word for word in arguments if word not in ("run", "run-script") and word[:1] != "-"), "")
        for path in self._found("package.json", folder):
            with suppress(ValueError, LookupError, TypeError, AttributeError):
                scripts = json.loads(self._files.text(path))["scripts"]
                for each in (f"pre{name}", "test" if name == "t" else name, f"post{name}"):
                    self._shell(str(scripts.get(each, "")), folder)

    def _like(self, word: str, folder: str) -> list[str]:
        """The files that a word could name once its variables are filled in."""
        pattern = posixpath.normpath(posixpath.join(folder, re.sub(r"\$\{[^}]*\}?|\$\w+", "*", word)))
        return fnmatch.filter(self._files.paths, pattern) if pattern.strip("*/") else []

    def _found(self, word: str, folder: str) -> list[str]:
        """The file that a word names, as a path or a Python module. A leading variable stands for some folder."""
        word = re.sub(r"^/workspace/|^\$[\w{}]+/", "", word)
        module = word.replace(".", "/")
        names = (word, f"{module}.py", f"{module}/__main__.py", f"{word}.js")
        paths = (posixpath.normpath(posixpath.join(folder, name)) for name in names)
        return [path for path in paths if path in self._files.paths][:1]


def _entered(folder: str, name: str) -> str:
    """In one spelling, so that a call which leads back to where it began is seen to."""
    return posixpath.normpath(posixpath.join(folder, name))[:_MAX_PATH]


def _executed(name: str, program: str, arguments: list[str]) -> list[str]:
    if not (_INTERPRETER.fullmatch(name) or name in (".", "source")):
        return [program] if "/" in program else []
    if (name == "node" and {"--check", "-c", "-e", "-p"} & {*arguments}) or (name.endswith("sh") and "-n" in arguments):
        return []
    operands = [word for before, word in pairwise(["", *arguments]) if before not in ("-W", "-X")]
    return [word for word in operands if not word.startswith("-") and word != "run"][:1]
