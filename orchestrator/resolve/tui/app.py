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
from resolve.core.errors import ResolveError
from resolve.core.events import Event
from resolve.runs.remote.client import ServerClient
from resolve.sessions.results import SessionDetail
from resolve.tui import frame
from resolve.tui.cards import Card, error_card
from resolve.tui.commands import settings
from resolve.tui.commands.table import COMMANDS, submit
from resolve.tui.completion import Completions, Picker, complete
from resolve.tui.controller import SessionController
from resolve.tui.pictures import clipboard_picture, dropped_pictures
from resolve.tui.timeline import Entry, Timeline
from resolve.tui.widgets.card_list import CardList
from resolve.tui.widgets.pager import Pager
from resolve.tui.widgets.panel import Panel
from resolve.tui.widgets.prompt import Prompt
from resolve.tui.window import RESTORE_TITLE, SAVE_TITLE, Window
from resolve.tui.wrapping import Row

_FRAME_SECONDS = 0.05
_NOTICE_SECONDS = 3
_LAYOUT_SECONDS = 0.2  # By then the rows of progress have gone, and the timeline has its full height.
_READING_SECONDS = 0.5  # A key that comes sooner after a request was not meant for it.
_MIN_WIDTH_FOR_SIDE = 110
_STOPPING_SECONDS = 2  # People press Esc several times to stop a run, and do not mean to quit.


class WorkbenchApp(TextualApp[None]):
    """The Textual application, which is the controller's `Screen`. Close the controller after it has run."""

    CSS_PATH = "app.tcss"
    AUTO_FOCUS = "#prompt"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "step_back(True)"),
        Binding("ctrl+c", "step_back", priority=True),
        Binding("pageup", "scroll_page(-1)", priority=True),
        Binding("pagedown", "scroll_page(1)", priority=True),
        Binding("ctrl+r", "reasoning", priority=True),
        Binding("ctrl+t", "next_view", priority=True),
        Binding("ctrl+y", "copy_answer", priority=True),
        Binding("ctrl+v", "paste_picture", priority=True),
    ]

    def __init__(
        self,
        app: App,
        session: SessionDetail,
        flags: Mapping[str, Any],
        message: str = "",
        server: ServerClient | None = None,
        *,
        was_chosen: bool = False,
    ) -> None:
        """The session `was_chosen` if the person named it, and is otherwise just the folder's last."""
        super().__init__()
        self.theme = "ansi-dark"  # This uses the terminal's own colours, whether they are light or dark.
        self.controller = controller = SessionController(app, Path(session.repo), flags, self, server)
        self.timeline = Timeline()
        self.cards, self.prompt = CardList("cards"), Prompt(self._completions, _explain, self._replace_paste)
        self._updates: deque[Callable[[], object]] = deque()
        self._notice, self._is_loading_earlier = ("", 0.0), False
        self._request: ApprovalRequest | None = None
        self._pending: tuple[str, float] = ("", 0)  # The id of the request on the screen, and when it appeared.
        self._verdict: Event | None = None
        self._may_escape_at = 0.0
        self._window = Window()
        self._progress = Panel("progress", lambda width: frame.progress(controller.state, width, self._progress_rows))
        self._files = Panel("files", lambda width: frame.changed_files(controller.state, width))
        self._file_row = Panel("file-row", lambda width: frame.changed_files_in_a_row(controller.state, width))
        self._task_card = Panel("task", lambda width: frame.task_card(controller.state, width))
        self._step = Panel("step", lambda width: frame.current_step(controller.state, self._current_notice(), width))
        self._keys = Panel("keys", self._hints)
        controller.enqueue(partial(controller.start, session, was_chosen))
        if message:
            controller.enqueue(partial(controller.send, message))

    def compose(self) -> ComposeResult:
        yield self._task_card
        yield self._file_row
        yield Horizontal(self.cards, self._files, id="middle")
        yield self._progress
        yield self._step
        yield Horizontal(Panel("mark", lambda _: [((">", "bold blue"),)]), self.prompt, id="entry")
        yield self.prompt.menu
        yield self._keys

    def on_mount(self) -> None:
        self._write(SAVE_TITLE)
        self._draw()
        self.set_interval(_FRAME_SECONDS, self._draw_while_running)
        if not self.is_headless:
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                asyncio.get_running_loop().add_signal_handler(number, partial(self.exit, return_code=128 + number))

    def on_unmount(self) -> None:
        self._write(RESTORE_TITLE)

    def add(self, *entries: Entry) -> None:
        self._updates.extend([partial(self.timeline.add, entry) for entry in entries])

    def add_earlier(self, events: Sequence[Event]) -> None:
        self._updates.append(partial(self.timeline.add_earlier, events))

    def reset(self, typed: Sequence[str], entries: Sequence[Entry]) -> None:
        # This is one update, because a frame with an empty timeline would ask for an earlier page.
        def replace_timeline() -> None:
            self.timeline.clear()
            self.cards.follow()
            self.prompt.prepend_history(typed)
            for entry in entries:
                self.timeline.add(entry)

        self._updates.append(replace_timeline)

    def page(self, title: str, cards: Sequence[Card]) -> None:
        self._updates.append(lambda: self.push_screen(Pager(title, cards)))

    def draft(self, text: str) -> None:
        self._updates.append(lambda: None if self.prompt.text else self.prompt.put(text))

    def pick(self, picker: Picker) -> None:
        self._updates.append(lambda: None if self.prompt.text else self.prompt.set_picker(picker))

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

    def on_option_list_option_selected(self) -> None:
        self.prompt.choose()

    def on_card_list_near_top(self) -> None:
        if not self._is_loading_earlier and self.screen is self.cards.screen:
            self._is_loading_earlier = True
            self.controller.enqueue(self.controller.show_earlier)
            self.controller.enqueue(lambda: self._updates.append(partial(setattr, self, "_is_loading_earlier", False)))

    def on_panel_clicked(self, click: Panel.Clicked) -> None:
        files = self.controller.state.files
        if click.panel is self._files and click.row <= len(files):
            submit(self.controller, f"/diff {files[click.row - 1].path}" if click.row else "/diff")
        elif click.panel is self._file_row:
            submit(self.controller, "/diff")

    def on_key(self, key: terminal.Key) -> None:
        """Sends what is typed among the cards to the input."""
        if self.focused is self.cards and key.is_printable and key.character and key.key != "space":
            self.set_focus(self.prompt)
            self.prompt.note_key(key)
            self.prompt.insert(key.character)

    def action_step_back(self, is_escape: bool = False) -> None:
        """Closes, stops or clears the innermost thing, and exits only if there is none."""
        state = self.controller.state
        if isinstance(self.screen, Pager):
            self.pop_screen()
        elif self.focused is self.cards:
            self.set_focus(self.prompt)
        elif self.prompt.picker:
            self.prompt.put("")
            self.prompt.set_picker(None)
        elif self.prompt.menu.choices:
            self.prompt.menu.offer(())
        elif not state.is_watching and (state.shell or (state.doing and not state.request)):
            self.controller.enqueue(self.controller.stop, busy="stopping")
            self._may_escape_at = time.monotonic() + _STOPPING_SECONDS
        elif self.prompt.text:
            self.prompt.take()
        elif state.busy:
            self.controller.enqueue(self.controller.stop)  # This stops a message that is being sent.
        elif not is_escape or time.monotonic() >= self._may_escape_at:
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

    def action_paste_picture(self) -> None:
        def paste() -> None:
            markers = self.controller.attachments.add(clipboard_picture())
            self._updates.append(partial(self.prompt.insert, markers))

        self.controller.enqueue(paste, busy="reading the clipboard")

    def _replace_paste(self, pasted: str) -> str:
        """Returns the markers of the pictures whose paths were pasted into a message, and any other text as it is."""
        try:
            pictures = () if self.prompt.text.startswith(("/", "!")) else dropped_pictures(pasted)
        except ResolveError as error:
            self.add(error_card(error))
            return ""
        return self.controller.attachments.add(pictures) or pasted

    @property
    def _progress_rows(self) -> int:
        return max(self.size.height // 7, 1)

    def _write(self, codes: str) -> None:
        if codes and self._driver:
            self._driver.write(codes)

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
        # These are read first, so that their card is among the updates below.
        pending, request = state.pending, state.request
        for _ in range(len(self._updates)):
            self._updates.popleft()()
        unchanged = timeline.take_first_changed()
        if unchanged is not None:
            self.cards.show([*timeline.cards, *timeline.arriving()], unchanged)
            self._scroll_to_verdict()
            if not self.cards.max_scroll_y and state.view != "minimal":
                self.on_card_list_near_top()
        if request != self._request:
            self._scroll_to_request(request)
        shows_files, has_side = bool(state.files) and state.view == "timeline", self.size.width >= _MIN_WIDTH_FOR_SIDE
        self._files.display, self._file_row.display = shows_files and has_side, shows_files and not has_side
        for panel in (self._task_card, self._file_row, self._files, self._progress, self._step, self._keys):
            panel.redraw()
        self._write(self._window.update(state))
        self._decide_with_one_key(pending)

    def _decide_with_one_key(self, request: ApprovalRequest | None) -> None:
        review = request.review if request and self.screen is self.cards.screen else ""
        if review != self._pending[0]:
            self._pending = review, time.monotonic()
        if review and (key := self.prompt.take_lone_key("yn", since=self._pending[1] + _READING_SECONDS)):
            self.cards.follow()
            submit(self.controller, key, request)

    def _scroll_to_request(self, request: ApprovalRequest | None) -> None:
        """Shows a new request from its top, so that a long diff is read from its start."""
        self._request = request
        if not request:
            self.cards.follow()
        elif self.cards.follows:
            index = self.timeline.index_of_request(request.review)
            if index is not None:
                self.call_after_refresh(self.cards.reveal, self.timeline.cards[index])

    def _scroll_to_verdict(self) -> None:
        """Shows a new verdict from its top, which has the worst findings, if it is taller than the screen."""
        last = self.timeline.cards[-1] if self.timeline.cards else None
        if last and last.result and last.event is not self._verdict and self.cards.follows:
            self._verdict = last.event
            self.set_timer(_LAYOUT_SECONDS, partial(self._reveal_verdict, last))

    def _reveal_verdict(self, verdict: Card) -> None:
        """Does nothing if the person has scrolled away meanwhile, or another card has come."""
        if self.cards.follows and self.timeline.cards[-1:] == [verdict]:
            self.cards.reveal(verdict)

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

        names = COMMANDS if before != "/" else dict.fromkeys(command.name for command in COMMANDS.values())
        return complete(before, names, words, lambda: self.controller.paths)

    def _hints(self, width: int) -> list[Row]:
        if self.prompt.menu.choices:
            return frame.menu_keys(self.prompt.picker.title if self.prompt.picker else "", width)
        return frame.keys(self.controller.state, self.focused is self.cards, width)


def _explain(completion: str) -> str:
    """Returns what a slash command does, with the arguments that it takes."""
    command = COMMANDS.get(completion[1:]) if completion.startswith("/") else None
    return f"{command.summary}  {command.usage.partition(' ')[2]}".rstrip() if command else ""
