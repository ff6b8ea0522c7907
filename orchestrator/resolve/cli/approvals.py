"""Asks the person at the terminal to approve or deny what a run waits for."""

import json
import os
import select
import shlex
import subprocess
import sys
import tempfile
import termios
from collections.abc import Callable
from functools import partial
from pathlib import Path

from resolve.cli.io import say
from resolve.cli.views.summary import request_lines, show_styled
from resolve.config.files import read_text, validate
from resolve.core import events
from resolve.core.approvals import Decision
from resolve.core.concurrency import in_daemon_thread
from resolve.core.errors import ServerDownError, UsageError
from resolve.core.escaping import for_log
from resolve.core.role import Plan
from resolve.core.text import decode_escaped
from resolve.runs.client import RunClient


def can_prompt() -> bool:
    """Tells whether a person can be asked. A background job has a terminal too, but reading it stops the process."""
    try:
        return os.isatty(0) and os.isatty(2) and os.tcgetpgrp(0) == os.getpgrp()
    except OSError:
        return False


async def ask_yes_or_no(question: str) -> bool:
    """Asks on the terminal. Any answer but yes is a no."""
    termios.tcflush(0, termios.TCIFLUSH)  # What was typed before the question was shown does not answer it.
    try:
        line = await in_daemon_thread(lambda: _read_line(for_log(f"{question} [y/N] "), lambda: True))
    except EOFError:
        return False
    return (line or "").strip().lower() in ("y", "yes")


def prompt_for_decisions(client: RunClient, run_id: str) -> bool:
    """Asks about each pending request, and returns whether none is left. A decision from elsewhere counts too."""
    with client.attending(run_id):
        while request := _next_request(client, run_id):
            show_styled([("", ""), *request_lines(request)], on_stderr=True)
            try:
                if decision := _ask(request, partial(_is_open, client, run_id, request.review)):
                    client.decide(run_id, request.review, decision)
            except (KeyboardInterrupt, EOFError):
                say("")
                return False
            except UsageError as error:
                say(client.advice(run_id).text(str(error)))
    return True


def _next_request(client: RunClient, run_id: str) -> events.ReviewRequest | None:
    if client.cached_result(run_id).status != "waiting":
        return None
    return next(iter(client.load(run_id).pending), None)


def _is_open(client: RunClient, run_id: str, review: str) -> bool:
    try:
        result = client.cached_result(run_id)
    except ServerDownError:  # It may be back by the time that the person has decided.
        return True
    return result.status == "waiting" and any(request.review == review for request in result.reviews)


def parse_plan(text: str, source: str) -> Plan:
    """Parses a plan that a person wrote in JSON. An error names `source`."""
    try:
        return validate(Plan, json.loads(text), source)
    except json.JSONDecodeError as error:
        raise UsageError(
            f"{source}, line {error.lineno}: {error.msg}", "A plan is JSON, as in `runs show --json`."
        ) from error


def _ask(request: events.ReviewRequest, is_open: Callable[[], bool]) -> Decision | None:
    """Returns the person's decision, or None if it was made elsewhere. Raises `EOFError` if they put it off."""
    yes = ("ack",) if request.risk == "high" else ("y", "yes")
    edit = ", e to edit" if request.plan else ""
    choices = f"{yes[0]} to approve, n [why] to deny{edit}, q to decide later: "
    termios.tcflush(0, termios.TCIFLUSH)  # What was typed before the request was shown does not answer it.
    while (line := _read_line(choices, is_open)) is not None:
        word, _, rest = line.strip().partition(" ")
        if word.lower() in yes and not rest:
            return Decision(decision="approve", ack=True)
        if word.lower().rstrip(",:") in ("n", "no"):
            return Decision(decision="deny", comment=rest.strip())
        if word.lower() == "e" and request.plan:
            plan = _edit_plan(request.plan)
            if plan:
                return Decision(decision="approve", plan=plan)
        if word.lower() == "q":
            raise EOFError
    return None


def _read_line(prompt: str, is_open: Callable[[], bool]) -> str | None:
    """Returns a typed line, or None once the request is no longer open."""
    print(prompt, end="", file=sys.stderr, flush=True)
    while not select.select([0], [], [], 0.3)[0]:
        if not is_open():
            say("decided elsewhere.")
            return None
    line = os.read(0, 1 << 16)
    if not line:
        raise EOFError
    return decode_escaped(line)


def _edit_plan(plan: Plan) -> Plan | None:
    """Opens the plan in the user's editor, again after each mistake. Returns None if the text is left unchanged."""
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    text = plan.model_dump_json(indent=2)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "plan.json")
        path.write_text(text, "utf-8")
        while subprocess.call(f"{editor} {shlex.quote(str(path))}", shell=True) == 0 and read_text(path) != text:
            text = read_text(path)
            try:
                return parse_plan(text, "The plan")
            except UsageError as error:
                _read_line(f"{error} Press Enter to go back to it.", lambda: True)
    return None
