"""Gets a new run ready, here or for a server. The command line and the Python API both begin here."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from resolve.adapters.client import HttpServer, is_loopback, server_url
from resolve.bootstrap.config import given_options, load_config, settle_options, trust_warning
from resolve.bootstrap.folders import holdout_folder
from resolve.bootstrap.storage import open_runs
from resolve.bootstrap.wiring import base_commit, open_files, wire_run
from resolve.core import events
from resolve.core.errors import UsageError
from resolve.core.options import Options
from resolve.core.ports import Progress
from resolve.core.text import well_formed
from resolve.service.cleaning import clean_now_and_then
from resolve.service.execution import Execution
from resolve.service.home import Home
from resolve.service.remote.execution import RemoteExecution
from resolve.service.runs import new_run_id

Carrier = Execution | RemoteExecution


def launch(
    task: str, repo: Path, flags: Mapping[str, Any], server: str | None, warn: Progress, source: str
) -> tuple[Carrier, events.RunStarted]:
    """Raises a `UsageError`, which names `source` for a wrong flag, before anything is spent."""
    if warning := trust_warning(repo):
        warn(warning)
    if server is None:
        options = settle_options(repo, flags, source=source)
        return wire_run(open_runs(), load_config(repo), new_run_id(), repo, options), opening(task, repo, options)
    options, runs, scratch = given_options(repo, flags, source), open_runs(), new_run_id()
    start = opening(task, repo, options)
    # The first two are settled in what is sent. A sandbox in a file is a choice about this machine.
    local = {"exclude", "holdout", *({"sandbox"} - flags.keys())}
    sent = options.model_dump(exclude_unset=True, exclude=local)
    files = open_files(runs, scratch, repo, options)
    return RemoteExecution(_connect(server, runs.home, warn), runs, scratch, *files, sent), start


def launch_verification(
    base: str, repo: Path, flags: Mapping[str, Any], warn: Progress, source: str
) -> tuple[Execution, events.RunStarted]:
    """Like `launch`, for the gate alone. The repository's settings are those of `base`."""
    commit = base_commit(repo, base)
    options = settle_options(repo, {**flags, "multi_agent": False, "max_rounds": 1}, commit, source)
    if warning := trust_warning(repo, commit):
        warn(warning)
    execution = wire_run(open_runs(), load_config(repo, commit), new_run_id(), repo, options, models={})
    return execution, opening(f"Verify the change since {well_formed(base)}", repo, options, commit)


def opening(task: str, repo: Path, options: Options, verify_against: str | None = None) -> events.RunStarted:
    if not task.strip():
        raise UsageError("The task is empty", "Say what to do.")
    if options.holdout is not None:
        options = options.model_copy(update={"holdout": str(holdout_folder(options.holdout, repo))})
    return events.RunStarted(task=task, repo=well_formed(str(repo)), options=options, verify_against=verify_against)


def tidy_after(carrier: Carrier) -> None:
    if isinstance(carrier, Execution):
        clean_now_and_then(carrier.runs, carrier.sandboxes)


def _connect(given: str, home: Home, warn: Progress) -> HttpServer:
    url, token = server_url(given), os.environ.get("RESOLVE_TOKEN", "").strip()
    if not token and is_loopback(url):
        with suppress(OSError, ValueError):
            token = (home.root / "token").read_text().strip()
    if not token:
        raise UsageError("--server needs a token", "Set RESOLVE_TOKEN to the server's.")
    if not (token.isascii() and token.isprintable()):
        raise UsageError("The token holds a character that no header can carry", "Copy it into RESOLVE_TOKEN again.")
    if url.scheme == "http" and not is_loopback(url):
        warn(f"The token and your files go to {url.host} unencrypted. Prefer https.")
    return HttpServer(url, token)
