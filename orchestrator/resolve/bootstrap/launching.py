"""Gets a new run ready, here or for a server. The command line and the Python API both begin here."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from resolve.adapters.client import HttpServer, is_loopback, server_url
from resolve.bootstrap.storage import open_runs
from resolve.bootstrap.wiring import base_commit, open_files, wire_run
from resolve.cleanup.clean import clean_now_and_then
from resolve.config.home import Home
from resolve.config.load import given_options, load_config, resolve_options, trust_warning
from resolve.config.paths import holdout_folder
from resolve.core import events
from resolve.core.errors import UsageError
from resolve.core.options import Options
from resolve.core.ports import Progress
from resolve.core.text import fix_surrogates
from resolve.runs.executor import LocalExecutor
from resolve.runs.remote.executor import RemoteExecutor
from resolve.runs.store import new_run_id

Carrier = LocalExecutor | RemoteExecutor


def launch(
    task: str, repo: Path, flags: Mapping[str, Any], server: str | None, warn: Progress, source: str
) -> tuple[Carrier, events.RunStarted]:
    """Raises a `UsageError`, which names `source` for a wrong flag, before anything is spent."""
    if warning := trust_warning(repo):
        warn(warning)
    if server is None:
        options = resolve_options(repo, flags, source=source)
        return wire_run(open_runs(), load_config(repo), new_run_id(), repo, options), opening(task, repo, options)
    options, runs, scratch = given_options(repo, flags, source), open_runs(), new_run_id()
    start = opening(task, repo, options)
    # The first two are settled in what is sent. A sandbox in a file is a choice about this machine.
    local = {"exclude", "holdout", *({"sandbox"} - flags.keys())}
    sent = options.model_dump(exclude_unset=True, exclude=local)
    files = open_files(runs, scratch, repo, options)
    return RemoteExecutor(_connect(server, runs.home, warn), runs, scratch, *files, sent), start


def launch_verification(
    base: str, repo: Path, flags: Mapping[str, Any], warn: Progress, source: str
) -> tuple[LocalExecutor, events.RunStarted]:
    """Like `launch`, for the gate alone. The repository's settings are those of `base`."""
    commit = base_commit(repo, base)
    options = resolve_options(repo, {**flags, "multi_agent": False, "max_rounds": 1}, commit, source)
    if warning := trust_warning(repo, commit):
        warn(warning)
    executor = wire_run(open_runs(), load_config(repo, commit), new_run_id(), repo, options, models={})
    return executor, opening(f"Verify the change since {fix_surrogates(base)}", repo, options, commit)


def opening(task: str, repo: Path, options: Options, verify_against: str | None = None) -> events.RunStarted:
    if not task.strip():
        raise UsageError("The task is empty", "Say what to do.")
    if options.holdout is not None:
        options = options.model_copy(update={"holdout": str(holdout_folder(options.holdout, repo))})
    return events.RunStarted(task=task, repo=fix_surrogates(str(repo)), options=options, verify_against=verify_against)


def tidy_after(carrier: Carrier) -> None:
    if isinstance(carrier, LocalExecutor):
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
