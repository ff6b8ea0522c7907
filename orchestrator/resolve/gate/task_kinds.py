"""Tells whether a patch stays within `docs` or `tests`, the kinds of task that need no failing test."""

import posixpath
import re
from typing import Any

from resolve.core.enums import Kind
from resolve.core.files import Files
from resolve.gate.test_files.split import SplitPatch, inline_tests, replace_inline_tests
from resolve.languages.file_endings import is_shell_script
from resolve.languages.paths import is_manifest, is_source, is_test
from resolve.languages.registry import syntax_of
from resolve.languages.shell import parse_bash
from resolve.languages.tree_sitter_parser import DIRECTIVE

_PROSE_ENDING = r"\.(md|mdx|markdown|rst|adoc|txt)"
_FOR_READERS = re.compile(
    rf"(?i)(.*/)?((readme|licen[cs]e|notice|authors|changes|changelog|history|news|copying)({_PROSE_ENDING})?|docs?/.*)"
)
_DOCUMENT = re.compile(rf"(?i).*{_PROSE_ENDING}|readme|licen[cs]e|notice|authors|changes|changelog|news|copying")
_NOT_DOCUMENT = re.compile(r"(?i)cmakelists\.txt|robots\.txt")
_PICTURE = re.compile(r"(?i)(.*/)?docs?/.*\.(png|jpe?g|gif|svg|webp)")


def kind_of_diff(base: Files, head: Files, patch: SplitPatch) -> Kind:
    """Returns the kind of a change that has no task. A refactor is never assumed."""
    kinds: tuple[Kind, ...] = ("docs", "tests")
    return next((kind for kind in kinds if not files_beyond_kind(kind, base, head, patch)), "fix")


def files_beyond_kind(kind: Kind, base: Files, head: Files, patch: SplitPatch) -> list[str]:
    """Returns the files whose code changed, though a task of that kind should leave it alone."""
    if kind not in ("docs", "tests"):
        return []
    paths = patch.source if kind == "tests" else {*patch.source, *patch.test_files}
    return sorted(path for path in paths if not changes_only_prose(base, head, path, ignoring_tests=kind == "tests"))


def is_documentation(path: str) -> bool:
    name = posixpath.basename(path)
    is_prose = _DOCUMENT.fullmatch(name) and not (_NOT_DOCUMENT.fullmatch(name) or is_manifest(path))
    return bool(is_prose or _PICTURE.fullmatch(path))


def is_only_for_readers(base: Files, path: str) -> bool:
    """Tells whether the file is a document that no code or test names."""
    if not is_documentation(path):
        return False
    return bool(_FOR_READERS.fullmatch(path)) or not any(
        map(is_source, base.files_mentioning(posixpath.basename(path)))
    )


def changes_only_prose(base: Files, head: Files, path: str, *, ignoring_tests: bool = False) -> bool:
    """Tells whether the file is a document, or differs only in comments and docstrings.

    With `ignoring_tests`, its inline tests may differ too.
    """
    if is_documentation(path):
        return bool(_FOR_READERS.fullmatch(path)) or not _is_read_by_source(base, path)
    old, new = base.text(path), head.text(path)
    if path not in base.paths or path not in head.paths or old == new:  # equal text: a mode, or a binary file
        return False
    if ignoring_tests:
        if inline_tests(path, old) == [old]:  # too large to tell its tests from its code
            return False
        old, new = replace_inline_tests(path, old, []), replace_inline_tests(path, new, [])
    return differs_only_in_comments(path, old, new)


def differs_only_in_comments(path: str, old: str, new: str) -> bool:
    try:
        before = _parsed_code(path, old)
        if before is not None:
            return before == _parsed_code(path, new)
    except (RecursionError, ValueError):  # an expression too deep, or a number too long, to write out
        return False
    before = _lexed_code(path, old)
    return before is not None and before == _lexed_code(path, new)


def _is_read_by_source(base: Files, path: str) -> bool:
    """Tells whether code opens the file, as a template. A name that ends a string is opened; any other is cited."""
    name = posixpath.basename(path)
    users = (user for user in base.files_mentioning(name) if is_source(user) and not is_test(user))
    return any(name + quote in base.text(user) for user in users for quote in "'\"")


def _parsed_code(path: str, text: str) -> object | None:
    """Returns the code without its comments, or None if no parser here can read it."""
    if syntax := syntax_of(path):
        return syntax.code_without_comments(path, text)
    tree = parse_bash(text) if is_shell_script(path) else None
    return tree.code_lines() if tree else None


def _lexed_code(path: str, text: str) -> list[str] | None:
    """Stands in for `_parsed_code`, for the many languages that Pygments knows and that have no parser here."""
    from pygments.lexers import get_lexer_for_filename
    from pygments.token import Comment, String
    from pygments.util import ClassNotFound

    try:
        lexer = get_lexer_for_filename(path)
    except ClassNotFound:
        return None
    pieces = []
    tokens: Any = lexer.get_tokens(text)
    for kind, value in tokens:
        is_comment = kind in String.Doc or (kind in Comment and kind not in (Comment.Preproc, Comment.PreprocFile))
        if not is_comment or DIRECTIVE.match(value):
            pieces.append(value.replace("\n", "\\n") if kind in String else value)
        elif value.endswith("\n"):
            pieces.append("\n")
    return [line.rstrip() for line in "".join(pieces).split("\n") if line.strip()]
