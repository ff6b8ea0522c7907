"""`shell`."""

import re

from pydantic import Field, PositiveFloat

from resolve.core.events import CommandRun
from resolve.core.ports import Shell
from resolve.core.tool import Tool, ToolError
from resolve.tools.arguments import Arguments

DEFAULT_SECONDS, MAX_SECONDS = 120, 3600
NO_NETWORK = "[This needed the network, and the sandbox has none. Only what the image holds can be used.]"
_WANTED_NETWORK = re.compile(
    r"(?i)temporary failure (in name resolution|resolving)|network is unreachable"
    r"|could(n't| not) resolve host|EAI_AGAIN"
)


class RunCommand(Arguments):
    command: str = Field(min_length=1)
    timeout: PositiveFloat | None = Field(None, description=f"Seconds; {DEFAULT_SECONDS} by default.")


async def _shell(shell: Shell, call: RunCommand) -> CommandRun:
    if "\0" in call.command:
        raise ToolError("A command cannot hold a NUL character.")
    seconds = min(call.timeout or DEFAULT_SECONDS, MAX_SECONDS)
    output = await shell.run(call.command, seconds)
    lines = [output.text().rstrip("\n")]
    if output.exit_code is None:
        lines.append(f"[Timed out after {seconds:g} s, and was killed.]")
    elif output.exit_code:
        lines.append(f"[Exit code {output.exit_code}]")
    if output.exit_code != 0 and _WANTED_NETWORK.search(lines[0]):
        lines.append(NO_NETWORK)
    text = "\n".join(filter(None, lines)) or "[No output]"
    return CommandRun(command=call.command, exit_code=output.exit_code, output=text)


SHELL = Tool(
    "shell",
    "Run a command in a new shell in /workspace, with no network or stdin. Output is cut to 8,000 characters.",
    RunCommand,
    _shell,
    changes_files=True,
    runs_command=True,
)
