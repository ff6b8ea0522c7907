"""Reads all of a repository's workflows, and chooses the job that tests a project."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from resolve.languages.commands.command import is_within
from resolve.languages.locations import folders_above
from resolve.languages.project import Project, Step
from resolve.languages.yaml_files import UnreadableFile
from resolve.projects.ci.github import WORKFLOW_PATH, read_workflow
from resolve.projects.ci.gitlab import PIPELINE_PATH, read_pipeline
from resolve.projects.ci.jobs import FoundJob
from resolve.projects.ci.matrix import is_unusual, row_rank
from resolve.projects.names import is_about_wider_tests
from resolve.projects.steps import StepReader

_MAX_WORKFLOWS = 100
_PLAIN_NAME = re.compile(r"(?i)(unit[-_ ]?)?tests?")
_LIKELY_WORKFLOW = re.compile(r"(?i)(?<![a-z])(tests?|ci|main|build)\.ya?ml")


class Workflows:
    """The jobs of a repository's workflows.

    Each sentence of `skipped` names something that was not understood. `unread_tests` has the paths of the workflows
    that are named for tests, and that lay beyond the limits of reading.
    """

    def __init__(self, reader: StepReader) -> None:
        self.jobs: list[FoundJob] = []
        self.skipped: list[str] = []
        paths = [path for path in reader.files.paths if WORKFLOW_PATH.fullmatch(path) or path == PIPELINE_PATH]
        paths.sort(key=lambda path: (not _LIKELY_WORKFLOW.search(path), "test" not in path, path))
        unread = paths[_MAX_WORKFLOWS:]
        for path in paths[:_MAX_WORKFLOWS]:
            try:
                self.jobs += (read_pipeline if path == PIPELINE_PATH else read_workflow)(path, reader)
            except UnreadableFile as error:
                self.skipped.append(f"{path} was skipped: {error}.")
            if reader.is_exhausted:
                unread.append(path)
        self.skipped += dict.fromkeys(each for found in self.jobs if not found.is_special for each in found.skipped)
        self.unread_tests = [path for path in unread if _LIKELY_WORKFLOW.search(path) or "test" in path]
        if len(paths) > _MAX_WORKFLOWS:
            self.skipped.append(f"Only {_MAX_WORKFLOWS} of the {len(paths)} workflows were read.")

    def name(self, project: Project) -> bool:
        """Tells whether a job runs tests in the project's own folder, or is given that folder."""
        steps = (step for found in self.jobs if not found.is_special for step in found.job.steps)
        tests = (step for step in steps if step.purpose == "test" and step.language == project.language)
        return any(step.folder == project.root or _mentions(step, project.root) for step in tests)

    def jobs_for(self, project: Project, projects: Sequence[Project]) -> list[FoundJob]:
        """Returns the jobs that work on a project, the best first, each with only the steps that are about it."""
        peers = {other.root: other for other in projects if other.language == project.language}
        narrowed = []
        for found in self.jobs:
            steps = tuple(step for step in found.job.steps if _is_about(step, project, peers))
            # Where there is one language, a job whose test commands are unknown can only be about that one.
            if steps or (len(peers) == len(projects) and not _tests(found)):
                narrowed.append(replace(found, job=replace(found.job, steps=steps)))
        return sorted(narrowed, key=_rank)


def choose_job(jobs: Sequence[FoundJob]) -> FoundJob | None:
    """Returns the best of a project's jobs, with the tests of the other jobs that a change must pass too.

    A job with no recognised test counts only if its name says that it tests.
    """
    if not jobs or not (_tests(jobs[0]) or (jobs[0].is_named_for_tests and not jobs[0].is_special)):
        return None
    best = jobs[0]
    commands = {(step.folder, step.command) for step in _tests(best)}
    scripts = {step.script() for step in _tests_with_variables(best)}
    new: list[Step] = []
    repeated: list[Step] = []  # A variable such as TOXENV can have the same command run other tests.
    for found in jobs[1:]:
        for step in _tests_with_variables(found) if _adds_tests(found, best) else ():
            if step.script() not in scripts:
                (repeated if (step.folder, step.command) in commands else new).append(step)
                commands.add((step.folder, step.command))
                scripts.add(step.script())
    return replace(best, job=replace(best.job, other_tests=(*new, *repeated)))


def _adds_tests(found: FoundJob, best: FoundJob) -> bool:
    if found.title != best.title:
        return not found.is_special
    # A row that only has another server runs the same tests against that one.
    has_same_servers = {each.image for each in found.other_servers} <= {each.image for each in best.other_servers}
    return has_same_servers and not is_unusual(found.row) and found.is_special <= best.is_special


def _tests_with_variables(found: FoundJob) -> list[Step]:
    return [replace(step, variables={**found.job.variables, **step.variables}) for step in _tests(found)]


def _tests(found: FoundJob) -> list[Step]:
    return [step for step in found.job.steps if step.purpose == "test"]


def _rank(found: FoundJob) -> tuple[object, ...]:
    """Returns what to sort jobs by. One with a service goes first, since tests tend to skip themselves without it."""
    return (
        not _tests(found),
        not (_tests(found) or found.is_named_for_tests),
        found.is_special,
        is_about_wider_tests(found.title),
        bool(found.other_servers),
        "integration" in found.title.lower(),
        not found.job.services,
        any(service.kind == "mysql" for service in found.job.services),  # it is the slowest to start
        not _PLAIN_NAME.fullmatch(found.job.name),
        not found.is_named_for_tests,
        row_rank(found.row),
    )


def _is_about(step: Step, project: Project, peers: Mapping[str, Project]) -> bool:
    """Tells whether a step works on the project. `peers` are all the projects of its language, by their roots."""
    if step.language != project.language:
        return False
    if _mentions(step, project.root):
        return True
    if nearest := next((peers[folder] for folder in folders_above(step.folder) if folder in peers), None):
        return project.root in (nearest.root, nearest.workspace)
    return is_within(project.root, step.folder) and not any(_mentions(step, root) for root in peers)


def _mentions(step: Step, root: str) -> bool:
    """Tells whether a step that runs above a project's folder names that folder."""
    if root == step.folder or not is_within(root, step.folder):
        return False
    relative = root.removeprefix(step.folder).lstrip("/")
    return relative in step.command and bool(re.search(rf"[ ='](\./)?{re.escape(relative)}(?![\w.-])", step.command))
