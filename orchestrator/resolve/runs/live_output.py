"""Shows a command's output while it runs: masked, and in pieces whose size and rate are bounded."""

import asyncio
import codecs
from dataclasses import dataclass, replace
from itertools import count

from resolve.core.command_output import OnBytes, Output
from resolve.core.gate_result import Tree
from resolve.core.journal import LiveOutput, OnOutput
from resolve.core.masking import Masker
from resolve.core.ports import KEEP_BYTES, Shell
from resolve.core.text import with_gap
from resolve.languages.progress import ProgressCounter

SECONDS_BETWEEN_PIECES = 0.1
MAX_PIECE_BYTES = 1 << 15
_CONTEXT_CHARACTERS = 200  # A mask can depend on the text just before it.
_stream_numbers = count(1)


@dataclass(frozen=True)
class WatchedShell:
    """Implements `Shell`, and reports what its scripts print as the output of `command`, unless they are `quick`."""

    on_output: OnOutput
    masker: Masker
    shell: Shell
    role: str
    command: str
    tree: Tree | None = None

    async def run(
        self,
        script: str,
        timeout: float,
        *,
        stdin: bytes = b"",
        keep: int = KEEP_BYTES,
        quick: bool = False,
        on_bytes: OnBytes | None = None,
    ) -> Output:
        if quick or on_bytes:
            return await self.shell.run(script, timeout, stdin=stdin, keep=keep, quick=quick, on_bytes=on_bytes)
        first = LiveOutput(self.role, self.masker.text(self.command), "", stream=next(_stream_numbers), tree=self.tree)
        self.on_output(first)
        stream = OutputStream(first, self.masker, self.on_output)
        try:
            return await self.shell.run(script, timeout, stdin=stdin, keep=keep, on_bytes=stream.add)
        finally:
            stream.flush(is_last=True)


class OutputStream:
    """Gathers one command's bytes into pieces like `first`. Of a flood, each piece has only the newest lines."""

    def __init__(self, first: LiveOutput, masker: Masker, on_output: OnOutput) -> None:
        self._first, self._masker, self._on_output = first, masker, on_output
        self._counter = ProgressCounter(first.command)
        self._decoder = codecs.getincrementaldecoder("utf-8")("backslashreplace")
        self._waiting = b""
        self._skipped = 0
        self._sent = self._held_back = ""
        self._timer: asyncio.TimerHandle | None = None

    def add(self, data: bytes) -> None:
        self._skipped += max(len(self._waiting) + len(data) - MAX_PIECE_BYTES, 0)
        self._waiting = (self._waiting + data[-MAX_PIECE_BYTES:])[-MAX_PIECE_BYTES:]
        if not self._timer:
            self._timer = asyncio.get_running_loop().call_later(SECONDS_BETWEEN_PIECES, self.flush)

    def flush(self, is_last: bool = False) -> None:
        """Reports what has arrived since the last piece."""
        if self._timer:
            self._timer.cancel()
            self._timer = None
        new_text = self._take_text(is_last)
        self._counter.add(new_text)
        text = self._held_back + new_text
        masked, self._held_back = self._masker.piece(self._sent, text, is_last)
        self._sent = (self._sent + text.removesuffix(self._held_back))[-_CONTEXT_CHARACTERS:]
        self._on_output(replace(self._first, text=masked, tests_done=self._counter.tests_done, is_last=is_last))

    def _take_text(self, is_last: bool) -> str:
        data, gap = self._waiting, ""
        if self._skipped:
            line_start = data.find(b"\n", 0, -1) + 1
            data, gap = data[line_start:], with_gap("", f"{self._skipped + line_start:,} bytes", "")
            self._decoder.reset()
        self._waiting, self._skipped = b"", 0
        return gap + self._decoder.decode(data, is_last).replace("\0", "\\x00")
