"""Writes a run's result where the command line asked for it."""

import os
import sys
from argparse import Namespace
from pathlib import Path

from resolve.cli.terminal import print_json, say
from resolve.cli.views.summary import show_summary
from resolve.core.errors import UsageError
from resolve.core.events import Event
from resolve.core.result import Result
from resolve.service.runs import Runs


class OutputFiles:
    """Each is checked before the run, and written whatever its verdict, so that none is left from an earlier one."""

    def __init__(self, arguments: Namespace) -> None:
        given = {flag: getattr(arguments, flag) for flag in ("patch", "report", "junit")}
        self._paths = {flag: _writable(name, flag) for flag, name in given.items() if name is not None}

    def write(self, runs: Runs, run_id: str) -> bool:
        """False if one could not be written, which has then been said."""
        is_written = True
        for flag, path in self._paths.items():
            try:
                path.write_bytes(_content(flag, runs, run_id))
            except OSError as error:
                say(f"resolve: Cannot write {path}: {error.strerror}. The run is stored; see `resolve runs show`.")
                is_written = False
        return is_written


def print_event(event: Event) -> None:
    """A reader that goes away does not stop the run."""
    try:
        sys.stdout.buffer.write(event.model_dump_json().encode() + b"\n")
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def print_result(result: Result, arguments: Namespace) -> None:
    if arguments.json:
        print_json(result.model_dump(mode="json"))
    elif not arguments.events and (result.verdict or result.files or not result.error):
        show_summary(result.model_copy(update={"error": None}))
    if result.error:
        say(f"resolve: {result.error}")


def _writable(given: str, flag: str) -> Path:
    path = Path(given).expanduser().absolute()
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise UsageError(f"--{flag} cannot write {given}", "Name a file in a folder that exists and is yours.")
    return path


def _content(flag: str, runs: Runs, run_id: str) -> bytes:
    from resolve.service.reports.junit import junit
    from resolve.service.reports.markdown import markdown

    if flag == "patch":
        return runs.patch(run_id)
    return markdown(runs.result(run_id)).encode() if flag == "report" else junit(runs.load(run_id))
