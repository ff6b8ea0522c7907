"""`resolve serve`."""

from argparse import Namespace

import uvicorn

from resolve.api.app import create_app
from resolve.bootstrap.serving import access_token, listen
from resolve.bootstrap.storage import open_runs
from resolve.cli.terminal import say


def serve(arguments: Namespace) -> int:
    runs = open_runs()
    token, where = access_token(runs.home)
    listener = listen(arguments.host, arguments.port)
    host = f"[{arguments.host}]" if ":" in arguments.host else arguments.host
    say(f"Serving http://{host}:{listener.getsockname()[1]}/v1/runs. The bearer token is in {where}.")
    config = uvicorn.Config(create_app(runs, token), log_level="warning", timeout_graceful_shutdown=5)
    uvicorn.Server(config).run([listener])
    return 0
