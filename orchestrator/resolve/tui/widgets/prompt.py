"""Where a person types: several lines, a history, and completion."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from textual import events
from textual.message import Message
from textual.widgets import TextArea

from resolve.core.text import escape_controls
from resolve.tui.completion import Offer

_IN_ORDER = {
    "enter": "send",
    "ctrl+j": "break_line",
    "shift+enter": "break_line",
    "tab": "complete",
    "backspace": "delete_left",
    "ctrl+u": "delete_to_start_of_line",
    "ctrl+w": "delete_word_left",
    **{way: f"cursor_{way}" for way in ("up", "down", "left", "right")},
}


class Prompt(TextArea):
    @dataclass
    class Sent(Message):
        text: str

    def __init__(self, offer: Callable[[str], Offer]) -> None:
        super().__init__(compact=True, highlight_cursor_line=False, id="prompt")
        self.cursor_blink = False
        self._offer = offer
        self._earlier: list[str] = []
        self._back, self._draft = 0, ""
        self._cycle: list[str] = []
        self.choices: Sequence[str] = ()

    @property
    def offer(self) -> Offer:
        return self._offer(self.get_text_range((0, 0), self.cursor_location))

    def recall_first(self, texts: Iterable[str]) -> None:
        """Add them to the history, before what was typed here."""
        self._earlier[:0] = [text for text in texts if text not in self._earlier]

    def on_text_area_changed(self) -> None:
        offer = self.offer
        self.choices = self._cycle if offer.typed in self._cycle else offer.choices

    def put(self, text: str) -> None:
        self.text = escape_controls(text)
        self.move_cursor(self.document.end)

    def take(self) -> str:
        """Empty it. Up brings the text back."""
        text = self.text
        if text.strip() and [text] != self._earlier[-1:]:
            self._earlier.append(text)
        self._back, self._cycle = 0, []
        self.put("")
        return text

    def action_send(self) -> None:
        if text := self.take().strip():
            self.post_message(self.Sent(text))

    def action_break_line(self) -> None:
        self.insert("\n")

    def action_complete(self) -> None:
        """As far as is sure; pressed again, each choice in turn. With nothing typed, on to the cards."""
        offer = self.offer
        if not self.text:
            self.screen.focus_next()
        elif offer.typed in self._cycle:
            self._replace(offer.typed, self._cycle[(self._cycle.index(offer.typed) + 1) % len(self._cycle)])
        elif offer.choices:
            self._cycle = list(offer.choices) if offer.sure == offer.typed else []
            self._replace(offer.typed, self._cycle[0] if self._cycle else offer.sure)

    def action_cursor_up(self, select: bool = False) -> None:
        if select or not self.navigator.is_first_wrapped_line(self.cursor_location):
            super().action_cursor_up(select)
        elif self._back < len(self._earlier):
            self._draft = self._draft if self._back else self.text
            self._recall(self._back + 1)

    def action_cursor_down(self, select: bool = False) -> None:
        if select or not self.navigator.is_last_wrapped_line(self.cursor_location):
            super().action_cursor_down(select)
        elif self._back:
            self._recall(self._back - 1)

    async def on_key(self, event: events.Key) -> None:
        """Bindings go by way of the app, so in a burst of keys they would overtake letters, or fall behind them."""
        if action := _IN_ORDER.get(event.key):
            event.prevent_default().stop()
            await self.run_action(action)

    def on_paste(self, event: events.Paste) -> None:
        """Terminals paste line ends as carriage returns."""
        event.text = escape_controls(event.text.replace("\r\n", "\n").replace("\r", "\n"))
        event.stop()

    def _recall(self, back: int) -> None:
        self._back = back
        self.put(self._earlier[-back] if back else self._draft)

    def _replace(self, typed: str, text: str) -> None:
        row, column = self.cursor_location
        self.replace(escape_controls(text), (row, column - len(typed)), (row, column), maintain_selection_offset=False)
