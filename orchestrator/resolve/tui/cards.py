"""What the timeline shows of each event. Free of Textual."""

import traceback
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from resolve.core import events
from resolve.core.errors import ResolveError
from resolve.core.role import Plan
from resolve.core.text import join_names, one_line, pluralize
from resolve.reports.describe import lines_for
from resolve.reports.figures import duration, spend
from resolve.reports.outcome import Styled, headline, plan_lines

Kind = Literal[
    "you", "reply", "reasoning", "read", "edit", "command", "check", "review", "outcome", "note", "told", "raw"
]


@dataclass(eq=False, slots=True)
class Card:
    """A title, and a `detail` that unfolds beneath it. `body` always shows.

    One that stands for several like events has them as `parts`. Its text is as it came, not yet made harmless.
    """

    kind: Kind
    title: str
    style: str = ""
    detail: str = ""
    is_diff: bool = False
    is_open: bool = False
    body: Sequence[Styled] = ()
    event: events.Event | None = None
    parts: list["Card"] = field(default_factory=list)

    @property
    def can_fold(self) -> bool:
        return bool(self.detail or self.parts)


def note(text: str, style: str = "dim", body: Sequence[Styled] = ()) -> Card:
    return Card("note", text, style, body=body)


def told(text: str, style: str = "", body: Sequence[Styled] = ()) -> Card:
    """The workbench's own answer to a person."""
    return Card("told", text, style, body=body)


def failure(error: Exception) -> Card:
    if isinstance(error, ResolveError):
        return told(str(error), "red")
    return Card("told", f"A bug in resolve: {error!r}", "red", "".join(traceback.format_exception(error)).rstrip())


def cards_for(event: events.Event) -> list[Card]:
    cards = _of_talk(event) or _of_work(event) or _of_review(event) or _as_notes(event)
    for card in cards:
        card.event = event
    return cards


def reply_cards(text: str, reasoning: str) -> list[Card]:
    said = [Card("reasoning", reasoning.strip(), "dim italic"), Card("reply", text.strip())]
    return [card for card in said if card.title]


def raw_card(event: events.Event) -> Card:
    fields = event.model_dump_json(exclude={"seq", "run_id", "time", "type", "role"}, exclude_none=True)
    title = f"{event.seq:>4} {event.time.astimezone():%H:%M:%S} {event.type} {fields[:200]}"
    return Card("raw", title, detail=event.model_dump_json(indent=1), event=event)


def title_of_several(parts: Sequence[Card]) -> tuple[str, str]:
    """The title and style of a card that stands for them."""
    happened = [part.event for part in parts]
    if edits := [each for each in happened if isinstance(each, events.FileEdit)]:
        paths = list(dict.fromkeys(edit.path for edit in edits))
        name = paths[0] if len(paths) == 1 else pluralize(len(paths), "file")
        return f"edit {name}  +{sum(each.added for each in edits)} -{sum(each.removed for each in edits)}", "cyan"
    if parts[0].kind == "read":
        return pluralize(len(parts), "read"), "dim"
    failed = sum(getattr(each, "exit_code", 0) != 0 for each in happened)
    return f"$ {pluralize(len(parts), 'command')}" + (f"  ({failed} failed)" if failed else ""), ""


def _of_talk(event: events.Event) -> list[Card]:
    match event:
        case events.RunStarted():
            return [Card("you", event.task, "bold")]
        case events.UserMessage():
            return [Card("you", event.text, "bold")]
        case events.Message(speaker="assistant"):
            return reply_cards(event.text, event.reasoning)
        case events.Planned():
            return [note("Plan", "bold", _steps(event))]
        case events.TurnEnded(ending="finish"):
            return [Card("reply", str(event.result["summary"]).strip())]
        case events.RunFinished():
            return _of_ending(event)
    return []


def _of_work(event: events.Event) -> list[Card]:
    match event:
        case events.ToolCall() if lines := lines_for(event):
            return [Card("read", lines[0].text, "dim")]
        case events.FileEdit():
            return [Card("edit", lines_for(event)[0].text, "cyan", event.diff, is_diff=True)]
        case events.CommandRun() | events.CheckRun():
            first, *warnings = lines_for(event)
            kind: Kind = "command" if isinstance(event, events.CommandRun) else "check"
            whole = "" if one_line(event.command, 40) == event.command else f"$ {event.command}\n"
            is_baseline = isinstance(event, events.CheckRun) and event.tree.endswith("base")  # its red is no fault
            card = Card(kind, first.text, "dim" if is_baseline else first.style, (whole + event.output).rstrip())
            return [card, *(note(line.text, line.style) for line in warnings)]
    return []


def _of_review(event: events.Event) -> list[Card]:
    match event:
        case events.ReviewRequest():
            body = [(reason, "") for reason in event.reasons]
            body += [(f"$ {event.command}", "bold")] * (event.about == "command")
            body += _steps(event.plan) if event.plan else []
            style = "bold red" if event.risk == "high" else "bold yellow"
            title = f"Approval asked for this {event.about}: {event.risk} risk"
            return [Card("review", title, style, event.diff, is_diff=True, is_open=True, body=body)]
        case events.ReviewDecision(decision="approve"):
            return [Card("review", "Approved", "green", body=_steps(event.plan) if event.plan else ())]
        case events.RolledBack():
            return [Card("outcome", "Rolled back", "bold yellow")]
        case events.ReviewDecision():
            return [Card("review", f"Denied: {event.comment}" if event.comment else "Denied", "red")]
    return []


def _as_notes(event: events.Event) -> list[Card]:
    if isinstance(event, events.Note):
        return [note(event.text, "yellow")]
    return [note(line.text, line.style) for line in lines_for(event)]


def _steps(plan: Plan) -> list[Styled]:
    return [(line, "") for line in plan_lines(plan)]


def _of_ending(event: events.RunFinished) -> list[Card]:
    result = event.result
    if result.status == "waiting" or result.verdict == "answered":
        return []
    if result.status in ("interrupted", "cancelled"):
        return [note("Stopped", "yellow")]
    body = [(f"- {reason}", "") for reason in result.reasons]
    body += [(f"- Not checked: {gap}", "yellow") for gap in result.not_checked]
    if result.holdout_failed:
        body.append((f"- The held-out failures: {join_names(list(result.holdout_failed))}", ""))
    if result.error:
        body.append((result.error, "red"))
    body.append((f"{spend(result.usage)}, {duration(result.seconds)}", "dim"))
    return [Card("outcome", *headline(result), body=body)]
