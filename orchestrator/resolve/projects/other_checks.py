"""Finds the checks that no language knows of: those of a Makefile and of pre-commit, and a job's unknown tests."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from resolve.languages.commands.command import UNKNOWN, Command, in_sandbox, is_within
from resolve.languages.commands.make_goals import MAKEFILE_NAMES, MakeRules
from resolve.languages.locations import files_above
from resolve.languages.manifests import as_list, table_at
from resolve.languages.paths import is_test
from resolve.languages.project import Location, Project, Step
from resolve.languages.registry import language_of
from resolve.languages.shell_wrappers import unwrap
from resolve.languages.yaml_files import location_of, read_yaml, text_at
from resolve.projects.compose import command_words
from resolve.projects.steps import Activity, StepReader
from resolve.projects.variables import usable_variables

STATIC_PURPOSES = ("lint", "types", "format")
PRE_COMMIT_PATH = ".pre-commit-config.yaml"
_TEST_GOALS = ("test", "tests", "check")
_STATIC_GOAL = re.compile(
    r"(check[-_])?(lint|mypy|types?|typing|type-?check|vet|clippy|fmt|format|style)([-_]check)?|check"
)
_PREPARES = re.compile(
    r"(?i)(?<![a-z])(set_?up|init|gen|generate|prepare|clean\w*|download|fetch|install|start|stop|wait|build|make|create"
    r"|update|seed|server|teardown|bench\w*|e2e|live)(?![a-z])"
)
_NEEDS_MORE_THAN_A_SANDBOX = ("docker", "docker-compose", "podman", "kubectl", "kind", "vagrant", "curl", "wget")
_OTHER_RUNNER = re.compile(
    r"(\S+ exec )?(behave|robot|rspec|cucumber(-js)?|phpunit|prove|shellspec|busted|cram)( .*)?"
    r"|(mvnw?|gradlew?|sbt|dotnet|mix|swift|dart|flutter|rake|rails|bazel|just|task|zig|cabal|stack|composer)"
    r" (.* )?tests?( .*)?"
)
_HOOK_NAME = re.compile(r"\w[\w.-]*", re.ASCII)
_MAX_HOOKS = 100


def makefile_suite(folder: str, projects: Sequence[Project], reader: StepReader) -> Project | None:
    """Returns the tests of a folder's Makefile that the `projects` do not run, as a project of no language.

    Where they have no tests, that is the whole goal. Otherwise it is each test script that the goal calls: as part
    of the goal, a script would not run at all once another suite had failed.
    """
    goals = _goals(folder, reader)
    goal = next((goal for goal in _TEST_GOALS if goal in goals), None)
    if not goal:
        return None
    activity = _read_goal(folder, goal, reader)
    related = [project for project in projects if project.contains(folder) or is_within(project.root, folder)]
    if any(project.tests for project in related) or activity.publishes:
        steps = list(_script_steps(activity, related, reader))
    else:
        steps = [Step("test", f"make {goal}", folder, location=goals[goal])]
    return Project(folder, "", location=goals[goal], checks=tuple(steps)) if steps else None


def makefile_checks(folder: str, reader: StepReader) -> list[Step]:
    """Returns the lint, type and format steps of the Makefile in a folder."""
    goals = [goal for goal in _goals(folder, reader) if _STATIC_GOAL.fullmatch(goal)]
    steps = [step for goal in goals for step in _read_goal(folder, goal, reader).steps]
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


def unknown_tests(activity: Activity, reader: StepReader) -> tuple[Command, ...]:
    """Returns the calls of test scripts, and of other languages' runners, that lead to no recognised test."""
    scripts = [command for command in activity.scripts if _is_named_as_a_test(reader.executed_file(command) or "")]
    return (*scripts, *filter(_calls_another_runner, activity.others))


def _calls_another_runner(command: Command) -> bool:
    words = unwrap(command.words)[-1]
    return bool(words and _OTHER_RUNNER.fullmatch(" ".join([posixpath.basename(words[0]), *words[1:10]])))


def _is_named_as_a_test(path: str) -> bool:
    return is_test(path) and not _PREPARES.search(posixpath.basename(path))


def _goals(folder: str, reader: StepReader) -> dict[str, Location]:
    paths = [path for path in files_above(reader.files, folder, MAKEFILE_NAMES) if posixpath.dirname(path) == folder]
    return MakeRules(reader.files, paths[0], folder, {}, {}).goals if paths else {}


def _read_goal(folder: str, goal: str, reader: StepReader) -> Activity:
    return reader.read([Command(("make", goal), folder)])


def _script_steps(activity: Activity, projects: Sequence[Project], reader: StepReader) -> Iterator[Step]:
    builds = [step for step in activity.steps if step.purpose == "build"]
    for command in activity.scripts:
        if _is_test_script(command, projects, reader):
            step = Step("test", command.shell_text(), command.folder, usable_variables(command.variables))
            before = [f"(cd {in_sandbox('')} && {build.script()})" for build in builds]
            yield replace(step, command=" && ".join([*before, step.command]), location=command.location)


def _is_test_script(command: Command, projects: Sequence[Project], reader: StepReader) -> bool:
    path = reader.executed_file(command) or ""
    language = language_of(path)
    has_interpreter = not language or any(project.language == language.name for project in projects)
    is_confined = not any(each.program in _NEEDS_MORE_THAN_A_SANDBOX for each in reader.read([command]).others)
    is_known = UNKNOWN not in "".join(command.words)
    return _is_named_as_a_test(path) and has_interpreter and is_confined and is_known
