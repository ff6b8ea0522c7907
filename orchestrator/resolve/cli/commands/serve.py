"""`resolve serve`: runs the HTTP API and the web workbench, and by default a worker too."""

import logging
import os
import socket
import sys
import threading
import warnings
from argparse import ArgumentParser, Namespace
from logging.handlers import RotatingFileHandler
from urllib.parse import quote

import uvicorn
from pydantic.warnings import UnsupportedFieldAttributeWarning

from resolve.api.app import create_app
from resolve.api.request_log import LOGGER_NAME
from resolve.api.sign_in import SignIn
from resolve.app import App
from resolve.cleanup.clean import clean_if_due
from resolve.cli.arguments import parse_count, parse_positive, set_handler
from resolve.cli.daemon import DEFAULT_JOBS, add_drain_flag, on_stop_signals, run_worker, start_background_threads
from resolve.cli.io import say
from resolve.config.load import load_config
from resolve.config.paths import existing_folder
from resolve.config.token import server_token
from resolve.core.errors import UsageError
from resolve.runs.allowed_roots import AllowedRoots
from resolve.runs.submissions import Submissions
from resolve.runs.tokens import Tokens

_MAX_LOG_BYTES, _KEPT_LOGS = 20 << 20, 4


def define(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    add("--port", type=int, default=8765, help="the port to listen on (default: %(default)s)")
    add(
        "--root",
        action="append",
        metavar="DIR",
        help="allow runs on the folders inside this one (can be repeated; default: the current folder)",
    )
    add(
        "--git-url",
        action="append",
        default=[],
        metavar="GLOB",
        help="allow runs on git URLs that match this pattern (can be repeated)",
    )
    add(
        "--issue-host",
        action="append",
        default=[],
        metavar="HOST",
        help="allow workspaces to be created from this host's issues (can be repeated)",
    )
    add(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="accept requests that are addressed to this host name (can be repeated)",
    )
    add(
        "--max-queued",
        type=parse_positive,
        default=200,
        metavar="N",
        help="let at most N runs wait in the queue (default: %(default)s)",
    )
    add(
        "--jobs",
        type=parse_count,
        metavar="N",
        help=f"execute up to N runs at a time (default: {DEFAULT_JOBS}, or 0 if RESOLVE_DATABASE_URL is set)",
    )
    add(
        "--request-log",
        metavar="FILE",
        help="log requests to this file, or to stderr with - (default: requests.log in the state folder)",
    )
    add_drain_flag(parser)
    set_handler(parser, serve)


def serve(arguments: Namespace) -> int:
    """Serves until a stop signal. The API goes on answering while the worker drains."""
    # FastAPI causes this and silences it with `catch_warnings`, which another thread can undo.
    warnings.simplefilter("ignore", UnsupportedFieldAttributeWarning)
    app = App()
    runs, roots = app.runs, [existing_folder(root, "--root") for root in arguments.root or ["."]]
    default_jobs = 0 if app.database_url else DEFAULT_JOBS
    jobs = default_jobs if arguments.jobs is None else arguments.jobs
    settings = (
        load_config().server
    )  # An error in the configuration or the database shows now, and not at the first request.
    runs.listing.results(1)
    token, token_source = server_token(runs.home)
    listener, closing = listen(arguments.host, arguments.port), threading.Event()
    submissions = Submissions(
        runs,
        AllowedRoots(roots, [*arguments.git_url, *settings.git_urls, *_listed_in("RESOLVE_GIT_URLS")]),
        arguments.max_queued,
        has_keys=bool(jobs),
    )
    hosts = [arguments.host, *arguments.allow_host, *settings.hosts, *_listed_in("RESOLVE_HOSTS")]
    sign_in = SignIn(token, Tokens(runs.record_store), settings.sign_in_proxy)
    _open_request_log(arguments.request_log or str(runs.home.root / "requests.log"))
    api = create_app(
        submissions,
        sign_in,
        hosts,
        closing,
        app.model_catalog(roots[0]),
        [*arguments.issue_host, *settings.issue_hosts, *_listed_in("RESOLVE_ISSUE_HOSTS")],
    )
    # Without `proxy_headers`, a client's address is that of the connection, which the sign-in proxy is known by.
    server = uvicorn.Server(
        uvicorn.Config(api, log_level="warning", timeout_graceful_shutdown=5, lifespan="off", proxy_headers=False)
    )
    serving = threading.Thread(target=server.run, args=[[listener]])
    draining, leaving = on_stop_signals()
    serving.start()
    try:
        host = f"[{arguments.host}]" if ":" in arguments.host else arguments.host
        port = listener.getsockname()[1]
        say(f"Serving at http://{host}:{port}, with the API under /v1. The admin's token is in {token_source}.")
        say(f"The workbench is at {_workbench_link(host, port, token)}")
        start_background_threads(runs, draining)
        if jobs:
            run_worker(app, jobs, arguments.drain, draining, leaving)
        else:
            say("Submitted runs wait for a `resolve worker`.")
            while not draining.wait(3600):  # Showing a run that is under way fetches its checkpoints.
                clean_if_due(runs, app.docker_sandboxes())
    finally:
        closing.set()
        server.should_exit = True
        serving.join()
    return 0


def _listed_in(variable: str) -> list[str]:
    return os.environ.get(variable, "").split()


def _open_request_log(target: str) -> None:
    try:
        handler = (
            logging.StreamHandler() if target == "-" else RotatingFileHandler(target, "a", _MAX_LOG_BYTES, _KEPT_LOGS)
        )
    except OSError as error:
        raise UsageError(f"Cannot write {target}: {error.strerror}", "Choose another --request-log.") from error
    logger = logging.getLogger(LOGGER_NAME)
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False


def _workbench_link(host: str, port: int, token: str) -> str:
    """Returns the address with the token, unless one from the environment would be logged. The page then asks."""
    address = f"http://{'localhost' if host in ('0.0.0.0', '[::]') else host}:{port}/"
    is_logged = os.environ.get("RESOLVE_TOKEN") and not sys.stderr.isatty()
    return address if is_logged else f"{address}#token={quote(token, safe='')}"


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        why = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise UsageError(f"Cannot listen on {host}:{port}: {why}", "Choose another --port or --host.") from error
    # Connections inherit this. Without it, a body waits 40 ms for the client to acknowledge the headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
