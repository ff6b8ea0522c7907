"""Reads a file of tasks: JSON objects one after another, or in one array."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from resolve.config.files import validated
from resolve.core.encoding import decode
from resolve.core.errors import UsageError
from resolve.core.text import fix_surrogates
from resolve.evaluation.records import OwnRecord, SweBenchRecord
from resolve.evaluation.task import Task

_BETWEEN = re.compile(r"[\s,\ufeff]*")
_FORMAT = "Write one JSON object for each task, one a line or in an array."


def read_tasks(path: Path, clones: Path | None) -> list[Task]:
    """Raises a `UsageError` that names the line of the first fault."""
    tasks: list[Task] = []
    lines: dict[str, int] = {}
    for line, value in _values(_text(path), path):
        task = _task(value, f"{path}, line {line}", path.absolute().parent, clones)
        if task.id in lines:
            cause = f"{path}, line {line}: the id {task.id!r} is taken by line {lines[task.id]}"
            raise UsageError(cause, "Give each task its own.")
        lines[task.id] = line
        tasks.append(task)
    if not tasks:
        raise UsageError(f"{path} holds no task", _FORMAT)
    return tasks


def _text(path: Path) -> str:
    """`read_text` has a limit on size, which a benchmark's file is well over."""
    try:
        decoded = decode(path.read_bytes())
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}", "Check the path.") from error
    if decoded is None:
        raise UsageError(f"{path} is not text", _FORMAT)
    return decoded.text.replace("\r\n", "\n").replace("\r", "\n").rstrip()


def _values(text: str, path: Path) -> Iterator[tuple[int, Any]]:
    """Each value, with the line that it begins on."""
    is_array = text.lstrip().startswith("[")
    position, end = (text.index("[") + 1, len(text) - text.endswith("]")) if is_array else (0, len(text))
    decoder, line, counted_to = json.JSONDecoder(), 1, 0
    while (gap := _BETWEEN.match(text, position)) and (start := gap.end()) < end:
        line, counted_to = line + text.count("\n", counted_to, start), start
        try:
            value, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise UsageError(f"{path}, {_syntax_fault(error, line)}", _FORMAT) from error
        yield line, value
    if is_array and not (text.endswith("]") and position <= end):
        raise UsageError(f"{path}, line {line}: the array is never closed", "Check that the file is whole.")


def _syntax_fault(error: Exception, line: int) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return f"line {line}: not valid JSON"
    return f"line {line}: not valid JSON ({error.msg.removesuffix(' at')} at {error.lineno}:{error.colno})"


def _task(value: Any, source: str, beside: Path, clones: Path | None) -> Task:
    if not isinstance(value, dict):
        raise UsageError(f"{source}: this is not an object", _FORMAT)
    given = {fix_surrogates(key): _well_formed(each) for key, each in value.items() if each not in (None, "")}
    if given.keys() & {"instance_id", "problem_statement"}:
        return validated(SweBenchRecord, given, source).task(clones)
    return validated(OwnRecord, given, source).task(beside)


def _well_formed(value: Any) -> Any:
    return fix_surrogates(value) if isinstance(value, str) else value
