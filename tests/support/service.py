"""`resolve serve` and `resolve worker` as processes, and a client of the API."""

import copy
import json
import re
import signal
from contextlib import contextmanager

import httpx

from tests.support.user import QUICK_CHECK, TASK, TOKEN

JOB = {"task": TASK, "checks": [QUICK_CHECK], "detect_guard": False}


class Api(httpx.Client):
    def submit(self, **changes):
        answer = self.post("/v1/runs", json=JOB | changes)
        assert answer.status_code == 202, answer.text
        return answer.json()["run_id"]

    def events(self, run_id, **headers):
        """All that the stream gives until it ends."""
        text = self.get(f"/v1/runs/{run_id}/events", headers=headers).text
        return [json.loads(line.removeprefix("data: ")) for line in text.split("\n") if line.startswith("data: ")]

    def result(self, run_id):
        return self.get(f"/v1/runs/{run_id}").json()

    def outcome(self, run_id):
        return self.events(run_id)[-1]["result"]


@contextmanager
def started(user, *arguments, script=None):
    process = user.start(*arguments, script=script)
    try:
        yield process
    finally:
        if process.poll() is None:
            process.send_signal(signal.SIGCONT)
            process.send_signal(signal.SIGINT)
        process.said = user.finish(process).stderr


@contextmanager
def serving(user, *flags, script=None):
    with started(user, "serve", "--port", "0", *flags, script=script) as server:
        url = re.search(r"http://127\.0\.0\.1:\d+", said := server.stderr.readline().decode())
        assert url, said
        with Api(base_url=url[0], headers={"Authorization": f"Bearer {TOKEN}"}, timeout=120) as api:
            api.server = server
            yield api


def signed_in(user, api, name, scope, *flags):
    """A client of the same server, with a new named token."""
    token = user.resolve("tokens", "add", name, "--scope", scope, "--json", *flags).json["token"]
    headers = {"Authorization": f"Bearer {token}", "Connection": "close"}
    return Api(base_url=api.base_url, headers=headers, timeout=120)


def on_another_machine(user, name):
    """The same person and settings, with a home of its own and no repository."""
    other = copy.copy(user)
    other.home = other.repo = user.root / name
    other.home.mkdir()
    if (user.home / "config.toml").exists():
        other.configure((user.home / "config.toml").read_text())
    return other
