"""Finds the changed code that no longer parses. A parser here raises a doubt, and the project's own tool decides."""

import posixpath
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from resolve.core.ports import Shell
from resolve.gate.diff import Diff
from resolve.gate.test_files.settings import is_setting
from resolve.languages.paths import is_runner_setting, is_test
from resolve.languages.project import in_folder
from resolve.languages.registry import syntax_of
from resolve.languages.runner_registry import RUNNERS
from resolve.languages.shell import parse_bash

_SECONDS = 60
_MAX_ASKED = 50
_SPECIMEN_FOLDER = re.compile(r"(?i)(^|/)_*(fixtures?|test_?data|templates?|snapshots?|skeleton)_*/|\{\{")
_DATA_FOLDER = re.compile(r"(^|/)(data|cases|resources|samples|inputs?)/")
_TEMPLATE_TAG = re.compile(r"(?m)^[ \t]*(\{%|<%|\{\{[- ])|\{\{ ?cookiecutter")
_BASH_SCRIPT = re.compile(r"#!.*\b(ba|da)?sh\b")


@dataclass(frozen=True)
class Doubt:
    """A file that may not parse. It `is_confirmed` if the project's tool refuses it, and took the base's version."""

    path: str
    is_confirmed: bool = False
    line: int | None = None


def is_specimen(path: str) -> bool:
    """Tells whether the file is a template or an input of tests, which may be broken on purpose."""
    if _SPECIMEN_FOLDER.search(path):
        return True
    if not is_test(posixpath.join(posixpath.dirname(path), "file")):
        # Whatever they are called, a script and a workflow are run.
        return is_test(path) and not (Diff.is_code(path) or is_setting(path))
    is_run = is_runner_setting(path) or any(runner.collects(path) for runner in RUNNERS)
    return not is_run or bool(_DATA_FOLDER.search(path))


def judged_files(diff: Diff) -> list[str]:
    """Returns the written files, without specimens and links. A link's text is the path that it leads to."""
    paths = (path for path in diff.written if not is_specimen(path))
    return [path for path in paths if not re.fullmatch(rb"[\w./@-]*[./][\w./@-]*", diff.head.data(path))]


def doubtful_files(diff: Diff) -> dict[str, str]:
    """Returns the command that decides, for each file that the parser here refuses or that is too large for it."""
    commands = {}
    for path in judged_files(diff):
        text, syntax = diff.head.text(path), syntax_of(path)
        if _TEMPLATE_TAG.search(text) and not _was_plain_code(diff, path):
            continue
        is_bash = _BASH_SCRIPT.match(text) if text.startswith("#!") else path.endswith((".sh", ".bash"))
        if syntax and not syntax.parses(path, text):
            commands[path] = syntax.parse_command(path, text)
        elif is_bash and not syntax and not _is_plain_shell(text):
            commands[path] = "bash -O extglob -n"
    return commands


def _was_plain_code(diff: Diff, path: str) -> bool:
    """Tells whether the base's file parsed with a template's tags in it, which then stood inside its strings."""
    syntax, old = syntax_of(path), diff.old_text(path)
    return bool(syntax and _TEMPLATE_TAG.search(old) and syntax.parses(path, old))


def _is_plain_shell(text: str) -> bool:
    """The grammar takes a keyword that closes nothing for the name of a command, so the keywords are counted too."""
    words = re.findall(r"(?m)(?:^|[;&|({]|\b(?:then|else|do)\s)\s*(if|fi|do|done|case|esac)\b", text)
    pairs = (("if", "fi"), ("do", "done"), ("case", "esac"))
    return bool(parse_bash(text)) and all(words.count(start) == words.count(end) for start, end in pairs)


async def settle_doubts(shell: Shell, diff: Diff, commands: dict[str, str]) -> Sequence[Doubt]:
    """Asks the tools in a throwaway copy of the patch, and returns the doubts that are left."""
    doubts = [Doubt(path) for path in list(commands)[_MAX_ASKED:]]
    for path, command in list(commands.items())[:_MAX_ASKED]:
        folder, name = posixpath.split(path)
        file = shlex.quote(f"./{name}")
        output = await shell.run(in_folder(folder, f"{command} {file}"), _SECONDS)
        if output.exit_code not in (0, 1, 2):
            doubts.append(Doubt(path))
        elif output.exit_code:
            # The old text takes the file's place, since a tool may go by the settings around it.
            script, old = in_folder(folder, f"cat >{file} && {command} {file}"), diff.base.data(diff.old_path(path))
            if not old or (await shell.run(script, _SECONDS, stdin=old)).exit_code == 0:
                place = re.search(rf"(?:{re.escape(name)}|<stdin>)(?::|\"?[:,] line )(\d+)", output.text())
                doubts.append(Doubt(path, is_confirmed=True, line=int(place[1]) if place else None))
    return doubts
