"""A session as Markdown: each run's story, and then the work that is not accepted yet."""

from collections.abc import Mapping, Sequence

from resolve.core import events
from resolve.core.text import pluralize
from resolve.reports.markup import code, fenced, prose
from resolve.reports.story import story
from resolve.sessions.answers import Changes, Opened
from resolve.sessions.records import Turn


def session_story(
    session: Opened, told: Sequence[tuple[Turn, Sequence[events.Event]]], changes: Changes, diffs: Mapping[str, str]
) -> str:
    cost = session.cost
    facts = [pluralize(len(told), "message"), pluralize(cost.model_calls, "model call")]
    facts += [] if cost.cost_usd is None else [f"${cost.cost_usd:.4f}"]
    blocks = [f"# Session {prose(session.name or session.id)}", f"In {code(session.repo)}: {', '.join(facts)}."]
    for number, (turn, history) in enumerate(told, 1):
        source = " It came in a file, and nothing in it was checked here." * turn.is_foreign
        blocks += ["---", f"Message {number} of {len(told)}.{source}", story(_as_told(history), turn.result).rstrip()]
    if diffs:
        blocks += ["---", "# Changes not yet accepted", prose(changes.warning)]
        blocks += [block for path, diff in diffs.items() for block in (code(path), fenced(diff, "diff"))]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _as_told(history: Sequence[events.Event]) -> list[events.Event]:
    """A message's run is made first and then taken up, which to a reader is no resumption."""
    made = events.RunStarted | events.Prepared | events.Note
    first = next((each for each in history if not isinstance(each, made)), None)
    return [each for each in history if not (each is first and isinstance(each, events.Resumed))]
