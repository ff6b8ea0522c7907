"""Lays a card out in rows of a given width, with all of its text escaped. It does not use Textual."""

from collections.abc import Iterable, Iterator

from resolve.tui.cards import Card
from resolve.tui.highlighting import arriving_markdown_rows, diff_rows, markdown_rows
from resolve.tui.verdict import verdict_rows
from resolve.tui.wrapping import Row, truncate, wrap

_MARKS = {"task": ("> ", "bold blue"), "user": ("> ", "bold blue"), "reply": ("● ", "blue")}
_MARKS |= dict.fromkeys(("outcome", "rollback", "sign_off"), ("■ ", ""))
_SPACED_KINDS = ("task", "user", "reply", "sources", "outcome", "rollback", "sign_off", "response")
_ONE_ROW_KINDS = ("read", "tool", "edit", "command", "check", "raw")
_MIN_WIDTH = 16
_MAX_MARKDOWN_CHARACTERS = 100_000


def layout_card(card: Card, width: int) -> list[Row]:
    """Returns a card's rows. An approval has a bar beside it, and some kinds have an empty row above."""
    width = max(width, _MIN_WIDTH)
    if card.kind == "review":
        return [(("  ┃ ", "yellow"), *row) for row in _card_rows(card, width - 4)]
    rows = list(verdict_rows(card.result, card.excerpts, width) if card.result else _card_rows(card, width))
    return [(), *rows] if card.kind in _SPACED_KINDS else rows


def _card_rows(card: Card, width: int) -> Iterator[Row]:
    mark, style = _MARKS.get(card.kind, ("  ", ""))
    if card.can_fold:
        mark = "▾ " if card.is_open else "▸ "
    for index, row in enumerate(_title_rows(card, width - 2)):
        yield ("  " if index else mark, style or card.style), *row
    for text, style in card.body:
        for line in wrap(text, width - 2):
            yield ("  ", ""), (line, style)
    if card.is_open:
        yield from ((("  ", ""), *row) for row in _detail_rows(card, width - 2))


def _title_rows(card: Card, width: int) -> Iterable[Row]:
    if card.is_markdown and len(card.title) <= _MAX_MARKDOWN_CHARACTERS:
        render = markdown_rows if card.event else arriving_markdown_rows
        if rows := render(card.title, width):
            return rows
    lines = [truncate(card.title, width)] if card.kind in _ONE_ROW_KINDS else wrap(card.title, width)
    return (((line, card.style),) for line in lines)


def _detail_rows(card: Card, width: int) -> Iterator[Row]:
    for part in card.parts:
        yield ((truncate(part.title, width), part.style),)
        yield from _detail_rows(part, width)
    if card.is_diff:
        yield from diff_rows(card.detail, width, card.path)
    elif card.detail:
        yield from (((line, "" if card.kind == "response" else "dim"),) for line in wrap(card.detail, width))
