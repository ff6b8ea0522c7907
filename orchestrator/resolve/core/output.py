"""What a command printed, held in bounded memory."""

from dataclasses import dataclass

from resolve.core.text import decode_escaped, shorten, with_gap

OUTPUT_LIMIT = 8000


@dataclass(frozen=True, slots=True)
class Output:
    """`skipped` bytes lay between `head` and `tail`. `exit_code` is None when the command ran out of time."""

    exit_code: int | None
    head: bytes
    tail: bytes = b""
    skipped: int = 0

    @property
    def data(self) -> bytes:
        return self.head + self.tail

    def text(self, limit: int = OUTPUT_LIMIT) -> str:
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
        room = self._half - len(self._head)
        self._head += data[:room]
        self._tail += data[room:]
        del self._tail[: max(0, len(self._tail) - self._half)]

    def output(self, exit_code: int | None) -> Output:
        skipped = self._total - len(self._head) - len(self._tail)
        return Output(exit_code, bytes(self._head), bytes(self._tail), skipped)
