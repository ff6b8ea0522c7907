"""Follows a check through the scripts, make targets and package scripts that it calls."""

import fnmatch
import posixpath
import re
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import pairwise

from resolve.core.files import Files
from resolve.languages.file_endings import is_shell_script
from resolve.languages.interpreters import executed_words, has_other_shebang
from resolve.languages.make import Makefile
from resolve.languages.paths import is_source, is_test, sounds_like_a_check, sounds_like_test_data
from resolve.languages.registry import LANGUAGES
from resolve.languages.shell import ShellScript, parse_shell

_SETTINGS_FLAGS = ("-c", "-f", "-p", "-r", "--config", "--config-file", "--rcfile", "--require", "--import")
_MAX_PATH_LENGTH = 4096


class CalledScripts:
    """Finds the `scripts` and `makefiles` that decide the outcome of some commands.

    A program whose output a check looks at is not among them: it is the thing under test. `expected_outputs` are
    those of the `scripts` that output is compared with, and that no other command is given, as a formatter would be.
    """

    def __init__(self, files: Files, commands: Iterable[str]) -> None:
        self.scripts: set[str] = set()
        self.makefiles: set[str] = set()
        self._compared: dict[str, str] = {}  # each path, with the word that named it
        self._other_arguments: set[str] = set()
        self._files = files
        self._queued_texts: set[tuple[str, str, bool]] = set()
        self._read_scripts: set[str] = set()
        self._parsed_makefiles: dict[tuple[str, ...], Makefile] = {}
        self._pending: deque[Callable[[], None]] = deque()  # a chain of calls may be deeper than Python's stack
        for command in commands:
            self._queue(command, ".")
        while self._pending:
            self._pending.popleft()()
        self.expected_outputs = {path for path, word in self._compared.items() if word not in self._other_arguments}

    def _queue(self, text: str, folder: str, in_test: bool = False) -> None:
        """Queues shell text. `in_test` is for the text of a test, which mostly runs the thing under test."""
        if (text, folder, in_test) not in self._queued_texts:
            self._queued_texts.add((text, folder, in_test))
            self._pending.append(lambda: self._follow_shell(parse_shell(text), folder, in_test))

    def _follow_shell(self, script: ShellScript, folder: str, in_test: bool) -> None:
        for command in script.commands:
            if command.inner:
                self._follow_shell(command.inner, folder, in_test)
            if not command.unwrapped:
                continue
            program, *arguments = words = (*command.unwrapped, *command.input_files)
            if program == "cd" and arguments and "$" not in arguments[0]:
                folder = _enter(folder, arguments[0])
            elif program in ("make", "gmake"):
                self._follow_make(arguments, folder)
            elif not self._follow_package_scripts(words, folder):
                self._follow_program(words, folder, is_under_test=in_test or command.output_is_used)

    def _follow_package_scripts(self, words: Sequence[str], folder: str) -> bool:
        """Returns whether the command is a package manager's."""
        for language in LANGUAGES:
            texts = language.package_scripts(words, folder, self._files)
            if texts is not None:
                for text in texts:
                    self._queue(text, folder)
                return True
        return False

    def _follow_program(self, words: Sequence[str], folder: str, is_under_test: bool) -> None:
        program, *arguments = words
        name = posixpath.basename(program)
        for word in executed_words(program, arguments):
            for path in self._find(word, folder):
                is_check = sounds_like_a_check(path) or (is_shell_script(path) and sounds_like_test_data(path))
                if is_check or not (is_under_test or name in (".", "source")):
                    self._follow_script(path, folder)
        settings = [word.partition("=")[2] for word in arguments if word.partition("=")[0] in _SETTINGS_FLAGS]
        if name not in ("test", "[", "rm", "cp"):
            settings += [value for flag, value in pairwise(words) if flag in _SETTINGS_FLAGS]
        self.scripts.update(path for word in settings for path in self._find(word, folder))
        if name in ("diff", "cmp"):
            self._follow_comparison(arguments, folder)
        elif name not in ("echo", "printf", "test"):
            self._other_arguments.update(arguments)

    def _follow_comparison(self, arguments: list[str], folder: str) -> None:
        sides = [(word, self._find(word, folder) or self._find_by_pattern(word, folder)) for word in arguments]
        known_sides = [(word, paths) for word, paths in sides if paths]
        if len(known_sides) == 1:  # it holds the expected output
            [(word, paths)] = known_sides
            self.scripts.update(paths)
            self._compared |= dict.fromkeys(paths, word)

    def _follow_script(self, path: str, folder: str) -> None:
        if path in self._read_scripts:
            return
        self._read_scripts.add(path)
        self.scripts.add(path)
        text = self._files.text(path)
        if not is_source(path) and not has_other_shebang(text):
            for start in {folder, posixpath.dirname(path)}:
                self._queue(text, start, in_test=is_test(path) and "run" not in posixpath.basename(path))
            return
        for word in set(re.findall(r"[\w./-]+", text)):
            for named in self._find(word, folder) + self._find(word, posixpath.dirname(path)):
                if sounds_like_a_check(posixpath.basename(named)) and re.search("test|check", named):
                    self._pending.append(partial(self._follow_script, named, folder))

    def _follow_make(self, arguments: list[str], folder: str) -> None:
        options = dict(pairwise(arguments))
        folder = _enter(folder, options.get("-C", ""))
        names = [options["-f"]] if "-f" in options else ["GNUmakefile", "makefile", "Makefile"]
        self.makefiles.update(posixpath.normpath(posixpath.join(folder, name)) for name in names)
        paths = [path for name in names for path in self._find(name, folder)][:1]
        key = (folder, *paths)
        if key not in self._parsed_makefiles:
            self._parsed_makefiles[key] = Makefile(self._read_with_includes(paths, folder))
        goals = {word for word in arguments if re.fullmatch(r"\w[\w./-]*", word)}
        for recipe in self._parsed_makefiles[key].check_recipes(goals - {options.get("-C"), options.get("-f")}):
            self._queue(recipe, folder)

    def _read_with_includes(self, makefiles: list[str], folder: str) -> str:
        text = "".join(map(self._files.text, makefiles))
        names = [name for line in re.findall(r"(?m)^[-s]?include\s+(.*)", text) for name in line.split()]
        self.makefiles.update(posixpath.normpath(posixpath.join(folder, name)) for name in names)
        included = dict.fromkeys(path for name in names for path in self._find(name, folder))
        return "\n".join([text, *map(self._files.text, included)])

    def _find_by_pattern(self, word: str, folder: str) -> list[str]:
        """Returns the files that a word could name once its variables are filled in."""
        pattern = posixpath.normpath(posixpath.join(folder, re.sub(r"\$\{[^}]*\}?|\$\w+", "*", word)))
        return fnmatch.filter(self._files.paths, pattern) if pattern.strip("*/") else []

    def _find(self, word: str, folder: str) -> list[str]:
        """Returns the file, if any, that a word names as a path or a module. A leading variable stands for a folder."""
        word = re.sub(r"^/workspace/|^\$[\w{}]+/", "", word)
        names = (word, *(name for language in LANGUAGES for name in language.module_paths(word)))
        paths = (posixpath.normpath(posixpath.join(folder, name)) for name in names)
        return [path for path in paths if path in self._files.paths][:1]


def _enter(folder: str, name: str) -> str:
    """Returns the new folder in one spelling, so that a call which leads back to where it began is recognised."""
    return posixpath.normpath(posixpath.join(folder, name))[:_MAX_PATH_LENGTH]
