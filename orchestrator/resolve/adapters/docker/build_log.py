"""Reads a build's output: what to show while it runs, and what to quote when it fails."""

import re
from collections import deque

from resolve.core.text import without_logins

_ESCAPE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_ENGINE_NOISE = re.compile(r"--->|Step \d+/\d+ :|Removing intermediate container")
_HEADLINE = re.compile(r"==> (.+)|(Step \d+/\d+ : (?:RUN|COPY --from).*)")
_ERROR_LINE = re.compile(r"^E: |\b(?:error|fatal)\b|not found", re.IGNORECASE)
_UNREACHABLE = re.compile(
    r"failure (?:in name resolution|resolving)|could not (?:resolve|connect)|unable to connect"
    r"|name or service not known|network is unreachable|no route to host|connection (?:refused|timed out)"
    r"|ConnectTimeoutError",
    re.IGNORECASE,
)


def one_line(text: str, width: int = 200) -> str:
    """Returns `text` without colours, line breaks or the credentials of its URLs, cut to `width`."""
    line = " ".join(without_logins(_ESCAPE.sub("", text)).split())
    return line if len(line) <= width else line[: width - 3] + "..."


class BuildLog:
    """Keeps the last lines of a build's output. Nothing that it returns holds a URL's credentials."""

    def __init__(self) -> None:
        self._lines: deque[str] = deque(maxlen=30)
        self._unfinished = ""

    def feed(self, text: str) -> list[str]:
        """Takes the next chunk of output, which may end anywhere, and returns the lines to show as progress."""
        *finished, self._unfinished = re.split(r"[\r\n]", self._unfinished + text)
        lines = list(filter(None, (one_line(raw, width=1000) for raw in finished)))
        self._lines.extend(line for line in lines if not _ENGINE_NOISE.match(line))
        headlines = filter(None, map(_HEADLINE.match, lines))
        return [one_line(match[1] or match[2].replace(" : ", ": ", 1), width=100) for match in headlines]

    @property
    def network_failed(self) -> bool:
        return any(map(_UNREACHABLE.search, self._lines))

    def last_lines(self) -> list[str]:
        return list(filter(None, [*self._lines, one_line(self._unfinished)]))

    def ending(self) -> str:
        """Returns the last error lines, or else the last lines, joined into one."""
        lines = self.last_lines()
        relevant = [line for line in lines[-10:] if _ERROR_LINE.search(line)] or lines
        return " | ".join(map(one_line, relevant[-3:]))
