"""Commands about what the roles are told in addition to the task."""

from resolve.core.errors import UsageError
from resolve.core.text import pluralize
from resolve.knowledge import memory
from resolve.reports.listings import skill_line
from resolve.tui.controller import SessionController


def list_skills(controller: SessionController, word: str) -> None:
    """Lists the skills. Each message reads them anew, so `reload` has nothing more to do."""
    if word not in ("", "reload"):
        raise UsageError("/skills takes only `reload`")
    catalogue = controller.app.skills_for(controller.repo)
    rows = [(skill_line(skill), "") for skill in catalogue.skills.values()]
    rows += [(problem, "yellow") for problem in catalogue.problems]
    controller.tell(f"The next message has {pluralize(len(catalogue.skills), 'skill')}", "bold", rows)


def remember(controller: SessionController, fact: str) -> None:
    if fact:
        memory.remember(fact)
        controller.tell("Remembered, for every run from now on.")
    elif text := memory.recall().strip():
        controller.tell("Every run is told", "bold", [(line, "") for line in text.split("\n")])
    else:
        controller.tell("Nothing is remembered yet. Add a fact with /remember FACT.")
