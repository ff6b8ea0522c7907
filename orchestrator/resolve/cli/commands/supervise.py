"""`resolve runs approve`, `deny`, `say`, `checkpoints` and `rollback`."""

from argparse import Namespace
from pathlib import Path

from resolve.app import App
from resolve.cli.approvals import parsed_plan
from resolve.cli.io import print_json, say, show
from resolve.config.files import read_text
from resolve.core.approvals import Decision
from resolve.core.result import Result
from resolve.core.text import fix_surrogates, one_line, pluralize
from resolve.runs import control, rollback


def approve_action(arguments: Namespace) -> int:
    plan = parsed_plan(read_text(Path(arguments.plan)), arguments.plan) if arguments.plan else None
    return _decide(arguments, Decision(decision="approve", ack=arguments.ack, plan=plan), "Approved.")


def deny_action(arguments: Namespace) -> int:
    comment = fix_surrogates(arguments.comment)[: control.MAX_WORDS]
    return _decide(arguments, Decision(decision="deny", comment=comment), "Denied.")


def say_action(arguments: Namespace) -> int:
    runs = App().runs
    result = control.say(runs, runs.find(arguments.run), fix_surrogates(arguments.text))
    return _report(arguments, result, "It will hear that at its next step.")


def checkpoints_action(arguments: Namespace) -> int:
    runs = App().runs
    points = rollback.checkpoints(runs.load(runs.find(arguments.run)))
    if arguments.json:
        print_json(rollback.RollbackPoints(checkpoints=points).model_dump(mode="json"))
        return 0
    for each in points:
        label = one_line(each.label, 70) + "  (rolled back)" * (not each.is_current)
        show(f"{each.number:>4}  {each.checkpoint[:8]}  {each.time.astimezone():%H:%M:%S}  {label}")
    return 0


def rollback_action(arguments: Namespace) -> int:
    runs = App().runs
    result = rollback.roll_back(runs, runs.find(arguments.run), arguments.checkpoint)
    undo = f"`resolve runs rollback {result.run_id} undo` takes this back."
    return _report(arguments, result, f"Its patch now changes {pluralize(len(result.files), 'file')}; {undo}")


def _decide(arguments: Namespace, decision: Decision, done: str) -> int:
    runs = App().runs
    return _report(arguments, control.decide(runs, runs.find(arguments.run), arguments.review, decision), done)


def _report(arguments: Namespace, result: Result, done: str) -> int:
    if arguments.json:
        print_json(result.model_dump(mode="json"))
    elif result.reviews:
        waiting = pluralize(len(result.reviews), "request")
        say(f"{done} Still waiting: {waiting}; see `resolve runs show {result.run_id}`.")
    elif result.resumable and not control.is_attended(App().runs, result.run_id or ""):
        say(f"{done} To go on: resolve runs resume {result.run_id}")
    else:
        say(done)
    return 0
