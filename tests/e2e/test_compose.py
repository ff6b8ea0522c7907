"""`compose.yaml`, brought up for real from a copy of the repository."""

import json
import os
import secrets
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from websockets.sync.client import connect

from resolve.adapters.docker import engine
from resolve.adapters.runner.host_settings import HostSettings
from resolve.languages.python import pip_config
from tests.support import programs
from tests.support.files import commit, contents, git, write
from tests.support.model import KEY
from tests.support.service import Api
from tests.support.user import MENDED, PROJECT, QUICK_CHECK, TASK, TOKEN, containers, eventually

TOP = Path(__file__).parents[2]
# Told to take its time, it never answers its second request, so the run stands still until its worker is killed.
MODEL = """
import threading
from model import FINISH, Say, Script, call, sh

stalled = threading.Event()

def begin(request):
    return sh("echo once >>log.txt" if "Take your time" in request.text else "rm old.txt")

def mend(request):
    if "Take your time" in request.text and not stalled.is_set():
        stalled.set()
        print("stalled", flush=True)
        threading.Event().wait()
    return sh("sed -i 's/return w + h/return w * h/' shapes.py")

edit = call("edit_file", path="shapes.py", old_string="return w + h", new_string="return h * w")
chat = [call("grep", pattern="def area") + edit, Say("See shapes.py:2.")]
with Script(solver=[begin, mend, FINISH], other=chat, address=("0.0.0.0", 80)):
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
    """A Compose project in `folder`. `settings` are the variables that an operator would put in `.env`."""

    def __init__(self, folder, settings):
        self.name, self.folder, self.settings = f"test{secrets.token_hex(4)}", folder, settings

    def __call__(self, *arguments):
        kept = ("PATH", "HOME", "DOCKER_")  # no real key may reach the workers
        inherited = {name: value for name, value in os.environ.items() if name.startswith(kept)}
        command = (programs.require("compose"), "-p", self.name, *arguments)
        return output(*command, cwd=self.folder, env=inherited | self.settings, stdin=subprocess.DEVNULL)

    @property
    def url(self):
        return f"http://127.0.0.1:{self.settings['RESOLVE_PORT']}"

    def start(self, *arguments):
        self("up", "--detach", "--no-build", *arguments)
        started = self.containers("api", "worker", "postgres")
        eventually(lambda: all(inspect(each)["State"]["Health"]["Status"] == "healthy" for each in started), 180)

    def containers(self, *services):
        return self("ps", "-q", *services).split()

    def api(self, token):
        return Api(base_url=self.url, headers={"Authorization": f"Bearer {token}"}, timeout=180)

    def add_token(self, *arguments):
        return self("exec", "-T", "api", "resolve", "tokens", "add", *arguments).strip()


def copy_project(folder, service_image, postgres_image):
    """Copies the stack's files, and adds the scripted model as a service. Returns the settings of a build."""
    shutil.copytree(TOP, folder, ignore=shutil.ignore_patterns(".git", ".venv", ".env", ".*_cache", "__pycache__"))
    host = HostSettings.of_host()
    write(folder / "orchestrator/deploy", {".host/ca.pem": host.certificates})
    model = {
        "image": service_image,
        "entrypoint": ["python3", "-c", MODEL],
        "user": "0",
        "init": True,
        "working_dir": "/support",
        "volumes": ["./tests/support/model.py:/support/model.py:ro"],
    }
    images = {"api": service_image, "worker": service_image, "postgres": postgres_image}
    services = {name: {"image": image} for name, image in images.items()} | {"model": model}
    write(folder, {"compose.override.yaml": json.dumps({"services": services})})
    return {
        **host.proxies,
        **dict.fromkeys(("no_proxy", "NO_PROXY"), f"model,{host.proxies.get('no_proxy', '')}"),
        **pip_config.as_variables(host.pip),
        "SSL_CERT_FILE": str(folder / "orchestrator/deploy/.host/ca.pem"),
        "RESOLVE_TOKEN": TOKEN,
        "RESOLVE_DATABASE_PASSWORD": "it's @/\\ odd:%",
    }


@pytest.fixture(scope="module")
def built(tmp_path_factory, image):
    """Yields a project whose images are built. It has none of the optional settings, such as `RESOLVE_REPOS`."""
    folder, suffix = tmp_path_factory.mktemp("compose") / "resolve", secrets.token_hex(4)
    images = f"test-service-{suffix}", f"test-postgres-{suffix}"
    bases = ("resolve-debian-base:bookworm", "debian:bookworm-slim", image)  # Compose would pull one that is absent.
    base = next(name for name in bases if succeeds("docker", "inspect", name))
    project = Stack(folder, copy_project(folder, *images) | {"RESOLVE_BASE_IMAGE": base})
    try:
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda service: project("build", service), ("api", "postgres")))
        yield project
    finally:
        succeeds("docker", "rmi", *images)
        output("docker", "image", "prune", "--force", "--filter", "label=resolve.service-scaffold")


@pytest.fixture
def stack(user, built):
    """Yields a stack that is not yet started, whose repositories are `stats` and `other`."""
    for name in ("stats", "other"):
        (user.repo / name).mkdir()
        commit(user.repo / name, {**PROJECT, "old.txt": "old\n"})
    user.configure("max_steps = 17")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {
        "RESOLVE_REPOS": str(user.repo),
        "RESOLVE_CONFIG_FILE": str(user.home / "config.toml"),
        "RESOLVE_PORT": str(port),
        "RESOLVE_DOCKER_SOCKET": engine.endpoint().removeprefix("unix://"),
        "RESOLVE_PULL": "never",
        "RESOLVE_MODEL": "openai/scripted",
        "OPENAI_BASE_URL": "http://model/v1",
        "OPENAI_API_KEY": KEY,
    }
    stack = Stack(built.folder, built.settings | settings)
    try:
        yield stack
    finally:
        print(stack("logs", "--no-color", "--tail", "40"))
        stack("down", "--volumes", "--timeout", "1")


def test_a_team_takes_a_run_an_approval_a_chat_and_a_delivery_through_the_stack(user, stack):
    served = user.repo / "stats"
    commit(served, {"requirements.txt": "cronsim\n"})
    before = contents(served)
    stack.settings |= {"RESOLVE_GIT_URLS": "https://git.example/a/* https://git.example/b/*"}
    stack.start("--scale", "worker=1")
    token = stack.add_token("reviewer", "--scope", "approve", "--repo", "stats")
    with stack.api(TOKEN) as admin, stack.api(token) as reviewer:
        assert admin.get("/v1/server").json()["git_urls"] == stack.settings["RESOLVE_GIT_URLS"].split()
        assert [each["name"] for each in reviewer.get("/v1/server").json()["repositories"]] == ["stats"]
        run_id = admin.submit(repo="stats", ask="high", checks=[f"python3 -c 'import cronsim' && {QUICK_CHECK}"])
        run = f"/v1/runs/{run_id}"
        assert (waiting := admin.outcome(run_id))["status"] == "waiting", waiting
        reviewer.post(f"{run}/reviews/next", json={"decision": "approve", "ack": True}).raise_for_status()
        eventually(lambda: admin.outcome(run_id)["status"] in ("done", "error"), 180)
        assert (result := admin.result(run_id))["verdict"] == "pass", result
        assert [each["by"] for each in admin.events(run_id) if each["type"] == "review_decision"] == ["reviewer"]

        thread = reviewer.post("/v1/chat/threads", json={"repo": "stats"}).json()["id"]
        answer = reviewer.post(f"/v1/chat/threads/{thread}/questions", json={"text": "Mend area().", "edit": True})
        assert answer.status_code == 200, answer.text
        [turn] = answer.json()["turns"]
        assert (turn["steps"][0]["output"], turn["answer"]) == ("shapes.py:1:def area(w, h):", "See shapes.py:2.")

        admin.post("/v1/workspaces", json={"name": "work", "repositories": [{"repo": "other"}]}).raise_for_status()
        address = f"{stack.url.replace('http', 'ws')}/v1/workspaces/work/terminal"
        with connect(address, additional_headers={"Authorization": f"Bearer {TOKEN}"}, proxy=None) as terminal:
            assert "This server cannot open a terminal" in json.loads(terminal.recv(60))["error"]

        offered, refused = reviewer.get(f"{run}/delivery").json(), reviewer.post(f"{run}/apply")
        assert (offered["can_apply"], offered["can_open_pull_request"], refused.status_code) == (False, False, 409)
        assert offered["why_not_apply"] == refused.json()["detail"]
        assert offered["why_not_apply"].startswith("The folder /repos/stats is read-only")
        for route in (f"{run}/undo", f"/v1/chat/edits/{turn['edits'][0]['id']}/apply"):
            assert "/repos/stats is read-only" in reviewer.post(route).text
        git(user.root, "clone", "--quiet", served, "checkout")
        user.repo, user.variables["RESOLVE_TOKEN"] = user.root / "checkout", token
        advised = user.resolve(*offered["why_not_apply"].split("`")[1].split()[1:])
        assert (advised.code, (user.repo / "shapes.py").read_text()) == (0, MENDED), advised.stderr
        assert contents(served) == before

    log = stack("logs", "api")
    assert ('"person": "reviewer"' in log, token in log) == (True, False)
    stack.settings |= {"RESOLVE_REPOS_MODE": "rw", "RESOLVE_API_USER": f"{os.getuid()}:{os.getgid()}"}
    stack("rm", "--stop", "--force", "api")
    output("docker", "volume", "rm", f"{stack.name}_api-state")
    stack.start("--no-deps", "api")
    with stack.api(token) as reviewer:
        assert reviewer.post(f"{run}/apply").json()["files"] == ["old.txt", "shapes.py"]
        assert (served / "shapes.py").read_text() == MENDED
        reviewer.post(f"{run}/undo").raise_for_status()
    assert contents(served) == before


@pytest.mark.thorough
def test_a_killed_workers_run_is_finished_by_the_other_and_down_leaves_nothing(stack):
    stack.start()
    assert len(stack.containers("worker")) == 2
    with stack.api(TOKEN) as api:
        run_id = api.submit(task=f"{TASK} Take your time.", repo="stats")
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
    stack("up", "--no-start", "--no-build")
    stack("down", "--volumes")
    assert volumes
    assert volumes.isdisjoint(output("docker", "volume", "ls", "--quiet").split())
    assert containers(run_id) == stack.containers() == []
    assert output("docker", "volume", "ls", "--quiet", "--filter", f"label=resolve.run={run_id}") == ""
