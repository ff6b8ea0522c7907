"""Puts the reading of a repository into words, each fact with the file and line that it came from."""

import posixpath
from collections.abc import Iterator
from typing import Any, NamedTuple

from resolve.core.text import one_line, without_logins
from resolve.environments.installing import describe_install
from resolve.environments.toolchains import IN_DEFAULT_IMAGE
from resolve.languages.project import Location, Project, Step, in_folder
from resolve.projects.other_checks import STATIC_PURPOSES
from resolve.projects.reading import Reading

_MAX_ALIGNED_WIDTH = 60


class _Fact(NamedTuple):
    kind: str
    value: str
    location: Location | None


def describe_reading(reading: Reading) -> str:
    sections = [_describe_project(project) for project in reading.projects] or ["No project was found."]
    if any(step.purpose in STATIC_PURPOSES for project in reading.projects for step in project.checks):
        sections.append("A patch may not make a lint, type or format check worse. Hooks of pre-commit are not run.")
    if reading.skipped:
        sections.append("\n".join(["Not used", *(f"  {sentence}" for sentence in reading.skipped)]))
    return "\n\n".join(sections)


def projects_as_json(reading: Reading) -> list[dict[str, Any]]:
    return [
        {
            "root": project.root or ".",
            "language": project.language or None,
            "name": project.name or None,
            "facts": [
                {"kind": kind, "value": value, "path": place and place.path, "line": place and place.line}
                for kind, value, place in _facts(project)
            ],
        }
        for project in reading.projects
    ]


def _describe_project(project: Project) -> str:
    name = " ".join(filter(None, [project.language, "project", one_line(project.name, 100)]))
    place = f"in {project.root}/" if project.root else "at the top"
    heading = f"{name[0].upper()}{name[1:]}, {place}" + (f" ({project.location})" if project.location else "")
    facts = [fact._replace(value=one_line(fact.value, 400)) for fact in _facts(project)]
    if not project.tests:
        facts.append(_Fact("test", "none found", None))
    width = max((len(fact.value) for fact in facts if len(fact.value) <= _MAX_ALIGNED_WIDTH), default=0)
    rows = (f"  {kind:12}{value:{width}}  {location or ''}".rstrip() for kind, value, location in facts)
    return "\n".join([heading, *rows])


def _facts(project: Project) -> Iterator[_Fact]:
    if project.workspace is not None and project.workspace != project.root:
        yield _Fact("workspace", project.workspace or ".", None)
    yield from (_Fact("depends on", root or ".", None) for root in project.depends_on)
    yield from (
        _Fact("toolchain", f"{tool.package} {tool.version}".strip(), tool.location) for tool in project.toolchains
    )
    installed = {tool.package for tool in project.toolchains}
    if project.language in IN_DEFAULT_IMAGE.keys() - installed and project.workspace in (None, project.root):
        yield _Fact("toolchain", f"the sandbox's own {project.language}", None)
    yield from (_Fact("package", package.name, package.location) for package in project.system_packages)
    for service in project.services:
        yield _Fact("service", f"{service.kind} {service.version}".strip(), service.location)
    # A variable that points into the set-up's own folders does not come from the repository.
    if names := [name for name, value in project.variables.items() if "$RESOLVE_" not in value]:
        yield _Fact("variables", " ".join(names), None)
    yield from (_step_fact(step, project) for step in (*project.installs, *project.checks))
    yield from (_Fact("note", note, None) for note in project.notes)
    yield from (_Fact("not run", sentence, None) for sentence in project.unrun_tests)


def _step_fact(step: Step, project: Project) -> _Fact:
    """Returns the step as it would be typed in the project's folder."""
    way = "" if step.folder == project.root else posixpath.relpath(f"/{step.folder}", f"/{project.root}")
    describe = describe_install if step.purpose == "install" else without_logins
    return _Fact(step.purpose, describe(in_folder(way, step.command, step.variables)), step.location)
