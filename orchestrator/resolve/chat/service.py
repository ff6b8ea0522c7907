"""What a person does in a chat: asks a question, and decides on the edits that the answer proposes."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import AsyncExitStack, contextmanager
from datetime import UTC, datetime
from typing import Any, Literal

from resolve.chat.answering import ChatDependencies, answer_question
from resolve.chat.briefs import attach_mentioned_files, question_brief
from resolve.chat.citations import find_citations
from resolve.chat.edits import ChatEdits
from resolve.chat.files import VisibleFiles
from resolve.chat.records import (
    Chat,
    ChatExchange,
    ChatQuestion,
    ChatStep,
    ChatSubject,
    EditState,
    ProposedEdit,
    chat_key,
    chat_of_edit,
)
from resolve.chat.store import ChatStore, make_title
from resolve.chat.subjects import current_files, read_subject, subject_folder, subject_options, temporary_work_folder
from resolve.chat.tools import ChatTools
from resolve.core.errors import ConflictError, NotFoundError, ResolveError, UsageError
from resolve.core.masking import Masker
from resolve.core.ports import Progress
from resolve.core.result import Spend, total_spend
from resolve.core.tool import ToolError
from resolve.runs.store import Runs
from resolve.secret_scan import secrets_in_checkpoint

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

    async def ask(self, chat: Chat, question: ChatQuestion, flags: Mapping[str, Any], progress: Progress) -> Chat:
        """Asks a question, and returns the chat with that exchange as its last.

        Once a model has been asked, the exchange is stored however it ends.
        """
        if not question.text.strip():
            raise UsageError("The question is empty", 'Ask one, as in: resolve chat "Where is the mean computed?"')
        runs, subject = self.runs, chat.subject
        exclude = tuple(dict.fromkeys([*chat.exclude, *flags.get("exclude", ())]))
        options = subject_options(runs, subject, {**flags, "exclude": exclude})
        async with AsyncExitStack() as stack:
            dependencies = ChatDependencies.build(runs, subject_folder(runs, subject), options)
            for model in dependencies.models:
                stack.push_async_callback(model.close)
            chat = stack.enter_context(self.store.lock(chat))
            key = stack.enter_context(temporary_work_folder(runs))
            files, copy = read_subject(runs, subject, options, key), runs.home.trees(key) / "chat"
            files.copy_to(copy, dependencies.sandboxes.owner)
            masker = Masker([*dependencies.secrets, *secrets_in_checkpoint(files.checkpoints, files.checkpoint)])
            masker.exempt_path_names(files.paths)
            tools = ChatTools(files=files, copy=copy, chat_id=chat.id, earlier_edits=len(chat.edits), masker=masker)
            question = attach_mentioned_files(masker.masked(question), files.paths)
            brief = question_brief(question, chat.turns, tools)
            writer = _ExchangeWriter(runs, chat.model_copy(update={"exclude": exclude}), question, tools)
            writer.save()
            try:
                async with asyncio.timeout(options.timeout):
                    answer = await answer_question(
                        brief,
                        key=key,
                        tools=tools,
                        dependencies=dependencies,
                        options=options,
                        on_steps=writer.save_steps,
                        progress=progress,
                    )
            except (asyncio.CancelledError, TimeoutError):
                writer.save(status="interrupted", error="It was stopped before there was an answer.")
            except ResolveError as error:
                writer.save(status="error", error=masker.text(str(error)))
                raise
            else:
                writer.save(status="done", answer=answer, citations=find_citations(answer, files))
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


class _ExchangeWriter:
    """Stores a chat's newest exchange each time that it advances. Its user holds the chat's lock."""

    def __init__(self, runs: Runs, chat: Chat, question: ChatQuestion, tools: ChatTools) -> None:
        self.chat = chat
        self._runs = runs
        self._tools = tools
        self._earlier = chat.turns
        self._exchange = ChatExchange(question=question)

    def save_steps(self, steps: tuple[ChatStep, ...], usage: Spend) -> None:
        self.save(steps=steps, usage=usage)

    def save(self, **changes: object) -> None:
        """Stores the exchange with those changes to its fields, and with the edits that were proposed so far."""
        edits = tuple(self._tools.edits)
        for edit in edits[len(self._exchange.edits) :]:
            ChatEdits(self._runs, self.chat).store_versions(edit, self._tools.files)
        self._exchange = self._exchange.model_copy(update={"edits": edits, **changes})
        exchanges = (*self._earlier, self._exchange)
        self.chat = self.chat.write(
            self._runs.record_store,
            turns=exchanges,
            title=self.chat.title or make_title(self._exchange.question.text, _MAX_AUTOMATIC_TITLE_CHARACTERS),
            usage=total_spend(exchange.usage for exchange in exchanges),
            used=datetime.now(UTC),
        )
