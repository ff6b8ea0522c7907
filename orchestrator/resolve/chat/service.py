"""What a person does in a chat: asks a question, and decides on the edits that the answer proposes."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from resolve.chat.answering import ChatDependencies
from resolve.chat.edits import ChatEdits
from resolve.chat.exchange import QuestionJob, conduct_exchange
from resolve.chat.files import VisibleFiles
from resolve.chat.on_worker import ask_worker
from resolve.chat.records import (
    Chat,
    ChatExchange,
    ChatQuestion,
    ChatSubject,
    EditState,
    ProposedEdit,
    chat_key,
    chat_of_edit,
)
from resolve.chat.store import ChatStore, make_title
from resolve.chat.subjects import current_files, read_subject, subject_folder, subject_options, temporary_work_folder
from resolve.config.load import load_config
from resolve.core.errors import ConflictError, NotFoundError, UsageError
from resolve.core.options import Options
from resolve.core.people import Person
from resolve.core.ports import Progress
from resolve.core.result import total_spend
from resolve.core.tool import ToolError
from resolve.runs.quotas import Quota
from resolve.runs.store import Runs
from resolve.runs.workers import live_workers
from resolve.sessions.chat_costs import ChatCosts

EditDecision = Literal["apply", "reject", "undo"]
_MAX_AUTOMATIC_TITLE_CHARACTERS = 60
# For each decision: the states in which it is allowed, and the state that it leads to.
_TRANSITIONS: dict[EditDecision, tuple[tuple[EditState, ...], EditState]] = {
    "apply": (("waiting", "undone"), "applied"),
    "reject": (("waiting",), "rejected"),
    "undo": (("applied",), "undone"),
}


class Chats:
    """The operations on chats. `store` lists, creates and reads them. All methods but `ask` block."""

    def __init__(self, runs: Runs) -> None:
        self.runs = runs
        self.store = ChatStore(runs)

    async def ask(
        self,
        chat: Chat,
        question: ChatQuestion,
        flags: Mapping[str, Any],
        progress: Progress,
        person: Person | None = None,
    ) -> Chat:
        """Answers a question in this process, and returns the chat with that exchange as its last.

        Once a model has been asked, the exchange is stored however it ends.
        """
        runs, quota = self.runs, self._admit(question, person)
        options, exclude = self._options(chat, flags)
        dependencies = ChatDependencies.build(runs, subject_folder(runs, chat.subject), options, quota)
        try:
            with self._begin_exchange(chat, options, exclude) as (writer, key):
                job = QuestionJob(chat=writer.chat, question=question, options=options, person=person)
                await conduct_exchange(job, writer.files, key, dependencies, writer.save, progress)
        finally:
            await dependencies.close()
        return writer.chat

    def ask_on_server(
        self, chat: Chat, question: ChatQuestion, flags: Mapping[str, Any], person: Person, has_own_worker: bool
    ) -> Chat:
        """Does what `ask` does, but has a worker answer.

        The server answers by itself if it is a worker too, or if no worker is alive and it can use the model.
        """
        options, exclude = self._options(chat, flags)
        folder = subject_folder(self.runs, chat.subject)
        if has_own_worker or (not live_workers(self.runs) and self._can_use_model(folder, options)):
            return asyncio.run(self.ask(chat, question, flags, lambda _: None, person))
        self._admit(question, person)
        with self._begin_exchange(chat, options, exclude) as (writer, _):
            job = QuestionJob(chat=writer.chat, question=question, options=options, person=person)
            ask_worker(self.runs, job, folder, writer.files, writer.save)
        return writer.chat

    def decide(self, edit_id: str, decision: EditDecision) -> ProposedEdit:
        """Applies, rejects or undoes an edit.

        In a folder, that merges with the user's later changes. In a workspace, the file must not have changed.
        """
        with self.store.lock(self.store.show(chat_of_edit(edit_id))) as chat:
            edit = next((edit for edit in chat.edits if edit.id == edit_id), None)
            if not edit:
                raise NotFoundError(f"There is no edit {edit_id[:50]!r}", f"See `resolve chat --show {chat.id}`.")
            recoveries = self.runs.deliveries.recover(source=chat_key(chat.id))
            was_taken_off = any(recovery.removed_a_change for recovery in recoveries)
            if decision == "undo" and edit.state != "applied" and was_taken_off:
                return edit
            edits = ChatEdits(self.runs, chat)
            state = "applied" if edits.is_on_files(edit) else edit.state
            allowed_states, next_state = _TRANSITIONS[decision]
            if state not in allowed_states:
                raise ConflictError(f"Cannot {decision} the edit {edit.id}: it is {state}")
            if decision == "apply":
                edits.apply(edit)
            elif decision == "undo":
                edits.undo(edit)
            decided = edit.model_copy(update={"state": next_state})
            chat.with_edit(decided).write(self.runs.record_store)
            return decided

    @contextmanager
    def open_files(self, subject: ChatSubject) -> Iterator[VisibleFiles]:
        """Yields the files as a question would see them now. Reading any other file raises `NotFoundError`."""
        try:
            with current_files(self.runs, subject) as files:
                yield files
        except ToolError as error:
            raise NotFoundError(str(error)) from error

    def _admit(self, question: ChatQuestion, person: Person | None) -> Quota:
        """Refuses an empty question, and one for which no budget is left. Returns the person's quota."""
        if not question.text.strip():
            raise UsageError("The question is empty", 'Ask one, as in: resolve chat "Where is the mean computed?"')
        quota = Quota.of_person(self.runs, person)
        quota.require_budget()
        return quota

    def _options(self, chat: Chat, flags: Mapping[str, Any]) -> tuple[Options, tuple[str, ...]]:
        """Returns the options of a question, and all that the thread's questions were told to exclude."""
        exclude = tuple(dict.fromkeys([*chat.exclude, *flags.get("exclude", ())]))
        return subject_options(self.runs, chat.subject, {**flags, "exclude": exclude}), exclude

    def _can_use_model(self, folder: Path | None, options: Options) -> bool:
        try:
            self.runs.backends.model(load_config(folder), options.model, needs_price=False)
        except UsageError:
            return False
        return True

    @contextmanager
    def _begin_exchange(
        self, chat: Chat, options: Options, exclude: tuple[str, ...]
    ) -> Iterator[tuple["_ExchangeWriter", str]]:
        """Locks the chat and reads its files. Yields the writer of a new exchange, and the key of a work folder."""
        with self.store.lock(chat) as locked, temporary_work_folder(self.runs) as key:
            files = read_subject(self.runs, chat.subject, options, key)
            yield _ExchangeWriter(self.runs, locked.model_copy(update={"exclude": exclude}), files), key


class _ExchangeWriter:
    """Stores a chat's newest exchange each time that it advances. Its user holds the chat's lock."""

    def __init__(self, runs: Runs, chat: Chat, files: VisibleFiles) -> None:
        self.chat = chat
        self.files = files
        self._runs = runs
        self._earlier = chat.turns
        self._stored_edits = 0

    def save(self, exchange: ChatExchange) -> None:
        for edit in exchange.edits[self._stored_edits :]:
            ChatEdits(self._runs, self.chat).store_versions(edit, self.files)
        self._stored_edits = len(exchange.edits)
        exchanges = (*self._earlier, exchange)
        self.chat = self.chat.write(
            self._runs.record_store,
            turns=exchanges,
            title=self.chat.title or make_title(exchange.question.text, _MAX_AUTOMATIC_TITLE_CHARACTERS),
            usage=total_spend(each.usage for each in exchanges),
            used=datetime.now(UTC),
        )
        if workspace_id := self.chat.subject.workspace:
            ChatCosts(self._runs.record_store, workspace_id).record(self.chat.id, len(self._earlier), exchange.usage)
