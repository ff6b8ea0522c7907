"""Finds the lint, type and format checks of a Makefile and of pre-commit."""

import posixpath
import re
from collections.abc import Iterator

from resolve.languages.commands.command import Command
from resolve.languages.commands.make_goals import MAKEFILE_NAMES, MakeRules
from resolve.languages.locations import files_above
from resolve.languages.manifests import as_list, table_at
from resolve.languages.project import Location, Step
from resolve.languages.yaml_files import location_of, read_yaml, text_at
from resolve.projects.compose import command_words
from resolve.projects.steps import Activity, StepReader

STATIC_PURPOSES = ("lint", "types", "format")
PRE_COMMIT_PATH = ".pre-commit-config.yaml"
_STATIC_GOAL = re.compile(
    r"(check[-_])?(lint|mypy|types?|typing|type-?check|vet|clippy|fmt|format|style)([-_]check)?|check"
)
_HOOK_NAME = re.compile(r"\w[\w.-]*", re.ASCII)
_MAX_HOOKS = 100


def makefile_checks(folder: str, reader: StepReader) -> list[Step]:
    """Returns the lint, type and format steps of the Makefile in a folder."""
    goals = [goal for goal in make_goals(folder, reader) if _STATIC_GOAL.fullmatch(goal)]
    steps = [step for goal in goals for step in read_goal(folder, goal, reader).steps]
    # A goal that reformats the files adds nothing to the one that checks their format.
    checked = {step.command.replace(" --check", "") for step in steps if " --check" in step.command}
    return [step for step in steps if step.purpose in STATIC_PURPOSES and step.command not in checked]


def pre_commit_checks(reader: StepReader) -> Iterator[Step]:
    """Yields a step for each of pre-commit's hooks that calls a known lint, type or format tool."""
    if PRE_COMMIT_PATH not in reader.files.paths:
        return
    repositories = as_list(read_yaml(reader.files, PRE_COMMIT_PATH).get("repos"))
    hooks = [hook for repository in repositories for hook in as_list(table_at(repository).get("hooks"))]
    for hook in hooks[:_MAX_HOOKS]:
        name = text_at(hook, "id")
        if not _HOOK_NAME.fullmatch(name):
            continue
        # A hook of another repository is mostly named after its command, as `mypy` and `ruff-format` are.
        guesses = [command_words(text_at(hook, "entry")), [name], name.split("-"), [name, "check"]]
        found = next(filter(None, (reader.purpose_of(tuple(words), "") for words in guesses if words)), None)
        if found and found[0] in STATIC_PURPOSES:
            location = location_of(name, Location(PRE_COMMIT_PATH))
            yield Step(found[0], f"pre-commit run {name} --all-files", location=location, language=found[1])


def make_goals(folder: str, reader: StepReader) -> dict[str, Location]:
    paths = [path for path in files_above(reader.files, folder, MAKEFILE_NAMES) if posixpath.dirname(path) == folder]
    return MakeRules(reader.files, paths[0], folder, {}, {}).goals if paths else {}


def read_goal(folder: str, goal: str, reader: StepReader) -> Activity:
    return reader.read([Command(("make", goal), folder)])
