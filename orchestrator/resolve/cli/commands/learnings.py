"""`resolve learnings`."""

from argparse import Namespace

from resolve.app import App
from resolve.cli.inputs import folder_of
from resolve.cli.io import print_json, show
from resolve.core.errors import UsageError
from resolve.core.learning import Learning, LearningList
from resolve.reports.listings import learning_line


def list_action(arguments: Namespace) -> int:
    found = App().runs.learnings.of(None if arguments.all else App().identify_project(folder_of(arguments.repo)))
    lines = [learning_line(each) + f"  {each.project.place}/{each.project.prefix}" * arguments.all for each in found]
    if arguments.json:
        print_json(LearningList(learnings=found).model_dump(mode="json"))
    else:
        show("\n".join(lines) or "There are no learnings yet.")
    return 0


def add_action(arguments: Namespace) -> int:
    project = App().identify_project(folder_of(arguments.repo))
    return _one(arguments, App().runs.learnings.write(project, arguments.kind, arguments.text))


def edit_action(arguments: Namespace) -> int:
    if arguments.text is None and not arguments.kind:
        raise UsageError("There is nothing to change", "Give TEXT or --kind.")
    return _one(arguments, App().runs.learnings.edit(arguments.id, arguments.kind, arguments.text))


def rm_action(arguments: Namespace) -> int:
    learnings, keys = App().runs.learnings, dict.fromkeys(arguments.ids)
    found = [learnings.get(key) for key in keys]  # so that a wrong id deletes none
    for key in keys:
        learnings.delete(key)
    if arguments.json:
        print_json({"removed": [each.id for each in found]})
    else:
        show("\n".join(f"Deleted {learning_line(each)}" for each in found))
    return 0


def _one(arguments: Namespace, learning: Learning) -> int:
    if arguments.json:
        print_json(learning.model_dump(mode="json"))
    else:
        show(learning_line(learning))
    return 0
