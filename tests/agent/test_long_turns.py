"""The loop through a provider's failures, a full window and a model that circles. Real HTTP and SQLite."""

import json
from itertools import pairwise

import pytest

from resolve.adapters.models.chat_completions import ChatCompletions
from resolve.adapters.models.endpoint import Endpoint
from resolve.adapters.models.refusals import is_passing, pause_asked
from resolve.core.errors import ContextFullError, ProviderError
from tests.support.model import FINISH, KEY, Say, Script, call, delta, refusal, stream
from tests.support.turns import Solver, in_order

FULL = refusal(400, "context_length_exceeded", "Too long.")


@pytest.fixture
def take(tmp_path):
    """Takes one turn against a script, and gives its events."""

    def taken(script, names=("first",)):
        solver = Solver(tmp_path)
        with script:
            solver.take(*(ChatCompletions(f"openai/{name}", Endpoint(script.url, KEY, "KEY", "URL")) for name in names))
        return solver.events

    return taken


def test_passing_failures_are_waited_out_as_long_as_the_server_asks(take):
    slow_down = refusal(429, "rate_limit_exceeded", "Slow down.", Retry_After="1")
    inside = stream({"error": {"type": "overloaded_error", "message": "Busy."}})
    heard = take(script := Script(solver=in_order(slow_down, inside, stream(delta(content="Half"), drop=True), FINISH)))
    notes = [event.text for event in heard if event.type == "note"]
    assert (len(notes), heard[-1].ending) == (3, "finish")
    assert notes[0].endswith("Trying again in 1.0 s.")
    assert script.requests[1].waited > 0.9


def test_a_refusal_for_good_is_not_retried_but_a_fallback_takes_over(take):
    def answer(request):
        return refusal(429, "insufficient_quota", "No credit.") if request.body["model"] == "first" else FINISH

    heard = take(script := Script(solver=[answer]), ("first", "second"))
    assert [request.body["model"] for request in script.requests] == ["first", "second"]
    assert [event.model for event in heard if event.type == "usage"] == ["openai/second"]


def test_a_wait_of_hours_is_left_to_the_user(take):
    script = Script(solver=[refusal(503, "server_is_overloaded", "Busy.", Retry_After="86400")])
    with pytest.raises(ProviderError, match="Busy"):
        take(script)
    assert len(script.requests) == 1


def test_the_servers_advice_is_read():
    assert pause_asked({"retry-after-ms": "250", "retry-after": "9"}) == 0.25
    assert pause_asked({"retry-after": "Fri, 01 Jan 2100 00:00:00 GMT"}) > 10**6
    assert [pause_asked({"retry-after": odd}) for odd in ("soon", "nan", "-1")] == [0, 0, 0]
    assert is_passing(400, {"x-should-retry": "true"}, b"")
    assert not is_passing(500, {"x-should-retry": "false"}, b"")


def test_old_output_is_masked_in_batches_so_that_the_prefix_mostly_stays(take):
    script = Script(solver=[*(call("echo", text=f"{n:04}", times=2000) for n in range(40)), FINISH])
    take(script)
    sent = [request.messages for request in script.requests]
    assert sum(after[: len(before)] != before for before, after in pairwise(sent)) == 2
    assert all(len(each["content"]) == 8000 for each in [each for each in sent[-1] if each["role"] == "tool"][-10:])
    assert len(json.dumps(sent[-1])) < 150_000


def test_a_full_window_is_masked_then_summarised_and_keeps_the_task(take):
    replies = iter([*(call("echo", text=f"{n:04}" * 150, times=5) for n in range(30)), FINISH])
    script = Script(
        solver=[lambda request: FULL if len(json.dumps(request.messages)) > 12_000 else next(replies)],
        other=[Say("So far, echoes.")],
    )
    assert take(script)[-1].ending == "finish"
    assert script.requests[-1].text.startswith("Work.\nThe task.\nYour earlier steps, in short:\nSo far, echoes.")
    assert "0029" * 750 in script.requests[-1].text


def test_a_window_that_nothing_fits_is_a_clear_error(take):
    with pytest.raises(ContextFullError, match="larger window"):
        take(Script(solver=[call("echo", text="x", times=999), FULL], other=[Say("Little.")]))


def test_a_compaction_never_parts_the_calls_of_one_reply_from_their_results(take):
    pair = [call("echo", text="a" * 900) + call("echo", text=str(n) * 900) for n in range(2)]
    script = Script(solver=in_order(*pair, FULL, FULL, FINISH), other=[Say("Little.")])
    assert take(script)[-1].ending == "finish"
    assert [each["role"] for each in script.requests[-1].messages[3:]] == ["assistant", "tool", "tool"]


@pytest.mark.parametrize("finish", ["length", "stop"])
def test_a_cut_call_is_never_run_and_is_asked_for_in_pieces_a_few_times(take, finish):
    def cut(request):
        return Say(calls=[("echo", '{"text": "' + "x" * request.position)], finish=finish)

    heard = take(script := Script(solver=[cut, cut, cut, call("echo", text="whole"), cut]))
    assert "smaller pieces" in script.told("solver", 0)
    assert (len(script.requests), sum(event.type == "tool_call" for event in heard)) == (8, 1)
    assert "hit the output limit" in heard[-1].result["reason"]


def test_a_model_that_says_nothing_is_told_and_then_stopped(take):
    assert take(script := Script(solver=[Say()]))[-1].ending == "stuck"
    assert (len(script.requests), script.told("solver", 0)) == (3, "Reply with a tool call. To end, call finish.")


def test_chat_completions_leave_the_replys_allowance_to_the_server(take):
    take(script := Script())
    assert not {"max_tokens", "max_completion_tokens"} & script.requests[0].body.keys()


@pytest.mark.parametrize("period", [1, 2, 5])
def test_a_model_that_circles_is_warned_once_and_then_stopped(take, period):
    script = Script(solver=[lambda request: call("echo", text=str(request.position % period))])
    assert take(script)[-1].ending == "stuck"
    assert (len(script.requests), script.requests[-1].text.count("You are repeating")) == (period + 8, 1)


def test_one_that_repeats_a_step_between_new_ones_is_left_alone(take):
    steps = [step for n in range(15) for step in (call("echo", text="test"), call("echo", text=str(n)))]
    assert take(script := Script(solver=[*steps, FINISH]))[-1].ending == "finish"
    assert "You are repeating" not in script.requests[-1].text
