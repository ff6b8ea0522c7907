"""Exports a whole run as one document: Markdown, JSON lines or ATIF."""

import json
from collections.abc import Sequence
from pathlib import PurePath

from resolve.core.enums import ExportFormat
from resolve.core.escaping import json_for_log
from resolve.core.events import Event
from resolve.core.result import Result
from resolve.core.run import Run
from resolve.reports.atif import build_trajectory
from resolve.reports.story import render_story

_FORMATS_BY_SUFFIX: dict[str, ExportFormat] = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "atif", ".atif": "atif"}


def format_of(name: str) -> ExportFormat:
    """Returns the format that a file name's suffix asks for. The default is Markdown."""
    return _FORMATS_BY_SUFFIX.get(PurePath(name).suffix.lower(), "markdown")


def export(history: Sequence[Event], form: ExportFormat, result: Result | None = None) -> str:
    """Returns the document for a run's events.

    `result` is for a caller who knows more than the log does, such as that the run's process has died.
    """
    if form == "jsonl":
        return "".join(json_for_log(event.model_dump_json()) + "\n" for event in history)
    result = result or Run.fold(history).result()
    if form == "markdown":
        return render_story(history, result)
    return json_for_log(json.dumps(build_trajectory(history, result), indent=2)) + "\n"
