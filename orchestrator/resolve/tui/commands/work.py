"""Commands about the work: reading, deciding, accepting and taking back."""

import re
from contextlib import suppress

from resolve.core.approvals import ApprovalRequest, Decision
from resolve.core.errors import ConflictError, ForbiddenError, NotFoundError, UsageError
from resolve.core.options import ROLE_MODELS
from resolve.core.role import Plan, PlanStep
from resolve.core.text import join_names, one_line, pluralize
from resolve.reports.findings import text_of
from resolve.reports.formatting import Styled, format_size, format_spend
from resolve.runs import control, rollback
from resolve.sessions.records import SessionMessage
from resolve.sessions.rollback import roll_back_session, undo_session_rollback
from resolve.tui.cards import Card
from resolve.tui.completion import Choice, Picker
from resolve.tui.controller import SessionController

_MAX_EXPANDED_FILES = 20
_MAX_INLINE_ROWS = 12
_MAX_STEPS = 30
_UNDO_HINT = "/rollback undo takes this back."


def show_diff(controller: SessionController, path: str) -> None:
    changes, diffs = (
        controller.sessions.changes(controller.session_id),
        controller.sessions.diffs(controller.session_id),
    )
    path = path.removeprefix("@")
    files = [file for file in changes.files if path in ("", file.path)]
    if not files:
        controller.tell(f"There is no change to {path}." if path else "There are no changes to accept.")
        return
    cards = [Card("note", changes.warning, "yellow")] if changes.doubts else []
    is_open = len(files) <= _MAX_EXPANDED_FILES
    for file in files:
        body = [(concern, "yellow") for concern in file.concerns]
        if file.path in controller.state.unplanned:
            body.append(("It is not in the plan.", "yellow"))
        title, diff = f"{file.path}  {format_size(file)}", diffs.get(file.path, "")
        cards.append(Card("edit", title, "bold", diff, is_diff=True, is_open=is_open, body=body, path=file.path))
    controller.screen.page(f"Not yet accepted: {pluralize(len(files), 'file')}", cards)


def accept(controller: SessionController, _: str) -> None:
    if controller.state.pending:
        raise ConflictError(
            "/accept writes finished work to your files", "To answer the request, use /approve or /deny."
        )
    controller.require_idle()
    changes = controller.sessions.accept(controller.session_id)
    names = join_names([file.path for file in changes.files]) or "they had these changes already"
    warning = [(changes.warning, "yellow")] if changes.doubts else []
    controller.tell(f"Accepted into your files: {names}", "green", [*warning, ("/undo takes it back.", "dim")])
    controller.refresh_files()


def sign_off(controller: SessionController, name: str) -> None:
    """Accepts a sign-off of the last message, or `all`. With no name, lists them and drafts the line for the first."""
    controller.require_idle()
    follower, result = controller.require_follower(), controller.state.result
    if not (result and result.acceptable_sign_offs):
        raise ConflictError("The last message has no sign-off to accept")
    ids = [finding.id for finding in result.acceptable_sign_offs]
    if name:
        chosen = ids if name == "all" and name not in ids else [name]
        follower.client.accept(follower.run_id, chosen, result.checkpoint)
        return follower.catch_up()
    rows = [row for each in result.acceptable_sign_offs for row in ((each.id, "cyan"), (f"  {text_of(each)}", ""))]
    _show_choices(controller, "Accept with /signoff ID, or /signoff all", rows)
    return controller.screen.draft(f"/signoff {ids[0]}")


def undo(controller: SessionController, _: str) -> None:
    controller.require_idle()
    try:
        undone = controller.sessions.undo(controller.session_id)
    except UsageError as error:
        if controller.state.files and not controller.sessions.store.show(controller.session_id).can_undo:
            cause = "/undo takes an accept off your files, and these changes have not been accepted"
            raise ConflictError(cause, "To discard them, use /rollback.") from error
        raise
    names = join_names([file.path for file in undone.files])
    controller.tell(f"Taken off your files: {names}", "green", [("The work is still here to /accept.", "dim")])
    controller.refresh_files()


def approve(controller: SessionController, word: str) -> None:
    if word not in ("", "ack"):
        raise UsageError("/approve takes only `ack`")
    if _require_request(controller).risk == "high" and not word:
        raise UsageError("The risk is high", "To acknowledge that and approve, send: ack")
    _decide(controller, Decision(decision="approve", ack=bool(word)))


def deny(controller: SessionController, why: str) -> None:
    _decide(controller, Decision(decision="deny", comment=why[: control.MAX_MESSAGE_CHARACTERS]))


def edit_plan(controller: SessionController, steps: str) -> None:
    """Approves the waiting plan with these steps, in this order. A step whose words are unchanged keeps its files."""
    proposed = _require_request(controller).plan
    if not proposed:
        raise ConflictError("The request that is waiting is not a plan", "Approve or deny it.")
    if not steps:
        controller.tell("Edit the steps, one a line (Ctrl-J adds a line). Enter approves them.", "dim")
        return controller.screen.draft("\n".join(["/plan", *(" ".join(step.goal.split()) for step in proposed.steps)]))
    goals = [line.strip() for line in steps.splitlines() if line.strip()]
    if len(goals) > _MAX_STEPS:
        controller.screen.draft(f"/plan\n{steps}")
        raise UsageError(f"A plan has at most {_MAX_STEPS} steps")
    files = {" ".join(step.goal.split()): step.files for step in proposed.steps}
    edited = Plan(**dict(proposed) | {"steps": [PlanStep(goal=goal, files=files.get(goal, ())) for goal in goals]})
    return _decide(controller, Decision(decision="approve", ack=True, plan=edited))  # Whoever edits a plan has read it.


def stop(controller: SessionController, _: str) -> None:
    """Stops the run, and denies what waits, so that nothing unapproved stays in the session's files."""
    if controller.state.shell:
        controller.stop()
        return
    follower = controller.require_follower()
    if not follower.is_active:
        raise ConflictError("Nothing is running")
    controller.stop()
    client, run_id = follower.client, follower.run_id
    result = client.cached_result(run_id)
    if result.status == "waiting" or (client.server and result.reviews):
        try:
            client.cancel(run_id)  # This comes first, because a server would go on after the last denial.
            with suppress(ForbiddenError):  # The session keeps only what was approved, with or without a denial.
                for request in result.reviews:
                    client.decide(run_id, request.review, Decision(decision="deny"))
        finally:
            follower.catch_up()


def resume(controller: SessionController, words: str) -> None:
    controller.require_idle()
    follower = controller.require_follower()
    result = follower.client.cached_result(follower.run_id)
    if result.is_under_way:  # The workbench had lost its server.
        follower.start(None)
        return
    if not result.resumable:
        controller.screen.draft(words)
        raise ConflictError("The last run has finished", "To follow it up, send a message without /continue.")
    options = controller.resolve_options()
    if words:
        follower.client.say(follower.run_id, words)
    changeable = {"model", *ROLE_MODELS, "fallback_model", "tools_off", "max_steps", "max_tokens", "max_cost"}
    changeable |= {"ask"} & controller.flags.keys()
    follower.start(options.model_dump(include=changeable, exclude_unset=bool(controller.server)))


def roll_back(controller: SessionController, point: str) -> None:
    """Goes back to `N`, a checkpoint of the last run, or to before the message `mN`. With no point, lists them."""
    if not point:
        _list_rollback_points(controller)
        return
    session = controller.sessions.store.show(controller.session_id)
    if point == "undo" and session.can_undo_rollback and not controller.rolled_back_within_run:
        controller.require_idle()
        controller.show(undo_session_rollback(controller.runs, session.id))
        controller.tell("The rollback is undone.", "green")
    elif match := re.fullmatch(r"m(\d{1,6})", point):
        if not 0 < int(match[1]) <= len(session.turns):
            raise NotFoundError(f"There is no message {point}", "/rollback lists them.")
        _roll_back_message(controller, session.turns[int(match[1]) - 1])
    else:
        _roll_back_run(controller, point)


def show_cost(controller: SessionController, _: str) -> None:
    session = controller.sessions.store.show(controller.session_id)
    body = []
    if session.turns:
        body.append((f"The last message: {format_spend(session.turns[-1].result.usage)}", ""))
        if context := session.turns[-1].result.context:
            window = f" of the model's {context.window:,}" if context.window else ""
            body.append((f"The context holds {context.tokens:,} tokens{window}.", ""))
    if session.cost.has_unpriced_calls:
        body.append(("The model's price is not known.", "dim"))
    controller.tell(f"This conversation: {format_spend(session.cost)}", body=body)


def _roll_back_message(controller: SessionController, message: SessionMessage) -> None:
    controller.require_idle()
    session = roll_back_session(controller.runs, controller.session_id, message.run_id)
    controller.show(session)
    details = [(f"{session.notice} {_UNDO_HINT}", "dim")]
    controller.tell(f"Back to before: {one_line(message.result.task, 60)}", "green", details)


def _roll_back_run(controller: SessionController, point: str) -> None:
    follower, runs = controller.require_follower(), controller.runs
    numbers = [str(checkpoint.number) for checkpoint in rollback.checkpoints(runs.load(follower.run_id))]
    if point not in (*numbers, "undo"):
        raise NotFoundError(f"There is no checkpoint {point[:40]}", "/rollback lists them.")
    controller.stop()
    try:
        result = follower.client.roll_back(follower.run_id, point)
        controller.rolled_back_within_run = point != "undo"
    finally:
        follower.catch_up()
        if runs.cached_result(follower.run_id).reviews:
            follower.start(None)
    if point == "undo":
        controller.tell("The rollback is undone.", "green")
        return
    hint = _UNDO_HINT
    if result.resumable and not result.reviews:
        hint = f"/continue [words] continues from here. {hint}"
    controller.tell(f"Back at checkpoint {point}, files and conversation.", "green", [(hint, "dim")])


def _list_rollback_points(controller: SessionController) -> None:
    messages = controller.sessions.store.show(controller.session_id).turns
    if not messages:
        raise UsageError("There is nothing to roll back yet")
    choices = [Choice(f"m{number}", f"before: {one_line(each.result.task)}") for number, each in enumerate(messages, 1)]
    if controller.follower:
        for checkpoint in rollback.checkpoints(controller.runs.load(controller.follower.run_id)):
            note = checkpoint.label if checkpoint.is_current else f"{checkpoint.label} (rolled back)"
            choices.append(Choice(str(checkpoint.number), note))
    controller.screen.pick(Picker("Roll back to", "/rollback", choices[::-1]))


def _show_choices(controller: SessionController, title: str, rows: list[Styled]) -> None:
    if len(rows) > _MAX_INLINE_ROWS:
        controller.screen.page(title, [Card("note", "", body=rows)])
    else:
        controller.tell(title, "bold", rows)


def _require_request(controller: SessionController) -> ApprovalRequest:
    request = controller.state.pending
    if not request:
        has_work = controller.state.files and not controller.state.doing
        remedy = "/accept writes the changes to your files, and /rollback discards them." if has_work else ""
        raise ConflictError("Nothing is waiting for your approval", remedy)
    return request


def _decide(controller: SessionController, decision: Decision) -> None:
    review, follower = _require_request(controller).review, controller.require_follower()
    follower.client.decide(follower.run_id, review, decision)
    follower.catch_up()
