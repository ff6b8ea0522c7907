"""`resolve learnings`: lists and edits the notes that a project's runs are told."""

from argparse import ArgumentParser, Namespace
from typing import get_args

from resolve.app import App
from resolve.cli.arguments import Actions, add_repo_flag
from resolve.cli.io import print_json, show
from resolve.config.paths import existing_folder
from resolve.core.enums import LearningKind
from resolve.core.errors import UsageError
from resolve.core.learning import Learning, LearningList
from resolve.reports.listings import learning_line


def define(parser: ArgumentParser) -> None:
    actions = Actions(parser)
    listing = actions.add("list", "list this project's learnings, the most trusted first", list_action)
    listing.add_argument("--all", action="store_true", help="list the learnings of every project")
    add_repo_flag(listing)

    add = actions.add("add", "add a learning", add_action)
    add.add_argument("text", metavar="TEXT", help="what runs on this project should know")
    add.add_argument(
        "--kind", choices=get_args(LearningKind), default="pattern", help="the kind of learning (default: pattern)"
    )
    add_repo_flag(add)

    edit = actions.add("edit", "edit a learning, which then counts as written by you", edit_action)
    edit.add_argument("id", metavar="ID", help="the learning's id")
    edit.add_argument("text", nargs="?", metavar="TEXT", help="the new text")
    edit.add_argument("--kind", choices=get_args(LearningKind), help="the new kind")

    actions.add("rm", "delete learnings", rm_action).add_argument(
        "ids", nargs="+", metavar="ID", help="a learning's id"
    )


def list_action(arguments: Namespace) -> int:
    app = App()
    project = None if arguments.all else app.identify_project(existing_folder(arguments.repo))
    found = app.runs.learnings.of(project)
    lines = [_line_with_project(learning) if arguments.all else learning_line(learning) for learning in found]
    if arguments.json:
        print_json(LearningList(learnings=found).model_dump(mode="json"))
    else:
        show("\n".join(lines) or "There are no learnings yet.")
    return 0


def add_action(arguments: Namespace) -> int:
    project = App().identify_project(existing_folder(arguments.repo))
    return _print_learning(arguments, App().runs.learnings.write(project, arguments.kind, arguments.text))


def edit_action(arguments: Namespace) -> int:
    if arguments.text is None and not arguments.kind:
        raise UsageError("There is nothing to change", "Give TEXT or --kind.")
    return _print_learning(arguments, App().runs.learnings.edit(arguments.id, arguments.kind, arguments.text))


def rm_action(arguments: Namespace) -> int:
    learnings, keys = App().runs.learnings, dict.fromkeys(arguments.ids)
    found = [learnings.get(key) for key in keys]  # A wrong id fails here, before any is deleted.
    for key in keys:
        learnings.delete(key)
    if arguments.json:
        print_json({"removed": [learning.id for learning in found]})
    else:
        show("\n".join(f"Deleted {learning_line(learning)}" for learning in found))
    return 0


def _line_with_project(learning: Learning) -> str:
    return f"{learning_line(learning)}  {learning.project.place}/{learning.project.prefix}"


def _print_learning(arguments: Namespace, learning: Learning) -> int:
    if arguments.json:
        print_json(learning.model_dump(mode="json"))
    else:
        show(learning_line(learning))
    return 0
