"""Writes a run's result where the command line asked for it."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from resolve.cli.io import discard_stdout, print_json, say, warn
from resolve.cli.views.summary import show_summary
from resolve.core.errors import UsageError
from resolve.core.escaping import json_for_log
from resolve.core.events import Event
from resolve.core.result import Result
from resolve.core.run import Run
from resolve.core.text import join_names
from resolve.runs.advice import Advice

if TYPE_CHECKING:
    from resolve.runs.apply import Application


class OutputFiles:
    """The files that `--patch`, `--report`, `--junit` and `--sarif` name.

    Creating this checks that each can be written. They are written whatever the verdict, so that none is left over from
    an earlier run.
    """

    def __init__(self, arguments: Namespace) -> None:
        given = {flag: getattr(arguments, flag, None) for flag in ("patch", "report", "junit", "sarif")}
        self._paths = {flag: _writable_path(name, flag) for flag, name in given.items() if name is not None}

    @property
    def paths(self) -> list[Path]:
        return list(self._paths.values())

    def write(
        self, patch: Callable[[], bytes], result: Callable[[], Result], run: Callable[[], Run], advice: Advice
    ) -> bool:
        """Writes the files, and returns whether all were written. It prints an error for each that was not."""
        contents: dict[str, Callable[[], bytes]] = {
            "patch": patch,
            "report": lambda: _render_report(result(), advice),
            "junit": lambda: _render_junit(run()),
            "sarif": lambda: _render_sarif(run()),
        }
        is_written = True
        for flag, path in self._paths.items():
            try:
                path.write_bytes(contents[flag]())
            except OSError as error:
                warn(advice.text(f"Cannot write {path}: {error.strerror}. The run is stored; see `resolve runs show`."))
                is_written = False
        return is_written


def print_event(event: Event) -> None:
    """Prints an event as a line of JSON. A reader that closes the pipe does not stop the run."""
    try:
        sys.stdout.buffer.write(json_for_log(event.model_dump_json()).encode() + b"\n")
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        discard_stdout()


def print_result(result: Result, arguments: Namespace, advice: Advice) -> None:
    result = advice.result(result)
    if arguments.json:
        print_json(result.model_dump(mode="json"))
    elif not arguments.events and (result.verdict or result.files or not result.error):
        show_summary(result.replace(error=None), advice=advice)
    if result.error:
        warn(result.error)
    if os.environ.get("GITHUB_ACTIONS") == "true" and result.findings:
        from resolve.reports.annotations import finding_annotations

        sys.stderr.writelines(f"{line}\n" for line in finding_annotations(result.findings))


def print_application(outcome: "Application", arguments: Namespace, *, changed: str, unchanged: str) -> None:
    """Prints what applying or undoing a patch did. `changed` and `unchanged` introduce the two lists of files."""
    if arguments.json:
        print_json(outcome.model_dump(mode="json"))
    else:
        for heading, files in ((f"{changed} {outcome.repo}", outcome.files), (unchanged, outcome.unchanged)):
            if files:
                say(f"{heading}: {join_names(list(files), 10)}")
    if outcome.warning:
        warn(outcome.warning)


def _writable_path(given: str, flag: str) -> Path:
    path = Path(given).expanduser().absolute()
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise UsageError(f"--{flag} cannot write {given}", "Choose a file in an existing folder that you can write to.")
    return path


def _render_report(result: Result, advice: Advice) -> bytes:
    from resolve.reports.markdown import render_report

    return advice.text(render_report(result)).encode()


def _render_junit(run: Run) -> bytes:
    from resolve.reports.junit import render_junit

    return render_junit(run)


def _render_sarif(run: Run) -> bytes:
    from resolve.reports.sarif import render_sarif

    return render_sarif(run)
