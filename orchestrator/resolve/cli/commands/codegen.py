"""`resolve codegen`: lists and deletes the detectors that models have written."""

from argparse import ArgumentParser, Namespace

from resolve.app import App
from resolve.cli.arguments import Actions
from resolve.cli.io import print_json, say, show, warn
from resolve.core.text import one_line, pluralize
from resolve.runs.detector_store import Detectors


def define(parser: ArgumentParser) -> None:
    actions = Actions(parser)
    actions.add("list", "list the saved programs (detectors); --json includes their code", list_action)
    actions.add("delete", "delete detectors", delete_action).add_argument(
        "names", nargs="+", metavar="NAME", help="a detector's name"
    )
    actions.add("clear", "delete all detectors", clear_action)


def list_action(arguments: Namespace) -> int:
    detectors = Detectors(App().runs)
    stored = detectors.all(warn)
    listed = [detector.model_copy(update={"project": detectors.project_of(detector)}) for detector in stored]
    if arguments.json:
        print_json({"detectors": [detector.model_dump(mode="json") for detector in listed]})
    elif listed:
        width = max(len(detector.name) for detector in listed)
        for detector in listed:
            place = f"{detector.project.place}/{detector.project.prefix}" if detector.project else "(in no project)"
            show(f"{detector.name:{width}}  run {detector.run_id}  {one_line(detector.question)}  {place}")
    else:
        say("There are no detectors.")
    return 0


def delete_action(arguments: Namespace) -> int:
    return _print_deleted(Detectors(App().runs).delete(arguments.names), arguments)


def clear_action(arguments: Namespace) -> int:
    return _print_deleted(Detectors(App().runs).clear(), arguments)


def _print_deleted(deleted: list[str], arguments: Namespace) -> int:
    if arguments.json:
        print_json({"removed": deleted})
    else:
        show(f"Deleted {pluralize(len(deleted), 'detector')}.")
    return 0
