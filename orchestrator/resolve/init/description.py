"""Puts the reading of a repository into words, each fact with the file and line that it came from."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from resolve.core.text import one_line, without_logins
from resolve.languages.project import Location, Project, Step
from resolve.languages.registry import LANGUAGES
from resolve.projects.reading import Reading

_MAX_ALIGNED_WIDTH = 60
_HELPER_DEFINITION = re.compile(r"(?m)^([a-z]+(?:_[a-z]+)+)\(\)")
_WHOLE_WORD = re.compile(r"(?<!\S)\w+(?![^\s;])")


class _Fact(NamedTuple):
    kind: str
    value: str
    location: Location | None


def describe_reading(reading: Reading) -> str:
    sections = [_describe_project(project) for project in reading.projects] or ["No project was found."]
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


def spell_out_helpers(install: str) -> str:
    """Puts plain words, in brackets, in place of the set-up's own shell functions, which a user cannot call."""
    helpers = {name for language in LANGUAGES for name in _HELPER_DEFINITION.findall(language.installer.prelude())}
    return _WHOLE_WORD.sub(lambda word: f"({word[0].replace('_', ' ')})" if word[0] in helpers else word[0], install)


def _describe_project(project: Project) -> str:
    name = " ".join(filter(None, [project.language, "project", project.name]))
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
    yield from (_Fact("package", package.name, package.location) for package in project.system_packages)
    for service in project.services:
        yield _Fact("service", f"{service.kind} {service.version}".strip(), service.location)
    if project.variables:
        yield _Fact("variables", " ".join(project.variables), None)
    yield from (_step_fact(step, project) for step in (*project.installs, *project.checks))
    yield from (_Fact("note", note, None) for note in project.notes)
    yield from (_Fact("not run", sentence, None) for sentence in project.unrun_tests)


def _step_fact(step: Step, project: Project) -> _Fact:
    is_plain = step.folder == project.root and not step.variables
    text = without_logins(step.command if is_plain else step.script())
    return _Fact(step.purpose, spell_out_helpers(text) if step.purpose == "install" else text, step.location)
