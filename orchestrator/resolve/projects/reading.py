"""Puts together what the languages and the CI files say about a repository."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from resolve.core.files import Files
from resolve.core.text import join_names
from resolve.languages.base import Language
from resolve.languages.project import Location, Project, Step
from resolve.languages.registry import LANGUAGES
from resolve.languages.runner_registry import runners_of
from resolve.languages.yaml_files import UnreadableFile
from resolve.projects import other_checks
from resolve.projects.ci.jobs import FoundJob
from resolve.projects.ci.matrix import row_rank
from resolve.projects.ci.workflows import Workflows, choose_job
from resolve.projects.compose import compose_files_for, read_compose
from resolve.projects.drivers import kinds_with_a_driver
from resolve.projects.other_suites import OtherSuites
from resolve.projects.selection import (
    broken_declarations,
    is_aside_with_tests,
    makefile_folders,
    own_projects,
    within_limits,
)
from resolve.projects.services import one_of_each_kind, services_of
from resolve.projects.steps import StepReader
from resolve.projects.variables import project_variables

_MAX_KEPT_READINGS = 8
_MAX_OTHER_TESTS = 100


@dataclass(frozen=True)
class Reading:
    """The projects of a repository. Each sentence of `skipped` names something that was not understood, and why.

    `unread` has the roots of the projects that were left out because there are too many, and of those that have tests
    and were left out for their folder's name.
    """

    projects: tuple[Project, ...] = ()
    skipped: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()


def read_repository(files: Files) -> Reading:
    return _RepositoryReader(files).read()


class Readings:
    """Keeps the latest readings of one run's checkpoints, since its set-up and its gate ask for the same ones."""

    def __init__(self) -> None:
        self._kept: dict[str, Reading] = {}

    def of(self, files: Files) -> Reading:
        reading = self._kept.get(files.checkpoint) or read_repository(files)
        if len(self._kept) >= _MAX_KEPT_READINGS:
            self._kept.clear()
        self._kept[files.checkpoint] = reading
        return reading


class _RepositoryReader:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._workflows = Workflows(StepReader(files))
        self._steps = StepReader(files)
        self._skipped = list(self._workflows.skipped)

    def read(self) -> Reading:
        found = [project for language in LANGUAGES for project in language.installer.find_projects(self._files)]
        own = own_projects(found, self._files, self._workflows.name)
        kept = within_limits(own)
        unread = sorted({project.root for project in own} - {project.root for project in kept})
        if unread:
            self._skipped.append(
                f"The repository has too many projects, so {len(unread)} were left out, from {unread[0]} on."
            )
        projects = [self._describe(project, own) for project in kept]
        projects += self._other_suites(projects, own)
        notes = [note for project in projects for note in project.notes]
        for path, error in broken_declarations(self._files):
            if not any(note.startswith(f"{path} ") for note in notes):
                self._skipped.append(f"{path} cannot be parsed, so its project may be missing or misread: {error}.")
        left_out = {project.root for project in found} - {project.root for project in own}
        unread += sorted(root for root in left_out if is_aside_with_tests(root, self._files))
        return Reading(tuple(projects), tuple(dict.fromkeys(self._skipped)), tuple(unread))

    def _other_suites(self, described: Sequence[Project], own: Sequence[Project]) -> list[Project]:
        """Returns the tests of the Makefiles and of the CI that no language has taken."""
        suites = OtherSuites(described, self._steps)
        roots = {"", *(project.root for project in described)}
        for folder in sorted({*roots, *makefile_folders(self._files)}):
            if folder in roots or not any(project.contains(folder) for project in (*own, *suites.projects)):
                suites.add_makefile(folder)
        suites.add_jobs(sorted(self._workflows.jobs, key=lambda found: row_rank(found.row)))
        if unread := join_names(self._workflows.unread_tests):
            suites.add_unrun(f"The tests of {unread} are not run, since the workflows are too large to read.")
        self._skipped += suites.notes
        return suites.projects

    def _describe(self, project: Project, projects: Sequence[Project]) -> Project:
        language = next(language for language in LANGUAGES if language.name == project.language)
        jobs = self._workflows.jobs_for(project, projects)
        chosen = choose_job(jobs) or self._job_of_workspace(project, projects)
        project = _with_a_suite(self._with_job(project, language, chosen), language, self._files)
        if chosen:
            project = self._with_needs_of(project, [chosen, *_jobs_of_other_tests(project, chosen, jobs)])
        if not project.services:
            project = self._with_compose_services(project)
        return self._with_static_checks(project, language, jobs)

    def _with_job(self, project: Project, language: Language, chosen: FoundJob | None) -> Project:
        """Has the language describe a project. It is given only so many of the other jobs' tests."""
        if not chosen:
            return language.installer.describe(project, self._files, None)
        given, beyond = chosen.job.other_tests[:_MAX_OTHER_TESTS], chosen.job.other_tests[_MAX_OTHER_TESTS:]
        project = language.installer.describe(project, self._files, replace(chosen.job, other_tests=given))
        if not beyond:
            return project
        sentence = f"The CI has too many test commands, so {len(beyond):,} are not run, as at {beyond[0].location}."
        return replace(project, unrun_tests=(*project.unrun_tests, sentence))

    def _job_of_workspace(self, project: Project, projects: Sequence[Project]) -> FoundJob | None:
        """Returns the job that tests a member's whole workspace, for its services and variables."""
        if project.workspace is None:
            return None
        whole = choose_job(self._workflows.jobs_for(replace(project, root=project.workspace), projects))
        return whole and replace(whole, job=replace(whole.job, steps=(), other_tests=()))

    def _with_needs_of(self, project: Project, jobs: Sequence[FoundJob]) -> Project:
        """Adds the services and system packages of the jobs, and the variables of the first."""
        for container in (container for found in jobs for container in found.other_servers):
            name = container.image.replace("\0", "")[:100]
            self._skipped.append(f"{container.location} starts {name}, which the sandbox cannot provide.")
        packages = [*(package for found in jobs for package in found.job.system_packages), *project.system_packages]
        # The solver's own commands need to find the services too.
        tests = [step for step in jobs[0].job.steps if step.purpose == "test" and jobs[0].job.services]
        of_tests = project_variables(tests[0].variables) if tests else {}
        of_all_tests = {
            name: value for name, value in of_tests.items() if all(name in each.variables for each in tests)
        }
        return replace(
            project,
            system_packages=tuple({package.name: package for package in packages}.values()),
            services=one_of_each_kind([*project.services, *(each for found in jobs for each in found.job.services)]),
            variables={**jobs[0].job.variables, **of_all_tests, **project.variables},
        )

    def _with_compose_services(self, project: Project) -> Project:
        """Adds the servers of the nearest Compose file that has any for which the project has a driver."""
        paths = compose_files_for(self._files, project.root) if project.tests else []
        kinds = kinds_with_a_driver(project, self._files) if paths else set()
        for path in paths if kinds else ():
            with self._skipping(path):
                compose = read_compose(self._files, path)
                if services := [service for service in services_of(compose.containers) if service.kind in kinds]:
                    variables = {**project_variables(compose.client_variables), **project.variables}
                    return replace(project, services=one_of_each_kind(services), variables=variables)
        return project

    def _with_static_checks(self, project: Project, language: Language, jobs: Sequence[FoundJob]) -> Project:
        """Adds the lint, type and format steps of every job, of the project's Makefile and of pre-commit."""
        steps = [step for found in jobs for step in found.job.steps if step.purpose in other_checks.STATIC_PURPOSES]
        steps += other_checks.makefile_checks(project.root, self._steps)
        if project.workspace in (None, project.root):
            with self._skipping(other_checks.PRE_COMMIT_PATH):
                steps += other_checks.pre_commit_checks(self._steps)
        task_runners, purposes = set(language.ci_terms.task_runners), {step.purpose for step in project.checks}
        steps = [
            step for step in steps if step.purpose not in purposes or task_runners.isdisjoint(step.command.split())
        ]
        known = {(step.folder, step.command) for step in project.checks}
        new = {(step.folder, step.command): step for step in steps if step.language == project.language}
        checks = (*project.checks, *(step for key, step in new.items() if key not in known))
        ordinary = [found.job for found in jobs if not found.is_optional]
        demanded = {(step.folder, step.command) for job in ordinary for step in job.steps if not step.may_fail}
        static = (step for step in checks if step.purpose in other_checks.STATIC_PURPOSES)
        required = frozenset(step.script() for step in static if (step.folder, step.command) in demanded)
        project = replace(project, checks=checks, required_checks=required)
        return language.installer.with_linters(project, self._files, ordinary)

    @contextmanager
    def _skipping(self, path: str) -> Iterator[None]:
        try:
            yield
        except UnreadableFile as error:
            self._skipped.append(f"{path} was skipped: {error}.")


def _jobs_of_other_tests(project: Project, chosen: FoundJob, jobs: Sequence[FoundJob]) -> Iterator[FoundJob]:
    """Yields the first job of each of the chosen job's `other_tests` that the language has taken."""
    taken = {step.location for step in project.tests} & {step.location for step in chosen.job.other_tests}
    taken -= {step.location for step in chosen.job.steps}
    for found in jobs:
        if own := taken & {step.location for step in found.job.steps}:
            taken -= own
            yield found


def _with_a_suite(project: Project, language: Language, files: Files) -> Project:
    """Gives a project whose files name no test command the first suite that its language's runners find."""
    if project.tests:
        return project
    own_files = files.within(project.root)
    suite = next(filter(None, (runner.detect_suite(own_files) for runner in runners_of(language))), None)
    if not suite:
        return project
    location = None if suite.follows_from_tests else project.location or Location(project.root or ".")
    runner = suite.runner.name if suite.runner else ""
    step = Step("test", suite.command, project.root, location=location, language=project.language, runner=runner)
    return replace(project, checks=(*project.checks, step))
