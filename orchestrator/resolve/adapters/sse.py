"""Decodes server-sent events, as far as model servers and our own server use them."""

import codecs
import re

from resolve.core.sizes import format_size

MAX_BYTES = 128 << 20  # about 300 bytes of event for each token, for three times the longest reply
_LINE_END = re.compile(rb"\r\n|\r|\n")


class EventDecoder:
    """Decodes one stream. It splits on bytes, so that a separator such as U+2028 inside a JSON string ends no line."""

    def __init__(self) -> None:
        self._line = bytearray()
        self._data: list[bytes] = []
        self._after_return = False
        self._size = 0

    def feed(self, chunk: bytes) -> list[bytes]:
        """Returns the data of each event that `chunk` completes. Raises a `ValueError` once the stream is too long."""
        if not chunk:
            return []
        self._size += len(chunk)
        if self._size > MAX_BYTES:
            raise ValueError(f"over {format_size(MAX_BYTES)}")
        return self._events(chunk)

    def finish(self) -> list[bytes]:
        """Returns a last event that the server did not close, if there is one."""
        return self._events(b"\r\r")

    def _events(self, chunk: bytes) -> list[bytes]:
        fresh = chunk.removeprefix(b"\n") if self._after_return else chunk
        self._after_return = chunk.endswith(b"\r")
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
