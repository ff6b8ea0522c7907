"""Whether a patch stays within `docs` or `tests`, the kinds of task that need no red test."""

import ast
import posixpath
import re
import warnings
from typing import Any

from resolve.core.files import Files
from resolve.gate.judges import inline
from resolve.languages.paths import CODE, is_manifest, is_test

_PROSE = r"\.(md|mdx|markdown|rst|adoc|txt)"
_FOR_READERS = re.compile(
    rf"(?i)(.*/)?((readme|licen[cs]e|notice|authors|changes|changelog|history|news|copying)({_PROSE})?|docs?/.*)"
)
_DOCUMENT = re.compile(rf"(?i).*{_PROSE}|readme|licen[cs]e|notice|authors|changes|changelog|news|copying")
_NOT_DOCUMENT = re.compile(r"(?i)cmakelists\.txt|robots\.txt")
_PICTURE = re.compile(r"(?i)(.*/)?docs?/.*\.(png|jpe?g|gif|svg|webp)")
_DIRECTIVE = re.compile(r"//\s*(go:|\+build|export )|#.*coding[:=]|#!")


def is_documentation(path: str) -> bool:
    name = posixpath.basename(path)
    is_prose = _DOCUMENT.fullmatch(name) and not (_NOT_DOCUMENT.fullmatch(name) or is_manifest(path))
    return bool(is_prose or _PICTURE.fullmatch(path))


def changes_only_words(base: Files, head: Files, path: str, *, ignoring_tests: bool = False) -> bool:
    """A document, or a file that differs only in comments and docstrings (with `ignoring_tests`, inline tests)."""
    if is_documentation(path):
        return bool(_FOR_READERS.fullmatch(path)) or not _is_read_by_source(base, path)
    old, new = base.text(path), head.text(path)
    if path not in base.paths or path not in head.paths or old == new:  # equal text: a mode, or a binary file
        return False
    if ignoring_tests and path.endswith(".rs"):
        old, new = inline.with_rust_tests(old, []), inline.with_rust_tests(new, [])
    code = _python_code if path.endswith(".py") else _tokens
    try:
        return (before := code(path, old)) is not None and before == code(path, new)
    except (RecursionError, ValueError):  # an expression too deep, or a number too long, to write out
        return False


def parsed_python(text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # perhaps newer than this Python
        return None


def _is_read_by_source(base: Files, path: str) -> bool:
    """As a template or a list of words is. A name that ends a string is opened; one in a comment is only cited."""
    name = posixpath.basename(path)
    users = (each for each in base.mentioning(name) if each.endswith(CODE) and not is_test(each))
    return any(name + quote in base.text(user) for user in users for quote in "'\"")


def _python_code(path: str, text: str) -> object | None:
    if not (tree := parsed_python(text)):
        return _tokens(path, text)
    for node in ast.walk(tree):
        is_scope = isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef)
        if is_scope and ast.get_docstring(node) is not None:  # type: ignore[arg-type]
            del node.body[0]  # type: ignore[attr-defined]
    return ast.dump(tree), [line for line in text.split("\n")[:2] if _DIRECTIVE.match(line)]


def _tokens(path: str, text: str) -> object | None:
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
        if is_comment and not _DIRECTIVE.match(value):
            pieces.append("\n" * value.endswith("\n"))
        else:
            pieces.append(value.replace("\n", "\\n") if kind in String else value)
    return [line.rstrip() for line in "".join(pieces).split("\n") if line.strip()]
