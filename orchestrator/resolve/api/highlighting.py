"""Splits code and diffs into lines of coloured spans."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import BaseModel, WithJsonSchema
from pygments import token
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.util import ClassNotFound

# The default schema of a tuple has `prefixItems`, which some tools misread.
_PAIR = {"type": "array", "items": {"type": "string"}, "minItems": 2, "maxItems": 2}
Span = Annotated[tuple[str, str], WithJsonSchema(_PAIR)]
"""A kind, which is empty for plain text, and the text."""

# Lexers are regular expressions, and some are slow on long lines.
_MAX_COLOURED_CHARACTERS = 200_000
_MAX_LINE_CHARACTERS = 2_000
_KINDS: tuple[tuple[tuple[str, ...], str], ...] = (
    (token.Comment, "comment"),
    (token.String, "string"),
    (token.Number, "number"),
    (token.Keyword, "keyword"),
    (token.Operator.Word, "keyword"),
    (token.Name.Tag, "keyword"),
    (token.Name.Builtin, "number"),
    (token.Name.Function, "name"),
    (token.Name.Class, "name"),
    (token.Name.Decorator, "name"),
    (token.Generic.Heading, "name"),
)
_HUNK = re.compile(r"@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@")
_SHOWN_HEADERS = ("Binary files", "GIT binary patch", "new file", "deleted file", "new mode", "rename from", "\\")


class DiffLine(BaseModel):
    kind: Literal["hunk", "same", "added", "removed"]
    old: int | None = None
    new: int | None = None
    spans: list[Span]


class FileDiff(BaseModel):
    path: str = ""
    lines: list[DiffLine] = []


def highlight(lines: list[str], path: str = "", language: str = "") -> list[list[Span]]:
    """Returns the spans of each line. Text that is long, in no known language, or altered by the lexer stays plain."""
    plain: list[list[Span]] = [[("", line)] for line in lines]
    text, lexer = "\n".join(lines), _find_lexer(path.rpartition("/")[2], language)
    if not lexer or len(text) > _MAX_COLOURED_CHARACTERS or max(map(len, lines), default=0) > _MAX_LINE_CHARACTERS:
        return plain
    coloured: list[list[Span]] = [[]]
    for _, kind, value in lexer.get_tokens_unprocessed(text + "\n"):
        name = next((name for parent, name in _KINDS if kind[: len(parent)] == parent), "")
        for index, part in enumerate(value.split("\n")):
            if index:
                coloured.append([])
            if coloured[-1] and coloured[-1][-1][0] == name:
                coloured[-1][-1] = (name, coloured[-1][-1][1] + part)
            elif part:
                coloured[-1].append((name, part))
    coloured.pop()  # It follows the line feed that was added.
    is_unaltered = ["".join(part for _, part in line) for line in coloured] == lines
    return coloured if is_unaltered else plain


@lru_cache(256)
def _find_lexer(name: str, language: str) -> Lexer | None:
    with suppress(ClassNotFound):
        return get_lexer_by_name(language) if language else get_lexer_for_filename(name)
    return None


def highlight_diff(text: str) -> list[FileDiff]:
    """Parses a diff and colours its files, from the first, up to a limit on their total size."""
    files, budget = _parse_diff(text), _MAX_COLOURED_CHARACTERS
    for file in files:
        texts = [(line, line.spans[0][1]) for line in file.lines]
        budget -= sum(len(text) for _, text in texts)
        if budget < 0:
            break
        for side in ("removed", "added"):
            on_side = [(line, text) for line, text in texts if line.kind in ("same", side)]
            for (line, _), spans in zip(on_side, highlight([text for _, text in on_side], file.path), strict=True):
                line.spans = spans
    return files


def _parse_diff(text: str) -> list[FileDiff]:
    """Parses a unified diff. A hunk's counts say where it ends, so a file's own lines cannot pass for headers."""
    files: list[FileDiff] = []
    old = new = old_end = new_end = 0
    is_named = False
    for line in text.split("\n"):
        if (old < old_end or new < new_end) and line[:1] in ("", " ", "+", "-"):
            is_old, is_new = line[:1] != "+", line[:1] != "-"
            files[-1].lines.append(
                DiffLine(
                    kind="same" if is_old and is_new else "added" if is_new else "removed",
                    old=old if is_old else None,
                    new=new if is_new else None,
                    spans=[("", line[1:])],
                )
            )
            if is_old:
                old += 1
            if is_new:
                new += 1
        elif line.startswith("diff --git "):
            files.append(FileDiff(path=_parse_path(re.split(r' (?="?b/)', line)[-1])))
            is_named, old_end, new_end = True, 0, 0
        elif line.startswith("--- ") and not is_named:
            files.append(FileDiff(path=_parse_path(line[4:])))
        elif files and line.startswith("+++ ") and line != "+++ /dev/null":
            files[-1].path = _parse_path(line[4:])
        elif hunk := _HUNK.match(line):
            files = files or [FileDiff()]
            old, new, is_named = int(hunk[1]), int(hunk[3]), False
            old_end, new_end = old + int(hunk[2] or 1), new + int(hunk[4] or 1)
            files[-1].lines.append(DiffLine(kind="hunk", spans=[("", line)]))
        elif files and line.startswith(_SHOWN_HEADERS):
            files[-1].lines.append(DiffLine(kind="hunk", spans=[("", line)]))
    return files


def _parse_path(name: str) -> str:
    name = name.partition("\t")[0]
    if name.startswith('"'):
        with suppress(UnicodeError):
            name = name[1:-1].encode().decode("unicode_escape").encode("latin-1").decode(errors="replace")
    return re.sub("^[ab]/", "", name)
