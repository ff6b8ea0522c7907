"""The rows around the timeline: the task card, the changed files, the present step and the keys. Free of Textual."""

import time
from collections.abc import Sequence

from rich.cells import cell_len

from resolve.core.result import Result
from resolve.core.text import join_names, one_line, pluralize
from resolve.reports.figures import duration, outlay, spend
from resolve.reports.outcome import Styled, headline, size_of
from resolve.tui.rows import Row, fitted, wrapped
from resolve.tui.state import State

_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_RISK_MARKS = {"high": ("!!", "bold red"), "medium": (" !", "yellow"), "low": ("  ", "")}
_STEP_MARKS = {"todo": "○", "edited": "◐", "done": "●"}
_MAX_FILES = 200


def task_card(state: State, width: int) -> list[Row]:
    """Two rows; in the minimal view, all that there is to say."""
    result = state.result
    if not result:
        return [_ends([("resolve", "bold")], state.place, width), (("No task yet", "dim"),)]
    if state.view == "minimal":
        return _whole_card(state, result, width)
    goal = _ends([(fitted(result.task, width - min(cell_len(state.place), 24) - 2), "bold")], state.place, width)
    facts = [_stage(state, result)]
    if result.plan:
        facts.append((f" · plan {sum(step.state != 'todo' for step in result.plan)}/{len(result.plan)}", ""))
    if result.checkpoints:
        facts.append((f" · {pluralize(result.checkpoints, 'checkpoint')}", ""))
    return [goal, _ends(facts, outlay(result.usage), width)]


def changed_files(state: State, width: int) -> list[Row]:
    """A heading, then a row for each."""
    files, unplanned = state.files, state.unplanned
    rows: list[Row] = [((f"   {pluralize(len(files), 'file')} to accept", "bold"),)]
    for file in files[:_MAX_FILES]:
        size = "deleted" if file.change == "deleted" else size_of(file).removesuffix(" -0")
        name = _end_of(file.path + "*" * (file.path in unplanned), width - len(size) - 4)
        rows.append(_ends([_RISK_MARKS[file.risk], (f" {name}", "")], size, width))
    if any(file.path in unplanned for file in files):
        rows += [(), (("   * not in the plan", "dim"),)]
    return rows


def present_step(state: State, aside: str, width: int) -> list[Row]:
    if request := state.request:
        what = "this change" if request.about == "edit" else f"this {request.about}"
        asked = f"? Approve {what}? "
        why = fitted(f"{request.risk.capitalize()} risk: {' '.join(request.reasons)}", width - len(asked + aside) - 1)
        return [_ends([(asked, "bold yellow"), (why, "red" if request.risk == "high" else "")], aside, width)]
    if not (doing := state.busy or state.doing):
        return [_ends([], aside, width)]
    now = time.monotonic()
    said = (f"{_SPINNER[int(now * 8) % len(_SPINNER)]} ", "cyan"), (fitted(doing, width - 18), "")
    return [_ends(said, aside or (duration(now - state.since) if state.doing else ""), width)]


def keys(state: State, is_browsing: bool, width: int) -> list[Row]:
    """What would be of use just now."""
    if is_browsing:
        text = "↑↓ choose · Enter fold · Esc back to typing"
    elif request := state.request:
        text = f"Send {'ack' if request.risk == 'high' else 'y'} to approve, or n [why] to deny"
        text += " · /plan edit" * bool(request.plan) + " · /stop"
    elif state.doing:
        text = "Enter steer · Tab details · Esc stop"
    elif state.result and state.result.resumable:
        text = "/continue · " + "/diff · /accept · " * bool(state.files) + "/rollback · /help"
    else:
        text = "/diff · /accept · /rollback · /help" if state.files else "/help · @file · Esc quit"
    options = state.options
    return [_ends([(text, "dim")], (options.model or "no model") + " · pse" * options.multi_agent, width)]


def choices(offered: Sequence[str], width: int) -> list[Row]:
    return [(("Tab ", "dim"), (fitted("  ".join(offered[:50]), width - 4), "cyan"))]


def _stage(state: State, result: Result) -> Styled:
    if state.request:
        return "waiting for you", "yellow"
    if state.doing:
        return result.phase or "preparing", "cyan"
    return result.verdict or ("stopped" if result.resumable else result.status), headline(result)[1]


def _whole_card(state: State, result: Result, width: int) -> list[Row]:
    risky = [f"{file.path} ({file.risk})" for file in state.files if file.risk != "low"]
    fields = {
        "Goal": [one_line(result.task, 200)],
        "Phase": [_stage(state, result)[0]],
        "Plan": [f"{_STEP_MARKS[step.state]} {one_line(step.goal, 100)}" for step in result.plan],
        "Working on": [join_names(list(result.working_set))],
        "Changed": [join_names([file.path for file in state.files])],
        "Risky": [join_names(risky)],
        "Checkpoints": [str(result.checkpoints)],
        "Spend": [spend(result.usage)],
    }
    rows: list[Row] = []
    for name, values in fields.items():
        lines = [line for value in values if value for line in wrapped(value, max(width - 13, 10))]
        rows += [((f"{'' if index else name:13}", "dim"), (line, "")) for index, line in enumerate(lines)]
    return rows


def _ends(left: Sequence[Styled], right: str, width: int) -> Row:
    """`right` is at the right edge, as far as there is room."""
    room = width - sum(cell_len(text) for text, _ in left)
    right = _end_of(right, room - 1) if room > 8 or cell_len(right) < room else ""
    return (*left, (" " * (room - cell_len(right)) + right, "dim"))


def _end_of(text: str, width: int) -> str:
    text = fitted(text, 2000)
    if cell_len(text) <= width:
        return text
    text = text[-max(width, 1) :]
    while text and cell_len(text) >= width:
        text = text[1:]
    return "…" + text
