"""Writes a run's debugging log: what happened, and when. It holds no key and no file's content."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

import structlog
from structlog.typing import EventDict, FilteringBoundLogger

from resolve.core.escaping import json_for_log
from resolve.core.events import Event
from resolve.core.masking import Masker

_LOGGED = ("seq", "role", "phase", "tool", "path", "exit_code", "checkpoint", "model", "ending", "verdict", "message")


@contextmanager
def appending(path: Path) -> Iterator[TextIO]:
    """Opens a log file for appending. An error in closing it is ignored, because logging must not stop a run."""
    file = path.open("a")
    try:
        yield file
    finally:
        with suppress(OSError):
            file.close()


def open_log(streams: Sequence[TextIO], run_id: str, masker: Masker) -> FilteringBoundLogger:
    """Returns a logger that writes masked lines of JSON to each stream, and ignores errors in writing."""

    def write(_logger: Any, _method: str, entry: EventDict) -> Any:
        line = masker.text(json.dumps(entry, default=str))
        for stream in streams:
            with suppress(OSError):
                print(json_for_log(line), file=stream, flush=True)
        raise structlog.DropEvent

    processors = structlog.processors
    log: FilteringBoundLogger = structlog.wrap_logger(
        structlog.ReturnLogger(),
        [processors.add_log_level, processors.TimeStamper("iso"), processors.format_exc_info, write],
    ).bind(run_id=run_id)
    return log


def log_event(log: FilteringBoundLogger, event: Event) -> None:
    fields = vars(event)
    log.info(event.type, **{name: fields[name] for name in _LOGGED if fields.get(name) is not None})
