"""Fits text into rows of a given width, and escapes it so that it cannot drive the terminal."""

import re
from collections.abc import Iterable, Iterator

from rich.cells import cell_len, chop_cells

from resolve.core.text import escape_controls
from resolve.reports.formatting import Styled

Row = tuple[Styled, ...]

_WORDS = re.compile(r" *[^ ]+")
_BULLET = re.compile(r" *(?:[-*✓✗] |\d+\. )?")
_PARTS_OF_NAME = re.compile(r".+?(?:::|/|$)")
_FIRST_COLUMN = re.compile(r"\S.{0,26}?  +(?=\S)")
_CLOSING_FIGURE = re.compile(r" (?:\([^()]*\)|\+\d+ -\d+)$")


def wrap(text: str, width: int) -> Iterator[str]:
    """Wraps text between words. What follows a bullet or a first column stays aligned with itself."""
    for line in escape(text).split("\n"):
        if _width(line) <= width:
            yield line
            continue
        lead = _FIRST_COLUMN.match(line) or _BULLET.match(line)
        indent = " " * min(cell_len(lead[0]) if lead else 0, width // 2)
        row, used = "", 0
        for word in _words(line, width - len(indent)):
            if row.strip() and used + _width(word) > width:
                yield row
                row, used, word = indent, len(indent), word.lstrip(" ")
            row, used = row + word, used + _width(word)
            if used > width:
                *full, row = chop_cells(row, width)
                used = _width(row)
                yield from full
        yield row


def _words(line: str, width: int) -> Iterator[str]:
    """Yields each word with the spaces before it. A path or a test's name that is too wide comes in its parts."""
    for word in _WORDS.findall(line):
        yield from _PARTS_OF_NAME.findall(word) if _width(word.lstrip(" ")) > width else [word]


def truncate(text: str, width: int) -> str:
    """Shortens text to one row. A closing figure, such as an exit code, is kept if there is room for it."""
    line = escape(text[:2000]).replace("\n", " ")
    if _width(line) <= width:
        return line
    figure = _CLOSING_FIGURE.search(line)
    tail = figure[0] if figure and len(figure[0]) < width - 16 else ""
    return chop_cells(line, max(width - cell_len(tail) - 1, 2))[0] + "…" + tail


def chop(pieces: Iterable[Styled], width: int) -> Iterator[Row]:
    """Breaks one line of escaped code into rows, at any character."""
    row: list[Styled] = []
    room = width
    for text, style in pieces:
        if _width(text) > room:
            head = chop_cells(text[: 4 * room], room)[0] if room > 1 else ""
            yield (*row, (head, style))
            *full, last = chop_cells(text[len(head) :], width) or [""]
            yield from (((line, style),) for line in full)
            row, room = [(last, style)], width - _width(last)
        else:
            row.append((text, style))
            room -= _width(text)
    yield tuple(row)


def width_of(row: Iterable[Styled]) -> int:
    return sum(_width(text) for text, _ in row)


def escape(text: str) -> str:
    return escape_controls(text).expandtabs(4).replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")


def _width(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)
