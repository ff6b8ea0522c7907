"""The screen: lays out the widgets, takes keys, and draws what the controller's threads have asked for."""

import asyncio
import signal
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual import events as terminal
from textual.app import App as TextualApp
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from resolve.app import App
from resolve.core.approvals import ApprovalRequest
from resolve.core.events import Event
from resolve.runs.remote.client import ServerClient
from resolve.sessions.results import SessionDetail
from resolve.tui import frame
from resolve.tui.cards import Card
from resolve.tui.commands import settings
from resolve.tui.commands.table import COMMANDS, submit
from resolve.tui.completion import Completions, complete
from resolve.tui.controller import SessionController
from resolve.tui.rows import Row
from resolve.tui.timeline import Entry, Timeline
from resolve.tui.widgets.card_list import CardList
from resolve.tui.widgets.pager import Pager
from resolve.tui.widgets.panel import Panel
from resolve.tui.widgets.prompt import Prompt

_FRAME_SECONDS = 0.05
_NOTICE_SECONDS = 3
_MIN_WIDTH_FOR_FILES = 70


class WorkbenchApp(TextualApp[None]):
    """The Textual application, which is the controller's `Screen`. Close the controller after it has run."""

    CSS_PATH = "app.tcss"
    AUTO_FOCUS = "#prompt"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "step_back"),
        Binding("ctrl+c", "step_back", priority=True),
        Binding("pageup", "scroll_page(-1)", priority=True),
        Binding("pagedown", "scroll_page(1)", priority=True),
        Binding("ctrl+r", "reasoning", priority=True),
        Binding("ctrl+t", "next_view", priority=True),
        Binding("ctrl+y", "copy_answer", priority=True),
    ]

    def __init__(
        self,
        app: App,
        session: SessionDetail,
        flags: Mapping[str, Any],
        message: str = "",
        server: ServerClient | None = None,
    ) -> None:
        super().__init__()
        self.theme = "ansi-dark"  # This uses the terminal's own colours, whether they are light or dark.
        self.controller = controller = SessionController(app, Path(session.repo), flags, self, server)
        self.timeline = Timeline()
        self.cards, self.prompt = CardList("cards"), Prompt(self._completions)
        self._updates: deque[Callable[[], object]] = deque()
        self._notice, self._is_loading_earlier = ("", 0.0), False
        self._request: ApprovalRequest | None = None
        self._files = Panel("files", lambda width: frame.changed_files(controller.state, width))
        self._task_card = Panel("task", lambda width: frame.task_card(controller.state, width))
        self._step = Panel("step", lambda width: frame.current_step(controller.state, self._current_notice(), width))
        self._keys = Panel("keys", self._hints)
        controller.enqueue(partial(controller.start, session))
        if message:
            controller.enqueue(partial(controller.send, message))

    def compose(self) -> ComposeResult:
        yield self._task_card
        yield Horizontal(self.cards, self._files, id="middle")
        yield self._step
        yield Horizontal(Panel("mark", lambda _: [((">", "bold blue"),)]), self.prompt, id="entry")
        yield self._keys

    def on_mount(self) -> None:
        self._draw()
        self.set_interval(_FRAME_SECONDS, self._draw_while_running)
        if not self.is_headless:
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                asyncio.get_running_loop().add_signal_handler(number, partial(self.exit, return_code=128 + number))

    def add(self, *entries: Entry) -> None:
        self._updates.extend([partial(self.timeline.add, entry) for entry in entries])

    def add_earlier(self, events: Sequence[Event]) -> None:
        self._updates.append(partial(self.timeline.add_earlier, events))

    def reset(self, typed: Sequence[str], events: Sequence[Event]) -> None:
        # This is one update, because a frame with an empty timeline would ask for an earlier page.
        def replace_timeline() -> None:
            self.timeline.clear()
            self.cards.follow()
            self.prompt.prepend_history(typed)
            for event in events:
                self.timeline.add(event)

        self._updates.append(replace_timeline)

    def page(self, title: str, cards: Sequence[Card]) -> None:
        self._updates.append(lambda: self.push_screen(Pager(title, cards)))

    def draft(self, text: str) -> None:
        self._updates.append(lambda: None if self.prompt.text else self.prompt.put(text))

    def toggle(self, kind: str) -> None:
        def switch() -> None:
            self.timeline.hidden ^= {kind}
            self.timeline.rebuild()
            what = "Reads are" if kind == "read" else "Reasoning is"
            self._show_notice(f"{what} {'hidden' if kind in self.timeline.hidden else 'shown'}")

        self._updates.append(switch)

    def leave(self) -> None:
        self._updates.append(self.exit)

    def on_prompt_sent(self, sent: Prompt.Sent) -> None:
        self.cards.follow()
        submit(self.controller, sent.text)

    def on_card_list_near_top(self) -> None:
        if not self._is_loading_earlier and self.screen is self.cards.screen:
            self._is_loading_earlier = True
            self.controller.enqueue(self.controller.show_earlier)
            self.controller.enqueue(lambda: self._updates.append(partial(setattr, self, "_is_loading_earlier", False)))

    def on_panel_clicked(self, click: Panel.Clicked) -> None:
        files = self.controller.state.files
        if click.panel is self._files and click.row <= len(files):
            submit(self.controller, f"/diff {files[click.row - 1].path}" if click.row else "/diff")

    def on_key(self, key: terminal.Key) -> None:
        """Sends what is typed among the cards to the input."""
        if self.focused is self.cards and key.is_printable and key.character and key.key != "space":
            self.set_focus(self.prompt)
            self.prompt.insert(key.character)

    def action_step_back(self) -> None:
        """Closes, stops or clears the innermost thing, and exits only if there is none."""
        state = self.controller.state
        if isinstance(self.screen, Pager):
            self.pop_screen()
        elif self.focused is self.cards:
            self.set_focus(self.prompt)
        elif state.doing and not state.request:
            self.controller.enqueue(self.controller.stop, busy="stopping")
        elif self.prompt.text:
            self.prompt.take()
        elif state.busy:
            self.controller.enqueue(self.controller.stop)  # This stops a message that is being sent.
        else:
            self.exit()

    def action_scroll_page(self, direction: int) -> None:
        self.screen.query_one(CardList).page(direction)

    def action_reasoning(self) -> None:
        self.toggle("reasoning")

    def action_next_view(self) -> None:
        settings.set_view(self.controller, "")

    def action_copy_answer(self) -> None:
        if answer := self.timeline.answer:
            self.copy_to_clipboard(answer)
        self._show_notice("Copied the answer" if answer else "There is no answer to copy")

    def _draw_while_running(self) -> None:
        """Draws a frame, unless the timer has fired while Textual is closing the screens."""
        if self.is_running and self.screen_stack:
            self._draw()

    def _draw(self) -> None:
        state, timeline = self.controller.state, self.timeline
        if timeline.view != state.view:
            timeline.view = state.view
            self._show_notice(f"The {state.view} view; Ctrl-T changes it")
            timeline.rebuild()
            self.cards.follow()
        request = state.request  # It is read first, so that its card is among the updates below.
        for _ in range(len(self._updates)):
            self._updates.popleft()()
        unchanged = timeline.take_first_changed()
        if unchanged is not None:
            self.cards.show([*timeline.cards, *timeline.arriving()], unchanged)
            if not self.cards.max_scroll_y and state.view != "minimal":
                self.on_card_list_near_top()
        if request != self._request:
            self._scroll_to_request(request)
        self._files.display = bool(state.files) and state.view == "timeline" and self.size.width >= _MIN_WIDTH_FOR_FILES
        for panel in (self._task_card, self._files, self._step, self._keys):
            panel.redraw()

    def _scroll_to_request(self, request: ApprovalRequest | None) -> None:
        """Shows a new request from its top, so that a long diff is read from its start."""
        self._request = request
        if not request:
            self.cards.follow()
        elif self.cards.follows:
            index = self.timeline.index_of_request(request.review)
            if index is not None:
                self.call_after_refresh(self.cards.reveal, self.timeline.cards[index])

    def _show_notice(self, text: str) -> None:
        self._notice = text, time.monotonic() + _NOTICE_SECONDS

    def _current_notice(self) -> str:
        text, until = self._notice
        if time.monotonic() < until:
            return text
        return "" if self.cards.follows else "↓ more below"

    def _completions(self, before: str) -> Completions:
        def words(name: str) -> Sequence[str]:
            if name == "diff":
                return [file.path for file in self.controller.state.files]
            return COMMANDS[name].words if name in COMMANDS else ()

        return complete(before, COMMANDS, words, lambda: self.controller.paths)

    def _hints(self, width: int) -> list[Row]:
        choices = self.prompt.choices if self.focused is self.prompt else ()
        if not choices:
            return frame.keys(self.controller.state, self.focused is self.cards, width)
        command = COMMANDS.get(choices[0][1:]) if len(choices) == 1 and choices[0][0] == "/" else None
        return frame.choices([f"/{command.usage}: {command.summary}"] if command else choices, width)
