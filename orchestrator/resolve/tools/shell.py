"""The `shell` tool, which runs a command in the sandbox."""

import re

from pydantic import Field, PositiveFloat

from resolve.core.command_output import OUT_OF_MEMORY
from resolve.core.events import CommandRun
from resolve.core.ports import Shell
from resolve.core.tool import Arguments, Tool, ToolError

DEFAULT_SECONDS = 120
MAX_SECONDS = 3600
_NO_NETWORK_NOTICE = (
    "[This needed the network, and the sandbox has none. Only what the image holds can be used. "
    "For a new dependency, add it to the project's manifest: it is then fetched before your next command.]"
)
_NETWORK_ERROR = re.compile(
    r"(?i)temporary failure (in name resolution|resolving)|network is unreachable"
    r"|could(n't| not) resolve host|EAI_AGAIN"
)


class RunCommand(Arguments):
    command: str = Field(min_length=1)
    timeout: PositiveFloat | None = Field(None, description=f"Seconds; {DEFAULT_SECONDS} by default.")


def needed_network(exit_code: int | None, output: str) -> bool:
    """Tells whether a command failed with one of the errors that programs print when there is no network."""
    return exit_code != 0 and _NETWORK_ERROR.search(output) is not None


async def _run_command(shell: Shell, call: RunCommand) -> CommandRun:
    if "\0" in call.command:
        raise ToolError("A command cannot hold a NUL character.")
    seconds = min(call.timeout or DEFAULT_SECONDS, MAX_SECONDS)
    output = await shell.run(call.command, seconds)
    printed = output.text().rstrip("\n")
    lines = [printed]
    if output.exit_code is None:
        lines.append(f"[Timed out after {seconds:g} s, and was killed.]")
    elif output.exit_code:
        lines.append(f"[Exit code {output.exit_code}]")
    if output.out_of_memory:
        lines.append(f"[{OUT_OF_MEMORY}]")
    if output.service_failure:
        lines.append(f"[{output.service_failure}]")
    if needed_network(output.exit_code, printed):
        lines.append(_NO_NETWORK_NOTICE)
    text = "\n".join(filter(None, lines)) or "[No output]"
    return CommandRun(command=call.command, exit_code=output.exit_code, output=text)


SHELL = Tool(
    "shell",
    "Run a command in a new shell in /workspace, with no network or stdin. Output is cut to 8,000 characters.",
    RunCommand,
    _run_command,
    changes_files=True,
    runs_command=True,
)
