"""Says why a changed file cannot be analysed. Such a change could hide anything, so its risk is never low."""

import json
import posixpath
import re
import tomllib
from collections.abc import Callable

from resolve.core.changes import FileChange
from resolve.languages.registry import manifest_of, syntax_of

# Nothing runs or imports these, so the count of changed lines is their whole analysis.
_DOCUMENT = re.compile(
    r".*\.(md|markdown|rst|adoc|txt|csv|tsv)"
    r"|README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGELOG|CHANGES|NEWS|TODO",
    re.IGNORECASE,
)
_DATA_PARSERS: dict[str, Callable[[str], object]] = {".json": json.loads, ".toml": tomllib.loads}
_LINK_HEADER = re.compile(r"^(new file mode|index \S+) 120000$", re.MULTILINE)


def has_parser(path: str) -> bool:
    return bool(syntax_of(path)) or posixpath.splitext(path)[1] in _DATA_PARSERS


def why_not_analysed(file: FileChange, diff: str, text: str | None) -> str | None:
    """Returns what stops the analysis of a file that was not deleted, or None if nothing does.

    `text` is the new content of a file that `has_parser`, or None if it was too large to read.
    """
    if file.binary:
        return "binary"
    if file.change == "added" and not file.added:  # an empty file hides nothing
        return None
    if _LINK_HEADER.search(diff):
        return "a symbolic link"
    if not (_is_known(file.path) and _is_known(file.old_path or file.path)):
        return "unknown language"
    if not has_parser(file.path):
        return None
    syntax = syntax_of(file.path)
    if text is None or (syntax and len(text) > syntax.max_characters):
        return "too large"
    parses = syntax.parses(file.path, text) if syntax else _data_parses(file.path, text)
    return None if parses else "does not parse"


def _is_known(path: str) -> bool:
    if manifest := manifest_of(path):
        return has_parser(path) or not manifest.is_program
    return has_parser(path) or bool(_DOCUMENT.fullmatch(posixpath.basename(path)))


def _data_parses(path: str, text: str) -> bool:
    try:
        _DATA_PARSERS[posixpath.splitext(path)[1]](text)
    except (ValueError, RecursionError):
        return False
    return True
