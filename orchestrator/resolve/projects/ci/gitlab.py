"""Reads the jobs of a GitLab pipeline."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from fnmatch import fnmatchcase
from typing import Any

from resolve.languages.commands.command import UNKNOWN, WORKSPACE
from resolve.languages.manifests import as_list, table_at
from resolve.languages.project import Location
from resolve.languages.versions import image_toolchain
from resolve.languages.yaml_files import Reference, UnreadableFile, location_of, read_yaml, text_at, texts_in
from resolve.projects.ci.jobs import FoundJob, JobBuilder
from resolve.projects.ci.matrix import Row, combinations, distinct_rows
from resolve.projects.compose import command_words
from resolve.projects.names import is_about_tests, is_beside_the_point
from resolve.projects.services import Container
from resolve.projects.steps import StepReader

PIPELINE_PATH = ".gitlab-ci.yml"
_MAX_INCLUDES = 50
_MAX_DEPTH = 11
_MAX_VALUE_LENGTH = 4000
_MAX_MATRICES = 20
_DEFAULTS = ("image", "services", "before_script")
_NOT_JOBS = (*_DEFAULTS, "default", "include", "stages", "variables", "workflow", "cache", "after_script", "pages")
_REFERENCE = re.compile(r"\$\$|\$(\w+)|\$\{(\w+)\}")
_OTHER_SYSTEM = re.compile(r"(?i)windows|macos|osx")
_ONLY_FOR_TAGS = re.compile(r"""\$CI_COMMIT_TAG( *(=~[^|]*|!= *(null|""|'')|&&[^|]*))?""")
# These conditions and values of `only` start a job on demand, for a tag, or once a change has been merged.
_NOT_FOR_A_CHANGE = re.compile(
    r"""\$CI_PIPELINE_SOURCE *== *["'](schedule|web|api|trigger)["']"""
    r"""|\$CI_COMMIT_(BRANCH|REF_NAME|REF_SLUG) *== *(\$CI_DEFAULT_BRANCH\b|["'](main|master)["'])"""
    r"|\$CI_DEFAULT_BRANCH *== *\$CI_COMMIT_(BRANCH|REF_NAME)\b"
)
_REFS_NOT_FOR_A_CHANGE = {"schedules", "web", "api", "triggers", "tags", "main", "master"}
_INPUT = re.compile(r"\$\[\[[^]]{0,200}\]\]")
_SERVER_VARIABLE = re.compile(r"(POSTGRES|MYSQL|MARIADB|REDIS|VALKEY|ALLOW_EMPTY)\w*")


def read_pipeline(path: str, reader: StepReader) -> list[FoundJob]:
    """Returns the Linux jobs of a pipeline, its local includes and its child pipelines, but for those that release."""
    return list(_Pipeline(path, reader, set()).jobs())


class _Pipeline:
    def __init__(self, path: str, reader: StepReader, begun: set[str]) -> None:
        """`begun` has the paths of the pipelines that are read already, and gets this one's."""
        self._reader, self._top, self._begun = reader, Location(path), begun
        begun.add(path)
        self._read_paths: set[str] = set()
        self._settings = self._read(path)

    def jobs(self) -> Iterator[FoundJob]:
        defaults = {key: self._settings[key] for key in _DEFAULTS if key in self._settings}
        defaults |= table_at(self._settings, "default")
        for name in self._settings:
            if name.startswith(".") or name in _NOT_JOBS or is_beside_the_point(name):
                continue
            own = self._extended(name)
            job = self._resolved(_inherited(defaults, own, "default") | own)
            if _is_for_releases(name, job) or _OTHER_SYSTEM.search(f"{name} {job.get('tags')}"):
                continue
            if "script" in job:
                yield from (self._job(name, job, row) for row in distinct_rows(_rows(job)))
            elif not _is_optional(job):
                yield from self._jobs_of_children(table_at(job, "trigger"))

    def _jobs_of_children(self, trigger: dict[str, Any]) -> Iterator[FoundJob]:
        for path in self._included_paths(trigger):
            if path not in self._begun and len(self._begun) < _MAX_INCLUDES:
                with _naming(path):
                    yield from _Pipeline(path, self._reader, self._begun).jobs()

    def _job(self, name: str, job: dict[str, Any], row: Row) -> FoundJob:
        location = location_of(name, self._top)
        shared = _inherited(table_at(self._resolved(self._settings.get("variables"))), job, "variables")
        variables = _variables({**shared, **table_at(job, "variables"), **row})
        builder = JobBuilder(self._reader, variables)
        image = _name_of(job.get("image"))
        builder.toolchains += filter(None, [image_toolchain(_fill(image, variables), location_of(image, location))])
        builder.containers += [_service(service, variables, location) for service in _flattened(job.get("services"))]
        builder.notice(image)
        shell = builder.new_shell("", {})
        for text in texts_in([job.get("before_script"), job.get("script")]):
            builder.run(shell, _INPUT.sub(UNKNOWN, text), location_of(text, location))
        versions = {toolchain.package: toolchain.version for toolchain in builder.toolchains}
        return builder.build(name, location, {**versions, **row}, is_optional=_is_optional(job))

    def _read(self, path: str) -> dict[str, Any]:
        self._read_paths.add(path)
        own = read_yaml(self._reader.files, path)
        settings: dict[str, Any] = {}
        for included in self._included_paths(own):
            if included not in self._read_paths and len(self._read_paths) < _MAX_INCLUDES:
                with _naming(included):
                    settings = _merged(settings, self._read(included))
        return _merged(settings, own)

    def _included_paths(self, holder: dict[str, Any]) -> Iterator[str]:
        for entry in _flattened(holder.get("include")):
            yield from self._matching_paths(entry if isinstance(entry, str) else text_at(entry, "local"))

    def _matching_paths(self, written: str) -> list[str]:
        pattern, paths = written.removeprefix("./").lstrip("/"), self._reader.files.paths
        if "*" not in pattern:
            return [pattern] if pattern in paths else []
        self._spend(100)
        return sorted(path for path in paths if path.endswith((".yml", ".yaml")) and fnmatchcase(path, pattern))

    def _extended(self, name: str, depth: int = 0) -> dict[str, Any]:
        """Returns a job with all that it extends."""
        self._spend(1)
        if depth > _MAX_DEPTH:
            raise UnreadableFile(f"`extends` leads in a circle, through {name[:100]}")
        own, merged = table_at(self._settings, name), dict[str, Any]()
        for parent in texts_in(own.get("extends")):
            merged = _merged(merged, self._extended(parent, depth + 1))
        return _merged(merged, own)

    def _resolved(self, value: Any, depth: int = 0) -> Any:
        """Replaces each `!reference` by what it names."""
        if isinstance(value, str) or value is None:
            return value
        self._spend(1)
        if depth > 4 * _MAX_DEPTH:
            raise UnreadableFile("`!reference` leads in a circle")
        if isinstance(value, Reference):
            name, *keys = texts_in(value) or [""]
            target = self._extended(name) or self._settings.get(name)
            for key in keys:
                target = table_at(target).get(key)
            return self._resolved(target, depth + 1)
        if isinstance(value, dict):
            return {key: self._resolved(item, depth + 1) for key, item in value.items()}
        return [self._resolved(item, depth + 1) for item in value]

    def _spend(self, work: int) -> None:
        self._reader.spend(work)
        if self._reader.is_exhausted:
            raise UnreadableFile("it has too many jobs and steps")


@contextmanager
def _naming(included: str) -> Iterator[None]:
    try:
        yield
    except UnreadableFile as error:
        raise UnreadableFile(f"it includes {included}, where {error}") from None


def _inherited(offered: dict[str, Any], job: dict[str, Any], kind: str) -> dict[str, Any]:
    """Returns the defaults or the variables that a job takes: all of them, none, or those that it lists."""
    wanted = table_at(job, "inherit").get(kind)
    if isinstance(wanted, list):
        return {key: value for key, value in offered.items() if key in wanted}
    return {} if str(wanted).lower() in ("false", "no") else offered


def _merged(earlier: dict[str, Any], later: dict[str, Any]) -> dict[str, Any]:
    merged = dict(earlier)
    for key, value in later.items():
        are_tables = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = _merged(merged[key], value) if are_tables else value
    return merged


def _flattened(value: Any) -> list[Any]:
    if isinstance(value, list):
        return [inner for item in value for inner in _flattened(item)]
    return [value] if value else []


def _is_for_releases(name: str, job: dict[str, Any]) -> bool:
    rules = [rule for rule in _flattened(job.get("rules")) if text_at(rule, "when") != "never"]
    has_only_tag_rules = rules and all(_ONLY_FOR_TAGS.fullmatch(text_at(rule, "if").strip()) for rule in rules)
    # A job that tests may name an environment, for its variables.
    deploys = "environment" in job and not is_about_tests(name)
    releases = "release" in job or is_beside_the_point(text_at(job, "stage"))
    return bool(deploys or releases or has_only_tag_rules or _only(job) == {"tags"})


def _is_optional(job: dict[str, Any]) -> bool:
    """Tells whether a change can be merged though the job fails, or though it has not run."""
    if _only(job) and _only(job) <= _REFS_NOT_FOR_A_CHANGE:
        return True
    return all(
        text_at(way, "allow_failure").lower() in ("true", "yes")
        or text_at(way, "when") in ("manual", "on_failure", "never")
        or _holds_for_no_change(text_at(way, "if")[:_MAX_VALUE_LENGTH])
        for way in [job | table_at(rule) for rule in _flattened(job.get("rules"))] or [job]
    )


def _holds_for_no_change(condition: str) -> bool:
    alternatives = map(str.strip, condition.split("||"))
    return all(_NOT_FOR_A_CHANGE.search(each) or _ONLY_FOR_TAGS.fullmatch(each) for each in alternatives)


def _only(job: dict[str, Any]) -> set[str]:
    return set(texts_in(table_at(job, "only").get("refs") or job.get("only")))


def _rows(job: dict[str, Any]) -> list[Row]:
    matrices = [table_at(entry) for entry in as_list(table_at(job, "parallel").get("matrix"))[:_MAX_MATRICES]]
    axes = ({key: texts_in(values) for key, values in matrix.items()} for matrix in matrices)
    return [row for each in axes for row in combinations(each)] or [{}]


def _variables(written: Mapping[str, Any]) -> dict[str, str]:
    """Returns variables whose references to each other are filled in, a few deep."""
    texts = {name: value if isinstance(value, str) else text_at(value, "value") for name, value in written.items()}
    values = dict.fromkeys(texts, UNKNOWN)
    for _ in range(4):
        values = {name: _fill(text, values) for name, text in texts.items()}
    return values


def _fill(text: str, variables: Mapping[str, str]) -> str:
    def value_of(reference: re.Match[str]) -> str:
        name = reference[1] or reference[2]
        return variables.get(name, WORKSPACE if name == "CI_PROJECT_DIR" else UNKNOWN) if name else "$"

    filled = _REFERENCE.sub(value_of, _INPUT.sub(UNKNOWN, text[:_MAX_VALUE_LENGTH]))
    return filled if len(filled) < _MAX_VALUE_LENGTH else UNKNOWN


def _name_of(image: Any) -> str:
    return image if isinstance(image, str) else text_at(image, "name")


def _service(service: Any, variables: Mapping[str, str], default: Location) -> Container:
    """Returns a service, which GitLab gives the job's variables, and names after its image."""
    written = _name_of(service)
    image = _fill(written, variables)
    name = re.sub(r":[^/]*|@.*", "", image)
    own = _variables({**variables, **table_at(service, "variables")})
    return Container(
        image,
        location_of(written, default),
        {key: own[key] for key in own if _SERVER_VARIABLE.fullmatch(key) or key in table_at(service, "variables")},
        host_names=[name.replace("/", "-"), name.replace("/", "__"), *re.split(r"[,\s]+", text_at(service, "alias"))],
        arguments=command_words(table_at(service).get("command")),
    )
