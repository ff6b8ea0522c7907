"""What a person does with threads: ask, look, rename, delete, and decide on edits. All but `ask` block."""

import asyncio
import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import AsyncExitStack, ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from resolve.chat.answering import Means, Steps, answer
from resolve.chat.briefs import brief, with_named_files
from resolve.chat.citations import citations_in
from resolve.chat.edits import ChatEdits
from resolve.chat.records import Chat, ChatList, ChatRow, Edit, EditState, Question, QuestionAndAnswer, Subject
from resolve.chat.subjects import Subjects, scratch
from resolve.chat.tools import ChatTools
from resolve.chat.tree import Tree
from resolve.cleanup.erase import chat_lock, erase_chat
from resolve.core.errors import BusyError, ConflictError, NotFoundError, ResolveError, UsageError
from resolve.core.masking import Masker
from resolve.core.options import Options
from resolve.core.ports import Progress
from resolve.core.result import total_spend
from resolve.core.text import fix_surrogates
from resolve.core.tool import ToolError
from resolve.runs.store import Runs
from resolve.secret_scan import secrets_in_checkpoint

Decision = Literal["apply", "reject", "undo"]
_TITLE_CHARACTERS = 60
_MOVES: dict[Decision, tuple[tuple[EditState, ...], EditState]] = {
    "apply": (("waiting", "undone"), "applied"),
    "reject": (("waiting",), "rejected"),
    "undo": (("applied",), "undone"),
}


@dataclass(frozen=True)
class Chats:
    runs: Runs
    subjects: Subjects
    means: Callable[[Path | None, Options], Means]

    def new(self, subject: Subject) -> Chat:
        """It is not stored until it is written, or asked something."""
        return Chat(id=secrets.token_hex(4), subject=subject, used=datetime.now(UTC))

    def listing(self, subject: Subject | None) -> ChatList:
        """The one used last comes first."""
        found = (each for each in Chat.every(self.runs.record_store) if each.turns and subject in (None, each.subject))
        rows = [ChatRow(**dict(each), questions=len(each.turns)) for each in found]
        return ChatList(threads=sorted(rows, key=lambda each: each.used, reverse=True))

    def show(self, thread: str) -> Chat:
        if not self.runs.record_store.get(Chat.kind, thread.replace("\0", "")) or not thread.isalnum():
            raise NotFoundError(f"There is no thread {thread[:50]!r}", "See `resolve chat --list`.")
        is_live = self.runs.locks.is_live(chat_lock(thread))
        chat = Chat.read(self.runs.record_store, thread)
        return chat if is_live or self.runs.locks.is_live(chat_lock(thread)) else _stopped(chat)

    def rename(self, thread: str, title: str) -> Chat:
        if not (title := _title(title, 200)):
            raise UsageError("The title is empty", "Give one.")
        with self._holding(self.show(thread)) as chat:
            return chat.write(self.runs.record_store, title=title)

    def delete(self, thread: str) -> Chat:
        """Edits that were applied stay."""
        with self._holding(self.show(thread)) as chat:
            erase_chat(self.runs, thread)
        return chat

    def decide(self, edit_id: str, decision: Decision) -> Edit:
        """Applying and undoing merge with the user's later changes. A workspace's file must not have changed."""
        with self._holding(self.show(edit_id.partition(".")[0])) as chat:
            if not (edit := next((each for each in chat.edits if each.id == edit_id), None)):
                raise NotFoundError(f"There is no edit {edit_id[:50]!r}", f"See `resolve chat --show {chat.id}`.")
            allowed, state = _MOVES[decision]
            edits = ChatEdits(self.runs, self.subjects, chat)
            recovered = self.runs.deliveries.recover(source=chat_lock(chat.id))
            if decision == "undo" and edit.state != "applied" and any(job.took_a_delivery_off for job in recovered):
                return edit
            if (now := "applied" if edits.is_on_files(edit) else edit.state) not in allowed:
                raise ConflictError(f"Cannot {decision} the edit {edit.id}: it is {now}")
            if decision == "apply":
                edits.apply(edit)
            elif decision == "undo":
                edits.undo(edit)
            done = edit.model_copy(update={"state": state})
            turns = (
                turn.model_copy(update={"edits": tuple(done if each is edit else each for each in turn.edits)})
                for turn in chat.turns
            )
            chat.write(self.runs.record_store, turns=tuple(turns))
            return done

    @contextmanager
    def reading(self, subject: Subject) -> Iterator[Tree]:
        """The files as a question would see them now."""
        with scratch(self.runs) as key:
            try:
                yield self.subjects.tree(subject, self.subjects.options(subject, {}), key)
            except ToolError as fault:
                raise NotFoundError(str(fault)) from fault

    async def ask(self, chat: Chat, question: Question, flags: Mapping[str, Any], progress: Progress) -> Chat:
        """The answer is its last turn. Once a model has been asked, the turn is kept however it ends."""
        if not question.text.strip():
            raise UsageError("The question is empty", 'Ask one, as in: resolve chat "Where is the mean computed?"')
        exclude = tuple(dict.fromkeys([*chat.exclude, *flags.get("exclude", ())]))
        options = self.subjects.options(chat.subject, {**flags, "exclude": exclude})
        async with AsyncExitStack() as stack:
            means = self.means(self.subjects.folder(chat.subject), options)
            for model in means.models:
                stack.push_async_callback(model.close)
            chat, key = stack.enter_context(self._holding(chat)), stack.enter_context(scratch(self.runs))
            tree = self.subjects.tree(chat.subject, options, key)
            tree.copy_to(copy := self.runs.home.trees(key) / "chat", means.sandboxes.owner)
            masker = Masker([*means.secrets, *secrets_in_checkpoint(tree.checkpoints, tree.checkpoint)])
            masker.spare_names(tree.paths)
            tools = ChatTools(tree, copy, chat.id, len(chat.edits), masker)
            question = with_named_files(masker.masked(question), tree.paths)
            text, earlier, turn = brief(question, chat.turns, tools), chat.turns, QuestionAndAnswer(question=question)

            def keep(**changes: object) -> None:
                nonlocal chat, turn
                for edit in tools.edits[len(turn.edits) :]:
                    ChatEdits(self.runs, self.subjects, chat).remember(edit, tree)
                turn = turn.model_copy(update={"edits": tuple(tools.edits), **changes})
                turns, title = (*earlier, turn), chat.title or _title(question.text, _TITLE_CHARACTERS)
                usage = total_spend(each.usage for each in turns)
                chat = chat.write(self.runs.record_store, turns=turns, title=title, usage=usage, used=datetime.now(UTC))

            chat = chat.model_copy(update={"exclude": exclude})
            keep()
            steps = Steps(lambda steps, usage: keep(steps=steps, usage=usage))
            try:
                async with asyncio.timeout(options.timeout):
                    said = await answer(key, text, tools, means, options, steps, progress)
            except (asyncio.CancelledError, TimeoutError):
                keep(status="interrupted", error="It was stopped before there was an answer.")
            except ResolveError as error:
                keep(status="error", error=masker.text(str(error)))
                raise
            else:
                keep(status="done", answer=said, citations=citations_in(said, tree))
        return chat

    @contextmanager
    def _holding(self, chat: Chat) -> Iterator[Chat]:
        """Gives it as it is now. Only whoever holds a thread writes it."""
        with ExitStack() as stack:
            try:
                stack.enter_context(self.runs.locks.lock(chat_lock(chat.id), timeout=1))
            except BusyError as error:
                raise ConflictError(f"The thread {chat.id} is busy", "Wait for its answer.") from error
            yield _stopped(Chat.read(self.runs.record_store, chat.id)) if chat.version else chat


def _stopped(chat: Chat) -> Chat:
    """A process that died could not say so itself."""
    stop = {"status": "interrupted", "error": "Its process ended before there was an answer."}
    turns = tuple(each.model_copy(update=stop) if each.status == "running" else each for each in chat.turns)
    return chat.model_copy(update={"turns": turns})


def _title(text: str, most: int) -> str:
    line = " ".join(fix_surrogates(text).split())
    return line if len(line) <= most else (line[:most].rpartition(" ")[0] or line[: most - 1]) + "…"
