"""What the wire formats share: a connection, and the gathering of one reply from its stream."""

import json
import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import aclosing
from typing import Protocol

from resolve.adapters.models.endpoint import RETRIES, Connection, Endpoint, Json
from resolve.core.messages import Call, Carried, ChatMessage, Reply, ToolSpec
from resolve.core.text import well_formed


class Draft(Protocol):
    """A reply as its events arrive."""

    @property
    def is_whole(self) -> bool: ...

    def add(self, event: Json) -> None: ...

    def reply(self, model: str) -> Reply: ...


class WireModel(ABC):
    """`name` is PROVIDER/NAME."""

    listing = "models"

    def __init__(self, name: str, endpoint: Endpoint, headers: dict[str, str] | None = None) -> None:
        self.name = name
        self._model = name.partition("/")[2]
        key = {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
        self._connection = Connection(endpoint, key | (headers or {}))

    @abstractmethod
    async def reply(self, messages: Sequence[ChatMessage], tools: Sequence[ToolSpec]) -> Reply: ...

    async def offered(self) -> list[str]:
        listed = (await self._connection.get(self.listing)).get("data")
        entries = listed if isinstance(listed, list) else []
        return [well_formed(str(each["id"])) for each in entries if isinstance(each, dict) and each.get("id")]

    async def close(self) -> None:
        await self._connection.close()

    async def _gather(self, path: str, body: Json, draft: Draft) -> Reply:
        try:
            async with aclosing(self._connection.stream(path, body)) as events:
                async for event in events:
                    draft.add(event)
            reply = draft.reply(self.name)
        except (AttributeError, TypeError, ValueError, LookupError) as error:
            raise self._connection.error(f"sent a reply of an unknown shape ({error})") from error
        if not draft.is_whole:
            raise self._connection.error("ended its reply early", retries=RETRIES)
        return reply

    def _carried(self, message: ChatMessage) -> Json:
        """Only the model that made it can read it."""
        return message.carried.value if message.carried and message.carried.model == self.name else {}


def carry(model: str, value: Json, bound: bool = False) -> Carried | None:
    if not value:
        return None
    return Carried(model=model, value=json.loads(well_formed(json.dumps(value, ensure_ascii=False))), bound=bound)


def distinct_calls(drafts: Iterable[tuple[str | None, str, str]]) -> tuple[Call, ...]:
    """From each id, name and arguments. An id that is missing or taken is made up."""
    calls: dict[str, Call] = {}
    for given, name, arguments in drafts:
        call_id = well_formed(given) if given and given not in calls else f"call_{secrets.token_hex(8)}"
        calls[call_id] = Call(id=call_id, name=well_formed(name), arguments=well_formed(arguments))
    return tuple(calls.values())
