"""The base of every tool's arguments."""

from pydantic import ConfigDict

from resolve.core.record import Record


class Arguments(Record):
    """An unknown argument is refused: ignoring `replace_all`, say, would mislead the model."""

    model_config = ConfigDict(extra="forbid")
