"""The open session, and what messages and commands do to it. Free of Textual.

Whatever a person asks for is done in order on one thread, so the screen never waits for the service.
"""

import os
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from resolve.core.errors import ConflictError, ResolveError, UsageError
from resolve.core.events import Event
from resolve.core.options import Options
from resolve.core.text import pluralize
from resolve.reports.outcome import Styled
from resolve.runs import control
from resolve.sessions.answers import Opened
from resolve.sessions.locks import sending
from resolve.sessions.records import Turn
from resolve.sessions.workbench import Workbench
from resolve.tui.cards import failure, told
from resolve.tui.follower import RunFollower
from resolve.tui.screen import Screen
from resolve.tui.state import State

PAGE_EVENTS = 1000
_MAX_PATHS = 20_000
_LEAVING_SECONDS = 10
_WELCOME = "The work is done in a copy. Your files change only when you /accept."


class SessionController:
    """`flags` are laid over the configuration for each message. `doomed` is a session that `/rm` just warned of."""

    def __init__(self, bench: Workbench, repo: Path, flags: Mapping[str, Any], surface: Screen) -> None:
        self.bench, self.repo, self.flags, self.surface = bench, repo, dict(flags), surface
        self.state = State(Options(), place=repo.name)
        self.session = self.doomed = ""
        self.rolled_back_within_run = False
        self.attendant: RunFollower | None = None
        self.paths: list[str] = []
        self._unread: list[tuple[Turn, int]] = []
        self._hands, self._eyes = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._files_are_due = threading.Event()
        bench.runs.deliveries.notify = partial(self.tell, style="yellow")

    def do(self, work: Callable[[], object], busy: str = "") -> None:
        """Later, and in order. A failure becomes a note."""

        def carefully() -> None:
            self.state.busy = busy
            try:
                work()
            except Exception as error:
                self.surface.add(failure(error))
            self.state.busy = ""

        with suppress(RuntimeError):  # the workbench is closing
            self._hands.submit(carefully)

    def tell(self, text: str, style: str = "", body: list[Styled] | None = None) -> None:
        self.surface.add(told(text, style, body or ()))

    def begin(self, opened: Opened) -> None:
        self.show(opened)
        for warning in self.bench.warnings(self.repo):
            self.tell(warning, "yellow")
        self.settle()

    def settle(self, **flags: Any) -> Options:
        """The options of the next message. `flags` are kept only if they can be used."""
        options = self.bench.settle_attended(self.repo, self.flags | flags)
        self.flags, self.state.options = self.flags | flags, options
        return options

    def show(self, opened: Opened) -> None:
        """In place of what is shown. Only its newest events are read."""
        self._let_go()
        state, last = self.state, opened.turns[-1] if opened.turns else None
        self.session, self.attendant, self.rolled_back_within_run = opened.id, None, False
        state.place = " · ".join(filter(None, [self.repo.name, opened.name]))
        state.result, state.files = last.result if last else None, ()
        self._unread = [(turn, turn.events) for turn in opened.turns]
        self.surface.begin_again([turn.result.task for turn in opened.turns], self._page())
        self.look_at_files()
        if not last:
            self.tell("Say what to change, or ask about the code.", body=[(_WELCOME, "dim")])
        elif last.run_id == self.bench.own_run(opened.id) and self.bench.runs.store.length(last.run_id):
            attendant = self._attend(last.run_id, last.events)
            if last.result.is_under_way or last.result.reviews:
                attendant.start(None)

    def show_earlier(self) -> None:
        if page := self._page():
            self.surface.add_earlier(page)

    def send(self, text: str) -> None:
        """To the run that is under way, or else as a new one. If it is refused, the text goes back to the input."""
        try:
            if not self._steer(text):
                self._begin_run(text)
        except ResolveError:
            self.surface.draft(text)
            raise

    def stop(self) -> None:
        """Returns when the run has stopped, whichever process has it."""
        self._let_go()
        if (attendant := self.attendant) and self.bench.runs.cached_result(attendant.run_id).is_under_way:
            control.cancel(self.bench.runs, attendant.run_id)
            attendant.catch_up()

    def require_idle(self) -> None:
        if self.state.request:
            raise ConflictError("The run is waiting for your decision", "Approve or deny it first, or /stop.")
        if self.state.doing:
            raise ConflictError("A run is under way", "Let it finish, or stop it with Esc.")
        if self.attendant:
            self.attendant.join()

    def last_run(self) -> RunFollower:
        """Only while the session's files follow it: no other is the person's to stop, resume or roll back from here."""
        if not self.attendant and self.state.result:
            raise UsageError("This session has no run of its own", "Send a message, or /rollback to before one.")
        if not self.attendant:
            raise UsageError("This session has no run yet", "Send a message.")
        if self.attendant.run_id != self.bench.own_run(self.session):
            self.show(self.bench.show(self.session))
            raise ConflictError("The session has moved on in another process", "Look again.")
        return self.attendant

    def look_at_files(self) -> None:
        """Soon, and once for any number of calls."""
        if not self._files_are_due.is_set():
            self._files_are_due.set()
            with suppress(RuntimeError):
                self._eyes.submit(self._read_files)

    def close(self) -> str:
        """Interrupts this process's run, and gives the parting words."""
        self._hands.shutdown(cancel_futures=True)
        self._let_go(_LEAVING_SECONDS)
        self._eyes.shutdown(cancel_futures=True)
        if not (result := self.state.result):
            return ""
        left = [f"{pluralize(len(self.state.files), 'file')} not accepted"] * bool(self.state.files)
        left += ["a decision is waiting"] if result.reviews else ["its run is stopped"] * result.resumable
        return f"The session is saved{' (' + '; '.join(left) + ')' if left else ''}. `resolve` here opens it again."

    def _begin_run(self, text: str) -> None:
        with ExitStack() as held:
            run_id = held.enter_context(sending(self.bench.runs))
            self.bench.send(self.session, text, self.settle(), run_id=run_id)
            self.rolled_back_within_run = False
            self._attend(run_id, 0).start({}, held.pop_all())

    def _steer(self, text: str) -> bool:
        if not (self.attendant and self.attendant.is_active):
            self.require_idle()
            return False
        try:
            control.say(self.bench.runs, self.attendant.run_id, text)
        except ConflictError:
            self.attendant.join()
            return False
        if self.state.pending:
            self.tell("The model will hear that once you have approved or denied.", "dim")
        return True

    def _attend(self, run_id: str, seen: int) -> RunFollower:
        self.attendant = RunFollower(
            self.bench, self.session, run_id, seen, self.state, self.surface, self.look_at_files
        )
        return self.attendant

    def _let_go(self, seconds: float | None = None) -> None:
        if self.attendant:
            self.attendant.stop()
            self.attendant.join(seconds)

    def _page(self) -> list[Event]:
        """The newest events that are not yet shown."""
        page: list[Event] = []
        while self._unread and len(page) < PAGE_EVENTS:
            turn, end = self._unread.pop()
            start = max(end - PAGE_EVENTS, 0)
            page[:0] = self.bench.events(turn, start, end - start)
            self._unread += [(turn, start)] * bool(start)
        return page

    def _read_files(self) -> None:
        self._files_are_due.clear()
        session = self.session
        with suppress(ResolveError):  # a command that needs them will say why
            files, paths = self.bench.changes(session).files, self.bench.paths(session)
            if session == self.session:
                self.state.files, self.paths = files, paths or sorted(islice(_names_in(self.repo), _MAX_PATHS))


def _names_in(repo: Path) -> Iterator[str]:
    """For completion alone, until the session has a copy to list."""
    for folder, folders, names in os.walk(repo):
        folders[:] = [name for name in folders if name[0] != "." and name not in ("node_modules", "__pycache__")]
        yield from (os.path.relpath(os.path.join(folder, name), repo) for name in names if name[0] != ".")
