"""The routes under `/v1/chat`."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict, Field

from resolve.api.workspace_access import find_workspace
from resolve.chat.chats import Chats, Decision
from resolve.chat.records import Chat, ChatList, Edit, Question, Subject
from resolve.core.concurrency import in_daemon_thread
from resolve.core.errors import UsageError
from resolve.core.text import fix_surrogates
from resolve.runs.submissions import Submissions


class Place(BaseModel):
    """With neither, the server's first root."""

    model_config = ConfigDict(extra="forbid")
    repo: str | None = Field(None, max_length=4096, description="A folder under one of the server's roots.")
    workspace: str | None = Field(None, max_length=100, description="In place of `repo`: a workspace's name or id.")


class FileAt(Place):
    path: str = Field(max_length=4096)


class Asking(Question):
    edit: bool | None = Field(None, description="Whether edits may be proposed. By default, `chat_edit` says.")


class ThreadTitle(BaseModel):
    model_config = ConfigDict(extra="forbid")
    title: str = Field(max_length=1000)


class ChatPlace(ChatList):
    subject: Subject
    chat_edit: bool


class ChatFiles(BaseModel):
    paths: list[str]


class ChatFile(BaseModel):
    path: str
    text: str


def chat_routes(submissions: Submissions, chats: Chats) -> APIRouter:
    router = APIRouter(prefix="/v1/chat")

    def subject_of(place: Place) -> Subject:
        if place.repo and place.workspace:
            raise UsageError("`repo` and `workspace` both say what the chat is about", "Give one.")
        if not place.workspace:
            return Subject(repo=fix_surrogates(str(submissions.roots.folder(place.repo or "."))))
        record = find_workspace(submissions, place.workspace)
        return Subject(repo=record.repo, workspace=record.id)

    @router.get("/threads")
    def list_threads(place: Annotated[Place, Query()]) -> ChatPlace:
        edits = chats.subjects.options(subject := subject_of(place), {}).chat_edit
        return ChatPlace(threads=chats.listing(subject).threads, subject=subject, chat_edit=edits)

    @router.post("/threads", status_code=201)
    def create_thread(place: Place) -> Chat:
        """It is listed once it has a question."""
        return chats.new(subject_of(place)).write(chats.runs.record_store)

    @router.get("/files")
    def list_chat_files(place: Annotated[Place, Query()]) -> ChatFiles:
        """Those that a question would see now."""
        with chats.reading(subject_of(place)) as tree:
            return ChatFiles(paths=sorted(tree.paths))

    @router.get("/file")
    def get_chat_file(file: Annotated[FileAt, Query()]) -> ChatFile:
        """With its lines as citations count them."""
        with chats.reading(subject_of(file)) as tree:
            return ChatFile(path=file.path, text="".join(f"{line}\n" for line in tree.lines(file.path)))

    _add_thread_routes(router, submissions, chats)
    return router


def _add_thread_routes(router: APIRouter, submissions: Submissions, chats: Chats) -> None:
    def reached(thread: str) -> Chat:
        """The command line shares the store, and makes threads about any folder."""
        if (chat := chats.show(thread)).subject.workspace:
            find_workspace(submissions, chat.subject.workspace)
        elif str(submissions.roots.folder(chat.subject.repo)) != chat.subject.repo:
            raise UsageError("The thread's folder has become a link", "Begin a new thread.")
        return chat

    @router.get("/threads/{thread}")
    def get_thread(thread: str) -> Chat:
        """While a question is being answered, with its steps so far."""
        return reached(thread)

    @router.patch("/threads/{thread}")
    def rename_thread(thread: str, change: ThreadTitle) -> Chat:
        return chats.rename(reached(thread).id, change.title)

    @router.delete("/threads/{thread}", status_code=204)
    def delete_thread(thread: str) -> None:
        chats.delete(reached(thread).id)

    @router.post("/threads/{thread}/questions")
    async def ask(thread: str, asking: Asking) -> Chat:
        """Returns when the server itself has the answer, which is the last turn."""
        flags = {} if asking.edit is None else {"chat_edit": asking.edit}
        question = Question(**asking.model_dump(exclude={"edit"}))
        return await in_daemon_thread(lambda: asyncio.run(chats.ask(reached(thread), question, flags, lambda _: None)))

    @router.post("/edits/{edit}/{decision}")
    def decide_edit(edit: str, decision: Decision) -> Edit:
        """A 409 if the file has changed since the edit was proposed or, for `undo`, applied."""
        reached(edit.partition(".")[0])
        return chats.decide(edit, decision)
