"""Stores chats: creates, lists, reads, renames and locks them. All methods block."""

import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime

from resolve.chat.records import Chat, ChatList, ChatSubject, ChatSummary, chat_key
from resolve.core.errors import BusyError, ConflictError, NotFoundError, UsageError
from resolve.core.text import fix_surrogates
from resolve.runs.store import Runs

_MAX_TITLE_CHARACTERS = 200


class ChatStore:
    def __init__(self, runs: Runs) -> None:
        self._records = runs.record_store
        self._locks = runs.locks

    def new(self, subject: ChatSubject) -> Chat:
        """Returns a new chat. It is not stored until it is written or is asked a question."""
        return Chat(id=secrets.token_hex(4), subject=subject, used=datetime.now(UTC))

    def listing(self, subject: ChatSubject | None) -> ChatList:
        """Returns the chats that have a question, about that subject or any, with the one that was used last first."""
        summaries = [
            ChatSummary(**dict(chat), questions=len(chat.turns))
            for chat in Chat.every(self._records)
            if chat.turns and subject in (None, chat.subject)
        ]
        return ChatList(threads=sorted(summaries, key=lambda summary: summary.used, reverse=True))

    def show(self, chat_id: str) -> Chat:
        if not chat_id.isalnum() or not self._records.get(Chat.kind, chat_id):
            raise NotFoundError(f"There is no thread {chat_id[:50]!r}", "See `resolve chat --list`.")
        # The lock is checked on both sides of the read, because a question may begin or end in between.
        was_locked = self._locks.is_live(chat_key(chat_id))
        chat = Chat.read(self._records, chat_id)
        return chat if was_locked or self._locks.is_live(chat_key(chat_id)) else _mark_interrupted(chat)

    def find(self, subject: ChatSubject, name: str) -> Chat:
        """Returns the chat with that id, or for `last` the one about that subject that was used last."""
        if name != "last":
            return self.show(name)
        threads = self.listing(subject).threads
        if not threads:
            raise NotFoundError("There is no thread here yet", 'Start one with `resolve chat "your question"`.')
        return self.show(threads[0].id)

    def rename(self, chat_id: str, title: str) -> Chat:
        title = make_title(title, _MAX_TITLE_CHARACTERS)
        if not title:
            raise UsageError("The title is empty", "Give the thread a title.")
        with self.lock(self.show(chat_id)) as chat:
            return chat.write(self._records, title=title)

    @contextmanager
    def lock(self, chat: Chat) -> Iterator[Chat]:
        """Locks a chat, and yields it as it is now. Only the holder of this lock writes it."""
        with ExitStack() as stack:
            try:
                stack.enter_context(self._locks.lock(chat_key(chat.id), timeout=1))
            except BusyError as error:
                raise ConflictError(f"The thread {chat.id} is busy", "Wait for its answer.") from error
            is_stored = bool(chat.version)
            yield _mark_interrupted(Chat.read(self._records, chat.id)) if is_stored else chat


def make_title(text: str, max_characters: int) -> str:
    """Returns the text on one line, cut at a word if it is too long."""
    line = " ".join(fix_surrogates(text).split())
    if len(line) <= max_characters:
        return line
    whole_words = line[:max_characters].rpartition(" ")[0]
    return (whole_words or line[: max_characters - 1]) + "…"


def _mark_interrupted(chat: Chat) -> Chat:
    """Marks the questions that were left running by a process that died."""
    changes = {"status": "interrupted", "error": "Its process ended before there was an answer."}
    exchanges = (
        exchange.model_copy(update=changes) if exchange.status == "running" else exchange for exchange in chat.turns
    )
    return chat.model_copy(update={"turns": tuple(exchanges)})
