"""Asks the person at the terminal about what a run waits for."""

import json
import os
import select
import shlex
import subprocess
import sys
import tempfile
import termios
from collections.abc import Callable
from pathlib import Path

from resolve.cli.io import say
from resolve.cli.views.reviews import request_lines
from resolve.cli.views.summary import show_styled
from resolve.config.files import read_text, validated
from resolve.core import events
from resolve.core.approvals import Decision
from resolve.core.errors import UsageError
from resolve.core.role import Plan
from resolve.core.text import decode_escaped
from resolve.runs import control
from resolve.runs.store import Runs


def is_someone_there() -> bool:
    """A job in the background has a terminal too, but reading from it would stop the process."""
    try:
        return os.isatty(0) and os.isatty(2) and os.tcgetpgrp(0) == os.getpgrp()
    except OSError:
        return False


def settle(runs: Runs, run_id: str) -> bool:
    """Whether nothing waits any longer. A decision from elsewhere counts as well as one that is typed."""
    with control.attending(runs, run_id):
        while runs.cached_result(run_id).status == "waiting" and (pending := runs.load(run_id).pending):
            request = pending[0]
            show_styled([("", ""), *request_lines(request)], on_stderr=True)

            def is_open(review: str = request.review) -> bool:
                result = runs.cached_result(run_id)
                return result.status == "waiting" and any(each.review == review for each in result.reviews)

            try:
                if decision := _ask(request, is_open):
                    control.decide(runs, run_id, request.review, decision)
            except (KeyboardInterrupt, EOFError):
                say("")
                return False
            except UsageError as error:
                say(str(error))
    return runs.cached_result(run_id).status == "waiting"


def parsed_plan(text: str, source: str) -> Plan:
    try:
        return validated(Plan, json.loads(text), source)
    except json.JSONDecodeError as error:
        raise UsageError(
            f"{source}, line {error.lineno}: {error.msg}", "A plan is JSON, as in `runs show --json`."
        ) from error


def _ask(request: events.ReviewRequest, is_open: Callable[[], bool]) -> Decision | None:
    yes = ("ack",) if request.risk == "high" else ("y", "yes")
    choices = f"{yes[0]} to approve, n [why] to deny{', e to edit' * bool(request.plan)}, q to decide later: "
    termios.tcflush(0, termios.TCIFLUSH)  # what was typed before the request was shown is no answer to it
    while (line := _read(choices, is_open)) is not None:
        word, _, rest = line.strip().partition(" ")
        if word.lower() in yes and not rest:
            return Decision(decision="approve", ack=True)
        if word.lower().rstrip(",:") in ("n", "no"):
            return Decision(decision="deny", comment=rest.strip())
        if word.lower() == "e" and request.plan and (plan := _edited(request.plan)):
            return Decision(decision="approve", plan=plan)
        if word.lower() == "q":
            raise EOFError
    return None


def _read(prompt: str, is_open: Callable[[], bool]) -> str | None:
    print(prompt, end="", file=sys.stderr, flush=True)
    while not select.select([0], [], [], 0.3)[0]:
        if not is_open():
            say("decided elsewhere.")
            return None
    if not (line := os.read(0, 1 << 16)):
        raise EOFError
    return decode_escaped(line)


def _edited(plan: Plan) -> Plan | None:
    """After a mistake the editor opens again on the same text, until it is right or left as it was."""
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "plan.json")).write_text(before := plan.model_dump_json(indent=2), "utf-8")
        while subprocess.call(f"{editor} {shlex.quote(str(path))}", shell=True) == 0 and read_text(path) != before:
            try:
                return parsed_plan(before := read_text(path), "The plan")
            except UsageError as error:
                _read(f"{error} Press Enter to go back to it.", lambda: True)
    return None
