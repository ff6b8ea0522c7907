"""The routes under `/v1/chat`."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict, Field

from resolve.api.access import Admin, Approver, Caller, Reader, Submitter
from resolve.api.routes.sessions import NewMessage
from resolve.api.workspace_access import find_workspace, requested_options
from resolve.chat.change import session_from_chat, with_excluded_files
from resolve.chat.records import Chat, ChatList, ChatQuestion, ChatSubject, ProposedEdit, chat_of_edit
from resolve.chat.service import Chats, EditDecision
from resolve.chat.subjects import subject_of_workspace, subject_options
from resolve.cleanup.erase import erase_chat
from resolve.core.concurrency import in_daemon_thread
from resolve.core.errors import UsageError
from resolve.runs.store import Runs
from resolve.sessions.options import require_settings_within_ceilings
from resolve.sessions.records import SessionMessage
from resolve.sessions.service import Sessions

_OPTIONS_OF_A_QUESTION = (
    "model",
    "fallback_model",
    "max_steps",
    "max_tokens",
    "max_cost",
    "timeout",
    "chat_edit",
    "tools_off",
)


class SubjectRequest(BaseModel):
    """What a chat is about. With neither field, that is the server's first root."""

    model_config = ConfigDict(extra="forbid")
    repo: str | None = Field(None, max_length=4096, description="A folder under one of the server's roots.")
    workspace: str | None = Field(None, max_length=100, description="In place of `repo`: a workspace's name or id.")


class FileRequest(SubjectRequest):
    path: str = Field(max_length=4096)


class QuestionRequest(ChatQuestion):
    edit: bool | None = Field(None, description="Whether edits may be proposed. By default, `chat_edit` says.")


class ThreadTitle(BaseModel):
    model_config = ConfigDict(extra="forbid")
    title: str = Field(max_length=1000)


class SubjectChats(ChatList):
    subject: ChatSubject
    chat_edit: bool


class ChatFiles(BaseModel):
    paths: list[str]


class ChatFile(BaseModel):
    path: str
    text: str


def chat_routes(runs: Runs) -> APIRouter:
    router, chats = APIRouter(prefix="/v1/chat"), Chats(runs)

    def subject_of(caller: Caller, place: SubjectRequest) -> ChatSubject:
        if place.repo and place.workspace:
            raise UsageError("`repo` and `workspace` both say what the chat is about", "Give only one of them.")
        if not place.workspace:
            return ChatSubject.of_folder(caller.roots.repository(place.repo or "."))
        return subject_of_workspace(find_workspace(caller.submissions, place.workspace))

    @router.get("/threads")
    def list_threads(caller: Reader, place: Annotated[SubjectRequest, Query()]) -> SubjectChats:
        """Lists the chat threads."""
        subject = subject_of(caller, place)
        may_edit = subject_options(chats.runs, subject, {}).chat_edit
        return SubjectChats(threads=chats.store.listing(subject).threads, subject=subject, chat_edit=may_edit)

    @router.post("/threads", status_code=201)
    def create_thread(caller: Submitter, place: SubjectRequest) -> Chat:
        """Creates a thread, which is listed once it has a question."""
        chat = chats.store.new(subject_of(caller, place)).write(chats.runs.record_store)
        caller.subject = chat.id
        return chat

    @router.get("/files")
    def list_chat_files(caller: Reader, place: Annotated[SubjectRequest, Query()]) -> ChatFiles:
        """Lists the files that a question would see now."""
        with chats.open_files(subject_of(caller, place)) as files:
            return ChatFiles(paths=sorted(files.paths))

    @router.get("/file")
    def get_chat_file(caller: Reader, file: Annotated[FileRequest, Query()]) -> ChatFile:
        """Returns a file, with its lines as citations count them."""
        with chats.open_files(subject_of(caller, file)) as files:
            return ChatFile(path=file.path, text="".join(f"{line}\n" for line in files.lines(file.path)))

    _add_thread_routes(router, chats)
    return router


def _add_thread_routes(router: APIRouter, chats: Chats) -> None:
    @router.get("/threads/{thread}")
    def get_thread(caller: Reader, thread: str) -> Chat:
        """Returns a thread. A question that is being answered has its steps so far."""
        return _allowed_chat(chats, caller, thread)

    @router.patch("/threads/{thread}")
    def rename_thread(caller: Submitter, thread: str, change: ThreadTitle) -> Chat:
        """Renames a thread."""
        return chats.store.rename(_allowed_chat(chats, caller, thread).id, change.title)

    @router.delete("/threads/{thread}", status_code=204)
    def delete_thread(caller: Admin, thread: str) -> None:
        """Erases a thread."""
        erase_chat(chats.runs, _allowed_chat(chats, caller, thread).id)

    @router.post("/threads/{thread}/questions")
    async def ask(caller: Submitter, thread: str, request: QuestionRequest) -> Chat:
        """Returns once there is an answer, which is the last turn. It gives a 503 if no worker takes the question."""
        flags = {} if request.edit is None else {"chat_edit": request.edit}
        caller.submissions.require_within_ceilings(flags)
        question = ChatQuestion(**request.model_dump(exclude={"edit"}))
        person, has_own_worker = caller.person, caller.submissions.has_keys

        def answer() -> Chat:
            chat = _allowed_chat(chats, caller, thread)
            if chat.subject.workspace:
                workspace = find_workspace(caller.submissions, chat.subject.workspace)
                require_settings_within_ceilings(person, workspace, flags, only=_OPTIONS_OF_A_QUESTION)
            return chats.ask_on_server(chat, question, flags, person, has_own_worker)

        return await in_daemon_thread(answer)

    @router.post("/threads/{thread}/change", status_code=202)
    def start_change_from_thread(caller: Submitter, thread: str, message: NewMessage) -> SessionMessage:
        """Starts a conversation that knows the thread, and queues its first run. `result.session` is its id."""
        chat, submissions = _allowed_chat(chats, caller, thread), caller.submissions
        flags = with_excluded_files(chat, submissions.allowed_flags(message))
        if chat.subject.workspace:
            workspace = find_workspace(submissions, chat.subject.workspace)
            options = requested_options(submissions, workspace, flags, needs_model=True)
        else:
            options = submissions.usable_options(Path(chat.subject.repo), flags)
        with session_from_chat(chats.runs, chat, options) as session_id:
            sessions, person = Sessions(chats.runs), caller.person
            return sessions.send(session_id, message.task, options, queue=True, roots=caller.roots, person=person)

    @router.post("/edits/{edit}/{decision}")
    def decide_edit(caller: Approver, edit: str, decision: EditDecision) -> ProposedEdit:
        """Applies, rejects or undoes an edit. It gives a 409 if a later change to the file conflicts."""
        _allowed_chat(chats, caller, chat_of_edit(edit))
        return chats.decide(edit, decision)


def _allowed_chat(chats: Chats, caller: Caller, thread: str) -> Chat:
    """Reads a chat, unless it is out of reach: the command line shares the store, and may use any folder."""
    chat = chats.store.show(thread)
    if chat.subject.workspace:
        find_workspace(caller.submissions, chat.subject.workspace)
    elif str(caller.roots.folder(chat.subject.repo)) != chat.subject.repo:
        raise UsageError("The thread's folder has been replaced by a symbolic link", "Start a new thread.")
    return chat
