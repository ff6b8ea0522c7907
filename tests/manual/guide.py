"""Prepares the readers of the README and the guide, as `settings.py` does for the other pages."""

import shlex
import socket

import yaml

from tests.manual.pages import DOCS, Page
from tests.manual.reader import PROJECT, STATS, free_port
from tests.manual.settings import stats, verdicts_of
from tests.support.files import git, write
from tests.support.forges.fake_github import FakeGitHub
from tests.support.model import KEY, call

FIXED = STATS.replace("//", "/", 1)
_MAIN = "refs/remotes/origin/main"
TEAM_SERVER = "https://resolve.example.com"


def _test_of(function):
    return f"from stats import {function}\n\n\ndef test_half():\n    assert {function}([1, 2]) == 1.5\n"


def _fix(function, old):
    """Returns one reply that makes the function divide exactly, and ends the turn."""
    return (
        call("edit_file", path="stats.py", old_string=old, new_string=old.replace("//", "/"))
        + call("write_file", path=f"tests/test_{function}.py", content=_test_of(function))
        + call("finish", title=f"Stop {function}() from rounding down", summary=f"{function}() now divides exactly.")
    )


def _solve(request):
    if "divide now?" in request.text:
        return call("finish", summary="It uses true division (stats.py:2).")
    return _fix("midrange", "// 2") if "same for midrange" in request.text else _fix("mean", "// len")


def _commit_a_fix_on_a_branch(reader):
    git(reader.user.repo, "switch", "--quiet", "--create", "fix")
    reader.user.commit({"stats.py": FIXED, "tests/test_mean.py": _test_of("mean")})


def _own_server(reader):
    """Returns a server's address, and what follows `resolve serve` to start it there and wait until it answers."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    reader.shown_as[url] = TEAM_SERVER
    return url, f"--port {port} >~/serve.log 2>&1 & until curl {url}/healthz; do kill -0 $!; sleep 0.1; done"


def readme(reader):
    reader.script.steps["solver"] = [_solve]
    yield
    assert (verdicts_of(reader), stats(reader)) == (["pass"], STATS)


def tutorial(reader):
    (folder := reader.user.root / "forge").mkdir()
    forge = reader.enter_context(FakeGitHub(folder))
    reader.script.steps["solver"] = [_solve]
    reader.user.variables |= forge.variables
    login = forge.git_url.replace("://", f"://{forge.account}:{forge.token}@")
    push = f"git remote add origin {forge.git_url}; git push --quiet $LOGIN main; git fetch --quiet $LOGIN main:{_MAIN}"
    reader.user.variables["LOGIN"] = login
    reader.replacements = {"sk-...": KEY, "gh repo create stats --private --source . --push": push}
    reader.shown_as[forge.url] = "https://github.com/you/stats"
    yield
    assert verdicts_of(reader) == ["pass", "pass", "pass", "answered"]
    assert git(reader.user.root / "stats", "status", "--short") == ""
    (opened,) = forge.pull_requests()
    assert "//" not in git(forge.clone(reader.user.root / "clone"), "show", f"origin/{opened.head_branch}:stats.py")


def connect_a_model(reader):
    reader.script.pages["/models"] = {"data": [{"id": "qwen3-coder", "max_model_len": 131072}]}
    reader.replacements = {"http://localhost:8000/v1": reader.script.url, "=unused": f"={KEY}"}
    reader.shown_as[reader.script.url] = "http://localhost:8000/v1"
    yield
    assert [request.body["model"] for request in reader.script.of("doctor")] == ["qwen3-coder"]


def fix_a_bug(reader):
    wrong = "\n\ndef test_half():\n    assert mean([1, 2]) == 1\n"
    reader.user.commit({"tests/test_stats.py": PROJECT["tests/test_stats.py"] + wrong})
    edits = call("edit_file", path="stats.py", old_string="// len", new_string="/ len")
    edits += call("edit_file", path="tests/test_stats.py", old_string="== 1\n", new_string="== 1.5\n")
    finish = call("finish", summary="mean() now divides exactly. test_half expected the rounded result.")
    reader.script.steps["solver"] = [edits + finish, finish]
    yield
    assert (verdicts_of(reader), stats(reader)) == (["pass"], FIXED)


def check_another_agent(reader):
    write(reader.user.repo, {"stats.py": FIXED})
    add_a_test = f"git switch -qc fix; printf {shlex.quote(_test_of('mean'))} >tests/test_mean.py; git add ."
    reader.replacements = {"resolve verify --base": f"{add_a_test}; git commit -qm Fix; resolve verify --base"}
    yield
    assert verdicts_of(reader) == ["unverified", "pass", "pass"]
    assert "resolve hook" in (reader.user.repo / ".claude/settings.json").read_text()


def run_in_ci(reader):
    workflows = {block.path: block.text for block in Page(DOCS / "guide/run-in-ci.md").blocks if block.path}
    reader.user.commit(workflows)
    git(reader.user.repo, "update-ref", _MAIN, "HEAD")
    _commit_a_fix_on_a_branch(reader)
    yield
    assert verdicts_of(reader) == ["pass"]
    assert "test_half" in (reader.user.repo / "junit.xml").read_text()
    # Each job is that of an example, which is linted and run against a fake of GitHub.
    for text, example in zip(workflows.values(), ("verify-pull-request", "solve-issue"), strict=True):
        ((name, job),) = yaml.safe_load(text)["jobs"].items()
        tested = yaml.safe_load((DOCS / f"examples/{example}.yml").read_text())["jobs"][name]
        assert (job["permissions"], job["steps"]) == (tested["permissions"], tested["steps"])


def leave_it_running(reader):
    reader.script.steps["solver"] = [_solve]
    yield
    assert (verdicts_of(reader), stats(reader)) == (["pass"], STATS)


def serve_a_team(reader):
    url, in_the_background = _own_server(reader)
    reader.script.steps["solver"] = [_solve]
    (reader.user.root / "code").mkdir()
    reader.replacements = {
        "--root ~/code": f"--root ~/code {in_the_background}",
        "--scope submit": "--scope submit --json >~/token.json",
        "YOUR-TOKEN": """$(python -c 'import json; print(json.load(open(0))["token"])' <~/token.json)""",
        "export RESOLVE_SERVER": "unset OPENAI_API_KEY RESOLVE_MODEL; export RESOLVE_HOME=~/own RESOLVE_SERVER",
        TEAM_SERVER: url,
    }
    yield
    assert [(run["verdict"], run["started_by"]) for run in reader.runs()] == [("pass", "developer")]
    assert stats(reader) == FIXED


def common_errors(reader):
    url, in_the_background = _own_server(reader)
    unanswered = reader.enter_context(socket.socket())  # It holds a port, and does not listen.
    unanswered.bind(("127.0.0.1", 0))
    silent = f"127.0.0.1:{unanswered.getsockname()[1]}"
    no_docker = f"{reader.user.root}/docker.sock"
    causes = {
        'resolve "Fix mean()"': "env -u RESOLVE_MODEL -u OPENAI_API_KEY -u OPENAI_BASE_URL",
        "resolve demo": f"RESOLVE_HOME=~/new DOCKER_HOST=unix://{no_docker}",
        'resolve "Fix the rounding"': "OPENAI_API_KEY=sk-wrong-0123456789",
        "resolve models": f"OPENAI_BASE_URL=http://{silent}/v1",
        "resolve apply\n": "sed -i 's,// len(values),// max(len(values)\\, 1),' stats.py;",
        "resolve apply --pr": "git checkout --quiet stats.py;",
        "resolve init --check": "sed -i '1i import numpy' stats.py;",
        "resolve runs list": f"resolve serve {in_the_background} >/dev/null; RESOLVE_TOKEN=wrong",
    }
    reader.replacements = {command: f"{cause} {command}" for command, cause in causes.items()} | {TEAM_SERVER: url}
    reader.user.variables["RESOLVE_MODEL"] = "openai/qwen3-coder"
    reader.shown_as = {
        no_docker: "/var/run/docker.sock",
        silent: "localhost:8000",
        reader.script.url: "http://localhost:8000/v1",
        **reader.shown_as,
    }
    yield
    assert verdicts_of(reader)[-1] == "pass"
