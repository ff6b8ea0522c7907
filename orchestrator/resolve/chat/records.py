"""What the shelf keeps of a chat. It is stored for good: add fields, and never rename one."""

from datetime import datetime
from typing import Literal

from pydantic import ConfigDict, Field

from resolve.core.record import Record
from resolve.core.result import Spend
from resolve.core.versioned_record import VersionedRecord

EditState = Literal["waiting", "applied", "rejected", "undone"]


class Question(Record):
    """`files` are attached, and so is each file that `text` names after an `@`."""

    model_config = ConfigDict(extra="forbid")

    text: str = Field(max_length=100_000)
    files: tuple[str, ...] = Field((), max_length=10)
    quotes: tuple[str, ...] = Field((), max_length=10)


class Step(Record):
    """One tool call, with the head and the tail of its result."""

    tool: str
    subject: str
    output: str
    is_error: bool


class Citation(Record):
    """`text` is as the answer has it. One with a `fault` points nowhere."""

    text: str
    path: str
    start: int = 0
    end: int = 0
    fault: str | None = None


class Edit(Record):
    """`new` takes the place of `old` at the character `offset`. `before` and `after` are digests of the whole file.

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


class QuestionAndAnswer(Record):
    question: Question
    status: Literal["running", "done", "interrupted", "error"] = "running"
    steps: tuple[Step, ...] = ()
    answer: str = ""
    error: str | None = None
    citations: tuple[Citation, ...] = ()
    edits: tuple[Edit, ...] = ()
    usage: Spend = Field(default_factory=Spend)


class Subject(Record):
    """A folder of the user's; or, with `workspace`, that lasting workspace, and `repo` is what it is listed under."""

    repo: str
    workspace: str | None = None


class Chat(VersionedRecord):
    """One thread. `usage` is the sum over its turns. What one question was told to `exclude` stays out for good."""

    kind, command = "chat", "chat"
    subject: Subject
    title: str = ""
    exclude: tuple[str, ...] = ()
    used: datetime
    turns: tuple[QuestionAndAnswer, ...] = ()
    usage: Spend = Field(default_factory=Spend)

    @property
    def edits(self) -> list[Edit]:
        return [edit for turn in self.turns for edit in turn.edits]


class ChatRow(Record):
    id: str
    subject: Subject
    title: str
    used: datetime
    questions: int
    usage: Spend


class ChatList(Record):
    threads: list[ChatRow]
