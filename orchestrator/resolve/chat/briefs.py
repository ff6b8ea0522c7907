"""Builds what a chat's model is told, apart from its prompt and its tools' results."""

from collections.abc import Sequence

from resolve.chat.records import MAX_ATTACHED_FILES, ChatExchange, ChatQuestion
from resolve.chat.tools import ChatTools
from resolve.core.conversation import OPENING, Conversation
from resolve.core.errors import UsageError
from resolve.core.events import Exchange
from resolve.core.mentions import find_mentions
from resolve.core.text import shorten
from resolve.core.tool import ToolError
from resolve.tools.files import ReadFile

_MAX_EARLIER_CHARACTERS = 24_000
_MAX_QUOTE_CHARACTERS = 8000
_MAX_RESULTS_CHARACTERS = 120_000


def attach_mentioned_files(question: ChatQuestion, paths: frozenset[str]) -> ChatQuestion:
    """Adds the files that the text names after an `@`. One that names no file, as in `@property`, is only text."""
    files = [*question.files, *(mention.path for mention in find_mentions(question.text, paths))]
    unique = tuple(dict.fromkeys(files))
    if len(unique) > MAX_ATTACHED_FILES:
        remedy = "The model can read others by itself."
        raise UsageError(f"A question can have at most {MAX_ATTACHED_FILES} files attached", remedy)
    return question.model_copy(update={"files": unique})


def question_brief(question: ChatQuestion, earlier: Sequence[ChatExchange], tools: ChatTools) -> str:
    """Returns the first message: the earlier exchanges, the attached files, the quotes and the question."""
    parts = []
    if quoted := _quote_earlier(earlier):
        parts.append(f"<earlier>\n{quoted}\n</earlier>")
    for path in question.files:
        try:
            parts.append(f'<file path="{path}">\n{tools.read_page(ReadFile(path=path))}\n</file>')
        except ToolError as error:
            raise UsageError(f"Cannot attach that file: {error}", "Ask without it.") from error
    parts += [f"<quote>\n{shorten(quote, _MAX_QUOTE_CHARACTERS)}\n</quote>" for quote in question.quotes]
    return "\n\n".join([*parts, question.text])


def final_brief(conversation: Conversation) -> str:
    """Returns the message that asks for an answer with no more tools.

    It repeats the calls and their results as text, because some providers refuse them in a request with no tools.
    """
    calls = {call.id: call for message in conversation.messages for call in message.calls}
    results = [message for message in conversation.messages if message.call_id]
    window = conversation.last_usage.window if conversation.last_usage else None
    room = min(_MAX_RESULTS_CHARACTERS, window or _MAX_RESULTS_CHARACTERS) // max(len(results), 1)
    parts = [conversation.messages[OPENING - 1].content]
    for result in results:
        if call := calls.get(result.call_id or ""):
            arguments, output = shorten(call.arguments, 500), shorten(result.content, room)
            parts.append(f"<result of={call.name!r}>\n{arguments}\n{output}\n</result>")
    order = "You have no tools left. Answer the question now from these results, and say what you could not find out."
    return "\n\n".join([*parts, order])


def as_earlier_messages(exchanges: Sequence[ChatExchange], with_answers: bool) -> tuple[Exchange, ...]:
    """Returns the newest exchanges that fit, for the run that turns the chat into a change."""
    quoted: list[Exchange] = []
    room = _MAX_EARLIER_CHARACTERS
    for exchange in reversed([each for each in exchanges if each.answer]):
        edits = (f"An edit that was proposed, and is {edit.state}:\n{edit.diff}" for edit in exchange.edits)
        answer = shorten("\n\n".join([exchange.answer, *edits]), _MAX_QUOTE_CHARACTERS) if with_answers else ""
        question = shorten(exchange.question.text, _MAX_QUOTE_CHARACTERS)
        room -= len(question) + len(answer)
        if room < 0:
            break
        quoted.append(Exchange(task=question, summary=answer, outcome="answered"))
    return tuple(reversed(quoted))


def _quote_earlier(earlier: Sequence[ChatExchange]) -> str:
    """Returns the newest exchanges that fit. What was read for them is left out, because files may have changed."""
    quotes = []
    room = _MAX_EARLIER_CHARACTERS
    for exchange in reversed(earlier):
        if not exchange.answer:
            continue
        lines = [
            f"User: {shorten(exchange.question.text, _MAX_QUOTE_CHARACTERS)}",
            f"You: {shorten(exchange.answer, _MAX_QUOTE_CHARACTERS)}",
            *(f"(Your edit to {edit.path}:{edit.line} is {edit.state}.)" for edit in exchange.edits),
        ]
        quote = "\n".join(lines)
        room -= len(quote)
        if room < 0:
            break
        quotes.append(quote)
    return "\n\n".join(reversed(quotes))
