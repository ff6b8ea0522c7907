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
    """A tool with no `use` ends the turn, and its arguments are the turn's result."""

    name: str
    description: str
    arguments: type[Arguments]
    use: Callable[[Shell, Arguments], Awaitable[AnswerEvent]] | None = None
    changes_files: bool = False


AnyTool = Tool[Any]
