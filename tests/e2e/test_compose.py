"""`compose.yaml`, brought up for real from a copy of the repository."""

import json
import os
import secrets
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from resolve.adapters.docker import engine
from resolve.adapters.runner.host_settings import HostSettings
from tests.support.files import write
from tests.support.model import KEY
from tests.support.service import Api
from tests.support.user import TOKEN, containers, eventually

pytestmark = pytest.mark.thorough

TOP = Path(__file__).parents[2]
# The second request is never answered, so the run stands still until its worker is killed.
MODEL = """
import threading
from model import FINISH, Script, sh

stalled = threading.Event()

def stall(_):
    if stalled.is_set():
        return sh("sed -i 's/return w + h/return w * h/' shapes.py")
    stalled.set()
    print("stalled", flush=True)
    threading.Event().wait()

with Script(solver=[sh("echo once >>log.txt"), stall, FINISH], address=("0.0.0.0", 80)):
    threading.Event().wait()
"""


def output(*command, **more):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **more)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def succeeds(*command):
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def inspect(container):
    return json.loads(output("docker", "inspect", container))[0]


class Stack:
    def __init__(self, folder, settings):
        self.name, self._folder = f"test{secrets.token_hex(4)}", folder
        self._program = ["docker", "compose"] if succeeds("docker", "compose", "version") else ["docker-compose"]
        if not shutil.which(self._program[0]):
            pytest.skip("Docker Compose is not installed")
        kept = ("PATH", "HOME", "DOCKER_")  # no real key may reach the workers
        self._environment = {name: value for name, value in os.environ.items() if name.startswith(kept)} | settings

    def __call__(self, *arguments):
        return output(*self._program, "-p", self.name, *arguments, cwd=self._folder, env=self._environment)

    def containers(self, *services):
        return self("ps", "-q", *services).split()

    def health(self, *services):
        return [inspect(each)["State"]["Health"]["Status"] for each in self.containers(*services)]


@pytest.fixture
def stack(user, tmp_path, image):
    folder = tmp_path / "resolve"
    shutil.copytree(TOP, folder, ignore=shutil.ignore_patterns(".git", ".venv", ".env", ".*_cache", "__pycache__"))
    write(folder / "orchestrator/deploy", HostSettings.of_host().files())
    model = {
        "image": (service := f"test-service-{secrets.token_hex(4)}"),
        "entrypoint": ["python3", "-c", MODEL],
        "user": "0",
        "init": True,
        "working_dir": "/support",
        "volumes": ["./tests/support/model.py:/support/model.py:ro"],
    }
    bases = ("resolve-debian-base:bookworm", "debian:bookworm-slim", image)  # Compose would pull one that is absent.
    base = next(name for name in bases if succeeds("docker", "inspect", name))
    write(folder, {"compose.override.yaml": json.dumps({"services": {"api": {"image": service}, "model": model}})})
    user.commit()
    user.configure("max_steps = 17")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {
        "RESOLVE_BASE_IMAGE": base,
        "RESOLVE_TOKEN": TOKEN,
        "RESOLVE_DATABASE_PASSWORD": "it's @/\\ odd:%",
        "RESOLVE_REPOS": str(user.repo),
        "RESOLVE_CONFIG_FILE": str(user.home / "config.toml"),
        "RESOLVE_PORT": str(port),
        "RESOLVE_DOCKER_SOCKET": engine.endpoint().removeprefix("unix://"),
        "RESOLVE_PULL": "never",
        "RESOLVE_MODEL": "openai/scripted",
        "OPENAI_BASE_URL": "http://model/v1",
        "OPENAI_API_KEY": KEY,
    }
    stack = Stack(folder, settings)
    stack.url = f"http://127.0.0.1:{port}"
    try:
        yield stack
    finally:
        print(stack("logs", "--no-color", "--tail", "40"))
        stack("down", "--volumes", "--rmi", "all", "--timeout", "1")
        output("docker", "image", "prune", "--force", "--filter", "label=resolve.service-scaffold")


def test_a_killed_workers_run_is_finished_by_the_other_and_down_leaves_nothing(stack):
    stack("build")
    stack("up", "--detach")
    eventually(lambda: stack.health("api", "worker", "postgres") == ["healthy"] * 4, 180)
    with Api(base_url=stack.url, headers={"Authorization": f"Bearer {TOKEN}"}, timeout=120) as api:
        run_id = api.submit()
        eventually(lambda: "stalled" in stack("logs", "model") or api.result(run_id)["error"], 120)
        assert api.result(run_id)["error"] is None
        assert output("docker", "volume", "ls", "--quiet", "--filter", f"label=resolve.run={run_id}")
        output("docker", "kill", api.result(run_id)["worker"].partition("-")[0])
        events = api.events(run_id)
        patch = api.get(f"/v1/runs/{run_id}/patch").text
    claims = {each["worker"].partition("-")[0] for each in events if each["type"] == "claimed"}
    assert (len(claims), events[-1]["result"]["verdict"], events[0]["options"]["max_steps"]) == (2, "pass", 17)
    assert (patch.count("+once"), "w * h" in patch) == (1, True)

    ours = stack.containers()
    volumes = {mount["Name"] for each in ours for mount in inspect(each)["Mounts"] if mount["Type"] == "volume"}
    stack("down")
    stack("up", "--no-start")
    stack("down", "--volumes")
    assert volumes
    assert volumes.isdisjoint(output("docker", "volume", "ls", "--quiet").split())
    assert containers(run_id) == stack.containers() == []
    assert output("docker", "volume", "ls", "--quiet", "--filter", f"label=resolve.run={run_id}") == ""
