"""Defines the base class of every value that is stored, or that crosses a boundary."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """An immutable, validated value. Its schema is built on first use, so a command pays only for the types it uses."""

    model_config = ConfigDict(frozen=True, defer_build=True)
