"""Reads the lines of source that a result's findings point at."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from resolve.core.errors import ResolveError
from resolve.core.result import Result
from resolve.core.text import decode_escaped
from resolve.runs.store import Runs
from resolve.secret_scan import secrets_in_checkpoint

_MAX_PLACES = 12


@dataclass(frozen=True)
class Excerpts:
    """Lines of the files at `checkpoint`, by path and number, with secrets masked."""

    checkpoint: str | None = None
    lines: Mapping[tuple[str, int], str] = field(default_factory=dict)


def read_excerpts(runs: Runs, result: Result) -> Excerpts:
    """Returns the lines that can be read. A sign-off gets none, because its line may be one that was removed."""
    shown = [each for each in result.findings[:_MAX_PLACES] if each.id not in result.sign_off_ids]
    places = [(finding.path, finding.line) for finding in shown if finding.path and finding.line]
    lines = {}
    if places and result.run_id and result.checkpoint and runs.home.work(result.run_id).exists():
        with suppress(ResolveError):  # The verdict is shown without them.
            checkpoints, masker = runs.checkpoints(result.run_id), runs.masker()
            masker.add(secrets_in_checkpoint(checkpoints, result.checkpoint))
            for path, number in places:
                text = decode_escaped(checkpoints.read(result.checkpoint, path) or b"")
                source = masker.text(text).split("\n")
                if len(source) == text.count("\n") + 1 and number <= len(source):  # A mask can stand for many lines.
                    lines[path, number] = source[number - 1]
    return Excerpts(result.checkpoint, lines)
