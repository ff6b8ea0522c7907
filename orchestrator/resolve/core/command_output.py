"""Holds what a command printed, in bounded memory."""

from collections.abc import Callable
from dataclasses import dataclass

from resolve.core.text import decode_escaped, shorten, with_gap

MAX_OUTPUT_CHARACTERS = 8000
OUT_OF_MEMORY = "A process ran into the sandbox's memory limit. `limits.memory_mb` in config.toml raises it."

OnBytes = Callable[[bytes], None]


@dataclass(frozen=True, slots=True)
class Output:
    """A command's exit code and output.

    `skipped` bytes were dropped between `head` and `tail`. `exit_code` is None if the command timed out.
    `out_of_memory` tells that the memory limit stopped the command or one of its children. `service_failure` says why
    a service did not start before the command, or did not last until its end.
    """

    exit_code: int | None
    head: bytes
    tail: bytes = b""
    skipped: int = 0
    out_of_memory: bool = False
    service_failure: str = ""

    @property
    def data(self) -> bytes:
        return self.head + self.tail

    def text(self, limit: int = MAX_OUTPUT_CHARACTERS) -> str:
        """Returns the output as valid text of about `limit` characters at most, saying how much was cut."""
        if not self.skipped:
            return shorten(decode_escaped(self.data), limit)
        head, tail = decode_escaped(self.head)[: limit // 2], decode_escaped(self.tail)[-(limit // 2) :]
        cut = self.skipped + len(self.data) - len(head.encode()) - len(tail.encode())
        return with_gap(head, f"{max(cut, self.skipped):,} bytes", tail)


class Capture:
    """Keeps the first and the last `keep / 2` bytes of a stream."""

    def __init__(self, keep: int) -> None:
        self._half = keep // 2
        self._head, self._tail = bytearray(), bytearray()
        self._total = 0

    def add(self, data: bytes) -> None:
        self._total += len(data)
        free = self._half - len(self._head)
        self._head += data[:free]
        self._tail += data[free:]
        del self._tail[: max(0, len(self._tail) - self._half)]

    def output(self, exit_code: int | None) -> Output:
        skipped = self._total - len(self._head) - len(self._tail)
        return Output(exit_code, bytes(self._head), bytes(self._tail), skipped)
