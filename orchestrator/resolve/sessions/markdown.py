"""Renders a session as Markdown: the story of each run, and then the work that is not accepted yet."""

from collections.abc import Mapping, Sequence

from resolve.core import events
from resolve.core.text import pluralize
from resolve.reports.markup import code, fenced, prose
from resolve.reports.story import render_story
from resolve.sessions.results import SessionDetail, WorkspaceChanges


def render_session(
    session: SessionDetail, logs: Sequence[Sequence[events.Event]], changes: WorkspaceChanges, diffs: Mapping[str, str]
) -> str:
    """Returns the Markdown. `logs` has the events of each message, and `diffs` the unaccepted changes by path."""
    count, cost = len(session.turns), session.cost
    facts = [pluralize(count, "message"), pluralize(cost.model_calls, "model call")]
    if cost.cost_usd is not None:
        facts.append(f"${cost.cost_usd:.4f}")
    blocks = [f"# Session {prose(session.name or session.id)}", f"In {code(session.repo)}: {', '.join(facts)}."]
    for number, (message, log) in enumerate(zip(session.turns, logs, strict=True), 1):
        heading = f"Message {number} of {count}."
        if message.is_foreign:
            heading += " It was imported from a file, and was not checked on this machine."
        blocks += ["---", heading, render_story(_without_first_resume(log), message.result).rstrip()]
    if diffs:
        blocks += ["---", "# Changes not yet accepted", prose(changes.warning)]
        for path, diff in diffs.items():
            blocks += [code(path), fenced(diff, "diff")]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _without_first_resume(log: Sequence[events.Event]) -> list[events.Event]:
    """Drops the `Resumed` with which a message's stored run is first executed. To a reader, nothing was resumed."""
    stored_on_send = events.RunStarted | events.Prepared | events.Note
    first = next((event for event in log if not isinstance(event, stored_on_send)), None)
    return [event for event in log if not (event is first and isinstance(event, events.Resumed))]
