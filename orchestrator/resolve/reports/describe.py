"""One line for each event that a watcher would care about."""

from typing import NamedTuple

from resolve.core import events
from resolve.core.text import join_names, one_line
from resolve.tools.shell import NO_NETWORK


class Line(NamedTuple):
    who: str
    text: str
    style: str = ""


def lines_for(event: events.Event) -> list[Line]:
    who = event.conversation if event.role == "solver" and event.conversation else event.role or "resolve"
    who = who.replace("solver.step-", "step ").replace(".", " ")
    return [
        Line(who, one_line(text, 500 if style == "yellow" else 200), style)
        for text, style in _by_role(event) or _by_program(event)
    ]


def doing_after(event: events.Event) -> str:
    """What a run is then doing, or nothing if that has not changed."""
    match event:
        case events.PhaseChanged():
            return "running the checks" if event.role == "gate" else "thinking"
        case events.ToolCall():
            return f"{event.tool} {event.subject}"
        case events.Answer() | events.Resumed():
            return "thinking"
        case events.VerdictGiven():
            return "writing the patch"
    return ""


def _by_role(event: events.Event) -> list[tuple[str, str]]:
    match event:
        case events.Message(speaker="assistant") if event.text.strip():
            return [(event.text, "italic")]
        case events.Planned():
            return [(f"plan {number}: {step.goal}", "") for number, step in enumerate(event.steps, 1)]
        case events.ToolCall(tool="read_file" | "list_dir" | "glob" | "grep"):
            return [(f"{event.tool} {event.subject}", "dim")]
        case events.ToolCall() if event.tool.startswith("mcp_"):
            return [(f"{event.tool} {event.subject}", "")]
        case events.CommandRun():
            offline = [("it needed the network; install what it lacks with --setup", "yellow")] * (
                NO_NETWORK in event.output
            )
            return [(f"$ {one_line(event.command, 60)}  ({_ending(event.exit_code)})", ""), *offline]
        case events.FileEdit():
            return [(f"edit {event.path}  +{event.added} -{event.removed}", "cyan")]
        case events.ToolResult(is_error=True):
            return [(event.output, "yellow")]
        case events.TurnEnded(ending="submit_verdict"):
            return [(f"says {event.result['verdict']}", "")]
    return []


def _by_program(event: events.Event) -> list[tuple[str, str]]:
    match event:
        case events.Prepared() if event.image and (
            kept_out := [each.path for each in event.left_out if each.why != "cache"]
        ):
            return [(f"kept out of the sandbox: {join_names(kept_out)}", "yellow")]
        case events.Checkpoint() if event.label:
            return [(f"{event.label} the files", "yellow")]
        case events.Continuation():
            return [(f"{event.decision}: {event.reason}", "yellow")]
        case events.Compacted():
            return [("older steps are summarised" if event.summary else "older output is masked", "dim")]
        case events.Note():
            return [(event.text, "yellow")]
        case events.CheckRun():
            style = "green" if event.exit_code == 0 else "red"
            report, tree = event.report, event.tree + ", again" * event.again
            tests = f"{len(report.passed)} passed, {len(report.failed)} failed, " if report.tests else ""
            return [(f"{tree}: $ {one_line(event.command, 50)}  ({tests}{_ending(event.exit_code)})", style)]
        case events.StageEnded() if event.conflicts:
            return [(f"the steps conflict in {join_names(list(event.conflicts))}", "yellow")]
        case events.RoundEnded():
            next_action = "a new plan" if event.replan else "another round"
            return [(f"{event.judgement.verdict}, so {next_action}: {' '.join(event.judgement.reasons)}", "yellow")]
    return []


def _ending(exit_code: int | None) -> str:
    return "timed out" if exit_code is None else f"exit {exit_code}"
