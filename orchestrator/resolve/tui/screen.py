"""What the workbench's threads may ask of the screen."""

from collections.abc import Sequence
from typing import Protocol

from resolve.core.events import Event
from resolve.tui.cards import Card
from resolve.tui.completion import Picker
from resolve.tui.timeline import Entry


class Screen(Protocol):
    """The workbench's display. Any thread may call these methods. They take effect in order, and none waits."""

    def add(self, *entries: Entry) -> None: ...

    def add_earlier(self, events: Sequence[Event]) -> None: ...

    def reset(self, typed: Sequence[str], entries: Sequence[Entry]) -> None:
        """Replaces the timeline with these entries, and adds what was `typed` to the input's history."""

    def page(self, title: str, cards: Sequence[Card]) -> None:
        """Shows cards in a pager, over the timeline."""

    def draft(self, text: str) -> None:
        """Puts text in the input, unless something is there already."""

    def pick(self, picker: Picker) -> None:
        """Opens a picker under the input, unless something has been typed meanwhile."""

    def toggle(self, kind: str) -> None:
        """Shows or hides that kind of card."""

    def leave(self) -> None: ...
