"""Commands about the work: reading, deciding, accepting and taking back."""

import re

from resolve.core.approvals import ApprovalRequest, Decision
from resolve.core.errors import ConflictError, NotFoundError, UsageError
from resolve.core.options import ROLE_MODELS
from resolve.core.role import Plan, PlanStep
from resolve.core.text import join_names, one_line, pluralize
from resolve.reports.figures import spend
from resolve.reports.outcome import size_of
from resolve.runs import control, rollback
from resolve.tui.cards import Card
from resolve.tui.controller import SessionController

_OPEN_FILES = 20
_LISTED = 12
_MAX_STEPS = 30
_UNDOING = "/rollback undo takes this back."


def diff(desk: SessionController, path: str) -> None:
    changes, diffs, path = desk.bench.changes(desk.session), desk.bench.diffs(desk.session), path.removeprefix("@")
    if not (files := [file for file in changes.files if path in ("", file.path)]):
        return desk.tell(f"There is no change to {path}." if path else "There are no changes to accept.")
    cards = [Card("note", changes.warning, "yellow")] * bool(changes.doubts)
    for file in files:
        concerns = [*file.concerns, *["It is not in the plan."] * (file.path in desk.state.unplanned)]
        body = [(each, "yellow") for each in concerns]
        title, text = f"{file.path}  {size_of(file)}", diffs.get(file.path, "")
        cards.append(Card("edit", title, "bold", text, is_diff=True, is_open=len(files) <= _OPEN_FILES, body=body))
    return desk.surface.page(f"Not yet accepted: {pluralize(len(files), 'file')}", cards)


def accept(desk: SessionController, _: str) -> None:
    desk.require_idle()
    changes = desk.bench.accept(desk.session)
    names = join_names([file.path for file in changes.files]) or "nothing that you lacked"
    warning = [(changes.warning, "yellow")] * bool(changes.doubts)
    desk.tell(f"Accepted into your files: {names}", "green", [*warning, ("/undo takes it back.", "dim")])
    desk.look_at_files()


def undo(desk: SessionController, _: str) -> None:
    desk.require_idle()
    names = join_names([file.path for file in desk.bench.undo(desk.session).files])
    desk.tell(f"Taken off your files: {names}", "green", [("The work is still here to /accept.", "dim")])
    desk.look_at_files()


def approve(desk: SessionController, word: str) -> None:
    if word not in ("", "ack"):
        raise UsageError("/approve takes only `ack`")
    if _request(desk).risk == "high" and not word:
        raise UsageError("The risk is high", "To acknowledge that and approve, send: ack")
    _decide(desk, Decision(decision="approve", ack=bool(word)))


def deny(desk: SessionController, why: str) -> None:
    _decide(desk, Decision(decision="deny", comment=why[: control.MAX_WORDS]))


def plan(desk: SessionController, steps: str) -> None:
    """A step whose words are unchanged keeps its files. Edited steps are done in the order given."""
    request = _request(desk)
    if not (proposed := request.plan):
        raise ConflictError("What waits is not a plan")
    if not steps:
        desk.tell("Edit the steps, one a line (Ctrl-J adds a line). Enter approves them.", "dim")
        return desk.surface.draft("\n".join(["/plan", *(" ".join(step.goal.split()) for step in proposed.steps)]))
    goals = [line.strip() for line in steps.splitlines() if line.strip()]
    if len(goals) > _MAX_STEPS:
        desk.surface.draft(f"/plan\n{steps}")
        raise UsageError(f"A plan has at most {_MAX_STEPS} steps")
    files = {" ".join(step.goal.split()): step.files for step in proposed.steps}
    edited = Plan(**dict(proposed) | {"steps": [PlanStep(goal=goal, files=files.get(goal, ())) for goal in goals]})
    return _decide(desk, Decision(decision="approve", ack=True, plan=edited))  # who edits a plan has read it


def stop(desk: SessionController, _: str) -> None:
    """What was never approved does not stay in the session's files."""
    attendant, runs = desk.last_run(), desk.bench.runs
    if not attendant.is_active:
        raise ConflictError("Nothing is running")
    desk.stop()
    if (result := runs.cached_result(attendant.run_id)).status == "waiting":
        with control.attending(runs, attendant.run_id):
            for request in result.reviews:
                control.decide(runs, attendant.run_id, request.review, Decision(decision="deny"))
            control.cancel(runs, attendant.run_id)
        attendant.catch_up()


def carry_on(desk: SessionController, words: str) -> None:
    desk.require_idle()
    attendant = desk.last_run()
    if not desk.bench.runs.cached_result(attendant.run_id).resumable:
        raise ConflictError("The last run has finished", "Send a message, or /rollback first.")
    options = desk.settle()
    if words:
        control.say(desk.bench.runs, attendant.run_id, words)
    changeable = {"model", *ROLE_MODELS, "fallback_model", "tools_off", "max_steps", "max_tokens", "max_cost"}
    attendant.start(options.model_dump(include=changeable))


def roll_back(desk: SessionController, point: str) -> None:
    """`N` is a checkpoint of the last message, and `mN` is how things stood before a message."""
    if not point:
        return _list_points(desk)
    opened, runs = desk.bench.show(desk.session), desk.bench.runs
    if point == "undo" and opened.can_undo_rollback and not desk.rolled_back_within_run:
        desk.require_idle()
        desk.show(desk.bench.undo_roll_back(desk.session))
        return desk.tell("The rollback is undone.", "green")
    if found := re.fullmatch(r"m(\d{1,6})", point):
        if not 0 < int(found[1]) <= len(opened.turns):
            raise NotFoundError(f"There is no message {point}", "/rollback lists them.")
        desk.require_idle()
        turn = opened.turns[int(found[1]) - 1]
        desk.show(rolled_back := desk.bench.roll_back(desk.session, turn.run_id))
        details = [(f"{rolled_back.notice} {_UNDOING}", "dim")]
        return desk.tell(f"Back to before: {one_line(turn.result.task, 60)}", "green", details)
    attendant = desk.last_run()
    numbers = [str(each.number) for each in rollback.checkpoints(runs.load(attendant.run_id))]
    if point not in (*numbers, "undo"):
        raise NotFoundError(f"There is no checkpoint {point[:40]}", "/rollback lists them.")
    desk.stop()
    try:
        result = rollback.roll_back(runs, attendant.run_id, point)
        desk.rolled_back_within_run = point != "undo"
    finally:
        attendant.catch_up()
        if runs.cached_result(attendant.run_id).reviews:
            attendant.start(None)
    going_on = "/continue [words] goes on from here. " * (result.resumable and not result.reviews)
    title = "The rollback is undone." if point == "undo" else f"Back at checkpoint {point}, files and conversation."
    return desk.tell(title, "green", [(going_on + _UNDOING, "dim")] * (point != "undo"))


def cost(desk: SessionController, _: str) -> None:
    opened = desk.bench.show(desk.session)
    body = [(f"The last message: {spend(turn.result.usage)}", "") for turn in opened.turns[-1:]]
    body += [("The model's price is not known.", "dim")] * opened.cost.has_unpriced_calls
    desk.tell(f"This session: {spend(opened.cost)}", body=body)


def _list_points(desk: SessionController) -> None:
    turns = desk.bench.show(desk.session).turns
    if not turns:
        raise UsageError("There is nothing to roll back yet")
    points = rollback.checkpoints(desk.bench.runs.load(desk.attendant.run_id)) if desk.attendant else []
    rows = [(f"{f'm{n}':4}  before: {one_line(turn.result.task, 36)}", "") for n, turn in enumerate(turns, 1)]
    rows += [
        (f"{each.number:<4}  {each.label}" + " (rolled back)" * (not each.is_current), "" if each.is_current else "dim")
        for each in points
    ]
    if len(rows) > _LISTED:
        desk.surface.page("Choose with /rollback N", [Card("note", "", body=rows)])
    else:
        desk.tell("Choose with /rollback N", "bold", rows)


def _request(desk: SessionController) -> ApprovalRequest:
    if not (request := desk.state.pending):
        raise ConflictError("Nothing is waiting for you")
    return request


def _decide(desk: SessionController, decision: Decision) -> None:
    review, attendant = _request(desk).review, desk.last_run()
    control.decide(desk.bench.runs, attendant.run_id, review, decision)
    attendant.catch_up()
