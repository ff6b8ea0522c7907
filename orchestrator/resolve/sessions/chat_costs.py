"""What the chats about a named workspace have cost. It is stored apart from them, so it counts after one is deleted."""

from contextlib import suppress
from datetime import UTC, datetime

from pydantic import ValidationError

from resolve.core.record import Record
from resolve.core.result import Spend
from resolve.core.storage import RecordStore


class QuestionCost(Record):
    """What one question had cost by that time."""

    time: datetime
    usage: Spend


class ChatCosts:
    """The cost of each question that was asked about one workspace."""

    def __init__(self, record_store: RecordStore, workspace_id: str) -> None:
        self._records = record_store
        self._kind = f"chat-cost/{workspace_id}"

    def record(self, chat_id: str, question: int, usage: Spend) -> None:
        """Stores the cost so far of the question with that index. The caller holds the chat's lock."""
        key, cost = f"{chat_id}.{question}", QuestionCost(time=datetime.now(UTC), usage=usage)
        stored = self._records.get(self._kind, key)
        self._records.put(self._kind, key, cost.model_dump_json(), stored.version if stored else 0)

    def all(self) -> list[QuestionCost]:
        """Returns the costs, and skips those whose record is damaged."""
        costs = []
        for row in self._records.all(self._kind):
            with suppress(ValidationError):
                costs.append(QuestionCost.model_validate_json(row.body))
        return costs

    def remove(self) -> None:
        for row in self._records.all(self._kind):
            self._records.remove(self._kind, row.key)
