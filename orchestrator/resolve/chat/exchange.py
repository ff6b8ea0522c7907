"""Takes one question from its text to its answer, in whichever process has the model. It stores nothing itself."""

import asyncio
from collections.abc import Callable

from resolve.chat.answering import ChatDependencies, answer_question
from resolve.chat.briefs import attach_mentioned_files, question_brief
from resolve.chat.files import VisibleFiles
from resolve.chat.records import Chat, ChatExchange, ChatQuestion
from resolve.chat.tools import ChatTools
from resolve.core.citations import find_citations
from resolve.core.errors import ResolveError
from resolve.core.masking import Masker
from resolve.core.options import Options
from resolve.core.people import Person
from resolve.core.ports import Progress
from resolve.core.record import Record
from resolve.secret_scan import secrets_in_checkpoint

OnExchange = Callable[[ChatExchange], None]


class QuestionJob(Record):
    """A question, with the chat as it was before. Only one that came through a server has a `person`."""

    chat: Chat
    question: ChatQuestion
    options: Options
    person: Person | None


async def conduct_exchange(
    job: QuestionJob,
    files: VisibleFiles,
    key: str,
    dependencies: ChatDependencies,
    on_exchange: OnExchange,
    progress: Progress,
) -> None:
    """Answers the question in the locked work folder `key`.

    `on_exchange` is given the exchange before the model is first asked, each time that it advances, and at its end.
    """
    chat, copy = job.chat, dependencies.runs.home.trees(key) / "chat"
    files.copy_to(copy, dependencies.sandboxes.owner)
    masker = Masker([*dependencies.secrets, *secrets_in_checkpoint(files.checkpoints, files.checkpoint)])
    masker.exempt_path_names(files.paths)
    tools = ChatTools(files=files, copy=copy, chat_id=chat.id, earlier_edits=len(chat.edits), masker=masker)
    question = attach_mentioned_files(masker.masked(job.question), files.paths)
    brief = question_brief(question, chat.turns, tools)
    exchange = ChatExchange(question=question, asked_by=job.person and job.person.name)

    def advance(**changes: object) -> None:
        nonlocal exchange
        exchange = exchange.model_copy(update={"edits": tuple(tools.edits), **changes})
        on_exchange(exchange)

    advance()
    try:
        async with asyncio.timeout(job.options.timeout):
            answer = await answer_question(
                brief,
                key=key,
                tools=tools,
                dependencies=dependencies,
                options=job.options,
                on_steps=lambda steps, usage: advance(steps=steps, usage=usage),
                progress=progress,
            )
    except (asyncio.CancelledError, TimeoutError):
        advance(status="interrupted", error="It was stopped before there was an answer.")
    except ResolveError as error:
        advance(status="error", error=masker.text(str(error)))
        raise
    else:
        advance(status="done", answer=answer, citations=find_citations(answer, files))
