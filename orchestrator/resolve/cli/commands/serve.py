"""`resolve serve`."""

import os
import sys
import threading
import warnings
from argparse import Namespace
from functools import partial
from urllib.parse import quote

import uvicorn
from pydantic.warnings import UnsupportedFieldAttributeWarning

from resolve.adapters.models.catalog import ConfiguredOffers
from resolve.adapters.sandboxes import open_sandboxes
from resolve.api.app import create_app
from resolve.bootstrap.chat import wire_chats
from resolve.bootstrap.database import database_url
from resolve.bootstrap.serving import access_token, listen
from resolve.bootstrap.storage import open_runs
from resolve.bootstrap.taking_in import wire_intake
from resolve.bootstrap.wiring import wire_again
from resolve.cleanup.clean import clean_now_and_then
from resolve.cli.commands.worker import fire_schedules, follow_other_machines, on_stop_signals, work
from resolve.cli.flags.service import DEFAULT_JOBS
from resolve.cli.inputs import folder_of
from resolve.cli.io import say
from resolve.config.load import load_config


def serve(arguments: Namespace) -> int:
    """The API goes on answering while the worker drains."""
    # FastAPI causes this and silences it with `catch_warnings`, which another thread can undo.
    warnings.simplefilter("ignore", UnsupportedFieldAttributeWarning)
    runs, roots = open_runs(), [folder_of(each, "--root") for each in arguments.root or ["."]]
    jobs = arguments.jobs if arguments.jobs is not None else 0 if database_url() else DEFAULT_JOBS
    load_config()
    runs.listing.results(1)
    token, where = access_token(runs.home)
    listener, closing = listen(arguments.host, arguments.port), threading.Event()
    submissions = wire_intake(runs, roots, arguments.git_url, arguments.max_queued, bool(jobs), arguments.issue_host)
    hosts = [arguments.host, *arguments.allow_host]
    app = create_app(
        submissions, token, hosts, closing, ConfiguredOffers(roots[0]), wire_chats(runs), partial(wire_again, runs)
    )
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=5, lifespan="off"))
    serving = threading.Thread(target=server.run, args=[[listener]])
    draining, leaving = on_stop_signals()
    serving.start()
    try:
        host = f"[{arguments.host}]" if ":" in arguments.host else arguments.host
        port = listener.getsockname()[1]
        say(f"Serving http://{host}:{port}/v1/runs. The bearer token is in {where}.")
        say(f"The workbench is at {_link(host, port, token)}")
        fire_schedules(runs, draining)
        follow_other_machines(runs, draining)
        if jobs:
            work(runs, jobs, arguments.drain, draining, leaving)
        else:
            say("Submitted runs wait for a `resolve worker`.")
            while not draining.wait(3600):  # showing a run under way brings its checkpoints here
                clean_now_and_then(runs, open_sandboxes(runs.home))
    finally:
        closing.set()
        server.should_exit = True
        serving.join()
    return 0


def _link(host: str, port: int, token: str) -> str:
    """A token that was handed in is kept out of logs; the page then asks for it."""
    address = f"http://{'localhost' if host in ('0.0.0.0', '[::]') else host}:{port}/"
    is_logged = os.environ.get("RESOLVE_TOKEN") and not sys.stderr.isatty()
    return address if is_logged else f"{address}#token={quote(token, safe='')}"
