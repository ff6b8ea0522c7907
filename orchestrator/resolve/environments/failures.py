"""Says why a step of a set-up failed, in the few lines of its log that matter."""

import re

from resolve.core.command_output import OUT_OF_MEMORY, Output
from resolve.core.errors import SetupError
from resolve.core.text import decode_escaped, one_line, without_logins

_MAX_LOG_LINES = 20
_MAX_DECISIVE_LINES = 3
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_DECORATION = re.compile(r"^[\s×│╰├─▶]+")  # noqa: RUF001
# The most telling kind of line comes first. Installers wrap the real cause in errors of their own.
_SIGNS = (
    re.compile(r"^[\w.]*(?:Error|Exception)(?: \[\w+\])?: \S|fatal error: |^E: "),
    re.compile(r"(?i)not found|no such file|no matching|no solution|^because |caused by|could not|cannot|unable to"),
    re.compile(r"(?i)\berr(?:or)?\b|\bfailed\b"),
)
_BOILERPLATE = re.compile(
    r"subprocess-exited-with-error|CalledProcessError|originates from a subprocess|See above|complete log of this run"
    r"|^(?:hint|note|warning|WARNING|npm warn|raise|File)\b"
)
# pip names the package whose build script it runs only before the build's output.
_FAILED_PREPARATION = re.compile(r"(?m)^Collecting (\S+).*\n(?:  .*\n)*?  \w.*: finished with status 'error'")


class StepError(SetupError):
    """A step of a set-up failed. Its `gist` is the decisive lines of the whole log."""

    def __init__(self, what: str, output: Output, seconds: int) -> None:
        text = _COLOUR.sub("", without_logins(decode_escaped(output.data)))
        lines = [line[:300] for line in text.splitlines() if line.strip()]
        if output.exit_code is None:
            how, decisive = f"took over {seconds:,} s", ["`setup_timeout` raises that limit."]
        else:
            how, decisive = f"failed with exit code {output.exit_code}", decisive_lines(lines)
            if package := _FAILED_PREPARATION.search(text):
                how += f", at {one_line(package[1], 80)}"
        decisive += [OUT_OF_MEMORY] if output.out_of_memory else []
        ending = lines[-_MAX_LOG_LINES:]
        super().__init__(f"{what} {how}", [*ending, *(line for line in decisive if line not in "\n".join(ending))])
        self.step_exit_code = output.exit_code
        self.gist = " | ".join(one_line(line, 300) for line in decisive)


def decisive_lines(log: list[str]) -> list[str]:
    """Returns the last few lines of the most telling kind that the log has, or else its last lines."""
    lines = [line for line in (_DECORATION.sub("", line).strip() for line in log) if not _BOILERPLATE.search(line)]
    for sign in _SIGNS:
        if found := list(dict.fromkeys(filter(sign.search, lines))):
            return found[-_MAX_DECISIVE_LINES:]
    return lines[-_MAX_DECISIVE_LINES:]
