"""The cards of the workbench's timeline, made from descriptions of events. It does not use Textual."""

import re
import traceback
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from resolve.core import events
from resolve.core.errors import ResolveError
from resolve.core.result import Result
from resolve.core.text import one_line, pluralize
from resolve.reports.describe import Description, DescriptionKind, describe, describe_reply, format_heading
from resolve.reports.formatting import TONE_STYLES, Styled
from resolve.tui.excerpts import Excerpts

# A `response` is the workbench's own answer to a person. A `raw` card is an event as it is stored.
# `sources` says what an answer rests on.
CardKind = DescriptionKind | Literal["response", "raw", "sources"]

# The rows around the timeline show the run's state, and the card of the outcome has the verdict.
_REDUNDANT_KINDS = ("status", "verdict")
_EMPHASIS = {"reasoning": "italic"} | dict.fromkeys(("task", "user", "plan", "review", "rollback", "outcome"), "bold")
_MAX_UNREPEATED_COMMAND = 40  # a longer one may be cut from the title, so the detail repeats it
_MAX_OPEN_DIFF_LINES = 24
_MAX_CITATIONS = 20
_COLOUR_OR_ERASE_CODE = re.compile(r"\x1b\[[0-9;]*[mK]")


@dataclass(eq=False, slots=True)
class Card:
    """A title, a `body` that always shows, and a `detail` that unfolds beneath them.

    A card that stands for several similar events has their cards as `parts`. Its text is not escaped yet.
    `path` is the file of its diff, if the title names that. A card with a `result` is laid out as that verdict.
    """

    kind: CardKind
    title: str
    style: str = ""
    detail: str = ""
    is_diff: bool = False
    is_open: bool = False
    body: Sequence[Styled] = ()
    event: events.Event | None = None
    parts: list["Card"] = field(default_factory=list)
    path: str = ""
    is_markdown: bool = False
    result: Result | None = None
    excerpts: Excerpts = field(default_factory=Excerpts)

    @property
    def can_fold(self) -> bool:
        return bool(self.detail or self.parts)


def note_card(text: str, style: str = "dim") -> Card:
    return Card("note", text, style)


def response_card(text: str, style: str = "", body: Sequence[Styled] = ()) -> Card:
    """Returns a card with the workbench's own answer to a person."""
    return Card("response", text, style, body=body)


def error_card(error: Exception) -> Card:
    """Returns a card that reports an error. An unexpected one unfolds to its traceback."""
    if isinstance(error, ResolveError):
        return response_card(str(error), "red")
    trace = "".join(traceback.format_exception(error)).rstrip()
    return Card("response", f"resolve failed because of a bug: {error!r}", "red", detail=trace)


def cards_for(event: events.Event) -> list[Card]:
    """Returns an event's cards, including those of kinds that are hidden by default."""
    if isinstance(event, events.RunFinished) and event.result.verdict == "answered":
        return _answer_cards(event)
    if isinstance(event, events.RolledBack):  # The number of an event means nothing here.
        return [Card("rollback", f"{event.by} rolled back" if event.by else "Rolled back", "bold yellow", event=event)]
    return [_card(description, event) for description in describe(event) if description.kind not in _REDUNDANT_KINDS]


def as_printed(output: str) -> str:
    """Returns a command's output without colours, and with only the last state of each progress bar."""
    lines = _COLOUR_OR_ERASE_CODE.sub("", output).split("\n")
    return "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines)


def streaming_cards(text: str, reasoning: str) -> list[Card]:
    """Returns the cards of a reply that is still arriving."""
    return [_card(description, None) for description in describe_reply(text, reasoning)]


def raw_card(event: events.Event) -> Card:
    fields = event.model_dump_json(exclude={"seq", "run_id", "time", "type", "role"}, exclude_none=True)
    title = f"{event.seq:>4} {event.time.astimezone():%H:%M:%S} {event.type} {fields[:200]}"
    return Card("raw", title, detail=event.model_dump_json(indent=1), event=event)


def merge_cards(last: Card, card: Card) -> Card:
    """Returns one card for two of the same kind: edits, reads or commands. `last` may be a merged card itself."""
    parts = [*(last.parts or [last]), card]
    title, style = _merged_title(parts)
    is_open = last.is_open and sum(part.detail.count("\n") for part in parts) <= 2 * _MAX_OPEN_DIFF_LINES
    return Card(card.kind, title, style, is_open=is_open, event=card.event, parts=parts)


def _merged_title(parts: Sequence[Card]) -> Styled:
    if parts[0].kind == "read":
        return pluralize(len(parts), "read"), "dim"
    if parts[0].kind == "edit":
        edits = [part.event for part in parts if isinstance(part.event, events.FileEdit)]
        paths = {edit.path for edit in edits}
        name = edits[0].path if len(paths) == 1 else pluralize(len(paths), "file")
        return f"edit {name}  +{sum(edit.added for edit in edits)} -{sum(edit.removed for edit in edits)}", "cyan"
    failed = sum(isinstance(part.event, events.CommandRun) and part.event.exit_code != 0 for part in parts)
    title = f"$ {pluralize(len(parts), 'command')}"
    return (f"{title}  ({failed} failed)", "yellow") if failed else (title, "")


def _answer_cards(event: events.RunFinished) -> list[Card]:
    """Returns the answer to a question, and what it rests on. An answer that was computed is not Markdown."""
    result = event.result
    is_computed = not result.usage.model_calls
    cards = [Card("reply", result.summary.strip(), event=event, is_markdown=not is_computed)]
    if is_computed:
        cards.append(Card("sources", " ".join(result.reasons), "dim", event=event))
    elif result.citations:
        body = [
            (f"✗ {each.text}: {each.fault.removeprefix(f'{each.path}: ')}", "yellow")
            if each.fault
            else (f"✓ {each.text}", "green")
            for each in result.citations[:_MAX_CITATIONS]
        ]
        if (more := len(result.citations) - _MAX_CITATIONS) > 0:
            faults = sum(bool(each.fault) for each in result.citations[_MAX_CITATIONS:])
            body.append((f"Of {more:,} more, {faults:,} could not be found.", "dim"))
        cards.append(Card("sources", "Citations, looked up in the files:", "dim", body=body, event=event))
    return [card for card in cards if card.title]


def _card(description: Description, event: events.Event | None) -> Card:
    body = [(f"- {line.text}" if line.is_bullet else line.text, TONE_STYLES[line.tone]) for line in description.body]
    if isinstance(event, events.ReviewRequest) and event.reasons:
        body.insert(0, ("Why you are asked:", "dim"))
    kind = "reply" if description.kind == "summary" else description.kind
    result = event.result if isinstance(event, events.RunFinished) and kind == "outcome" else None
    is_short_edit = kind == "edit" and description.detail.count("\n") <= _MAX_OPEN_DIFF_LINES
    return Card(
        kind=kind,
        title=format_heading(description),
        style=f"{_EMPHASIS.get(description.kind, '')} {TONE_STYLES[description.tone]}".strip(),
        detail=_detail(description),
        is_diff=description.detail_kind == "diff",
        is_open=kind == "review" or is_short_edit,
        body=body,
        event=event,
        path=event.path if isinstance(event, events.FileEdit) else "",
        is_markdown=kind == "reply",
        result=result if result and result.status in ("done", "error") else None,
    )


def _detail(description: Description) -> str:
    """Returns what a card unfolds to: all that its title has no room for."""
    detail, command = description.detail, description.subject
    if description.kind in ("command", "check"):
        repeated = f"$ {command}\n" if one_line(command, _MAX_UNREPEATED_COMMAND) != command else ""
        return (repeated + as_printed(detail)).rstrip()
    return "" if detail == description.title else detail
