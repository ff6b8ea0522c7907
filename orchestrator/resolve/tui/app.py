"""The screen: lays out the widgets, takes keys, and draws what the desk's threads have asked for."""

import asyncio
import signal
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual import events as terminal
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from resolve.core.approvals import ApprovalRequest
from resolve.core.events import Event
from resolve.sessions.answers import Opened
from resolve.sessions.workbench import Workbench
from resolve.tui import frame
from resolve.tui.cards import Card
from resolve.tui.commands import settings
from resolve.tui.commands.table import COMMANDS, submit
from resolve.tui.completion import Offer, offer
from resolve.tui.controller import SessionController
from resolve.tui.rows import Row
from resolve.tui.timeline import Entry, Timeline
from resolve.tui.widgets.card_list import CardList
from resolve.tui.widgets.pager import Pager
from resolve.tui.widgets.panel import Panel
from resolve.tui.widgets.prompt import Prompt

_FRAME_SECONDS = 0.05
_MENTION_SECONDS = 3
_NARROWEST_WITH_FILES = 70


class WorkbenchApp(App[None]):
    """It is the desk's `Surface`. Close the desk after it has run."""

    CSS_PATH = "app.tcss"
    AUTO_FOCUS = "#prompt"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "step_back"),
        Binding("ctrl+c", "step_back", priority=True),
        Binding("pageup", "turn(-1)", priority=True),
        Binding("pagedown", "turn(1)", priority=True),
        Binding("ctrl+r", "reasoning", priority=True),
        Binding("ctrl+t", "next_view", priority=True),
        Binding("ctrl+y", "copy_answer", priority=True),
    ]

    def __init__(self, bench: Workbench, opened: Opened, flags: Mapping[str, Any], message: str = "") -> None:
        super().__init__()
        self.theme = "ansi-dark"  # the terminal's own colours, whether it is light or dark
        self.desk = desk = SessionController(bench, Path(opened.repo), flags, self)
        self.timeline = Timeline()
        self.cards, self.prompt = CardList("cards"), Prompt(self._completions)
        self._asked: deque[Callable[[], object]] = deque()
        self._mentioned, self._wants_earlier = ("", 0.0), False
        self._request: ApprovalRequest | None = None
        self._files = Panel("files", lambda width: frame.changed_files(desk.state, width))
        self._task_card = Panel("task", lambda width: frame.task_card(desk.state, width))
        self._step = Panel("step", lambda width: frame.present_step(desk.state, self._aside(), width))
        self._keys = Panel("keys", self._hints)
        desk.do(partial(desk.begin, opened))
        if message:
            desk.do(partial(desk.send, message))

    def compose(self) -> ComposeResult:
        yield self._task_card
        yield Horizontal(self.cards, self._files, id="middle")
        yield self._step
        yield Horizontal(Panel("mark", lambda _: [((">", "bold blue"),)]), self.prompt, id="entry")
        yield self._keys

    def on_mount(self) -> None:
        self._draw()
        self.set_interval(_FRAME_SECONDS, self._draw_while_running)
        for number in () if self.is_headless else (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, partial(self.exit, return_code=128 + number))

    def add(self, *entries: Entry) -> None:
        self._asked.extend([partial(self.timeline.add, entry) for entry in entries])

    def add_earlier(self, events: Sequence[Event]) -> None:
        self._asked.append(partial(self.timeline.add_earlier, events))

    def begin_again(self, typed: Sequence[str], events: Sequence[Event]) -> None:
        """In one frame: an empty one between would ask for an earlier page."""

        def begin() -> None:
            self.timeline.clear()
            self.cards.follow()
            self.prompt.recall_first(typed)
            for event in events:
                self.timeline.add(event)

        self._asked.append(begin)

    def page(self, title: str, cards: Sequence[Card]) -> None:
        self._asked.append(lambda: self.push_screen(Pager(title, cards)))

    def draft(self, text: str) -> None:
        self._asked.append(lambda: None if self.prompt.text else self.prompt.put(text))

    def toggle(self, kind: str) -> None:
        def switch() -> None:
            self.timeline.hidden ^= {kind}
            self.timeline.rebuild()
            what = "Reads are" if kind == "read" else "Reasoning is"
            self._mention(f"{what} {'hidden' if kind in self.timeline.hidden else 'shown'}")

        self._asked.append(switch)

    def leave(self) -> None:
        self._asked.append(self.exit)

    def on_prompt_sent(self, sent: Prompt.Sent) -> None:
        self.cards.follow()
        submit(self.desk, sent.text)

    def on_card_list_near_top(self) -> None:
        if not self._wants_earlier and self.screen is self.cards.screen:
            self._wants_earlier = True
            self.desk.do(self.desk.show_earlier)
            self.desk.do(lambda: self._asked.append(partial(setattr, self, "_wants_earlier", False)))

    def on_panel_clicked(self, click: Panel.Clicked) -> None:
        files = self.desk.state.files
        if click.panel is self._files and click.row <= len(files):
            submit(self.desk, f"/diff {files[click.row - 1].path}" if click.row else "/diff")

    def on_key(self, key: terminal.Key) -> None:
        """Typing among the cards goes to the input."""
        if self.focused is self.cards and key.is_printable and key.character and key.key != "space":
            self.set_focus(self.prompt)
            self.prompt.insert(key.character)

    def action_step_back(self) -> None:
        """One step at a time, and never more than it must."""
        state = self.desk.state
        if isinstance(self.screen, Pager):
            self.pop_screen()
        elif self.focused is self.cards:
            self.set_focus(self.prompt)
        elif state.doing and not state.request:
            self.desk.do(self.desk.stop, busy="stopping")
        elif self.prompt.text:
            self.prompt.take()
        elif state.busy:
            self.desk.do(self.desk.stop)  # a message that is being sent
        else:
            self.exit()

    def action_turn(self, direction: int) -> None:
        self.screen.query_one(CardList).page(direction)

    def action_reasoning(self) -> None:
        self.toggle("reasoning")

    def action_next_view(self) -> None:
        settings.view(self.desk, "")

    def action_copy_answer(self) -> None:
        if answer := self.timeline.answer:
            self.copy_to_clipboard(answer)
        self._mention("Copied the answer" if answer else "There is no answer to copy")

    def _draw_while_running(self) -> None:
        """The timer can still fire while Textual closes the screens."""
        if self.is_running and self.screen_stack:
            self._draw()

    def _draw(self) -> None:
        state, timeline = self.desk.state, self.timeline
        if timeline.view != state.view:
            timeline.view = state.view
            self._mention(f"The {state.view} view; Ctrl-T changes it")
            timeline.rebuild()
            self.cards.follow()
        request = state.request  # read first, so that its card is among what is taken next
        for _ in range(len(self._asked)):
            self._asked.popleft()()
        if (same := timeline.take_change()) is not None:
            self.cards.show([*timeline.cards, *timeline.arriving()], same)
            if not self.cards.max_scroll_y and state.view != "minimal":
                self.on_card_list_near_top()
        if request != self._request:
            self._turn_to(request)
        self._files.display = (
            bool(state.files) and state.view == "timeline" and self.size.width >= _NARROWEST_WITH_FILES
        )
        for panel in (self._task_card, self._files, self._step, self._keys):
            panel.redraw()

    def _turn_to(self, request: ApprovalRequest | None) -> None:
        """A long diff is read from its start."""
        self._request = request
        if not request:
            self.cards.follow()
        elif self.cards.follows and (index := self.timeline.index_of_request(request.review)) is not None:
            self.call_after_refresh(self.cards.reveal, self.timeline.cards[index])

    def _mention(self, text: str) -> None:
        self._mentioned = text, time.monotonic() + _MENTION_SECONDS

    def _aside(self) -> str:
        text, until = self._mentioned
        return text if time.monotonic() < until else "" if self.cards.follows else "↓ more below"

    def _completions(self, before: str) -> Offer:
        def words(name: str) -> Sequence[str]:
            changed = [file.path for file in self.desk.state.files]
            return changed if name == "diff" else COMMANDS[name].words if name in COMMANDS else ()

        return offer(before, COMMANDS, words, lambda: self.desk.paths)

    def _hints(self, width: int) -> list[Row]:
        if not (choices := self.prompt.choices if self.focused is self.prompt else ()):
            return frame.keys(self.desk.state, self.focused is self.cards, width)
        command = COMMANDS.get(choices[0][1:]) if len(choices) == 1 and choices[0][0] == "/" else None
        return frame.choices([f"/{command.usage}: {command.summary}"] if command else choices, width)
