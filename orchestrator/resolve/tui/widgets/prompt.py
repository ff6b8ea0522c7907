"""The input box, with several lines, a history, completion and pickers."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from textual import events
from textual.message import Message
from textual.widgets import TextArea
from textual.widgets.text_area import Location

from resolve.core.text import escape_controls
from resolve.tui.completion import Choice, Completions, Picker
from resolve.tui.widgets.menu import Menu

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
_PAUSE_BEFORE_LONE_KEY_SECONDS = 1.0
_PAUSE_AFTER_LONE_KEY_SECONDS = 0.45


class Prompt(TextArea):
    """`offer` completes the text before the cursor, and `explain` gives a completion's note for the menu.

    `replace_paste` is given pasted text, and returns what to insert for it.
    """

    @dataclass
    class Sent(Message):
        text: str

    def __init__(
        self, offer: Callable[[str], Completions], explain: Callable[[str], str], replace_paste: Callable[[str], str]
    ) -> None:
        super().__init__(compact=True, highlight_cursor_line=False, id="prompt")
        self.cursor_blink = False
        self.menu = Menu()
        self.picker: Picker | None = None
        self._offer, self._explain, self._replace_paste = offer, explain, replace_paste
        self._history: list[str] = []
        self._history_depth = 0  # how many entries back in the history the text is
        self._draft = ""  # what was typed before going back
        self._cycle: list[str] = []  # the choices that Tab is stepping through
        self._has_chosen = False  # whether the arrows have moved in the menu since the text changed
        self._menu_for: tuple[str, Location] | None = None  # the text and cursor that the menu was made for
        self._last_key_time = 0.0
        self._lone_key = ""

    @property
    def offer(self) -> Completions:
        return self._offer(self.get_text_range((0, 0), self.cursor_location))

    def prepend_history(self, texts: Iterable[str]) -> None:
        """Adds texts to the history, before those that were typed here."""
        self._history[:0] = [text for text in texts if text not in self._history]

    def on_text_area_changed(self) -> None:
        self._update_menu()

    def on_text_area_selection_changed(self) -> None:
        self._update_menu()

    def set_picker(self, picker: Picker | None) -> None:
        self.picker, self._menu_for = picker, None
        self._update_menu()

    def note_key(self, key: events.Key) -> None:
        """Remembers a key before it takes effect, for `take_lone_key`."""
        is_alone = key.time - self._last_key_time >= _PAUSE_BEFORE_LONE_KEY_SECONDS and not (self.text or self.picker)
        self._lone_key, self._last_key_time = (key.character or "") if is_alone else "", key.time

    def take_lone_key(self, keys: str, since: float) -> str:
        """Removes and returns one of `keys` if it is all of the input, and was pressed after the time `since`.

        It must have a pause on both sides, so the first letter of a word is never taken.
        """
        key = self._lone_key
        if not key or time.monotonic() - self._last_key_time < _PAUSE_AFTER_LONE_KEY_SECONDS:
            return ""
        self._lone_key = ""
        if key != self.text or key.lower() not in keys or self._last_key_time < since:
            return ""
        self.put("")
        return key

    def choose(self) -> None:
        """Sends the picker's highlighted choice, or puts the highlighted completion in the input."""
        choice, picker = self.menu.chosen, self.picker
        if choice and picker:
            self.put("")
            self.set_picker(None)
            self.post_message(self.Sent(f"{picker.command} {choice.value}"))
        elif choice:
            self._cycle = []
            self._replace(self.offer.typed, f"{choice.value} ")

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
        """Sends the text. If a picker is open, or a name is only half typed, it takes the menu's choice instead."""
        self._update_menu()
        offer = self.offer
        is_half_typed = offer.typed[:1] in ("/", "@") and len(offer.typed) > 1 and offer.typed not in offer.choices
        if self.menu.chosen and (self.picker or self._has_chosen or is_half_typed):
            self.choose()
        elif text := self.take().strip():
            self.set_picker(None)
            self.post_message(self.Sent(text))

    def action_break_line(self) -> None:
        self.insert("\n")

    def action_complete(self) -> None:
        """Completes as far as is unambiguous, and then offers each choice in turn.

        With nothing typed, it moves the focus to the cards.
        """
        self._update_menu()
        offer = self.offer
        if self.picker:
            self._move_in_menu(1)
        elif self._has_chosen and self.menu.chosen:
            self.choose()
        elif not self.text:
            self.screen.focus_next()
        elif offer.typed in self._cycle:
            self._replace(offer.typed, self._cycle[(self._cycle.index(offer.typed) + 1) % len(self._cycle)])
        elif offer.choices:
            self._cycle = list(offer.choices) if offer.unambiguous_text == offer.typed else []
            self._replace(offer.typed, self._cycle[0] if self._cycle else offer.unambiguous_text)

    def action_cursor_up(self, select: bool = False) -> None:
        if not select and self._move_in_menu(-1):
            return
        if select or not self.navigator.is_first_wrapped_line(self.cursor_location):
            super().action_cursor_up(select)
        elif self._history_depth < len(self._history):
            self._draft = self._draft if self._history_depth else self.text
            self._show_history(self._history_depth + 1)

    def action_cursor_down(self, select: bool = False) -> None:
        if not select and self._move_in_menu(1):
            return
        if select or not self.navigator.is_last_wrapped_line(self.cursor_location):
            super().action_cursor_down(select)
        elif self._history_depth:
            self._show_history(self._history_depth - 1)

    async def on_key(self, event: events.Key) -> None:
        """Handles the editing keys here, in order with the letters.

        Bindings go by way of the app, so in a burst of keys they would overtake letters, or fall behind them.
        """
        self.note_key(event)
        if action := _KEY_ACTIONS.get(event.key):
            event.prevent_default().stop()
            await self.run_action(action)

    def on_paste(self, event: events.Paste) -> None:
        """Escapes pasted text, and restores its line feeds, which terminals paste as carriage returns."""
        event.text = escape_controls(self._replace_paste(event.text.replace("\r\n", "\n").replace("\r", "\n")))
        event.stop()

    def _update_menu(self) -> None:
        text = self.text
        if (text, self.cursor_location) == self._menu_for:
            return
        self._menu_for, self._has_chosen = (text, self.cursor_location), False
        if text.startswith(("/", "!")):
            self.picker = None
        if self.picker:
            self.menu.offer(self.picker.matching(text))
            return
        offer = self.offer
        is_recalled = self._history_depth and text == self._history[-self._history_depth]
        names = () if is_recalled else self._cycle if offer.typed in self._cycle else offer.choices
        self.menu.offer([Choice(name, self._explain(name)) for name in names[: Menu.MAX_CHOICES]])
        if offer.typed in (shown := names[: Menu.MAX_CHOICES]):
            self.menu.highlighted = shown.index(offer.typed)

    def _move_in_menu(self, direction: int) -> bool:
        """Moves the highlight, and returns False if there is no menu to move in."""
        self._update_menu()
        if not self.menu.choices:
            return False
        self.menu.highlighted = ((self.menu.highlighted or 0) + direction) % len(self.menu.choices)
        self._has_chosen = True
        return True

    def _show_history(self, depth: int) -> None:
        self._history_depth = depth
        self.put(self._history[-depth] if depth else self._draft)

    def _replace(self, typed: str, text: str) -> None:
        row, column = self.cursor_location
        self.replace(escape_controls(text), (row, column - len(typed)), (row, column), maintain_selection_offset=False)
