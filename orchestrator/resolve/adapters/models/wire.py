"""What the wire formats share: a connection, and the gathering of one reply from its stream."""

import json
import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import aclosing
from itertools import takewhile
from typing import Protocol

from pydantic_core import from_json

from resolve.adapters.models.bodies import Histories, encoded
from resolve.adapters.models.endpoint import RETRIES, Connection, Endpoint, Json
from resolve.core.messages import Call, ChatMessage, OnDelta, ProviderState, Reply, TextDelta, ToolSpec
from resolve.core.text import fix_surrogates

# Anthropic, vLLM, llama.cpp, then OpenRouter and Ollama, then Groq.
_WINDOW_KEYS = ("max_input_tokens", "max_model_len", "n_ctx", "context_length", "context_window")


class Draft(Protocol):
    """A reply as its events arrive."""

    @property
    def is_whole(self) -> bool: ...

    def add(self, event: Json) -> None: ...

    def words_in(self, event: Json) -> TextDelta: ...

    def reply(self, model: str) -> Reply: ...


class WireModel(ABC):
    """`name` is PROVIDER/NAME."""

    listing = "models"

    def __init__(self, name: str, endpoint: Endpoint, headers: dict[str, str] | None = None) -> None:
        self.name = name
        self._model = name.partition("/")[2]
        self._root = endpoint.url.removesuffix("/v1")
        key = {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
        self._connection = Connection(endpoint, key | (headers or {}))
        self._histories = Histories(self._items)

    @abstractmethod
    async def reply(
        self, messages: Sequence[ChatMessage], tools: Sequence[ToolSpec], on_delta: OnDelta = None
    ) -> Reply: ...

    @abstractmethod
    def _items(self, messages: Sequence[ChatMessage]) -> list[Json]:
        """The messages as the format has them in a request."""

    async def offered(self) -> dict[str, int | None]:
        """The server's models, each with its window if the listing gives one."""
        return _windows((await self._connection.get(self.listing)).get("data"), "id")

    async def offered_window(self) -> int | None:
        """A server with one model may answer to any name."""
        offered = await self.offered()
        return next(iter(offered.values())) if len(offered) == 1 else offered.get(self._model)

    async def loaded_window(self) -> int | None:
        """Ollama chooses a window as it loads a model, and tells it only through its own API."""
        loaded = _windows((await self._connection.get(f"{self._root}/api/ps")).get("models"), "name")
        return loaded.get(self._model) or loaded.get(f"{self._model}:latest")

    async def close(self) -> None:
        await self._connection.close()

    async def _gather(self, path: str, body: Json, draft: Draft, on_delta: OnDelta) -> Reply:
        if on_delta:
            on_delta(TextDelta(afresh=True))
        try:
            async with aclosing(self._connection.stream(path, encoded(body))) as events:
                async for event in events:
                    draft.add(event)
                    if on_delta and (words := draft.words_in(event)) != TextDelta():
                        on_delta(words)
            reply = draft.reply(self.name)
        except (AttributeError, TypeError, ValueError, LookupError, RecursionError) as error:
            raise self._connection.error(f"sent a reply of an unknown shape ({error})") from error
        if not draft.is_whole:
            raise self._connection.error("ended its reply early", retries=RETRIES)
        return reply

    def _carried(self, message: ChatMessage) -> Json:
        """Only the model that made it can read it."""
        return message.carried.value if message.carried and message.carried.model == self.name else {}


def _windows(listed: object, name: str) -> dict[str, int | None]:
    entries = [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
    return {fix_surrogates(str(each[name])): _window_of(each) for each in entries if each.get(name)}


def _window_of(entry: Json) -> int | None:
    fields = entry | entry["meta"] if isinstance(entry.get("meta"), dict) else entry
    return next((value for key in _WINDOW_KEYS if type(value := fields.get(key)) is int and value > 0), None)


def prompt_in(messages: Sequence[ChatMessage]) -> str:
    """System messages only ever open a conversation."""
    return "\n\n".join(each.content for each in takewhile(lambda each: each.role == "system", messages))


def carry(model: str, value: Json, bound: bool = False) -> ProviderState | None:
    if not value:
        return None
    text = fix_surrogates(json.dumps(value, ensure_ascii=False, allow_nan=False))
    from_json("[" * 100 + text + "]" * 100)  # refuses what is nested half as deep as an event can be read back
    return ProviderState(model=model, value=json.loads(text), bound=bound)


def distinct_calls(drafts: Iterable[tuple[str | None, str, str]]) -> tuple[Call, ...]:
    """From each id, name and arguments. An id that is missing or taken is made up."""
    calls: dict[str, Call] = {}
    for given, name, arguments in drafts:
        call_id = fix_surrogates(given) if given and given not in calls else f"call_{secrets.token_hex(8)}"
        calls[call_id] = Call(id=call_id, name=fix_surrogates(name), arguments=fix_surrogates(arguments))
    return tuple(calls.values())
