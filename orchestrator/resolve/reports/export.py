"""A whole run as one document, from its events."""

import json
from collections.abc import Sequence
from pathlib import PurePath
from typing import Literal

from resolve.core.escaping import json_for_log
from resolve.core.events import Event
from resolve.core.result import Result
from resolve.core.run import Run
from resolve.reports.atif import trajectory
from resolve.reports.story import story

Format = Literal["markdown", "jsonl", "atif"]
_ENDINGS: dict[str, Format] = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "atif", ".atif": "atif"}


def format_of(name: str) -> Format:
    return _ENDINGS.get(PurePath(name).suffix.lower(), "markdown")


def export(history: Sequence[Event], form: Format, result: Result | None = None) -> str:
    """`result` is for a caller who knows more than the log does, such as that the run's process has died."""
    if form == "jsonl":
        return "".join(json_for_log(event.model_dump_json()) + "\n" for event in history)
    result = result or Run.fold(history).result()
    if form == "markdown":
        return story(history, result)
    return json_for_log(json.dumps(trajectory(history, result), indent=2)) + "\n"
