"""Commands about what the roles are told beside the task."""

from resolve.core.errors import UsageError
from resolve.core.text import pluralize
from resolve.reports.listings import skill_line
from resolve.tui.controller import SessionController


def skills(desk: SessionController, word: str) -> None:
    """Each message reads the skills anew, so `reload` has only to show them."""
    if word not in ("", "reload"):
        raise UsageError("/skills takes only `reload`")
    found = desk.bench.skills(desk.repo)
    rows = [(skill_line(each), "") for each in found.skills.values()]
    rows += [(problem, "yellow") for problem in found.problems]
    desk.tell(f"The next message has {pluralize(len(found.skills), 'skill')}", "bold", rows)


def remember(desk: SessionController, fact: str) -> None:
    if fact:
        desk.bench.remember(fact)
        desk.tell("Remembered, for every run from now on.")
    elif text := desk.bench.recall().strip():
        desk.tell("Every run is told", "bold", [(line, "") for line in text.split("\n")])
    else:
        desk.tell("Nothing is remembered yet. Add a fact with /remember FACT.")
