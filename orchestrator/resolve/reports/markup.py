"""Builds pieces of Markdown in which any text stays text."""

import re
from collections.abc import Iterable

from resolve.core.escaping import for_log, without_directives

_MAX_ITEMS = 50
# A token is a code span that stands apart from other words, or else a word. Spaces always lie between two tokens,
# so the fences of two code spans never run together.
_TOKEN = re.compile(r"""(?P<before>[("']*)`(?P<span>[^`]+)`(?P<after>(?:'s)?[)"'.,;:!?]*)(?!\S)|\S+""")
# Forges find these in the rendered text, where a backslash no longer protects them.
_ACTIVE_WORD = re.compile(
    r"""
    [`@#]                               # a stray fence, a mention, a mail address, an issue
    | [!&$]\d | g[hl]-\d | [%~][\w"]    # other references
    | // | www\. | \S\.[^\W\d_]{2}      # an address, with or without its scheme
    | :[\w+-]*:                         # an emoji, which can be an image, or a test's id
    """,
    re.IGNORECASE | re.VERBOSE,
)
_INLINE_MARKUP = re.compile(r"[\\*_\[\]<>&~|$]")
_BLOCK_MARKER = re.compile(r"^(?=[-+=/:])|^\d+(?=[.)](?: |$))")
# GitHub's parser miscounts long runs of backticks, so no fence may need one.
_LONG_BACKTICK_RUN = re.compile("`{16}(?=`)")


def fenced(text: str, language: str = "text") -> str:
    """Returns a code block, or nothing for blank text. Control characters and CI commands are spelled out."""
    text = _LONG_BACKTICK_RUN.sub(r"\g<0> ", for_log(text))
    fence = _fence_for(text).ljust(3, "`")
    return "\n".join([fence + language, text.rstrip("\n"), fence]) if text.strip() else ""


def table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    """Returns a table of the first rows, or nothing if there are none. The cells must be Markdown already."""
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows]
    if not lines:
        return ""
    if len(lines) > _MAX_ITEMS:
        lines = [*lines[:_MAX_ITEMS], f"\nAnd {len(lines) - _MAX_ITEMS:,} more."]
    return "\n".join([f"| {' | '.join(headings)} |", "|---" * len(headings) + "|", *lines])


def bullets(items: Iterable[str]) -> str:
    """Returns a list of the first items, which must be Markdown already."""
    lines = [f"- {item}" for item in items]
    if len(lines) > _MAX_ITEMS:
        lines = [*lines[:_MAX_ITEMS], f"- and {len(lines) - _MAX_ITEMS:,} more"]
    return "\n".join(lines)


def code(text: str) -> str:
    """Returns a code span of one line."""
    return _code_span(_escape_line(text))


def prose(text: str) -> str:
    """Returns one line of plain text. Code spans stay, and a word that a forge could link or act on becomes one."""
    return _BLOCK_MARKER.sub(r"\g<0>\\", _TOKEN.sub(_escape_token, _escape_line(text)))


def _escape_token(token: re.Match[str]) -> str:
    if token["span"]:
        return token["before"] + _code_span(token["span"]) + token["after"]
    word = token[0].rstrip(".,;")
    if _ACTIVE_WORD.search(token[0]):
        return _code_span(word) + token[0].removeprefix(word)
    return _INLINE_MARKUP.sub(r"\\\g<0>", token[0])


def _code_span(line: str) -> str:
    line = _LONG_BACKTICK_RUN.sub(r"\g<0> ", line)
    fence = _fence_for(line)
    padding = " " if "`" in line else ""
    return f"{fence}{padding}{line or ' '}{padding}{fence}"


def _fence_for(text: str) -> str:
    return "`" * (1 + max(map(len, re.findall("`+", text)), default=0))


def _escape_line(text: str) -> str:
    return without_directives(for_log(" ".join(text.split())))
