"""Holds what the wire formats share: a connection, and the assembly of one reply from its stream."""

import hashlib
import json
import re
import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import aclosing
from itertools import takewhile
from typing import Protocol

from pydantic_core import from_json

from resolve.adapters.models.endpoint import MAX_RETRIES, Endpoint, Json, ModelConnection
from resolve.adapters.models.request_bodies import HistoryEncoder, encode_body
from resolve.config.profiles import model_profile
from resolve.core.errors import ProviderError
from resolve.core.messages import Call, ChatMessage, OnDelta, Picture, ProviderState, Reply, TextDelta, Tokens, ToolSpec
from resolve.core.text import fix_surrogates

# Anthropic, vLLM, llama.cpp, then OpenRouter and Ollama, then Groq.
_WINDOW_KEYS = ("max_input_tokens", "max_model_len", "n_ctx", "context_length", "context_window")

CACHE_CONTROL = {"type": "ephemeral"}
FILTERED = "the vendor's content filter stopped the reply (content_filter)"
# The parameters that a request can do without, each with how a server names it when it refuses it.
_OPTIONAL_PARAMETERS = {
    "cache_control": re.compile("cache_control"),
    "prompt_cache_key": re.compile("prompt_cache_key"),
    "summary": re.compile(r"reasoning[. ]summar|(parameter|argument supplied): '?reasoning(?![\w.])"),
    "display": re.compile(r"thinking\S*\.display"),
    "effort": re.compile("output_config|effort parameter"),
}
_REASONING_REFUSED = re.compile(
    r"(?i)invalid_encrypted_content|encrypted content.*could not be (verified|decrypted)"
    r"|bound to a different conversation|invalid `?signature`? in `?thinking|corrupted thought signature"
)


class ReplyBuilder(Protocol):
    """Assembles a reply from the events of its stream."""

    @property
    def is_complete(self) -> bool:
        """Tells whether the server has marked the reply as ended."""

    def add(self, event: Json) -> None: ...

    def delta_in(self, event: Json) -> TextDelta:
        """Returns the text and reasoning that an event adds, for live display."""

    def reply(self, model: str) -> Reply: ...


class WireModel(ABC):
    """The base of each wire format.

    `name` is PROVIDER/NAME, and `listing` is the path that lists the server's models. `_optional` holds the optional
    parameters that are sent: those that the profiles call for, until the server refuses them.
    """

    listing = "models"

    def __init__(self, name: str, endpoint: Endpoint) -> None:
        self.name = name
        self.server = hashlib.sha256(endpoint.url.encode(errors="replace")).hexdigest()[:12]
        self._model = name.partition("/")[2]
        self._root = endpoint.url.removesuffix("/v1")
        self._vendor, self._family, self._effort = endpoint.profile, model_profile(self._model), endpoint.effort
        self._connection = ModelConnection(endpoint, self._headers(endpoint.key))
        self._histories = HistoryEncoder(self._items)
        self._optional = {name for name, is_wanted in self._optional_parameters().items() if is_wanted}
        self._refused_states: dict[int, ProviderState] = {}  # by identity, since a state cannot be hashed

    async def reply(
        self, messages: Sequence[ChatMessage], tools: Sequence[ToolSpec], on_delta: OnDelta = None
    ) -> Reply:
        """Returns the model's reply. An optional parameter or old reasoning that the server refuses is left out."""
        has_dropped_reasoning = False
        while True:
            sent = set(self._optional)
            try:
                return await self._request_reply(messages, tools, on_delta)
            except ProviderError as error:
                if error.retries:
                    raise
                states = {id(message.carried): message.carried for message in messages if message.carried}
                if states and not has_dropped_reasoning and _REASONING_REFUSED.search(error.body):
                    self._refused_states |= states
                    self._histories, has_dropped_reasoning = HistoryEncoder(self._items), True
                elif refused := {name for name in sent if _OPTIONAL_PARAMETERS[name].search(error.body)}:
                    self._optional -= refused
                else:
                    raise

    def _headers(self, key: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {key}"} if key else {}

    def _optional_parameters(self) -> dict[str, bool]:
        """Tells for each of this format's optional parameters whether the profiles call for it."""
        return {}

    @abstractmethod
    async def _request_reply(
        self, messages: Sequence[ChatMessage], tools: Sequence[ToolSpec], on_delta: OnDelta
    ) -> Reply:
        """Builds a request, and passes it to `_stream_reply`."""

    @abstractmethod
    def _items(self, messages: Sequence[ChatMessage]) -> list[Json]:
        """Converts messages to the items that this format has in a request."""

    async def offered(self) -> dict[str, int | None]:
        """Returns the server's models, each with its context window if the listing gives one."""
        return _windows_by_name((await self._connection.get(self.listing)).get("data"), "id")

    async def offered_window(self) -> int | None:
        """Returns this model's context window from the listing. A server with one model may answer to any name."""
        offered = await self.offered()
        return next(iter(offered.values())) if len(offered) == 1 else offered.get(self._model)

    async def loaded_window(self) -> int | None:
        """Returns the window that Ollama chose when it loaded the model, which only its own API tells."""
        loaded = _windows_by_name((await self._connection.get(f"{self._root}/api/ps")).get("models"), "name")
        return loaded.get(self._model) or loaded.get(f"{self._model}:latest")

    async def close(self) -> None:
        await self._connection.close()

    async def _stream_reply(self, path: str, body: Json, builder: ReplyBuilder, on_delta: OnDelta) -> Reply:
        """Sends a request, and feeds its events to `builder` until the reply is complete."""
        if on_delta:
            on_delta(TextDelta(restarts=True))
        try:
            async with aclosing(self._connection.stream(path, encode_body(body))) as events:
                async for event in events:
                    builder.add(event)
                    if on_delta:
                        delta = builder.delta_in(event)
                        if delta != TextDelta():
                            on_delta(delta)
            reply = builder.reply(self.name)
        except (AttributeError, TypeError, ValueError, LookupError, RecursionError) as error:
            raise self._connection.error(f"sent a reply of an unknown shape ({error})") from error
        if not builder.is_complete:
            raise self._connection.error("ended its reply early", retries=MAX_RETRIES)
        return reply

    def _provider_state(self, message: ChatMessage) -> Json:
        """Returns the provider's own state on a message, if this model made it. No other model can read it."""
        state = message.carried
        return state.value if state and state.model == self.name and id(state) not in self._refused_states else {}


def _windows_by_name(listed: object, name: str) -> dict[str, int | None]:
    entries = [entry for entry in listed if isinstance(entry, dict)] if isinstance(listed, list) else []
    return {fix_surrogates(str(entry[name])): _window_of(entry) for entry in entries if entry.get(name)}


def _window_of(entry: Json) -> int | None:
    fields = entry | entry["meta"] if isinstance(entry.get("meta"), dict) else entry
    values = (fields.get(key) for key in _WINDOW_KEYS)
    return next((value for value in values if type(value) is int and value > 0), None)


def system_prompt(messages: Sequence[ChatMessage]) -> str:
    """Returns the text of the system messages, which are always the first of a conversation."""
    return "\n\n".join(message.content for message in takewhile(lambda message: message.role == "system", messages))


def cache_key(messages: Sequence[ChatMessage]) -> str:
    """Returns a key that sends all requests with the same system prompt to the same cache."""
    return hashlib.sha256(system_prompt(messages).encode()).hexdigest()[:32]


def data_url(picture: Picture) -> str:
    return f"data:{picture.media_type};base64,{picture.data}"


def declined(reason: str, tokens: Tokens, cost_usd: float | None = None) -> Reply:
    """Returns a refusal. Whatever the model had sent before it is dropped, so that no call of it is run."""
    return Reply("", (), tokens, cost_usd=cost_usd, refusal=fix_surrogates(reason)[:400])


def make_provider_state(model: str, value: Json, bound: bool = False) -> ProviderState | None:
    """Wraps what a server wants back with its reply, after checking that it can be stored. None if it is empty."""
    if not value:
        return None
    text = fix_surrogates(json.dumps(value, ensure_ascii=False, allow_nan=False))
    from_json("[" * 100 + text + "]" * 100)  # raises if it is nested half as deep as a stored event can be read
    return ProviderState(model=model, value=json.loads(text), bound=bound)


def distinct_calls(parts: Iterable[tuple[str | None, str, str]]) -> tuple[Call, ...]:
    """Builds calls from each id, name and arguments. An id that is missing or already taken is made up."""
    calls: dict[str, Call] = {}
    for given, name, arguments in parts:
        call_id = fix_surrogates(given) if given and given not in calls else f"call_{secrets.token_hex(8)}"
        calls[call_id] = Call(id=call_id, name=fix_surrogates(name), arguments=fix_surrogates(arguments))
    return tuple(calls.values())


_MAX_AMOUNT = 10**9  # tokens or dollars in one call; more would overflow a sum in the store


def text_in(value: object) -> str:
    """Returns the value as text, empty if it is missing. Raises a `TypeError` for any other type."""
    if value and not isinstance(value, str):
        raise TypeError(f"{type(value).__name__} in place of text")
    return str(value or "")


def amount(value: object) -> float:
    """Returns a plausible count of tokens or dollars, or else 0, which stands for unknown."""
    if isinstance(value, str) and value.isdecimal():
        value = float(value)
    return value if isinstance(value, int | float) and value is not True and 0 < value <= _MAX_AMOUNT else 0


def tokens_of(*, sent: object, cached: object, written: object, received: object) -> Tokens:
    """Builds `Tokens` from a server's counts. One that is not plausible becomes 0."""
    return Tokens(
        input_tokens=int(amount(sent)),
        cached_tokens=int(amount(cached)),
        cache_write_tokens=int(amount(written)),
        output_tokens=int(amount(received)),
    )
