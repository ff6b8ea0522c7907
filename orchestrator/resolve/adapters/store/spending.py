"""Sums up what models have cost, by day, person and model."""

from datetime import UTC, datetime

from resolve.adapters.store.database import Database, Query
from resolve.core.events import Usage
from resolve.core.storage import ModelTotal

_AMOUNTS = ("model_calls", "input_tokens", "output_tokens", "cost_usd")
_MAX_MODEL_CHARACTERS = 300  # It is part of an index.


class SqlSpending:
    """Implements `Spending`. A run's calls are added with its events, in the same transaction."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, person: str | None, usage: Usage) -> None:
        with self._database.session(atomic=True) as query:
            add_spending(query, person, usage)

    def today(self, person: str | None = None) -> float:
        whose = "person <> ?" if person is None else "person = ?"
        select = f"SELECT COALESCE(SUM(cost_usd), 0) FROM spending WHERE day = ? AND {whose}"
        with self._database.session() as query:
            return round(float(query(select, _today(), person or "")[0][0]), 10)

    def by_model(self) -> list[ModelTotal]:
        sums = ", ".join(f"SUM({name})" for name in _AMOUNTS)
        with self._database.session() as query:
            rows = query(f"SELECT model, {sums} FROM spending GROUP BY model ORDER BY MIN(day), model")
        # PostgreSQL sums integers as decimals.
        return [ModelTotal._make([row[0], *map(int, row[1:4]), row[4]]) for row in rows]


def add_spending(query: Query, person: str | None, usage: Usage) -> None:
    sums = ", ".join(f"{name} = spending.{name} + excluded.{name}" for name in _AMOUNTS)
    insert = f"INSERT INTO spending VALUES (?, ?, ?, 1, ?, ?, ?) ON CONFLICT (day, person, model) DO UPDATE SET {sums}"
    model = usage.model[:_MAX_MODEL_CHARACTERS]
    query(insert, _today(), person or "", model, usage.input_tokens, usage.output_tokens, usage.cost_usd or 0.0)


def _today() -> str:
    return datetime.now(UTC).date().isoformat()
