"""Has one language describe a tree of files, with a CI job that the test makes up."""

from resolve.languages.project import CiJob, Location, Step
from tests.languages.trees import files_of


def job_of(*commands, folder="", **fields):
    steps = tuple(Step("test", command, folder, location=Location("ci.yml", 9)) for command in commands)
    return CiJob("test", Location("ci.yml"), steps=steps, **fields)


def described(language, texts, job=None):
    """Returns the projects by their roots."""
    files, installer = files_of(texts), language.installer
    return {project.root: installer.describe(project, files, job) for project in installer.find_projects(files)}


def commands_of(steps):
    return [step.command for step in steps]
