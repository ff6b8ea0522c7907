"""The loop with a model that is cut off, says nothing or repeats itself, with real HTTP and SQLite."""

import pytest

from tests.support.model import FINISH, Say, Script, call


@pytest.mark.parametrize("finish", ["length", "stop"])
def test_a_cut_call_is_never_run_and_is_asked_for_in_pieces_a_few_times(take, finish):
    def cut(request):
        return Say(calls=[("echo", '{"text": "' + "x" * request.position)], finish=finish)

    events = take(script := Script(solver=[cut, cut, cut, call("echo", text="whole"), cut]))
    assert "smaller pieces" in script.told("solver", 0)
    assert (len(script.requests), sum(event.type == "tool_call" for event in events)) == (8, 1)
    assert "hit the output limit" in events[-1].result["reason"]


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
