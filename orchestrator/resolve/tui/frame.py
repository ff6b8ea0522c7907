"""Lays out the task card, the changed files, the progress and the key hints. It does not use Textual."""

import re
import time
from collections.abc import Sequence

from rich.cells import cell_len

from resolve.core.result import Result
from resolve.core.text import join_names, one_line, pluralize
from resolve.reports.formatting import (
    Styled,
    format_duration,
    format_short_spend,
    format_size,
    format_spend,
    outcome_style,
)
from resolve.tui.cards import as_printed
from resolve.tui.state import RunningCommand, WorkbenchState
from resolve.tui.wrapping import Row, truncate, width_of, wrap

_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_RISK_MARKS = {"high": ("!!", "bold red"), "medium": (" !", "yellow"), "low": ("  ", "")}
_STEP_MARKS = {"todo": ("○", "dim"), "edited": ("◐", "cyan"), "done": ("✓", "green")}
_MAX_FILES = 200
_QUICK_COMMAND_SECONDS = 0.4  # The output of a quicker one would only flicker.


def task_card(state: WorkbenchState, width: int) -> list[Row]:
    """Returns two rows on the task and its progress. The minimal view gets the whole card."""
    result = state.result
    if not result:
        return [_justify([("resolve", "bold")], state.place, width), (("No task yet", "dim"),)]
    if state.view == "minimal":
        return _full_task_card(state, result, width)
    task = truncate(result.task, width - min(cell_len(state.place), 24) - 2)
    goal = _justify([(task, "bold")], state.place, width)
    facts = [_status(state, result)]
    if result.plan:
        facts.append((f" · plan {sum(each != 'todo' for each in _step_states(state, result))}/{len(result.plan)}", ""))
    if result.checkpoints:
        facts.append((f" · {pluralize(result.checkpoints, 'checkpoint')}", ""))
    figures = [_context_size(result), format_short_spend(result.usage) if result.usage.model_calls else ""]
    return [goal, _justify(facts, " · ".join(filter(None, figures)), width)]


def changed_files(state: WorkbenchState, width: int) -> list[Row]:
    """Returns a heading, and then a row for each file that is not accepted yet."""
    files, unplanned = state.files, state.unplanned
    rows: list[Row] = [((f"   {pluralize(len(files), 'file')} to accept", "bold"),)]
    for file in files[:_MAX_FILES]:
        size = "deleted" if file.change == "deleted" else format_size(file).removesuffix(" -0")
        name = _truncate_start(f"{file.path}*" if file.path in unplanned else file.path, width - len(size) - 4)
        rows.append(_justify([_RISK_MARKS[file.risk], (f" {name}", "")], size, width))
    if any(file.path in unplanned for file in files):
        rows += [(), (("   * not in the plan", "dim"),)]
    return rows


def changed_files_in_a_row(state: WorkbenchState, width: int) -> list[Row]:
    """Returns the same in one row, for a narrow window. It names as many files as fit, without their folders."""
    files, unplanned = state.files, state.unplanned
    row: list[Styled] = [(f"{pluralize(len(files), 'file')} to accept", "bold")]
    for index, file in enumerate(files):
        mark, style = _RISK_MARKS[file.risk]
        name = truncate(file.path.rpartition("/")[2], width // 2) + ("*" if file.path in unplanned else "")
        entry = [(" · ", "dim"), (f"{mark} ".lstrip(), style), (name, "")]
        after = f" · {len(files) - index - 1} more" if index + 1 < len(files) else ""
        if width_of([*row, *entry]) + len(after) > width:
            row.append((f" · {len(files) - index} more" if index else "", "dim"))
            break
        row += entry
    return [tuple(row)]


def progress(state: WorkbenchState, width: int, most: int) -> list[Row]:
    """Returns the steps of the plan and the end of a running command's output, in at `most` that many rows each."""
    if state.pending or state.view == "minimal":
        return []
    rows: list[Row] = []
    if state.doing and (result := state.result) and result.plan and result.phase == "editing":
        states = _step_states(state, result)
        begun = max((index for index, each in enumerate(states) if each != "todo"), default=0)
        first = max(min(begun, len(states) - most), 0)
        for step, each in list(zip(result.plan, states, strict=True))[first : first + most]:
            rows.append((("  ", ""), _STEP_MARKS[each], (f" {truncate(step.goal, width - 4)}", "")))
    if command := _running_command(state):
        shown = [line for line in as_printed(command.tail).split("\n") if line.strip()][-most:]
        rows += [(("  │ ", "cyan"), (truncate(line, width - 4), "dim")) for line in shown]
    return rows


def current_step(state: WorkbenchState, aside: str, width: int) -> list[Row]:
    """Returns the row that asks for approval or says what is under way, with `aside` at its right edge."""
    if request := state.request:
        what = "this change" if request.about == "edit" else f"this {request.about}"
        question = f"? Approve {what}? "
        reasons = f"{request.risk.capitalize()} risk: {' '.join(request.reasons)}"
        why = truncate(reasons, width - len(question + aside) - 1)
        return [_justify([(question, "bold yellow"), (why, "red" if request.risk == "high" else "")], aside, width)]
    activity = state.busy or _activity(state)
    if not activity:
        return [_justify([], aside, width)]
    now = time.monotonic()
    spinner = _SPINNER[int(now * 8) % len(_SPINNER)]
    elapsed = format_duration(now - state.since) if state.doing or state.shell else ""
    return [_justify([(f"{spinner} ", "cyan"), (truncate(activity, width - 18), "")], aside or elapsed, width)]


def keys(state: WorkbenchState, is_browsing: bool, width: int) -> list[Row]:
    """Returns the row with the keys and commands that are useful now, and the model."""
    if is_browsing:
        text = "↑↓ choose · Enter fold · Esc back to typing"
    elif state.is_watching:
        text = "Watching only · /create starts your own · Esc quit"
    elif request := state.pending:
        text = "Send ack to approve · n to deny" if request.risk == "high" else "Press y to approve, n to deny"
        text += " · /plan edit · /stop" if request.plan else " · /deny WHY · /stop"
        return [_justify([(text, "bold")], state.options.model or "", width)]
    elif state.shell:
        text = "Esc stop"
    elif state.doing:
        text = "Enter steer · Tab details · Esc stop"
    elif state.result and state.result.acceptable_sign_offs:
        text = "/signoff · /diff · /accept · /rollback · /help"
    elif state.result and state.result.resumable:
        text = "/continue · /diff · /accept · /rollback · /help" if state.files else "/continue · /rollback · /help"
    else:
        text = "/diff · /accept · /rollback · /help" if state.files else "/help · @file · !command · Esc quit"
    model = state.options.model or ("the server's model" if state.server else "no model")
    if state.options.multi_agent:
        model += " · multi-agent"
    return [_justify([(text, "dim")], model, width)]


def menu_keys(title: str, width: int) -> list[Row]:
    """Returns the row under the menu. Only a picker has a `title`."""
    if not title:
        return [(("↑↓ choose · Tab complete", "dim"),)]
    return [_justify([(truncate(title, width), "bold")], "↑↓ or type · Enter choose · Esc close", width)]


def _running_command(state: WorkbenchState) -> RunningCommand | None:
    """Returns the one to show. A model's comes before the checks that run beside it."""
    slow = (each for each in state.live.values() if time.monotonic() - each.since > _QUICK_COMMAND_SECONDS)
    return min(slow, key=lambda each: each.latest.tree is not None, default=None)


def _activity(state: WorkbenchState) -> str:
    activity = f"! {state.shell}" if state.shell else re.sub("^shell ", "$ ", state.doing)
    command = _running_command(state)
    if not (activity and command and command.latest.tests_done):
        return activity
    count = f"{pluralize(command.latest.tests_done, 'test')} so far"
    return f"{activity} ({command.latest.tree}: {count})" if command.latest.tree else f"{activity} ({count})"


def _step_states(state: WorkbenchState, result: Result) -> list[str]:
    """Returns each step's state. One that had a solver of its own is done when that solver finishes."""
    numbered = enumerate(result.plan, 1)
    return ["done" if f"solver.step-{number}" in state.ended_turns else step.state for number, step in numbered]


def _context_size(result: Result) -> str:
    if not (context := result.context):
        return ""
    size = f"context {context.tokens / 1000:.1f}k"
    return f"{size} ({context.tokens / context.window:.0%})" if context.window else size


def _status(state: WorkbenchState, result: Result) -> Styled:
    if state.request:
        return "waiting for you", "yellow"
    if state.doing:
        return result.phase or "preparing", "cyan"
    is_stopped = result.resumable and result.status != "error"
    return result.verdict or ("stopped" if is_stopped else result.status), outcome_style(result)


def _full_task_card(state: WorkbenchState, result: Result, width: int) -> list[Row]:
    risky = [f"{file.path} ({file.risk})" for file in state.files if file.risk != "low"]
    fields = {
        "Goal": [one_line(result.task, 200)],
        "Phase": [_status(state, result)[0]],
        "Plan": [f"{_STEP_MARKS[step.state][0]} {one_line(step.goal, 100)}" for step in result.plan],
        "Working on": [join_names(list(result.working_set))],
        "Changed": [join_names([file.path for file in state.files])],
        "Risky": [join_names(risky)],
        "Checkpoints": [str(result.checkpoints)],
        "Context": [_context_size(result).removeprefix("context ")],
        "Spend": [format_spend(result.usage)],
    }
    rows: list[Row] = []
    for name, values in fields.items():
        lines = [line for value in values if value for line in wrap(value, max(width - 13, 10))]
        rows += [((f"{'' if index else name:13}", "dim"), (line, "")) for index, line in enumerate(lines)]
    return rows


def _justify(left: Sequence[Styled], right: str, width: int) -> Row:
    """Returns a row with `left` at its start, and as much of `right` as fits at its right edge."""
    room = width - sum(cell_len(text) for text, _ in left)
    right = _truncate_start(right, room - 1) if room > 8 or cell_len(right) < room else ""
    return (*left, (" " * (room - cell_len(right)) + right, "dim"))


def _truncate_start(text: str, width: int) -> str:
    """Shortens text to `width` by dropping its start."""
    text = truncate(text, 2000)
    if cell_len(text) <= width:
        return text
    text = text[-max(width, 1) :]
    while text and cell_len(text) >= width:
        text = text[1:]
    return "…" + text
