"""Lays a card out in rows of a given width. All text is escaped here. It does not use Textual."""

import re
from collections.abc import Iterator

from rich.cells import cell_len, chop_cells

from resolve.core.text import escape_controls
from resolve.reports.formatting import Styled, diff_lines
from resolve.tui.cards import Card

Row = tuple[Styled, ...]

_WORDS = re.compile(r" *[^ ]+")
_BULLET = re.compile(r" *(?:[-*] |\d+\. )?")
_FIRST_COLUMN = re.compile(r"\S.{0,26}?  +(?=\S)")
_CLOSING_FIGURE = re.compile(r" (?:\([^()]*\)|\+\d+ -\d+)$")
_MARKS = {"task": ("> ", "bold blue"), "user": ("> ", "bold blue")}
_MARKS |= dict.fromkeys(("outcome", "rollback", "sign_off"), ("■ ", ""))
_SPACED_KINDS = ("task", "user", "outcome", "rollback", "sign_off", "response")
_ONE_ROW_KINDS = ("read", "tool", "edit", "command", "check", "raw")
_MIN_WIDTH = 12


def layout_card(card: Card, width: int) -> list[Row]:
    """Returns a card's rows. An approval has a bar beside it, and some kinds have an empty row above."""
    if card.kind == "review":
        return [(("  ┃ ", "yellow"), *row) for row in _card_rows(card, max(width - 4, _MIN_WIDTH))]
    rows = list(_card_rows(card, max(width, _MIN_WIDTH)))
    return [(), *rows] if card.kind in _SPACED_KINDS else rows


def wrap(text: str, width: int) -> Iterator[str]:
    """Wraps text between words. What follows a bullet or a first column stays aligned with itself."""
    for line in _escape(text).split("\n"):
        if _width(line) <= width:
            yield line
            continue
        lead = _FIRST_COLUMN.match(line) or _BULLET.match(line)
        indent = " " * min(cell_len(lead[0]) if lead else 0, width // 2)
        row, used = "", 0
        for word in _WORDS.findall(line):
            if row and used + _width(word) > width:
                yield row
                row, used, word = indent, len(indent), word.lstrip(" ")
            row, used = row + word, used + _width(word)
            if used > width:
                *full, row = chop_cells(row, width)
                used = _width(row)
                yield from full
        yield row


def truncate(text: str, width: int) -> str:
    """Shortens text to one row. A closing figure, such as an exit code, is kept if there is room for it."""
    line = _escape(text[:2000]).replace("\n", " ")
    if _width(line) <= width:
        return line
    figure = _CLOSING_FIGURE.search(line)
    tail = figure[0] if figure and len(figure[0]) < width - 16 else ""
    return chop_cells(line, max(width - cell_len(tail) - 1, 2))[0] + "…" + tail


def _card_rows(card: Card, width: int) -> Iterator[Row]:
    mark, style = _MARKS.get(card.kind, ("  ", ""))
    if card.can_fold:
        mark = "▾ " if card.is_open else "▸ "
    title = [truncate(card.title, width - 2)] if card.kind in _ONE_ROW_KINDS else wrap(card.title, width - 2)
    for index, line in enumerate(title):
        yield ("  " if index else mark, style or card.style), (line, card.style)
    for text, style in card.body:
        for line in wrap(text, width - 2):
            yield ("  ", ""), (line, style)
    if card.is_open:
        yield from _detail_rows(card, width)


def _detail_rows(card: Card, width: int) -> Iterator[Row]:
    for part in card.parts:
        yield ("  ", ""), (truncate(part.title, width - 2), part.style)
        yield from _detail_rows(part, width)
    lines = _diff_body(card) if card.is_diff else [(line, "dim") for line in card.detail.split("\n") if card.detail]
    for text, style in lines:
        for piece in chop_cells(_escape(text), width - 2) or [""]:
            yield ("  ", ""), (piece, style)


def _diff_body(card: Card) -> Iterator[Styled]:
    """Yields the diff without the headers that only repeat a path. An edit's card has the path in its title."""
    is_header = True
    for text, style in diff_lines(card.detail):
        is_header = text.startswith("diff --git ") or (is_header and not text.startswith("@@"))
        if text.startswith("diff --git "):
            if card.kind != "edit":
                yield _path_in(text), "bold"
        elif not (is_header and text.startswith(("index ", "--- ", "+++ "))):
            yield text, "dim" if is_header else style


def _path_in(header: str) -> str:
    """Returns the path of a `diff --git` header, or both paths if they differ."""
    both = header.removeprefix("diff --git ")
    old, new = both[: len(both) // 2], both[len(both) // 2 + 1 :]
    return new[2:] if old[2:] == new[2:] else both


def _width(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def _escape(text: str) -> str:
    return escape_controls(text).expandtabs(4).replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
