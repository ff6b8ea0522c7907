"""Puts together what the languages and the CI files say about a repository."""

from dataclasses import dataclass, replace

from resolve.core.files import Files
from resolve.languages import make
from resolve.languages.base import Language
from resolve.languages.project import Location, Project, Step
from resolve.languages.registry import LANGUAGES
from resolve.languages.runner import Suite
from resolve.languages.runner_registry import RUNNERS, runners_of


@dataclass(frozen=True)
class Reading:
    """The projects of a repository. Each sentence of `skipped` names something that was not understood, and why.

    `unread` has the roots of the projects that were left out because there are too many.
    """

    projects: tuple[Project, ...] = ()
    skipped: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()


def read_repository(files: Files) -> Reading:
    projects = [
        _with_a_suite(language.installer.describe(project, files, None), language, files)
        for language in LANGUAGES
        for project in language.installer.find_projects(files)
    ]
    suites = [suite for runner in RUNNERS if not runner.language and (suite := runner.detect_suite(files))]
    # A Makefile's target may do anything, so it is the last resort.
    if not (suites or any(project.tests for project in projects)) and (suite := make.detect_suite(files)):
        suites = [suite]
    if suites:
        project = Project("", "", location=Location("Makefile"))
        projects.append(replace(project, checks=tuple(_test_step(suite, project) for suite in suites)))
    return Reading(tuple(projects))


def _with_a_suite(project: Project, language: Language, files: Files) -> Project:
    """Gives a project whose files name no test command the first suite that its language's runners find."""
    if project.tests:
        return project
    own_files = files.within(project.root)
    suite = next(filter(None, (runner.detect_suite(own_files) for runner in runners_of(language))), None)
    return replace(project, checks=(*project.checks, _test_step(suite, project))) if suite else project


def _test_step(suite: Suite, project: Project) -> Step:
    return Step(
        "test",
        suite.command,
        folder=project.root,
        location=None if suite.follows_from_tests else project.location or Location(project.root or "."),
        language=project.language,
        runner=suite.runner.name if suite.runner else "",
    )
