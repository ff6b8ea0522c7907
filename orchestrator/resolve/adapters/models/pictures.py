"""Replaces the pictures that a model cannot take with a sentence that tells it so."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from resolve.core.errors import ContextFullError, ProviderError
from resolve.core.messages import ChatMessage, OnDelta, Picture, Reply, ToolSpec
from resolve.core.ports import Model
from resolve.core.text import join_names

_CANNOT_SEE = "[The picture {name} is not shown, because you cannot see pictures. Do not guess what is in it.]"
_REFUSED = "[The picture {name} is not shown, because the server refused it. Do not guess what is in it.]"

_BAD_REQUEST = (400, 413, 415, 422)
# llama.cpp and Ollama refuse pictures with 500, OpenRouter with 404, and the Responses API inside a stream.
_OTHER_REFUSALS = (500, 404, 200)
_NAMES_PICTURES = re.compile(r"(?i)image[ _](input|url|file|parse|too)|(invalid|support\w*)[ _]image|multi-?modal")
_BLAMES_THE_FILE = re.compile(
    r"(?i)too.(large|small|big|many)|exceed|dimension|corrupt|(process|parse|decode|load) (the |input )?image"
    r"|image_parse|invalid.(base64.)?image|unsupported.image|media.type|policy|content.filter"
)


class PictureFilter:
    """Wraps a model so that a picture never ends a run.

    A request with pictures that the server refuses is sent again without them. If that works, they stay out. So do all
    later pictures, unless the server blamed the files themselves.
    """

    def __init__(self, model: Model, sees_pictures: bool) -> None:
        self.name, self.server = model.name, model.server
        self._model = model
        self._sees_pictures = sees_pictures
        self._refused: set[Picture] = set()
        self._has_warned = False

    async def reply(
        self, messages: Sequence[ChatMessage], tools: Sequence[ToolSpec], on_delta: OnDelta = None
    ) -> Reply:
        if not self._sees_pictures:
            return await self._reply_without_pictures(messages, tools, on_delta)
        if self._refused:
            messages = _without(self._refused, _REFUSED, messages)
        try:
            return await self._model.reply(messages, tools, on_delta)
        except ProviderError as error:
            pictures = _pictures_in(messages)
            if not (pictures and _may_be_about_pictures(error)):
                raise
            if error.status != 413 and not _BLAMES_THE_FILE.search(error.body):
                reply = await self._reply_without_pictures(messages, tools, on_delta)
                self._sees_pictures = False
                return reply
            reply = await self._model.reply(_without(pictures, _REFUSED, messages), tools, on_delta)
            self._refused |= pictures
            names = join_names(sorted({picture.name for picture in pictures}), 5)
            return replace(reply, warning=f"{error.cause}. {self.name} goes on without {names}.")

    async def close(self) -> None:
        await self._model.close()

    async def _reply_without_pictures(
        self, messages: Sequence[ChatMessage], tools: Sequence[ToolSpec], on_delta: OnDelta
    ) -> Reply:
        pictures = _pictures_in(messages)
        reply = await self._model.reply(_without(pictures, _CANNOT_SEE, messages), tools, on_delta)
        if self._has_warned or not pictures:
            return reply
        self._has_warned = True
        return replace(reply, warning=f"{self.name} cannot see pictures, so it is given only their names.")


def _may_be_about_pictures(error: ProviderError) -> bool:
    if isinstance(error, ContextFullError):
        return error.status == 413
    return error.status in _BAD_REQUEST or (
        error.status in _OTHER_REFUSALS and bool(_NAMES_PICTURES.search(error.body))
    )


def _pictures_in(messages: Sequence[ChatMessage]) -> set[Picture]:
    return {picture for message in messages for picture in message.pictures}


def _without(pictures: Collection[Picture], sentence: str, messages: Sequence[ChatMessage]) -> list[ChatMessage]:
    """Returns the messages with `sentence` in place of each of these pictures."""

    def filtered(message: ChatMessage) -> ChatMessage:
        sentences = [sentence.format(name=picture.name) for picture in message.pictures if picture in pictures]
        kept = tuple(picture for picture in message.pictures if picture not in pictures)
        return replace(message, content="\n\n".join(filter(None, [message.content, *sentences])), pictures=kept)

    return [filtered(message) if message.pictures else message for message in messages]
