"""Compaction of a long conversation, with real HTTP and SQLite."""

import json
from itertools import pairwise

import pytest

from resolve.core.errors import ContextFullError
from tests.support.model import FINISH, Say, Script, call, refusal
from tests.support.turns import in_order

FULL = refusal(400, "context_length_exceeded", "Too long.")


def test_old_output_is_masked_in_batches_so_that_the_prefix_mostly_stays(take):
    script = Script(solver=[*(call("echo", text=f"{n:04}", times=2000) for n in range(40)), FINISH])
    take(script)
    sent = [request.messages for request in script.requests]
    assert sum(after[: len(before)] != before for before, after in pairwise(sent)) == 2
    results = [message["content"] for message in sent[-1] if message["role"] == "tool"]
    assert all(len(result) == 8000 for result in results[-10:])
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
    assert [message["role"] for message in script.requests[-1].messages[3:]] == ["assistant", "tool", "tool"]
