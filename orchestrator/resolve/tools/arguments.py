"""Defines the base class of every tool's arguments."""

from pydantic import ConfigDict

from resolve.core.record import Record


class Arguments(Record):
    """The arguments of a tool. An unknown one is refused: ignoring, say, `replace_all` would mislead the model."""

    model_config = ConfigDict(extra="forbid")
