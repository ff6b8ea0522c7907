"""The host's side of the runner's protocol, which `runner.sh` describes."""

import re
import secrets

from resolve.core.output import Capture, Output

_NEEDS_ESCAPE = re.compile(rb"[^ -\[\]-~]|^ | $")
_ENDING = re.compile(rb"(\d{1,3})\n")
_MAX_ENDING = len(b">255\n")


class Exchange:
    """One request, and its reply as it arrives in pieces."""

    def __init__(self, script: str, stdin: bytes, keep: int, quick: bool = False) -> None:
        self.mark = secrets.token_hex(12).encode()
        escaped = _NEEDS_ESCAPE.sub(lambda found: b"\\0%03o" % found[0][0], script.encode(errors="surrogateescape"))
        self.request = b"%s %s %d %s\n%s" % (b"quick" if quick else b"run", self.mark, len(stdin), escaped, stdin)
        self._capture = Capture(keep)
        self._pending = b""
        self.begun = False
        self.exit_code: int | None = None

    def feed(self, data: bytes) -> None:
        """Take the next piece of the runner's stdout. `exit_code` is set once the reply is whole."""
        if self.exit_code is not None:
            return
        self._pending += data
        if not self.begun:
            _, opening, rest = self._pending.partition(self.mark + b"<")
            self.begun = bool(opening)
            self._pending = rest if opening else self._pending[-len(self.mark) :]
            if not opening:
                return
        end, self.exit_code = self._end()
        self._capture.add(self._pending[:end])
        self._pending = self._pending[end:]

    def output(self, timed_out: bool) -> Output:
        return self._capture.output(None if timed_out else self.exit_code)

    def _end(self) -> tuple[int, int | None]:
        """How much of what is pending is surely output. A script can learn the mark, so it alone ends nothing."""
        closing, at = self.mark + b">", -1
        while (at := self._pending.find(closing, at + 1)) >= 0:
            if ending := _ENDING.match(self._pending, at + len(closing)):
                return at, int(ending[1])
        return max(len(self._pending) - len(self.mark) - _MAX_ENDING, 0), None
