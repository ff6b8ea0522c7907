"""Provides the one way to change a run: record events, which folds them, stores them and notifies observers."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Protocol

from resolve.core.conversation import Conversation
from resolve.core.errors import StorageError, StoreDownError, UsageError
from resolve.core.events import Event, Note, RunStarted, UserMessage
from resolve.core.gate_result import Tree
from resolve.core.masking import MASK, Masker
from resolve.core.messages import TextDelta
from resolve.core.ports import Shell
from resolve.core.run import Run
from resolve.core.storage import EventLog
from resolve.core.text import fix_surrogates

Listener = Callable[[Event], None]
OnConversationDelta = Callable[[str, TextDelta], None]


@dataclass(frozen=True, slots=True)
class LiveOutput:
    """The next piece of what a running command prints, with secrets masked. It is not an event, and is not stored.

    `text` continues the piece before it, so it may end within a line, hold control characters or be empty.
    `tests_done` counts the tests that have finished so far, if the output shows that.
    Commands can run side by side, and the pieces of each have their own number `stream`. The first piece comes when the
    command starts, and the one that `is_last` when it ends. For a check, `tree` says which files it runs on.
    """

    role: str
    command: str
    text: str
    tests_done: int | None = None
    stream: int = 0
    tree: Tree | None = None
    is_last: bool = False


OnOutput = Callable[[LiveOutput], None]
WatchShell = Callable[[Shell, str, str, Tree | None], Shell]
"""Given a shell, a role, a command and a check's tree, returns a shell that reports the command's live output."""


class Observer(Protocol):
    """Follows a run on behalf of something outside it, such as a hook or a tracer."""

    def on_event(self, run: Run, event: Event) -> None:
        """Handles an event that has just been stored. It must be quick, and must never raise."""

    def close(self, run: Run) -> list[str]:
        """Finishes up once this process's part of the run is over, and returns any warnings. It may block."""


class TurnLog(Protocol):
    """What a turn needs of a run's `Journal`, or of a chat's log."""

    on_delta: OnConversationDelta | None
    watch_shell: WatchShell | None

    def record(self, *events: Event, role: str, conversation: str) -> None:
        """Masks the events and applies them to the conversation, from which every request to a model is built."""

    def fetch_user_messages(self, conversation: Conversation) -> list[UserMessage]:
        """Returns the user's messages that the conversation has not been given yet."""


@dataclass
class Journal:
    """Records the events of one run.

    Every event passes through `masker` first. Requests to models are built from the events, so they are masked too.
    `before_store` is given the events before the store is, so that it can store what they refer to. `on_delta` is given
    the pieces of a reply as they arrive, which are not events. There is a `watch_shell` only if someone wants to see
    commands while they run.
    After a `failure` to store, `run` is ahead of the log, so nothing more is recorded.
    """

    store: EventLog
    run: Run
    listener: Listener = lambda _: None
    observers: Sequence[Observer] = ()
    before_store: Callable[[Sequence[Event]], None] = lambda _: None
    on_delta: OnConversationDelta | None = None
    watch_shell: WatchShell | None = None
    failure: StorageError | None = None
    masker: Masker = field(default_factory=Masker)
    _unstored: list[Event] = field(default_factory=list)

    @classmethod
    def begin(
        cls,
        store: EventLog,
        run_id: str,
        start: RunStarted,
        listener: Listener = lambda _: None,
        masker: Masker | None = None,
    ) -> "Journal":
        """Returns the journal of a new run. The first call of `record`, even with no events, stores `start`."""
        # A mask in a command gets its value back, so a repository's settings could use one to ask for any key.
        if mask := MASK.search(f"{start.options!r} {start.trigger!r}"):
            raise UsageError(f"An option contains {mask[0]}, which only stands for a secret", "Give the real value.")
        masker = masker or Masker()
        start = masker.masked(start).model_copy(update={"seq": 1, "run_id": run_id, "time": datetime.now(UTC)})
        return cls(store, Run.fold([start]), listener, masker=masker, _unstored=[start])

    def record(self, *events: Event, role: str | None = None, conversation: str | None = None) -> None:
        """Stores all of the events or none of them."""
        if self.failure:
            raise self.failure
        stamp: dict[str, object] = {"run_id": self.run.id, "time": datetime.now(UTC)}
        if role:
            stamp |= {"role": role, "conversation": conversation}
        first = self.run.last.seq + 1
        masked = map(self.masker.masked, events)
        stamped = [event.model_copy(update=stamp | {"seq": seq}) for seq, event in enumerate(masked, first)]
        for event in stamped:
            self.run.apply(event)
        batch = self._unstored + stamped
        self._unstored = []
        if batch:
            self._publish(batch)

    def warn_once(self, *texts: str) -> None:
        """Records each warning once, however often the run is resumed."""
        recorded = {event.text for event in self.run.history if isinstance(event, Note)} if texts else ()
        new_texts = [text for text in dict.fromkeys(map(fix_surrogates, texts)) if text not in recorded]
        self.record(*(Note(text=text, is_warning=True) for text in new_texts))

    def drain_inbox(self) -> None:
        """Records the events that other processes have left for the run."""
        self.record(*self.store.posted(self.run.id, self.run.last_post))

    def fetch_user_messages(self, conversation: Conversation) -> list[UserMessage]:
        """Drains the inbox, and returns the user's messages that the conversation has not been given yet."""
        with suppress(StoreDownError):
            self.drain_inbox()
        return [message for message in self.run.user_messages if message.seq > conversation.last_relayed]

    def _publish(self, events: Sequence[Event]) -> None:
        try:
            self.before_store(events)
            self.store.append(events, self.run.result())
        except StorageError as error:
            self.failure = error
            raise
        for event in events:
            self.listener(event)
            for observer in self.observers:
                observer.on_event(self.run, event)
