"""Server-sent events, as far as model servers use them."""

import codecs
import re

from resolve.core.sizes import in_units

MAX_BYTES = 128 << 20  # an event of some 300 bytes for each token, and three times the longest reply
_LINE_END = re.compile(rb"\r\n|\r|\n")


class EventDecoder:
    """Splits on bytes: a line separator such as U+2028 inside a JSON string ends no line."""

    def __init__(self) -> None:
        self._line = bytearray()
        self._data: list[bytes] = []
        self._after_return = False
        self._size = 0

    def feed(self, piece: bytes) -> list[bytes]:
        """The data of each event that `piece` completes. Raises a `ValueError` for a stream that has no end."""
        if not piece:
            return []
        self._size += len(piece)
        if self._size > MAX_BYTES:
            raise ValueError(f"over {in_units(MAX_BYTES)}")
        return self._events(piece)

    def finish(self) -> list[bytes]:
        """A last event that the server did not close."""
        return self._events(b"\r\r")

    def _events(self, piece: bytes) -> list[bytes]:
        fresh = piece.removeprefix(b"\n") if self._after_return else piece
        self._after_return = piece.endswith(b"\r")
        *ended, rest = _LINE_END.split(fresh)
        complete = []
        for ending in ended:
            line, self._line = (bytes(self._line) + ending).removeprefix(codecs.BOM_UTF8), bytearray()
            if line.startswith(b"data:"):
                self._data.append(line[5:].removeprefix(b" "))
            elif not line and self._data:
                complete.append(b"\n".join(self._data))
                self._data = []
        self._line += rest
        return complete
