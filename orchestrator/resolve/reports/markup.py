"""Pieces of Markdown in which any text stays text."""

import re
from collections.abc import Iterable

from resolve.core.escaping import for_log, without_directives

_MOST = 50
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


def table(heads: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows]
    more = [f"\nAnd {len(lines) - _MOST:,} more."] * (len(lines) > _MOST)
    return "\n".join([f"| {' | '.join(heads)} |", "|---" * len(heads) + "|", *lines[:_MOST], *more]) if lines else ""


def bullets(items: Iterable[str]) -> str:
    lines = [f"- {item}" for item in items]
    return "\n".join(lines[:_MOST] + [f"- and {len(lines) - _MOST:,} more"] * (len(lines) > _MOST))


def code(text: str) -> str:
    """Returns a code span of one line."""
    return _span(_inert_line(text))


def prose(text: str) -> str:
    """Returns one line of plain text. Code spans stay, and a word that a forge could link or act on becomes one."""
    return _BLOCK_MARKER.sub(r"\g<0>\\", _TOKEN.sub(_inert_token, _inert_line(text)))


def _inert_token(token: re.Match[str]) -> str:
    if token["span"]:
        return token["before"] + _span(token["span"]) + token["after"]
    word = token[0].rstrip(".,;")
    if _ACTIVE_WORD.search(token[0]):
        return _span(word) + token[0].removeprefix(word)
    return _INLINE_MARKUP.sub(r"\\\g<0>", token[0])


def _span(line: str) -> str:
    line = _LONG_BACKTICK_RUN.sub(r"\g<0> ", line)
    fence, padding = _fence_for(line), " " if "`" in line else ""
    return f"{fence}{padding}{line or ' '}{padding}{fence}"


def _fence_for(text: str) -> str:
    return "`" * (1 + max(map(len, re.findall("`+", text)), default=0))


def _inert_line(text: str) -> str:
    return without_directives(for_log(" ".join(text.split())))
