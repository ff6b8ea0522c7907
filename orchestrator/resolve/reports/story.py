"""Tells a whole run as Markdown, for a person to read. Whatever a model or a command said stays text."""

from collections.abc import Iterator, Sequence

from resolve.core import events
from resolve.core.result import Result
from resolve.core.text import pluralize
from resolve.reports.describe import Description, describe
from resolve.reports.markdown import task_heading, verdict_blocks
from resolve.reports.markup import bullets, code, fenced, prose

# The story has its own sections for the task and the result, and shows each call with all of its arguments.
_REDUNDANT_KINDS = ("task", "verdict", "outcome", "read", "tool", "summary")
_HEADINGS = {"round": "## Another round", "rollback": "## Rollback", "sign_off": "## Sign-off"}


def render_story(history: Sequence[events.Event], result: Result) -> str:
    """Returns the task, every turn and check, and the result, as one document."""
    blocks = [task_heading(result), _overview(result), "## Task", fenced(result.task)]
    for section in _group_into_sections(history):
        if isinstance(section[0], events.CheckRun | events.GateFinished):
            blocks.append("## Gate")
        for event in section:
            for description in describe(event):
                if description.kind not in _REDUNDANT_KINDS:
                    blocks += _blocks_for(description, event.role or "")
    blocks += ["## Result", *verdict_blocks(result)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _group_into_sections(history: Sequence[events.Event]) -> list[list[events.Event]]:
    """Gathers each turn's events at the place where the turn began, since turns overlap each other and the checks."""
    sections: list[list[events.Event]] = []
    turns: dict[str, list[events.Event]] = {}
    gate: list[events.Event] = []
    for event in history:
        if event.conversation:
            if isinstance(event, events.TurnStarted) or event.conversation not in turns:
                turns[event.conversation] = []
                sections.append(turns[event.conversation])
            turns[event.conversation].append(event)
        elif isinstance(event, events.CheckRun):
            gate.append(event)  # the base's checks run early, but belong with the gate's result
        elif isinstance(event, events.GateFinished):
            sections.append([*gate, event])
            gate = []
        elif isinstance(event, events.VerdictGiven):
            sections.append(gate)
            gate = []
        else:
            sections.append([event])
    return [section for section in [*sections, gate] if section]


def _overview(result: Result) -> str:
    usage = result.usage
    items = [f"Run {prose(str(result.run_id))} in {code(result.repo)}: **{result.verdict or result.status}**"]
    if result.started:
        items.append(f"Started {result.started:%Y-%m-%d %H:%M:%S %Z}, took {result.seconds:g} s")
    tokens = f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"
    cost = "" if usage.cost_usd is None else f", ${usage.cost_usd:.4f}"
    items.append(f"{pluralize(usage.model_calls, 'model call')}, {tokens}{cost}")
    return bullets(items)


def _blocks_for(description: Description, role: str) -> list[str]:
    """Lays out a description. Some of the blocks may be empty."""
    title, subject, status, detail = description.title, description.subject, description.status, description.detail
    call_id = code(description.call_id or "")
    match description.kind:
        case "turn" | "plan":
            return [f"## {prose(title)}", *_body(description)]
        case "prompt" | "reasoning":
            return _collapsed(title or "Reasoning", fenced(description.text))
        case "user":
            return [f"{prose(title or 'A person says')}:", fenced(description.text)]
        case "reply":
            return [f"The {prose(role)} says:", fenced(description.text)]
        case "call":
            return [f"Call {call_id}: {code(subject)}", fenced(detail)]
        case "result":
            return [f"Result of {call_id}:", fenced(detail)]
        case "tool_error":
            return [f"Error of {call_id}:", fenced(detail)]
        case "command":
            return [f"Result of {call_id}, {status}:", fenced(detail)]
        case "edit":
            return [f"Changed {code(subject)}, {status}:", fenced(detail, "diff")]
        case "check":
            return [f"Ran {code(subject)} ({title}): {status} in {description.seconds:g} s.", *_detail(description)]
    lead = f"{prose(title)} {code(subject)}" if subject else prose(title)
    if description.text or description.body:
        lead += ":"
    heading = _HEADINGS.get(description.kind, "")
    return [heading, lead, fenced(description.text), *_body(description), *_detail(description)]


def _body(description: Description) -> Iterator[str]:
    yield bullets(prose(line.text) for line in description.body if line.is_bullet)
    yield fenced("\n".join(line.text for line in description.body if not line.is_bullet))


def _detail(description: Description) -> list[str]:
    language = "diff" if description.detail_kind == "diff" else "text"
    return _collapsed(description.detail_kind.capitalize(), fenced(description.detail, language))


def _collapsed(label: str, block: str) -> list[str]:
    return [f"<details><summary>{label}</summary>", block, "</details>"] if block else []
