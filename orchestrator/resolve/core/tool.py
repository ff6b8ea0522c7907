"""What the agent loop needs to know of a tool."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from resolve.core.events import AnswerEvent
from resolve.core.ports import Shell
from resolve.core.record import Record

Arguments = TypeVar("Arguments", bound=Record)


class ToolError(Exception):
    """A mistake that the model can correct. The message is the call's result."""


@dataclass(frozen=True)
class Tool(Generic[Arguments]):
    """A tool with no `use` ends the turn, and its arguments are the turn's result.

    One that `changes_files` may say which file a call `writes`, which spares a look at all the others.
    With `runs_command`, its argument `command` is a shell command, to which the rules apply.
    One that `acts_outside` may change what no checkpoint holds, so each call is a medium risk.
    A `schema` is shown to the model in place of that of `arguments`.
    """

    name: str
    description: str
    arguments: type[Arguments]
    use: Callable[[Shell, Arguments], Awaitable[AnswerEvent]] | None = None
    changes_files: bool = False
    writes: Callable[[Arguments], str] | None = None
    runs_command: bool = False
    acts_outside: bool = False
    schema: dict[str, Any] | None = None


AnyTool = Tool[Any]
