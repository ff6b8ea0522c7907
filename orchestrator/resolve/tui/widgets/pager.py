"""A full-screen page of cards, such as a diff or the help."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from resolve.tui.cards import Card
from resolve.tui.widgets.card_list import CardList
from resolve.tui.widgets.panel import Panel
from resolve.tui.wrapping import truncate


class Pager(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q", "dismiss")]

    def __init__(self, title: str, cards: Sequence[Card]) -> None:
        super().__init__()
        self._title, self._cards = title, cards

    def compose(self) -> ComposeResult:
        hints = "Esc back · PgUp PgDn scroll"
        if any(card.can_fold for card in self._cards):
            hints += " · ↑↓ choose · Enter fold"
        yield Panel("heading", lambda width: [((truncate(self._title, width), "bold"),)])
        yield CardList("page", follows=False)
        yield Panel("keys", lambda _: [((hints, "dim"),)])

    def on_mount(self) -> None:
        page = self.query_one(CardList)
        page.show(self._cards)
        page.focus()
