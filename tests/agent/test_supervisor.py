"""Rules for commands, the plan's floor, and the fold of rollbacks."""

from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.agent.supervisor import Forbidden, Supervisor
from resolve.core import events
from resolve.core.changes import FileChange
from resolve.core.conversation import Conversation
from resolve.core.options import Options
from resolve.core.run import Run

RULES = [
    {"command": "make *", "action": "allow"},
    {"command": "make deploy*", "action": "ask"},
    {"command": "git push*", "action": "stop"},
]


def run_of(*later, **options):
    history = [events.RunStarted(task="", repo="", options=Options(**options)), *later]
    return Run.fold([event.model_copy(update={"seq": seq}) for seq, event in enumerate(history, 1)])


def request_after(run, risk, command=None):
    file = FileChange(path="a", added=1, removed=0, risk=risk, change="modified")
    checkpoints = SimpleNamespace(differing=lambda *_: ["a"], diff=lambda *_: "")
    return Supervisor(run, checkpoints, lambda *_: [file]).after_edit(Conversation("s", "solver"), "new", command)


@pytest.mark.parametrize("command", ["git push", "cd x && git  push -f", "echo $(git push)", "make a\ngit push"])
def test_any_part_of_a_command_can_stop_the_run(command):
    with pytest.raises(Forbidden, match="git push"):
        Supervisor(run_of(rules=RULES), None, None).before_command(Conversation("s", "solver"), "1", command)


@pytest.mark.parametrize(
    ("command", "is_allowed"),
    [("make a", True), ("make a 2>&1 && make b", True), ("make a; rm b", False), ("make `rm b`", False)],
)
def test_a_command_is_allowed_only_as_a_whole(command, is_allowed):
    assert (request_after(run_of(rules=RULES, ask="high"), "high", command) is None) == is_allowed


def test_a_plan_can_raise_a_risk_and_never_lower_one():
    def planned(risk):
        return run_of(events.Planned(steps=[{"goal": "g"}], risk=risk), ask="high")

    assert request_after(planned("high"), "low").risk == request_after(planned("low"), "high").risk == "high"
    assert request_after(planned("medium"), "medium") is None


@given(st.lists(st.none() | st.floats(0, 1, exclude_max=True), max_size=20))
def test_a_rollback_gives_the_work_as_it_was_and_keeps_the_spend(moves):
    run, states = run_of(events.Prepared(base="base", prefix="", commit=None, image="", left_out=())), {}

    def record(event):
        states[run.last.seq] = run.head, run.checkpoints, list(run.said)
        run.apply(event.model_copy(update={"seq": run.last.seq + 1}))

    for number, move in enumerate(moves):
        record(events.Usage(model="m"))
        if move is None:
            record(events.Checkpoint(checkpoint=str(number)))
            record(events.UserMessage(text=str(number)))
        else:
            record(events.RolledBack(to=(to := 2 + int(move * (run.last.seq - 1)))))
            assert (run.head, run.checkpoints, run.said) == states[to]
    assert run.spend.model_calls == len(moves)
    assert Run.fold(run.history).result() == run.result()
