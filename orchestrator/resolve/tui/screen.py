"""What the workbench's threads may ask of the screen."""

from collections.abc import Sequence
from typing import Protocol

from resolve.core.events import Event
from resolve.tui.cards import Card
from resolve.tui.timeline import Entry


class Screen(Protocol):
    """Any thread may call these. They take effect in order, and none waits."""

    def add(self, *entries: Entry) -> None: ...

    def add_earlier(self, events: Sequence[Event]) -> None: ...

    def begin_again(self, typed: Sequence[str], events: Sequence[Event]) -> None:
        """With a timeline of these events alone. What was `typed` joins the input's history."""

    def page(self, title: str, cards: Sequence[Card]) -> None: ...

    def draft(self, text: str) -> None:
        """Put it in the input, unless something is there."""

    def toggle(self, kind: str) -> None:
        """Show or hide that kind of card."""

    def leave(self) -> None: ...
