"""All that a chat's model is told, beside its prompt and its tools' results."""

import re
from collections.abc import Sequence

from resolve.chat.records import Question, QuestionAndAnswer
from resolve.chat.tools import ChatTools
from resolve.core.conversation import OPENING, Conversation
from resolve.core.errors import UsageError
from resolve.core.text import shorten
from resolve.core.tool import ToolError
from resolve.tools.files import ReadFile

_MAX_FILES = 10
_EARLIER_CHARACTERS = 24_000
_PART_CHARACTERS = 8000
_NOTES_CHARACTERS = 120_000
_NAMED = re.compile(r'(?<!\S)@(?:"([^"\n]+)"|(\S+))')


def with_named_files(question: Question, paths: frozenset[str]) -> Question:
    """An `@` that names no file, as in `@property`, is only text."""
    named = (quoted or bare for quoted, bare in _NAMED.findall(question.text))
    forms = (form.removeprefix("./") for name in named for form in (name, name.rstrip(".,;:!?)'")))
    files = tuple(dict.fromkeys([*question.files, *(form for form in forms if form in paths)]))
    if len(files) > _MAX_FILES:
        raise UsageError(f"A question can have {_MAX_FILES} files attached", "The model can read others by itself.")
    return question.model_copy(update={"files": files})


def brief(question: Question, earlier: Sequence[QuestionAndAnswer], tools: ChatTools) -> str:
    parts = [f"<earlier>\n{story}\n</earlier>"] if (story := _story(earlier)) else []
    for path in question.files:
        try:
            parts.append(f'<file path="{path}">\n{tools.page(ReadFile(path=path))}\n</file>')
        except ToolError as fault:
            raise UsageError(f"Cannot attach that file: {fault}", "Ask without it.") from fault
    parts += [f"<quote>\n{shorten(quote, _PART_CHARACTERS)}\n</quote>" for quote in question.quotes]
    return "\n\n".join([*parts, question.text])


def last_brief(conversation: Conversation) -> str:
    """For a request with no tools, in which some providers take no calls and results: they are told as text."""
    asked = {call.id: call for message in conversation.messages for call in message.calls}
    results = [each for each in conversation.messages if each.call_id]
    window = conversation.last_usage.window if conversation.last_usage else None
    room = min(_NOTES_CHARACTERS, window or _NOTES_CHARACTERS) // max(len(results), 1)
    notes = [
        f"<result of={call.name!r}>\n{shorten(call.arguments, 500)}\n{shorten(each.content, room)}\n</result>"
        for each in results
        if (call := asked.get(each.call_id or ""))
    ]
    order = "You have no tools left. Answer the question now from these results, and say what you could not find out."
    return "\n\n".join([conversation.messages[OPENING - 1].content, *notes, order])


def _story(earlier: Sequence[QuestionAndAnswer]) -> str:
    """The latest turns that fit. What was read then is left out: the files may have changed."""
    told: list[str] = []
    for turn in reversed([each for each in earlier if each.answer]):
        edits = [f"(Your edit to {each.path}:{each.line} is {each.state}.)" for each in turn.edits]
        question, answer = (shorten(each, _PART_CHARACTERS) for each in (turn.question.text, turn.answer))
        told.append("\n".join([f"User: {question}", f"You: {answer}", *edits]))
        if sum(map(len, told)) > _EARLIER_CHARACTERS:
            told.pop()
            break
    return "\n\n".join(reversed(told))
