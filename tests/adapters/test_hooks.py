"""Hooks, from the configuration to a real shell and a real server."""

import hashlib
import hmac
import json
import os
import socket
from pathlib import Path

import pytest

from resolve.app import App
from resolve.config.load import grant_trust, load_config
from resolve.core.errors import UsageError
from tests.support.histories import finished, observed, stamped, started
from tests.support.receiver import SILENCE, Receiver
from tests.support.user import eventually


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("RESOLVE_HOME", str(tmp_path))
    monkeypatch.setenv("OTEL_SDK_DISABLED", "true")
    return tmp_path


def toml(*hooks):
    return "".join("[[hooks]]\n" + "".join(f"{key} = {json.dumps(it)}\n" for key, it in h.items()) for h in hooks)


def fire(*hooks, ending=None, repo=None):
    Path(os.environ["RESOLVE_HOME"], "config.toml").write_text(toml(*hooks))
    return observed(App().observers(load_config(repo)), stamped([started(), ending or finished()]))


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


def test_a_command_gets_the_result_as_data_and_no_key(home, monkeypatch):
    for name, value in {"OPENAI_API_KEY": "sk-of-a-model", "COPY": "sk-of-a-model", "RESOLVE_TOKEN": "tkn"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("MINE", "kept")
    ending = finished(task="$(touch ran) `touch ran` \0 é\nmore", summary="long " * 100_000)
    assert fire({"command": 'cat > got; env > env; echo "$RESOLVE_TEXT" > text'}, {"command": ":"}, ending=ending) == []
    assert json.loads((home / "got").read_bytes()) == ending.result.model_dump(mode="json")
    assert (home / "text").read_text() == "resolve run r1, pass: $(touch ran) `touch ran`   é\n"
    variables = (home / "env").read_text()
    assert {"MINE=kept", "RESOLVE_EVENT=finished", "RESOLVE_VERDICT=pass"} <= set(variables.splitlines())
    assert ("sk-of-a-model" in variables, "RESOLVE_TOKEN" in variables, (home / "ran").exists()) == (False,) * 3


@pytest.mark.parametrize(
    ("ending", "fired"),
    [
        (finished(), "end both"),
        (finished(status="error", verdict=None), "end both"),
        (finished(status="waiting", verdict=None), "wait both"),
        (started(), ""),
    ],
)
def test_each_fires_at_its_moments(home, ending, fired):
    (home / "log").touch()
    hooks = {"end": {"on": ["finished"]}, "wait": {"on": "waiting"}, "both": {}}
    assert fire(*({"command": f"echo {name} >> log"} | on for name, on in hooks.items()), ending=ending) == []
    assert (home / "log").read_text().split() == fired.split()


def test_a_failing_or_slow_command_is_named_and_the_next_still_runs(home, capfd):
    warnings = fire(
        {"command": "echo loud; echo no https://me:pw@chat.test/SECRET >&2; exit 7"},
        {"command": "sleep 600 & echo $! > pid; wait", "timeout": 2},
        {"command": "KEY=SECRET false"},
        {"command": "touch last"},
    )
    assert warnings == [
        "Hook 1 (echo) exited with 7: no https://chat.test.",
        "Hook 2 (sleep) was stopped after 2 s.",
        "Hook 3 (a command) exited with 1.",
    ]
    assert ((home / "last").exists(), *capfd.readouterr()) == (True, "", "")
    eventually(lambda: not is_running((home / "pid").read_text().strip()))


def test_a_webhook_is_signed_retried_and_mentions_nobody(monkeypatch):
    monkeypatch.setenv("HOOK_SECRET", "shared")
    ending = finished(task="<!channel> @everyone <@U1> [a](b) https://x.test\nsecond line")
    with Receiver(503, 204) as receiver:
        assert fire({"url": f"{receiver.url}/in", "secret_env": "HOOK_SECRET"}, ending=ending) == []
    first, post = receiver.posts
    assert (first.body, first.headers["X-Resolve-Delivery"]) == (post.body, post.headers["X-Resolve-Delivery"])
    assert post.headers["X-Resolve-Signature"] == "sha256=" + hmac.new(b"shared", post.body, hashlib.sha256).hexdigest()
    body = json.loads(post.body)
    text = body.pop("text")
    assert body == ending.result.model_dump(mode="json") | {"event": "finished"}
    assert text.startswith("resolve run r1, pass: ")
    assert [markup for markup in ("<", "@everyone", "@U1", "](", "://", "\n") if markup in text] == []


@pytest.mark.parametrize(
    ("status", "more", "posts", "problem"),
    [
        (500, {}, {3}, "answered 500"),
        (404, {}, {1}, "answered 404"),
        (307, {}, {1}, "answered 307, and redirects are not followed"),
        (SILENCE, {"timeout": 0.5}, {0, 1}, "was given up after 0.5 s"),
        (200, {"secret_env": "NEVER_SET"}, {0}, "was not sent, because NEVER_SET is not set"),
    ],
)
def test_a_webhook_that_fails_is_named_without_its_secrets(status, more, posts, problem):
    with Receiver(status) as receiver:
        url = receiver.url.replace("//", "//me:SECRET@") + "/SECRET?SECRET"
        assert fire({"url": url} | more) == [f"Hook 1 ({receiver.url}) {problem}."]
    assert len(receiver.posts) in posts


def test_a_webhook_that_is_down_is_named():
    with socket.socket() as unused:  # bound, so it is ours, and not listening
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        assert fire({"url": f"{url}/SECRET"}) == [f"Hook 1 ({url}) could not be reached (ConnectError)."]


def test_a_repositorys_hooks_need_trust_and_add_to_the_users(home):
    (repo := home / "repo").mkdir()
    (repo / "resolve.toml").write_text(toml({"command": "echo theirs >> log"}))
    fire({"command": "echo mine >> log"}, repo=repo)
    grant_trust(repo)
    fire({"command": "echo mine >> log"}, repo=repo)
    assert (home / "log").read_text().split() == ["mine", "mine", "theirs"]


@pytest.mark.parametrize(
    ("hook", "cause"),
    [
        ({}, "either `command` or `url`"),
        ({"command": "true", "url": "http://a.test/SECRET"}, "either `command` or `url`"),
        ({"url": "a.test/SECRET"}, "must begin with http"),
        ({"url": "http://a.test:port/SECRET"}, "must begin with http"),
        ({"command": "true", "on": ["done"]}, "'finished' or 'waiting'"),
        ({"command": "true", "secret_env": "A"}, "goes with `url`"),
        ({"comand": "true"}, "Did you mean `hooks.0.command`"),
    ],
)
def test_a_wrong_hook_is_refused(hook, cause):
    with pytest.raises(UsageError, match=cause) as refused:
        fire(hook)
    assert "SECRET" not in str(refused.value)
