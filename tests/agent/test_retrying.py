"""Retries and the fallback model, with real HTTP and SQLite."""

import pytest

from resolve.adapters.models.http_errors import is_transient, requested_pause
from resolve.core.errors import ProviderError
from tests.support.model import FINISH, Script, delta, refusal, stream
from tests.support.turns import in_order


def test_passing_failures_are_waited_out_as_long_as_the_server_asks(take):
    slow_down = refusal(429, "rate_limit_exceeded", "Slow down.", Retry_After="1")
    inside = stream({"error": {"type": "overloaded_error", "message": "Busy."}})
    events = take(
        script := Script(solver=in_order(slow_down, inside, stream(delta(content="Half"), drop=True), FINISH))
    )
    notes = [event.text for event in events if event.type == "note"]
    assert (len(notes), events[-1].ending) == (3, "finish")
    assert notes[0].endswith("Trying again in 1.0 s.")
    assert script.requests[1].waited > 0.9


def test_a_refusal_for_good_is_not_retried_but_a_fallback_takes_over(take):
    def answer(request):
        return refusal(429, "insufficient_quota", "No credit.") if request.body["model"] == "first" else FINISH

    events = take(script := Script(solver=[answer]), ("first", "second"))
    assert [request.body["model"] for request in script.requests] == ["first", "second"]
    assert [event.model for event in events if event.type == "usage"] == ["openai/second"]


def test_a_wait_of_hours_is_left_to_the_user(take):
    script = Script(solver=[refusal(503, "server_is_overloaded", "Busy.", Retry_After="86400")])
    with pytest.raises(ProviderError, match="Busy"):
        take(script)
    assert len(script.requests) == 1


def test_the_pause_that_the_server_asks_for_is_read():
    assert requested_pause({"retry-after-ms": "250", "retry-after": "9"}) == 0.25
    assert requested_pause({"retry-after": "Fri, 01 Jan 2100 00:00:00 GMT"}) > 10**6
    assert [requested_pause({"retry-after": odd}) for odd in ("soon", "nan", "-1")] == [0, 0, 0]


def test_the_server_may_say_whether_to_retry():
    assert is_transient(400, {"x-should-retry": "true"}, b"")
    assert not is_transient(500, {"x-should-retry": "false"}, b"")
