"""Describes each event as plain data, which the command line, the workbench and the Markdown story then lay out.

A view chooses which kinds of description it shows, and how. It does not word events itself.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal, assert_never

from pydantic_core import from_json

from resolve.core import events
from resolve.core.messages import Call
from resolve.core.result import Result
from resolve.core.role import Plan
from resolve.core.text import join_names, one_line, pluralize
from resolve.reports.findings import grounds
from resolve.reports.formatting import (
    TONE_STYLES,
    BodyLine,
    Tone,
    format_duration,
    format_exit_code,
    format_spend,
    outcome_title,
    outcome_tone,
    plan_lines,
)
from resolve.tools.shell import needed_network

DescriptionKind = Literal[
    "task",  # what the run was asked to do
    "user",  # a person's later message
    "turn",  # the start of a role's turn
    "prompt",  # what a model is told
    "reasoning",
    "reply",
    "summary",  # what the solver hands in when it finishes
    "plan",
    "call",  # a tool call as the model wrote it, with its arguments
    "read",  # the start of a read or a search
    "tool",  # the start of a call to an MCP server
    "result",  # what a tool answered
    "tool_error",
    "command",
    "edit",
    "check",
    "gate",  # the gate's result for one attempt
    "round",  # work that is sent back
    "review",  # a request for approval, or its answer
    "rollback",
    "sign_off",  # a person has accepted sign-offs
    "note",
    "status",  # a change in the run's state, which a live view shows in its own way
    "verdict",
    "outcome",  # the result of the run
]
DetailKind = Literal["output", "diff", "arguments", "summary", "feedback"]
_PersonsEvent = events.InboxEvent | events.SignOffsAccepted | events.Applied | events.Published | events.RolledBack

HIDDEN_KINDS: frozenset[DescriptionKind] = frozenset({"turn", "prompt", "reasoning", "call", "read", "result", "gate"})
_PROGRESS_KINDS = frozenset(
    {"reply", "plan", "read", "tool", "tool_error", "command", "edit", "check", "round", "note"}
)
_READ_TOOLS = ("read_file", "list_dir", "glob", "grep")
_MAX_COMMAND_WIDTH = 60
_MAX_FINDINGS = 5
_MAX_LINE_WIDTH = 200
_MAX_WARNING_WIDTH = 500


@dataclass(frozen=True, slots=True)
class Description:
    """One thing to tell a person about an event. Nothing in it is escaped: each view does that for its own medium."""

    kind: DescriptionKind
    title: str = ""
    subject: str = ""  # a command, a path or a tool's name, to be shown as code
    status: str = ""  # a closing figure, such as `exit 1` or `+3 -1`
    text: str = ""  # a person's or a model's own words, of any length
    tone: Tone = "plain"
    body: tuple[BodyLine, ...] = ()  # always shown under the title
    detail: str = ""  # shown on request
    detail_kind: DetailKind = "output"
    call_id: str | None = None  # pairs a tool call with its result
    seconds: float | None = None
    who: str = ""
    is_hidden: bool = False  # a timeline leaves it out by default


@dataclass(frozen=True, slots=True)
class ProgressLine:
    who: str
    text: str
    style: str
    is_warning: bool


def describe(event: events.Event) -> list[Description]:
    """Returns what there is to tell about an event, in order. That is nothing for mere bookkeeping."""
    who = _actor(event)
    return [
        replace(description, who=description.who or who, is_hidden=description.kind in HIDDEN_KINDS)
        for description in _describe(event)
    ]


def _describe(event: events.Event) -> list[Description]:  # noqa: C901
    """Has one unguarded case for each type of event, so that the type checker refuses a new type that has none."""
    match event:
        case events.RunStarted():
            return [Description("task", text=event.task)]
        case events.Resumed():
            return [Description("status", f"Resumed at {event.time:%Y-%m-%d %H:%M:%S %Z}")]
        case events.CancelRequested():
            return [Description("status", _deed(event.by, "asked the run to stop"), tone="warning")]
        case events.UserMessage():
            return [Description("user", f"{event.by} says" if event.by else "", text=event.text)]
        case events.ReviewRequest():
            return [_describe_request(event)]
        case events.ReviewDecision():
            return [_describe_decision(event)]
        case events.RolledBack():
            return [Description("rollback", _deed(event.by, f"rolled back to event {event.to}"), tone="warning")]
        case events.Prepared():
            paths = [file.path for file in event.left_out if file.why != "cache"]
            return [_warning(f"Kept out of the sandbox: {join_names(paths)}")] if event.image and paths else []
        case events.Note():
            return [_warning(event.text)]
        case events.TaskClassified():
            return [Description("note", f"Kind of task: {event.kind}")]
        case events.TurnStarted():
            return [Description("turn", f"{(event.role or '').capitalize()}: {event.job}")]
        case events.Message():
            return _describe_message(event)
        case events.Compacted():
            title = "Older steps are summarised" if event.summary else "Older output is masked"
            return [Description("note", title, tone="muted", detail=event.summary, detail_kind="summary")]
        case events.ToolCall():
            return _describe_tool_start(event)
        case events.ToolResult() | events.FileRead():
            return [_describe_tool_result(event)]
        case events.CommandRun():
            return _describe_command(event)
        case events.Checkpoint():
            return _describe_checkpoint(event)
        case events.FileEdit():
            return [_describe_edit(event)]
        case events.TurnEnded():
            return _describe_turn_end(event)
        case events.Planned():
            return [Description("plan", "Plan", body=_plan_body(event))]
        case events.StageEnded():
            return [_warning(f"The steps conflict in {join_names(list(event.conflicts))}")] if event.conflicts else []
        case events.CheckRun():
            return [_describe_check(event)]
        case events.GateFinished():
            title = f"The gate's verdict is {event.judgement.verdict}"
            return [Description("gate", title, body=_bullets(event.judgement.reasons))]
        case events.RoundEnded():
            return [_describe_round(event)]
        case events.Precondition():
            title = f"The scheduled run {'may start' if event.refusal is None else 'is skipped'}"
            return [Description("status", title, text=event.refusal or "", detail=event.output)]
        case events.Continuation():
            title = f"The {event.by} decides to {event.decision}"
            return [Description("note", title, text=event.reason, tone="warning")]
        case events.VerdictGiven():
            title = f"Verdict: {event.verdict}"
            return [Description("verdict", title, tone=outcome_tone(event.verdict), body=_bullets(event.reasons))]
        case events.SignOffsAccepted():
            names = one_line(join_names(list(event.ids)), _MAX_LINE_WIDTH)
            title = _deed(_person(event), f"signed off {names}. The verdict is {event.verdict}.")
            return [Description("sign_off", title, tone=outcome_tone(event.verdict))]
        case events.Applied():
            files = pluralize(len(event.files), "file")
            title = _deed(event.by, f"{'applied' if event.applied else 'changed'} {files} in")
            return [Description("status", title, subject=event.repo, detail="\n".join(event.files))]
        case events.Published():
            title = _deed(event.by, "pushed to" if event.pull_request else "committed to the branch")
            return [Description("status", title, subject=event.pull_request or event.branch)]
        case events.Failed():
            return [Description("status", "The run failed", text=event.message, tone="bad")]
        case events.RunFinished():
            return _describe_result(event.result)
        case (
            events.Queued()
            | events.Claimed()
            | events.PhaseChanged()
            | events.Usage()
            | events.FilesLeftOut()
            | events.PatchProposed()
        ):
            return []
        case _:
            assert_never(event)


def describe_reply(text: str, reasoning: str) -> list[Description]:
    """Describes a model's reasoning and then its words, whether they are complete or still arriving."""
    descriptions = [
        Description("reasoning", text=reasoning.strip(), tone="muted"),
        Description("reply", text=text.strip()),
    ]
    return [description for description in descriptions if description.text]


def format_heading(description: Description) -> str:
    """Joins the title, subject, status and text, as a terminal shows them."""
    if description.kind in ("command", "check"):
        lead = _join(": ", description.title, f"$ {one_line(description.subject, _MAX_COMMAND_WIDTH)}")
        return f"{lead} ({description.status})"
    lead = _join(" ", description.title, one_line(description.subject, _MAX_LINE_WIDTH), description.status)
    return _join(": ", lead, description.text)


def progress_lines(event: events.Event) -> list[ProgressLine]:
    """Returns the short lines that a log of progress has for an event.

    The task, approvals and the result have none, because whoever follows a run shows those at length.
    """
    lines = []
    for description in describe(event):
        if description.kind not in _PROGRESS_KINDS:
            continue
        is_warning = description.tone == "warning"
        width = _MAX_WARNING_WIDTH if is_warning else _MAX_LINE_WIDTH
        style = "italic" if description.kind == "reply" else TONE_STYLES[description.tone]
        bullets = " ".join(line.text for line in description.body if line.is_bullet)
        texts = [_join(": ", format_heading(description), bullets)]
        texts += [line.text for line in description.body if not line.is_bullet]
        lines += [ProgressLine(description.who, one_line(text, width), style, is_warning) for text in texts]
    return lines


def activity_after(event: events.Event) -> str:
    """Returns what a run is doing after an event, or an empty string if that has not changed."""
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


def parse_arguments(call: Call) -> dict[str, Any] | None:
    """Returns a call's arguments, or None unless they are an object that strict JSON can hold."""
    try:
        arguments = from_json(call.arguments.strip() or "{}")
        json.dumps(arguments, allow_nan=False)
    except ValueError:
        return None
    return arguments if isinstance(arguments, dict) else None


def _actor(event: events.Event) -> str:
    """Returns the person or the role, or for a solver its conversation, because several solvers can work at once."""
    if isinstance(event, _PersonsEvent):
        return _person(event) or "user"
    if event.role == "solver" and event.conversation:
        return event.conversation.replace("solver.step-", "step ").replace(".", " ")
    return event.role or "resolve"


def _person(event: events.Event) -> str | None:
    """Returns the name of the person who did this, if it was done through a server."""
    return event.by if isinstance(event, _PersonsEvent) and event.by != events.ACCEPTED_BY_PERSON else None


def _deed(person: str | None, words: str) -> str:
    """Begins a sentence with the person's name, or else with a capital."""
    return f"{person} {words}" if person else words[0].upper() + words[1:]


def _describe_message(event: events.Message) -> list[Description]:
    if event.speaker != "assistant":
        return [Description("prompt", "Prompt" if event.speaker == "system" else "What it is told", text=event.text)]
    calls = [
        Description("call", subject=call.name, detail=_format_arguments(call), detail_kind="arguments", call_id=call.id)
        for call in event.calls
    ]
    return describe_reply(event.text, event.reasoning) + calls


def _format_arguments(call: Call) -> str:
    """Lists the arguments by name. One of several lines is shown as it would be in a file."""
    arguments = parse_arguments(call)
    if arguments is None:
        return call.arguments
    lines = []
    for name, value in arguments.items():
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        lines.append(f"{name}:\n{text}" if "\n" in text else f"{name}: {text}")
    return "\n".join(lines)


def _describe_tool_start(event: events.ToolCall) -> list[Description]:
    """Describes reads and MCP calls. Other tools are described by what they did, once they have done it."""
    if event.tool in _READ_TOOLS:
        return [Description("read", event.tool, subject=event.subject, tone="muted", call_id=event.call_id)]
    if event.tool.startswith("mcp_"):
        return [Description("tool", event.tool, subject=event.subject, call_id=event.call_id)]
    return []


def _describe_tool_result(event: events.Answer) -> Description:
    if event.is_error:
        title = one_line(event.output, _MAX_WARNING_WIDTH)
        return Description("tool_error", title, tone="warning", detail=event.output, call_id=event.call_id)
    return Description("result", "Result", detail=event.output, call_id=event.call_id)


def _describe_command(event: events.CommandRun) -> list[Description]:
    command = Description(
        "command",
        subject=event.command,
        status=format_exit_code(event.exit_code),
        tone="plain" if event.exit_code == 0 else "warning",
        detail=event.output,
        call_id=event.call_id,
    )
    if needed_network(event.exit_code, event.output):
        return [command, _warning("It needed the network; install what it lacks with --setup")]
    return [command]


def _describe_checkpoint(event: events.Checkpoint) -> list[Description]:
    if event.label == events.BY_HAND:
        return [_warning("The files were changed by hand")]
    return [_warning(f"{event.label} the files")] if event.label else []


def _describe_edit(event: events.FileEdit) -> Description:
    size = f"+{event.added} -{event.removed}"
    return Description(
        "edit", "edit", subject=event.path, status=size, tone="active", detail=event.diff, detail_kind="diff"
    )


def _describe_turn_end(event: events.TurnEnded) -> list[Description]:
    result = event.result
    if event.ending == "finish":
        return [Description("summary", text=str(result["summary"]).strip())]
    if event.ending == "submit_verdict":
        return [Description("note", f"Says {result['verdict']}", body=_bullets(result.get("reasons", ())))]
    if event.ending == "stuck":
        return [Description("status", str(result.get("reason", "")), tone="warning")]
    return []


def _describe_check(event: events.CheckRun) -> Description:
    report, status = event.report, format_exit_code(event.exit_code)
    if report.tests:
        status = f"{len(report.passed)} passed, {len(report.failed)} failed, {status}"
    tone: Tone = "good" if event.exit_code == 0 else "bad"
    if event.tree == "base" or event.tree.endswith((" on base", " on earlier work")):
        tone = "muted"  # a failure without the patch is what proof needs
    tree = f"{event.tree}, again" if event.again else event.tree
    return Description(
        "check", tree, subject=event.command, status=status, tone=tone, detail=event.output, seconds=event.seconds
    )


def _describe_round(event: events.RoundEnded) -> Description:
    result = event.judgement
    return Description(
        "round",
        f"The verdict is {result.verdict}, so the work goes back to the {'planner' if event.replan else 'solver'}",
        tone="warning",
        body=_bullets(result.reasons),
        detail=result.feedback,
        detail_kind="feedback",
    )


def _describe_request(event: events.ReviewRequest) -> Description:
    body = _bullets(event.reasons)
    if event.about == "command":
        body += (BodyLine(f"$ {event.command}", "active"),)
    return Description(
        "review",
        f"Approval asked for this {event.about}: {event.risk} risk",
        tone="bad" if event.risk == "high" else "warning",
        body=body + _plan_body(event.plan),
        detail=event.diff,
        detail_kind="diff",
    )


def _describe_decision(event: events.ReviewDecision) -> Description:
    by = f" by {event.by}" if event.by else ""
    if event.decision == "deny":
        return Description("review", f"Denied{by}", text=event.comment, tone="bad")
    title = f"Approved{by}, with another plan" if event.plan else f"Approved{by}"
    return Description("review", title, text=event.comment, tone="good", body=_plan_body(event.plan))


def _describe_result(result: Result) -> list[Description]:
    """Describes how a run ended, unless its request for approval or its answer has just said that."""
    if result.status == "waiting" or result.verdict == "answered":
        return []
    if result.status in ("interrupted", "cancelled"):
        return [Description("outcome", "Stopped", tone="warning")]
    body = list(grounds(result, _MAX_FINDINGS, with_commands=False))
    body += _bullets((f"Not checked: {gap}" for gap in result.not_checked), "warning")
    if result.holdout_failed:
        body += _bullets([f"The held-out failures: {join_names(list(result.holdout_failed))}"])
    if result.error:
        body.append(BodyLine(result.error, "bad"))
    body.append(BodyLine(f"{format_spend(result.usage)}, {format_duration(result.seconds)}", "muted"))
    tone = outcome_tone(result.verdict or result.status)
    return [Description("outcome", outcome_title(result), tone=tone, body=tuple(body))]


def _warning(title: str) -> Description:
    return Description("note", title, tone="warning")


def _bullets(texts: Iterable[str], tone: Tone = "plain") -> tuple[BodyLine, ...]:
    return tuple(BodyLine(text, tone, is_bullet=True) for text in texts)


def _plan_body(plan: Plan | None) -> tuple[BodyLine, ...]:
    return tuple(BodyLine(line) for line in plan_lines(plan)) if plan else ()


def _join(separator: str, *parts: str) -> str:
    return separator.join(part for part in parts if part)
