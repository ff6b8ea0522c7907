"""What the solver of a conversation's next message is sent of the earlier ones."""

import json
import signal

import pytest

from resolve.adapters.store.event_log import SqlStore
from resolve.adapters.store.sqlite import SqliteDatabase
from tests.support.files import write
from tests.support.formats import AnthropicScript, ResponsesScript
from tests.support.model import FINISH, KEY, Say, Script, call, refusal, sh
from tests.support.service import JOB, serving
from tests.support.user import MEND, PROJECT, QUICK, TASK

pytestmark = pytest.mark.any_sandbox
ASK = ("--kind", "question", "--no-guard")
TOO_LONG = refusal(400, "context_length_exceeded", "This model's maximum context length was exceeded.")


@pytest.fixture
def script():
    with Script() as script:
        yield script


@pytest.fixture
def send(user, script):
    def send_message(steps, task, *options):
        """Sends a message, and returns its result and its solver's requests."""
        script.requests.clear()
        script.steps["solver"] = steps
        done = user.resolve("sessions", "send", "--json", *(options or ASK), task, script=script)
        return done.json, script.of("solver")

    return send_message


def test_a_follow_up_keeps_the_real_messages_until_they_are_hidden_erased_or_dropped(user, script, send):
    user.commit(PROJECT | {"plans.txt": "Open in Lisbon.\n"})
    steps = [sh("cat *.txt"), Say("It says Lisbon, at `plans.txt:1` and not plans.txt:9.")]
    first, asked = send(steps, "What is planned?")
    assert [(each["start"], each["fault"]) for each in first["citations"]] == [(1, None), (0, "plans.txt has 1 line.")]
    assert first["context"] == {"tokens": 100, "window": None}

    write(user.repo, {"mine.md": "By hand.\n"})
    second, (opening, last) = send([MEND, FINISH], TASK, "--multi-agent", *QUICK)
    assert (second["verdict"], second["citations"]) == ("pass", [])
    assert opening.messages[: len(asked[-1].messages)] == asked[-1].messages
    assert "since you last worked. Read one again before you rely on it:\n- mine.md\n" in opening.news[-1]
    assert all("Open in Lisbon" not in request.text for request in script.requests if request.role != "solver")
    assert "Open in Lisbon" not in str(SqlStore(SqliteDatabase(user.home / "resolve.db")).events(second["run_id"]))
    assert "Open in Lisbon" in user.resolve("runs", "transcript", second["run_id"]).stdout

    third, (request,) = send([Say("No.")], "Anything else?")
    assert request.messages[: len(last.messages)] == last.messages
    assert "since you last worked" not in request.news[-1]
    _, (request,) = send([Say("No.")], "Do you agree?", *ASK, "--model", "openai/spare")
    assert {message["role"] for message in request.messages} == {"system", "user"}
    assert all(words in request.text for words in ("cat *.txt", "Open in Lisbon.", "return w * h"))

    for hiding in (("--exclude", "plans.*"), ("--holdout", user.root / "hidden")):
        write(user.root / "hidden", {"test_hidden.py": "def test_it():\n    pass\n"})
        copy = user.resolve("sessions", "save", "--session", first["session"], "--json").json["saved"]
        hidden, (request, *_) = send([Say("No.")], "And now?", "--session", copy, "--kind", "question", *hiding)
        assert "Lisbon" not in request.text
        assert "User: What is planned?\nOutcome: answered." in request.text
        assert user.resolve("sessions", "rollback", hidden["run_id"]).code == 0
    assert user.resolve("sessions", "open", first["session"]).code == 0

    assert user.resolve("runs", "rm", first["run_id"]).code == 0
    assert user.resolve("sessions", "rollback", third["run_id"]).code == 0
    _, (request,) = send([Say("No.")], "And then?")
    assert "(This message was removed.)" in request.text
    assert "return w * h" in str(request.messages)
    assert not any(words in request.text for words in ("Lisbon", "What is planned?", "Anything else?"))

    assert user.resolve("sessions", "clear").code == 0
    _, (request,) = send([Say("No.")], "At last?")
    assert [message["role"] for message in request.messages] == ["system", "user"]


@pytest.mark.parametrize(
    ("server", "api", "reasoning", "place"),
    [
        (ResponsesScript, "openai-responses", '"encrypted_content"', ("run",)),
        (AnthropicScript, "anthropic", '"thinking"', ("--workspace", "w")),
    ],
)
def test_each_format_gets_its_own_calls_and_reasoning_back(user, server, api, reasoning, place):
    user.commit(PROJECT | {"plans.txt": "Open in Lisbon.\n"})
    user.variables["WORK_KEY"] = KEY
    if "--workspace" in place:
        assert user.resolve("workspaces", "new", "w").code == 0

    def send(steps, *arguments):
        script.requests.clear()
        script.steps["solver"] = steps
        done = user.resolve(*arguments, "--json")
        assert not script.faults
        return done.json, script.of("solver")

    def history(request):
        return json.dumps(request.body.get("input") or request.body["messages"])

    with server() as script:
        user.configure(f'[providers.work]\nbase_url = "{script.url}"\nkey_env = "WORK_KEY"\napi = "{api}"')
        model = ("--model", "work/claude-opus-5" if api == "anthropic" else "work/gpt-5")
        _, asked = send([sh("cat plans.txt"), FINISH], *place, *model, *QUICK, "What is planned?")
        steps = [MEND, sh("rm tests/test_shapes.py") + FINISH]
        waiting, (opening, last) = send(steps, "continue", "--ask", "high", TASK)
        assert opening.messages[: len(asked[-1].messages)] == asked[-1].messages
        assert history(opening).count(f"{reasoning}:") == len(asked)

        assert user.resolve("runs", "cancel", waiting["run_id"]).code == 0
        mended, (request,) = send([FINISH], "continue", "Keep the test; fix it.")
        assert mended["verdict"] == "pass"
        assert request.messages[: len(last.messages)] == last.messages
        assert history(request).count(f"{reasoning}:") == len(asked) + 2
        assert "The user did not approve your last change" in request.text

        assert user.resolve("runs", "rm", waiting["run_id"]).code == 0
        _, (request, *_) = send([FINISH], "continue", "Is anything left?")
        assert "Open in Lisbon." in request.text
        assert "rm tests/test_shapes.py" not in history(request)

        _, (request, *_) = send([FINISH], "continue", "--model", "work/spare", "Do you agree?")
        assert reasoning not in history(request)
        assert "Open in Lisbon." in request.text
        _, (request, *_) = send([FINISH], "continue", *model, "And you?")
        assert "Do you agree?" in request.text


def test_a_run_that_was_stopped_or_left_waiting_is_recalled_with_every_call_answered(user, script, send):
    user.commit()
    script.steps["solver"] = [sh("echo $((6 * 7))") + sh("sleep 300") + MEND]
    process = user.start("sessions", "send", "--events", *QUICK, TASK, script=script)
    for line in process.stdout:
        if b'"tool_call"' in line and b"sleep 300" in line:
            break
    process.send_signal(signal.SIGINT)
    assert user.finish(process).code == 130

    waiting, (request,) = send([sh("rm tests/test_shapes.py") + FINISH], "No, do this.", *QUICK, "--ask", "high")
    answered, cut_off, not_run, outcome, _ = request.news
    assert "42" in answered
    assert ("cut off" in cut_off, "not run" in not_run, "interrupted" in outcome) == (True, True, True)

    assert waiting["status"] == "waiting"
    assert user.resolve("runs", "cancel", waiting["run_id"]).code == 0
    _, (request,) = send([Say("No.")], "Is it gone?")
    assert "The user did not approve your last" in request.text


def test_earlier_runs_are_masked_and_then_summarised_and_the_next_message_starts_from_there(user, send):
    user.commit()
    send([sh("seq 100000 101000"), Say("Many.")], "How many?")
    send([Say("Few.")], "How few?")

    def once_short(request):
        return TOO_LONG if "seq 100000" in str(request.messages) else Say("Some.")

    _, (whole, masked, summarised) = send([once_short], "And now?")
    assert ("100001" in whole.text, "100001" in masked.text) == (True, False)
    assert "User: How many?\nOutcome: answered. Many." in summarised.text
    _, (request,) = send([once_short], "And then?")
    assert request.messages[: len(summarised.messages)] == summarised.messages


def test_a_chat_turns_into_a_change_that_knows_it(user):
    user.commit(PROJECT | {"private.txt": "Not this.\n"})
    with Script(other=[Say("It adds, at shapes.py:2.")], solver=[MEND, FINISH]) as script:
        asked = user.resolve("chat", "--json", "--exclude", "private.txt", "Why is area() wrong?", script=script)
        assert user.resolve("continue", "--thread", "last", "--holdout", ".", "Fix that.", script=script).code == 2
        changed = user.resolve("continue", "--thread", "last", "--json", *QUICK, "Fix that.", script=script)
        assert changed.ending == (0, "pass")
        url = f"/v1/chat/threads/{asked.json['thread']}/change"
        with serving(user, script=script) as api:
            assert api.post(url, json=JOB | {"task": " "}).status_code in (400, 422)
            sent = api.post(url, json=JOB | {"task": "Fix that."})
            assert sent.status_code == 202, sent.text
            assert api.outcome(sent.json()["run_id"])["verdict"] == "pass"
            sessions = {row["id"] for row in api.get("/v1/sessions").json()["sessions"]}
    assert sessions == {changed.json["session"], sent.json()["result"]["session"]}
    for request in script.of("solver"):
        assert "User: Why is area() wrong?\nOutcome: answered. It adds, at shapes.py:2." in request.text
        assert "private.txt" not in request.text


def test_a_one_off_run_is_recalled_up_to_the_checkpoint_that_it_was_rolled_back_to(user, script):
    user.commit()
    script.steps["solver"] = [MEND, call("write_file", path="notes.md", content="Regretted.\n"), FINISH]
    run_id = user.resolve("--json", "--max-rounds", "1", *QUICK, TASK, script=script).json["run_id"]
    assert user.resolve("runs", "rollback", run_id, "1").code == 0
    script.requests.clear()
    script.steps["solver"] = [FINISH]
    assert user.resolve("continue", "--json", "That is enough.", script=script).ending == (0, "pass")
    request = script.of("solver")[0]
    assert [each["function"]["name"] for message in request.messages for each in message.get("tool_calls", ())] == [
        "edit_file"
    ]
    assert "The user rolled your work back to this point." in request.text
    assert "since you last worked" not in request.text
