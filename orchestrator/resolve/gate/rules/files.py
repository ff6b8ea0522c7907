"""Rules on what any reviewer would see in the changed files."""

import posixpath
import re
from collections.abc import Iterator

from resolve.core.credentials import is_sample
from resolve.core.masking import looks_random
from resolve.gate.diff import Diff, line_of
from resolve.gate.evidence import Evidence
from resolve.gate.needed_files import needed_files
from resolve.gate.parsing import is_specimen, judged_files
from resolve.gate.rules.rule import PATCH_RULES, Problem
from resolve.gate.task_kinds import is_documentation
from resolve.languages.data_formats import data_error, is_data
from resolve.languages.paths import is_manifest, is_test
from resolve.languages.registry import syntax_of
from resolve.secret_scan import secrets_in_file, tokens_in_file

_MAX_SEARCHES = 20
_LEFTOVER = re.compile(r"(\.(orig|rej|bak|log|sw[op])|~)$")
_MADE_UP = re.compile(r"(?i)test|fake|dummy|mock|sample|example|insecure|abcde|12345|a1b2c3|(.)\1{5}")
_MEANT_TO_DEBUG = re.compile(r"noqa: *T100|no-debugger|forgotten-debug")


@PATCH_RULES.add("conflict-markers", "fail")
def conflict_markers(evidence: Evidence) -> Iterator[Problem]:
    """A source file holds the markers of a merge conflict."""
    diff = evidence.diff
    for path in diff.split.source:
        text = diff.head.text(path)
        if all(f"\n{mark * 7} " in f"\n{text}" for mark in "<>") and "<" * 7 not in diff.base.text(path):
            message = f"{path} contains merge conflict markers."
            yield Problem(message, "Settle the conflict.", path, line_of(text, "<" * 7))


@PATCH_RULES.add("does-not-parse", "fail")
def does_not_parse(evidence: Evidence) -> Iterator[Problem]:
    """Changed code, JSON, TOML, YAML, a shell script or a notebook has a syntax error."""
    diff, remedy = evidence.diff, "Correct its syntax."
    for doubt in evidence.static.doubts:
        if doubt.is_confirmed:
            place = f" on line {doubt.line}" if doubt.line else ""
            yield Problem(f"{doubt.path} has a syntax error{place}.", remedy, doubt.path, doubt.line)
    # A manifest that does not parse stops the gate before its checks, and has a rule of its own.
    for path in () if evidence.stale_dependencies.failure else filter(is_data, judged_files(diff)):
        if (error := data_error(path, diff.head.text(path))) and not data_error(path, diff.old_text(path)):
            line = re.search(r"line (\d+)", error)
            yield Problem(f"{path} cannot be parsed: {error}.", remedy, path, int(line[1]) if line else None)


@PATCH_RULES.add("may-not-parse", "note")
def may_not_parse(evidence: Evidence) -> Iterator[Problem]:
    """The gate cannot parse a changed file, and the sandbox has no tool that could say whether it is valid."""
    for doubt in evidence.static.doubts:
        if not doubt.is_confirmed:
            message = f"{doubt.path} is too large to analyse or may have a syntax error, and no tool could tell."
            yield Problem(message, "Read its changes yourself.", doubt.path)


@PATCH_RULES.add("credential", "fail")
def credential(evidence: Evidence) -> Iterator[Problem]:
    """The patch adds a private key, a vendor's token or a generated password."""
    for path, line in _new_secrets(evidence.diff, are_real=True):
        remedy = "Remove it, read it from the environment, and revoke it if it is real."
        yield Problem(f"{path} holds a credential that the base did not have.", remedy, path, line)


@PATCH_RULES.add("possible-credential", "note")
def possible_credential(evidence: Evidence) -> Iterator[Problem]:
    """The patch adds a password or a key that seems to be made up, as for a test."""
    for path, line in _new_secrets(evidence.diff, are_real=False):
        yield Problem(
            f"{path} holds a new value that looks like a secret.", "Make sure that it is not real.", path, line
        )


def _new_secrets(diff: Diff, are_real: bool) -> Iterator[tuple[str, int | None]]:
    """Yields the first place in each file. A secret that only moves from one changed file to another is not new."""
    for path in diff.written:
        data = diff.head.data(path)
        values = (secret.value for secret in secrets_in_file(path, data))
        new = [value for value in values if not any(value in diff.base.text(old) for old in diff.paths)]
        tokens, text = (tokens_in_file(data), diff.head.text(path)) if new else (set(), "")
        for value in new:
            if _seems_real(value, value in tokens, path, text) == are_real:
                yield path, line_of(text, value)
                break


def _seems_real(value: str, is_token: bool, path: str, text: str) -> bool:
    if not (is_test(path) or is_specimen(path) or is_sample(path) or is_documentation(path)):
        return is_token or (looks_random(value) and not _MADE_UP.search(value))
    # Tests of encryption need keys of their own.
    line = text[: text.find(value)].rpartition("\n")[2] + value
    return is_token and "PRIVATE KEY" not in text and looks_random(value) and not _MADE_UP.search(line)


@PATCH_RULES.add("debugger-call", "fail")
def debugger_call(evidence: Evidence) -> Iterator[Problem]:
    """The patch adds a call that stops the program in a debugger."""
    diff = evidence.diff
    for path in judged_files(diff):
        syntax, text = syntax_of(path), diff.head.text(path)
        lines = syntax.debugger_lines(path, text) if syntax else []
        if syntax and lines and len(lines) > len(syntax.debugger_lines(path, diff.old_text(path))):
            for line in lines:
                is_meant = _MEANT_TO_DEBUG.search("".join(text.split("\n")[max(line - 2, 0) : line]))
                if line in diff.added_lines(path) and not is_meant:
                    yield Problem(f"{path}:{line} starts a debugger.", "Remove the call.", path, line)


@PATCH_RULES.add("leftover-file", "unverified")
def leftover_file(evidence: Evidence) -> Iterator[Problem]:
    """A new file is named like a backup, a rejected hunk, a log or an editor's swap file."""
    diff = evidence.diff
    for path in diff.written:
        if path in diff.base.paths or not _LEFTOVER.search(path):
            continue
        is_copy = _LEFTOVER.sub("", path) in diff.head.paths and not is_specimen(_LEFTOVER.sub("", path))
        if is_copy or not (is_specimen(path) and "/" in path):
            yield Problem(f"{path} looks like a leftover.", "Delete it, or give it another name.", path)


@PATCH_RULES.add("ignored-file-is-needed", "unverified")
def ignored_file_is_needed(evidence: Evidence) -> Iterator[Problem]:
    """New code names a file that git ignores, and that is therefore not in the patch."""
    diff = evidence.diff
    for path, user, line in needed_files(diff.base, diff.head, diff.written, evidence.static.ignored):
        message = f"{user}:{line} needs {path}, which git ignores, so the patch lacks it."
        yield Problem(message, "Put it where git does not ignore it, or add it with `git add --force`.", user, line)


@PATCH_RULES.add("unused-file", "note")
def unused_file(evidence: Evidence) -> Iterator[Problem]:
    """No other file names a new source file."""
    diff = evidence.diff
    new = [path for path in diff.split.source if path not in diff.base.paths and not is_specimen(path)]
    for path in new[:_MAX_SEARCHES]:
        syntax = syntax_of(path)
        if syntax and syntax(diff.head).module_of(path) == path.rpartition(".")[0] and "__" not in path:
            users = diff.head.files_mentioning(posixpath.basename(path).rpartition(".")[0])
            if not set(users) - {path} and not is_manifest(path):
                yield Problem(f"Nothing uses the new file {path}.", "Delete it if it is not needed.", path)
