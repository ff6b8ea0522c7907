"""Rules for commands, the plan's floor, and the fold of rollbacks."""

from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.agent.supervisor import Forbidden, Supervisor, rule_for_command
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


def action_for(command):
    rule = rule_for_command(Options(rules=RULES).rules, command)
    return rule and rule.action


@pytest.mark.parametrize(
    "command",
    [
        "GIT_TRACE=1 git push",
        "for remote in a b; do git push $remote; done",
        "while ! git push; do :; done",
        "case a in a) git push;; esac",
        "if true; then (git push); fi",
        "f() { git push; }; f",
        "time { git push; }",
        'echo "$(git push)"',
        "export A=`git push`",
        "cat <(git push)",
        "sh -c 'cd a && git push'",
        "bash -euo pipefail -lc \"sh -c 'git push'\"",
        "conda run -n a bash -c 'make a && git push origin'",
        "eval git push",
        "trap 'git push' EXIT",
        "env -u A B=1 git push",
        "env -S 'git push'",
        "sudo -u me timeout -s KILL 5m nice git push",
        "timeout $T git push",
        "echo a | xargs -I {} -n 1 git push {}",
        "find . -name .git -execdir git push \\;",
        "/usr/bin/git push",
        "g\\it 'pu'\"sh\"",
        "git \\\n  push",
        "gi\\\nt push",
        "git >log push",
        "true\n\\git push",
        "sh <<'E'\ngit push\nE",
        "sh <<< 'git push'",
        "cat <<E\n$(git push)\nE",
        "cat <<E\n`git push`\nE",
        "cat <<E && git push\na\nE",
        "echo 'git push' | sh",
        "printf 'cd a\\ngit push' | sh",
        "c='git push'; $c",
        "echo ${a:-`git push`}",
        "echo `echo \\`git push\\``",
        "a | b | c\ngit push > log",
        "echo ') git push",
        pytest.param("$(" * 5000 + "git push" + ")" * 5000, id="deep"),
        pytest.param("eval " * 5000 + "git push", id="nested"),
        pytest.param("env " * 5000 + "git push", id="wrapped"),
        pytest.param(f"echo {'a' * 300_000}; A=1 git push", id="long"),
    ],
)
def test_a_rule_stops_a_command_however_it_is_written(command):
    assert action_for(command) == "stop"


@pytest.mark.parametrize(
    "command",
    [
        "grep -rE 'git pull|git push' .",
        "timeout 5 grep -r 'git push' .",
        "ls | xargs grep 'a; git push'",
        "sh -c \"grep 'a|git push' b\"",
        'git commit -m "é; git push"',
        "echo '$(git push)' \"\\$(git push)\"",
        "ls # ; git push",
        "cat >notes <<E\ngit push\nE",
        "cat >notes <<'E'\n$(git push) `git push`\nE",
        "echo 'legit push",
    ],
)
def test_a_rule_does_not_stop_a_mention_of_its_command(command):
    assert action_for(command) is None


@pytest.mark.parametrize("command", ["make 'a;b'", "(make a) | make b >log", "make a # why", "make $(make a)"])
def test_an_allow_covers_commands_that_all_match(command):
    assert action_for(command) == "allow"


@pytest.mark.parametrize(
    "command",
    [
        "",
        "PATH=. make a",
        "PATH=.; make a",
        "export PATH=.; make a",
        "for PATH in .; do make a; done",
        "make() { make a; }; make b",
        "env make a",
        "./make a",
        "sh -c 'make a'",
        "make a; >file",
        "(make a) >file",
        "{ make a; } >file",
        "make a & rm b",
        'make "$(rm b)"',
        "make a >$(rm b)",
        "make ${a:-`rm b`}",
        "make ${a#$(rm b)}",
        "make -f - <<E\na:\nE",
        "make -f - <<'E'\na:\nE",
        "make a\n\\rm b",
        "make a | make b | make c\nrm b > log",
        "make 'a",
        pytest.param(f"make {'a' * 300_000}", id="long"),
    ],
)
def test_an_allow_covers_nothing_else_that_the_shell_does(command):
    assert action_for(command) is None


def test_text_that_does_not_parse_still_asks():
    assert action_for("if ( A=1 make deploy") == "ask"


def test_a_plan_can_raise_a_risk_and_never_lower_one():
    def planned(risk):
        return run_of(events.Planned(steps=[{"goal": "g"}], risk=risk), ask="high")

    assert request_after(planned("high"), "low").risk == request_after(planned("low"), "high").risk == "high"
    assert request_after(planned("medium"), "medium") is None


@given(st.lists(st.none() | st.floats(0, 1, exclude_max=True), max_size=20))
def test_a_rollback_gives_the_work_as_it_was_and_keeps_the_spend(moves):
    run, states = run_of(events.Prepared(base="base", prefix="", commit=None, image="", left_out=())), {}

    def record(event):
        states[run.last.seq] = run.head, run.checkpoints, list(run.user_messages)
        run.apply(event.model_copy(update={"seq": run.last.seq + 1}))

    for number, move in enumerate(moves):
        record(events.Usage(model="m"))
        if move is None:
            record(events.Checkpoint(checkpoint=str(number)))
            record(events.UserMessage(text=str(number)))
        else:
            record(events.RolledBack(to=(to := 2 + int(move * (run.last.seq - 1)))))
            assert (run.head, run.checkpoints, run.user_messages) == states[to]
    assert run.spend.model_calls == len(moves)
    assert Run.fold(run.history).result() == run.result()
