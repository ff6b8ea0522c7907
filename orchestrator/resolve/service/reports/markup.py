"""Pieces of Markdown in which any text stays text."""

import re
from collections.abc import Iterable

from resolve.core.text import harmless

_MOST = 50
_CODE = re.compile(r"(?<!\S)`([^`]+)`(?![\w`])|(?<![^\s`])(\S*(?:[@#]\w|://|www\.|::)\S*?)(?=[.,;]?(?:\s|$))")


def fenced(text: str, language: str = "text") -> str:
    """The fence is longer than any in `text`, and control characters are spelled out. Empty for blank text."""
    text = harmless(text)
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return "\n".join([fence + language, text.rstrip("\n"), fence]) if text.strip() else ""


def table(heads: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows]
    more = [f"\nAnd {len(lines) - _MOST:,} more."] * (len(lines) > _MOST)
    return "\n".join([f"| {' | '.join(heads)} |", "|---" * len(heads) + "|", *lines[:_MOST], *more]) if lines else ""


def bullets(items: Iterable[str]) -> str:
    lines = [f"- {item}" for item in items]
    return "\n".join(lines[:_MOST] + [f"- and {len(lines) - _MOST:,} more"] * (len(lines) > _MOST))


def code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{(pad := ' ' * ('`' in text))}{_one_line(text)}{pad}{fence}"


def prose(text: str) -> str:
    """Code spans stay. So that no link, mention, image or "fixes #1" takes effect, words that could be are code too."""
    pieces = _CODE.split(_one_line(text))
    plain = (re.sub(r"[\\`*_\[\]<>&~|#$]|^[-+=]|(?<=^\d)[.)]", r"\\\g<0>", piece) for piece in pieces[::3])
    coded = (code(span or word) for span, word in zip(pieces[1::3], pieces[2::3], strict=True))
    return "".join(piece + next(coded, "") for piece in plain)


def _one_line(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f]+", " ", text).strip()
