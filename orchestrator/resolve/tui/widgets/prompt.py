"""The input box, with several lines, a history and completion."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from textual import events
from textual.message import Message
from textual.widgets import TextArea

from resolve.core.text import escape_controls
from resolve.tui.completion import Completions

_KEY_ACTIONS = {
    "enter": "send",
    "ctrl+j": "break_line",
    "shift+enter": "break_line",
    "tab": "complete",
    "backspace": "delete_left",
    "ctrl+u": "delete_to_start_of_line",
    "ctrl+w": "delete_word_left",
    **{direction: f"cursor_{direction}" for direction in ("up", "down", "left", "right")},
}


class Prompt(TextArea):
    @dataclass
    class Sent(Message):
        text: str

    def __init__(self, offer: Callable[[str], Completions]) -> None:
        super().__init__(compact=True, highlight_cursor_line=False, id="prompt")
        self.cursor_blink = False
        self._offer = offer
        self._history: list[str] = []
        self._history_depth = 0  # how many entries back in the history the text is
        self._draft = ""  # what was typed before going back
        self._cycle: list[str] = []  # the choices that Tab is stepping through
        self.choices: Sequence[str] = ()

    @property
    def offer(self) -> Completions:
        return self._offer(self.get_text_range((0, 0), self.cursor_location))

    def prepend_history(self, texts: Iterable[str]) -> None:
        """Adds texts to the history, before those that were typed here."""
        self._history[:0] = [text for text in texts if text not in self._history]

    def on_text_area_changed(self) -> None:
        offer = self.offer
        self.choices = self._cycle if offer.typed in self._cycle else offer.choices

    def put(self, text: str) -> None:
        """Replaces the text, and moves the cursor to its end."""
        self.text = escape_controls(text)
        self.move_cursor(self.document.end)

    def take(self) -> str:
        """Clears the box and returns its text, which also goes into the history."""
        text = self.text
        if text.strip() and [text] != self._history[-1:]:
            self._history.append(text)
        self._history_depth, self._cycle = 0, []
        self.put("")
        return text

    def action_send(self) -> None:
        if text := self.take().strip():
            self.post_message(self.Sent(text))

    def action_break_line(self) -> None:
        self.insert("\n")

    def action_complete(self) -> None:
        """Completes as far as is unambiguous, and then offers each choice in turn.

        With nothing typed, it moves the focus to the cards.
        """
        offer = self.offer
        if not self.text:
            self.screen.focus_next()
        elif offer.typed in self._cycle:
            self._replace(offer.typed, self._cycle[(self._cycle.index(offer.typed) + 1) % len(self._cycle)])
        elif offer.choices:
            self._cycle = list(offer.choices) if offer.unambiguous_text == offer.typed else []
            self._replace(offer.typed, self._cycle[0] if self._cycle else offer.unambiguous_text)

    def action_cursor_up(self, select: bool = False) -> None:
        if select or not self.navigator.is_first_wrapped_line(self.cursor_location):
            super().action_cursor_up(select)
        elif self._history_depth < len(self._history):
            self._draft = self._draft if self._history_depth else self.text
            self._show_history(self._history_depth + 1)

    def action_cursor_down(self, select: bool = False) -> None:
        if select or not self.navigator.is_last_wrapped_line(self.cursor_location):
            super().action_cursor_down(select)
        elif self._history_depth:
            self._show_history(self._history_depth - 1)

    async def on_key(self, event: events.Key) -> None:
        """Handles the editing keys here, in order with the letters.

        Bindings go by way of the app, so in a burst of keys they would overtake letters, or fall behind them.
        """
        if action := _KEY_ACTIONS.get(event.key):
            event.prevent_default().stop()
            await self.run_action(action)

    def on_paste(self, event: events.Paste) -> None:
        """Escapes pasted text, and restores its line feeds, which terminals paste as carriage returns."""
        event.text = escape_controls(event.text.replace("\r\n", "\n").replace("\r", "\n"))
        event.stop()

    def _show_history(self, depth: int) -> None:
        self._history_depth = depth
        self.put(self._history[-depth] if depth else self._draft)

    def _replace(self, typed: str, text: str) -> None:
        row, column = self.cursor_location
        self.replace(escape_controls(text), (row, column - len(typed)), (row, column), maintain_selection_offset=False)
