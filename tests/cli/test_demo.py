"""`resolve demo`, with settings that its recording cannot serve."""

import pytest

pytestmark = pytest.mark.any_sandbox


def test_a_configured_judge_takes_no_part_in_the_replay(user):
    user.configure("judge = true\nauto_continue = 1")
    done = user.resolve("demo", "--json", "--no-guard", "--check", "false", "--max-rounds", "1")
    assert {event.by for event in user.events(done, "continuation")} == {"rule"}
