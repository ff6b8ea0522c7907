"""The stored records of chats. Old records must stay readable: add fields, and never rename one."""

from datetime import datetime
from pathlib import Path
from typing import Literal, Self

from pydantic import ConfigDict, Field

from resolve.core.record import Record
from resolve.core.result import Citation, Spend
from resolve.core.text import fix_surrogates
from resolve.core.versioned_record import VersionedRecord

MAX_QUESTION_CHARACTERS = 100_000
MAX_ATTACHED_FILES = 10
_KEY_PREFIX = "chat-"

EditState = Literal["waiting", "applied", "rejected", "undone"]


class ChatQuestion(Record):
    """A question. `files` are attached to it, and so is each file that `text` names after an `@`."""

    model_config = ConfigDict(extra="forbid")

    text: str = Field(max_length=MAX_QUESTION_CHARACTERS)
    files: tuple[str, ...] = Field((), max_length=MAX_ATTACHED_FILES)
    quotes: tuple[str, ...] = Field((), max_length=10)


class ChatStep(Record):
    """One tool call, with the head and the tail of its result."""

    tool: str
    subject: str
    output: str
    is_error: bool


class ProposedEdit(Record):
    """An edit in which `new` replaces `old` at the character `offset`. `before` and `after` are digests of the file.

    `old` and `new` hold a mask for each secret in them, and `secret_lengths` says how long each hidden value is.
    """

    id: str
    path: str
    line: int
    diff: str
    state: EditState = "waiting"
    offset: int
    old: str
    new: str
    before: str
    after: str
    secret_lengths: dict[str, int] = Field(default_factory=dict)


class ChatExchange(Record):
    """One question, and what has come of it so far. If it came through a server, `asked_by` names the person."""

    question: ChatQuestion
    asked_by: str | None = None
    status: Literal["running", "done", "interrupted", "error"] = "running"
    steps: tuple[ChatStep, ...] = ()
    answer: str = ""
    error: str | None = None
    citations: tuple[Citation, ...] = ()
    edits: tuple[ProposedEdit, ...] = ()
    usage: Spend = Field(default_factory=Spend)


class ChatSubject(Record):
    """What a chat is about: the folder `repo`, or else the named workspace with the id `workspace` and that scope."""

    repo: str
    workspace: str | None = None

    @classmethod
    def of_folder(cls, folder: Path) -> Self:
        return cls(repo=fix_surrogates(str(folder)))


class Chat(VersionedRecord):
    """One thread. `usage` is the sum over its `turns`. What one question was told to `exclude` stays out for good."""

    kind, command = "chat", "chat"
    subject: ChatSubject
    title: str = ""
    exclude: tuple[str, ...] = ()
    used: datetime
    turns: tuple[ChatExchange, ...] = ()
    usage: Spend = Field(default_factory=Spend)

    @property
    def edits(self) -> list[ProposedEdit]:
        return [edit for exchange in self.turns for edit in exchange.edits]

    def with_edit(self, changed: ProposedEdit) -> Self:
        """Returns a copy with `changed` in place of the edit that has its id."""
        exchanges = []
        for exchange in self.turns:
            edits = tuple(changed if edit.id == changed.id else edit for edit in exchange.edits)
            exchanges.append(exchange.model_copy(update={"edits": edits}))
        return self.model_copy(update={"turns": tuple(exchanges)})


class ChatSummary(Record):
    id: str
    subject: ChatSubject
    title: str
    used: datetime
    questions: int
    usage: Spend


class ChatList(Record):
    threads: list[ChatSummary]


def chat_key(name: str) -> str:
    """Returns the key of a chat's lock and delivery log, or of a question's work folder. No run has such a key."""
    return _KEY_PREFIX + name


def is_chat_key(key: str) -> bool:
    return key.startswith(_KEY_PREFIX)


def chat_of_edit(edit_id: str) -> str:
    """Returns the id of the chat that proposed an edit. An edit's id is that, a dot and a number."""
    return edit_id.partition(".")[0]
