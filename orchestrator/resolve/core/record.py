"""The base of every value that crosses a boundary."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """Immutable. Schemas are built on first use, so that a command pays only for what it touches."""

    model_config = ConfigDict(frozen=True, defer_build=True)
