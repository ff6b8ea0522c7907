"""Lays a card out in rows of a given width. All text is made harmless here. Free of Textual."""

import re
from collections.abc import Iterator

from rich.cells import cell_len, chop_cells

from resolve.core.text import escape_controls
from resolve.reports.outcome import Styled, diff_lines
from resolve.tui.cards import Card

Row = tuple[Styled, ...]

_WORDS = re.compile(r" *[^ ]+")
_BULLET = re.compile(r" *(?:[-*] |\d+\. )?")
_COLUMNS = re.compile(r"\S.{0,26}?  +(?=\S)")
_TAIL = re.compile(r" (?:\([^()]*\)|\+\d+ -\d+)$")
_MARKS = {"you": ("> ", "bold blue"), "outcome": ("■ ", "")}
_SET_APART = ("you", "outcome", "told")


def rows_of(card: Card, width: int) -> list[Row]:
    rows = list(_rows(card, max(width, 12)))
    if card.kind == "review":
        rows = [(("  ┃ ", "yellow"), *row) for row in _rows(card, max(width - 4, 12))]
    return [(), *rows] if card.kind in _SET_APART else rows


def wrapped(text: str, width: int) -> Iterator[str]:
    """Folded between words. What follows a bullet, or a first column, stays in line with itself."""
    for line in _plain(text).split("\n"):
        if _cells(line) <= width:
            yield line
            continue
        lead = _COLUMNS.match(line) or _BULLET.match(line)
        indent = " " * min(cell_len(lead[0]) if lead else 0, width // 2)
        row, used = "", 0
        for word in _WORDS.findall(line):
            if row and used + _cells(word) > width:
                yield row
                row, used, word = indent, len(indent), word.lstrip(" ")
            row, used = row + word, used + _cells(word)
            if used > width:
                *full, row = chop_cells(row, width)
                used = _cells(row)
                yield from full
        yield row


def fitted(text: str, width: int) -> str:
    """One row. A closing figure, such as an exit code, outlasts what comes before it."""
    line = _plain(text[:2000]).replace("\n", " ")
    if _cells(line) <= width:
        return line
    tail = found[0] if (found := _TAIL.search(line)) and len(found[0]) < width - 16 else ""
    return chop_cells(line, max(width - cell_len(tail) - 1, 2))[0] + "…" + tail


def _rows(card: Card, width: int) -> Iterator[Row]:
    mark, style = _MARKS.get(card.kind, ("  ", ""))
    if card.can_fold:
        mark = "▾ " if card.is_open else "▸ "
    is_brief = card.kind in ("read", "edit", "command", "check", "raw")
    for index, line in enumerate([fitted(card.title, width - 2)] if is_brief else wrapped(card.title, width - 2)):
        yield ("  " if index else mark, style or card.style), (line, card.style)
    for text, style in card.body:
        yield from ((("  ", ""), (line, style)) for line in wrapped(text, width - 2))
    if card.is_open:
        yield from _unfolded(card, width)


def _unfolded(card: Card, width: int) -> Iterator[Row]:
    for part in card.parts:
        yield ("  ", ""), (fitted(part.title, width - 2), part.style)
        yield from _unfolded(part, width)
    lines = _diff(card) if card.is_diff else [(line, "dim") for line in card.detail.split("\n") if card.detail]
    for text, style in lines:
        yield from ((("  ", ""), (piece, style)) for piece in chop_cells(_plain(text), width - 2) or [""])


def _diff(card: Card) -> Iterator[Styled]:
    """Without the headers that only repeat a name. The card of an edit has the name in its title."""
    is_header = True
    for text, style in diff_lines(card.detail):
        is_header = text.startswith("diff --git ") or (is_header and not text.startswith("@@"))
        if text.startswith("diff --git "):
            yield from [(_path_in(text), "bold")] * (card.kind != "edit")
        elif not (is_header and text.startswith(("index ", "--- ", "+++ "))):
            yield text, "dim" if is_header else style


def _path_in(header: str) -> str:
    both = header.removeprefix("diff --git ")
    old, new = both[: len(both) // 2], both[len(both) // 2 + 1 :]
    return new[2:] if old[2:] == new[2:] else both


def _cells(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def _plain(text: str) -> str:
    return escape_controls(text).expandtabs(4).replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
