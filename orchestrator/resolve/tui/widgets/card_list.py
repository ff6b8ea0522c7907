"""A list of cards that draws only the rows in sight, however many there are."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from resolve.tui.cards import Card
from resolve.tui.rows import layout_card
from resolve.tui.wrapping import Row


class CardList(ScrollView, can_focus=True):
    """Scrolls through cards, and folds and unfolds them.

    While it `follows`, the newest row stays in sight. Scrolling away stops that; scrolling to the end resumes it.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "step(-1)"),
        Binding("down", "step(1)"),
        Binding("enter,space", "fold"),
    ]

    class NearTop(Message):
        """Says that the view has scrolled near the top, so earlier cards should be loaded."""

    def __init__(self, id: str, follows: bool = True) -> None:
        super().__init__(id=id)
        self.follows = self._may_follow = follows
        self.chosen: Card | None = None
        self._cards: list[Card] = []
        self._tops = [0]  # the first row of each card, and then the number of rows
        self._rows: dict[Card, list[Row]] = {}
        self._width = 0

    def show(self, cards: Sequence[Card], unchanged: int = 0) -> None:
        """Replaces the cards, except for the first `unchanged` of them. What is in sight stays in sight."""
        top = self._index_at(self.scroll_offset.y)
        anchor = self._cards[top] if top is not None and top >= unchanged else None
        offset_in_anchor = self.scroll_offset.y - self._tops[top or 0]
        cached_rows = {card: self._rows.pop(card) for card in self._cards[unchanged:] if card in self._rows}
        del self._cards[unchanged:], self._tops[unchanged + 1 :]
        y = self.scroll_offset.y
        for card in cards[unchanged:]:
            rows = self._rows[card] = cached_rows.get(card) or layout_card(card, self._width or 80)
            if anchor and (card is anchor or (anchor.event and card.event is anchor.event)):
                y, anchor = self._tops[-1] + min(offset_in_anchor, len(rows) - 1), None
            self._cards.append(card)
            self._tops.append(self._tops[-1] + len(rows))
        self.virtual_size = Size(self._width, self._tops[-1])
        self._scroll_to_row(self.max_scroll_y if self.follows else y)
        self.refresh()

    def follow(self) -> None:
        self.follows = True
        self._scroll_to_row(self.max_scroll_y)

    def page(self, direction: int) -> None:
        """Scrolls one page up (-1) or down (1)."""
        self._scroll_to_row(self.scroll_offset.y + direction * max(self.size.height - 2, 1))

    def reveal(self, card: Card) -> None:
        """Scrolls a card into sight. If it does not fit, its first rows are shown."""
        if card in self._rows:
            index = self._cards.index(card)
            region = Region(0, self._tops[index], 1, min(len(self._rows[card]), self.size.height))
            self.scroll_to_region(region, animate=False, immediate=True, force=True, x_axis=False)

    def fold(self, card: Card) -> None:
        """Opens a closed card, or closes an open one."""
        card.is_open = not card.is_open
        del self._rows[card]
        self.follows = False
        self.show(list(self._cards), self._cards.index(card))
        self.reveal(card)
        self.follows = self._may_follow and self.scroll_offset.y >= self.max_scroll_y

    def render_line(self, y: int) -> Strip:
        y += self.scroll_offset.y
        base, width = self.rich_style, self.size.width
        index = self._index_at(y)
        if index is None:
            return Strip.blank(width, base)
        card, line = self._cards[index], y - self._tops[index]
        line_style = base + Style(reverse=True) if card is self.chosen and self.has_focus and not line else base
        segments = [Segment(text, line_style + Style.parse(style)) for text, style in self._rows[card][line]]
        return Strip(segments).adjust_cell_length(width, base)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.follows = self._may_follow and round(new_value) >= self.max_scroll_y
        if new_value < min(old_value, self.size.height * 2) and not self.follows:  # else the layout moved it
            self.post_message(self.NearTop())

    def on_resize(self) -> None:
        width = self.size.width - 2  # without the scroll bar, and a gap before it
        if self.size.width and width != self._width:
            self._width, self._rows = width, {}
        self.show(list(self._cards), len(self._cards) if self._rows else 0)

    def on_click(self, event: events.Click) -> None:
        index = self._index_at(event.y + self.scroll_offset.y)
        if index is not None and self._cards[index].can_fold:
            self.chosen = self._cards[index]
            self.fold(self.chosen)

    def focus_on_click(self) -> bool:
        return False

    def on_focus(self) -> None:
        bottom = self._index_at(self.scroll_offset.y + self.size.height - 1)
        before = self._cards if bottom is None else self._cards[: bottom + 1]
        nearest = reversed(before) if self._may_follow else self._cards
        self.chosen = next((card for card in nearest if card.can_fold), None)
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()

    def action_step(self, direction: int) -> None:
        """Chooses the next card that can fold. If there is none, scrolls by one row."""
        position = self._cards.index(self.chosen) if self.chosen in self._rows else len(self._cards)
        candidates = self._cards[position + 1 :] if direction > 0 else reversed(self._cards[:position])
        if card := next((card for card in candidates if card.can_fold), None):
            self.chosen = card
            self.reveal(card)
            self.refresh()
        else:
            self._scroll_to_row(self.scroll_offset.y + direction)

    def action_fold(self) -> None:
        if self.chosen and self.chosen in self._rows:
            self.fold(self.chosen)

    def _scroll_to_row(self, y: int) -> None:
        self.scroll_to(y=y, animate=False, force=True)

    def _index_at(self, y: int) -> int | None:
        return bisect_right(self._tops, y) - 1 if 0 <= y < self._tops[-1] else None
