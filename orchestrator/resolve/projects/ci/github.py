"""Reads the jobs of a GitHub workflow."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from resolve.languages.commands.command import UNKNOWN, WORKSPACE, in_repository, in_sandbox, is_within
from resolve.languages.manifests import as_list, table_at
from resolve.languages.project import Location
from resolve.languages.versions import image_toolchain
from resolve.languages.yaml_files import UnreadableFile, location_of, read_yaml, text_at, texts_in
from resolve.projects.ci.actions import ActionCall
from resolve.projects.ci.expressions import PartlyKnown, as_text, holds, interpolate, truth_of, value_of
from resolve.projects.ci.jobs import FoundJob, JobBuilder
from resolve.projects.ci.matrix import Row, distinct_rows, github_rows
from resolve.projects.compose import command_words
from resolve.projects.names import is_beside_the_point
from resolve.projects.services import Container
from resolve.projects.steps import StepReader
from resolve.projects.variables import names_an_index

WORKFLOW_PATH = re.compile(r"\.github/workflows/[^/]+\.ya?ml")
_MAX_DEPTH = 3
_OTHER_SYSTEM = re.compile(r"(?i)windows|macos|(?<![a-z])(win|mac|osx)(?![a-z])")
_SHELL = re.compile(r"(\S*/)?(ba)?sh\b.*|")
_LABELS = re.compile(r"github\.event\.(pull_request\.labels\.\*|label)\.name")
_CHANGE_EVENTS = ("pull_request", "pull_request_target", "merge_group")
_EVENTS = (
    {"event_name": "pull_request", "ref": "refs/pull/1/merge", "ref_type": "branch", "workspace": WORKSPACE},
    {"event_name": "push", "ref": "refs/heads/main", "ref_type": "branch", "workspace": WORKSPACE},
)
_RUNNER = PartlyKnown(os="Linux", arch="X64", temp="/tmp", debug="")


@dataclass(frozen=True)
class _Scope:
    """What the expressions at one place of a workflow can see, and what its `run` steps do by default."""

    contexts: Mapping[str, Any]
    variables: Mapping[str, str]
    run_defaults: Mapping[str, Any]
    action_folder: str = ""
    depth: int = 0

    def knowing(self, **contexts: Any) -> "_Scope":
        return replace(self, contexts={**self.contexts, **contexts})

    def within(self, table: Any) -> "_Scope":
        """Adds the `env` and the `defaults` of a workflow, a job or a step."""
        written = table_at(table, "env")
        variables = {**self.variables, **{name: self._variable(name, text_at(written, name)) for name in written}}
        return replace(
            self, variables=variables, run_defaults={**self.run_defaults, **table_at(table, "defaults", "run")}
        )

    def text(self, written: str) -> str:
        return interpolate(written, self._seen(_EVENTS[0]))

    def value(self, written: Any) -> Any:
        """Works out the expressions in a setting, at any depth."""
        if isinstance(written, dict):
            return {key: self.value(item) for key, item in written.items()}
        if isinstance(written, list):
            return [self.value(item) for item in written]
        return value_of(written, self._seen(_EVENTS[0]))

    def may_run(self, table: Any) -> bool:
        """Tells whether the `if` of a job or a step may hold, for a pull request or for a push to a branch."""
        # An action may have set any variable.
        contexts = ({**self._seen(event), "env": PartlyKnown(self.variables)} for event in _EVENTS)
        return any(holds(text_at(table, "if"), each) is not False for each in contexts)

    def is_optional(self, table: Mapping[str, Any]) -> bool:
        """Tells whether a job or a step may fail, or runs only for a pull request that has been given a label."""
        without_labels = {"if": _LABELS.sub("''", text_at(table, "if"))}
        return bool(truth_of(self.value(table.get("continue-on-error")))) or not self.may_run(without_labels)

    def _variable(self, name: str, written: str) -> str:
        """Returns a variable's value. A secret is empty, but an index that is one must not pass for no index."""
        is_secret_index = names_an_index(name) and re.search(r"\b(secrets|vars)[.\[]", written)
        return self.text(written) or (UNKNOWN if is_secret_index else "")

    def _seen(self, event: Mapping[str, str]) -> Mapping[str, Any]:
        details = PartlyKnown(inputs={} if self.depth else self.contexts["inputs"])
        github = PartlyKnown(event, event=details, action_path=in_sandbox(self.action_folder), token="")
        return {"github": github, "runner": _RUNNER, "secrets": {}, "vars": {}, "env": self.variables, **self.contexts}


def read_workflow(path: str, reader: StepReader) -> list[FoundJob]:
    """Returns the Linux jobs of a workflow, unless it is only for releases or is only called by others."""
    workflow = read_yaml(reader.files, path)
    if workflow and not table_at(workflow, "jobs"):
        raise UnreadableFile("it has no table of jobs")
    written = workflow.get("on")
    triggers = table_at(written) or dict.fromkeys(texts_in(written))
    push = table_at(triggers, "push")
    is_for_branches = "push" in triggers and ("tags" not in push or "branches" in push or "branches-ignore" in push)
    is_for_changes = is_for_branches or any(event in triggers for event in _CHANGE_EVENTS)
    is_for_releases = {"push", "release"} & set(triggers) or set(triggers) == {"workflow_call"}
    # A workflow that is named for its releases may test each pull request first.
    name = posixpath.basename(path)
    is_aside = is_beside_the_point(f"{name} test" if "pull_request" in triggers else name)
    if is_aside or (is_for_releases and not is_for_changes):
        return []
    inputs = _inputs(table_at(triggers, "workflow_dispatch"), {}) if not is_for_changes else {}
    scope = _Scope({"inputs": inputs}, {}, {})
    return list(_WorkflowReader(reader, path, not is_for_changes).jobs(workflow, scope, "", {}))


class _WorkflowReader:
    def __init__(self, reader: StepReader, path: str, is_optional: bool) -> None:
        self._reader, self._files = reader, reader.files
        self._top, self._is_optional = Location(path), is_optional

    def jobs(self, workflow: dict[str, Any], scope: _Scope, caller: str, outer_row: Row) -> Iterator[FoundJob]:
        scope = scope.within(workflow)
        for key, job in table_at(workflow, "jobs").items():
            if is_beside_the_point(key) or not isinstance(job, dict):
                continue
            rows = github_rows(scope.value(table_at(job, "strategy").get("matrix")))
            self._spend(1 + len(rows) // 10)
            for row in distinct_rows(row for row in rows if _runs_on_linux(job, scope.knowing(matrix=row))):
                inner, name = scope.knowing(matrix=row), f"{caller}{key}"
                if not inner.may_run(job):
                    continue
                if "uses" in job:
                    yield from self._called_jobs(job, inner, f"{name} / ", {**outer_row, **row})
                else:
                    yield self._job(job, inner, name, location_of(key, self._top), {**outer_row, **row})

    def _called_jobs(self, job: dict[str, Any], scope: _Scope, caller: str, row: Row) -> Iterator[FoundJob]:
        path = text_at(job, "uses").removeprefix("./")
        if path in self._files.paths and scope.depth < _MAX_DEPTH:
            workflow = self._read_other(path)
            inputs = _inputs(table_at(workflow, "on", "workflow_call"), scope.value(table_at(job, "with")))
            yield from self.jobs(workflow, _Scope({"inputs": inputs}, {}, {}, depth=scope.depth + 1), caller, row)

    def _job(self, job: dict[str, Any], scope: _Scope, name: str, location: Location, row: Row) -> FoundJob:
        services = table_at(job, "services")
        ports = {key: {"ports": _published_ports(service, scope)} for key, service in services.items()}
        scope = scope.knowing(job=PartlyKnown(services=ports)).within(job.get("container")).within(job)
        builder = JobBuilder(self._reader, scope.variables)
        image = text_at(job, "container") or text_at(job.get("container"), "image")
        builder.toolchains += filter(None, [image_toolchain(scope.text(image), location_of(image, location))])
        builder.containers += [_service(key, service, scope, location) for key, service in services.items()]
        self._steps(job, builder, replace(scope, variables={}))
        builder.notice(image)
        return builder.build(name, location, row, is_optional=self._is_optional or scope.is_optional(job))

    def _steps(self, holder: dict[str, Any], builder: JobBuilder, outer: _Scope) -> None:
        steps = [step for step in as_list(holder.get("steps")) if isinstance(step, dict)]
        checkout = _checkout_folder(steps, outer)
        for step in steps:
            self._spend(1)
            scope = replace(outer, variables={**builder.variables, **outer.variables}).within(step)
            uses = text_at(step, "uses")
            if not scope.may_run(step):
                continue
            if uses.startswith("./"):
                self._local_action(step, builder, scope)
            elif uses:
                self._action(step, builder, scope)
            elif _SHELL.fullmatch(scope.text(text_at({**scope.run_defaults, **step}, "shell"))):
                written = text_at({**scope.run_defaults, **step}, "working-directory")
                folder = _folder_in_repository(scope.text(written), checkout)
                if UNKNOWN not in folder and not self._reader.is_in_repository(folder):
                    builder.skipped.append(
                        f"{location_of(written, self._top)} names the folder {folder[:100]}, which the repository "
                        "does not have, so the steps that run there were skipped."
                    )
                text = text_at(step, "run")
                shell, location = builder.new_shell(folder, scope.variables), location_of(text, self._top)
                builder.run(shell, scope.text(text), location, is_optional=scope.is_optional(step))

    def _action(self, step: dict[str, Any], builder: JobBuilder, scope: _Scope) -> None:
        written, location = table_at(step, "with"), location_of(step["uses"], self._top)
        call = ActionCall(
            scope.text(step["uses"]),
            {key.lower(): scope.text(text_at(written, key)) for key in written},
            {key.lower(): location_of(key, location) for key in written},
            location,
        )
        builder.notice(call.name)
        builder.toolchains += call.toolchains(self._files)
        builder.containers += filter(None, [call.container()])
        if script := call.script():
            builder.run(builder.new_shell("", scope.variables), script, location)

    def _local_action(self, step: dict[str, Any], builder: JobBuilder, scope: _Scope) -> None:
        folder = in_repository("", step["uses"]) or ""
        paths = (posixpath.join(folder, name) for name in ("action.yml", "action.yaml"))
        path = next((path for path in paths if path in self._files.paths), None)
        if path and scope.depth < _MAX_DEPTH:
            action = self._read_other(path)
            given = scope.value(table_at(step, "with"))
            inputs = {key: as_text(value) for key, value in _inputs(action, given).items()}
            own = {name: value for name, value in scope.variables.items() if builder.variables.get(name) != value}
            inner = replace(scope, variables=own, run_defaults={}, action_folder=folder, depth=scope.depth + 1)
            self._steps(table_at(action, "runs"), builder, inner.knowing(inputs=inputs))

    def _read_other(self, path: str) -> dict[str, Any]:
        self._spend(1 + len(self._files.data(path)) // 1000)
        try:
            return read_yaml(self._files, path)
        except UnreadableFile as error:
            raise UnreadableFile(f"it uses {path}, where {error}") from None

    def _spend(self, work: int) -> None:
        self._reader.spend(work)
        if self._reader.is_exhausted:
            raise UnreadableFile("the repository's workflows have too many steps")


def _inputs(declaration: dict[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    declared = table_at(declaration, "inputs")
    return {**{name: value_of(table_at(declared, name).get("default"), {}) for name in declared}, **given}


def _runs_on_linux(job: dict[str, Any], scope: _Scope) -> bool:
    machine = scope.value(job.get("runs-on") or list(table_at(job, "with").values()))
    labels = texts_in(list(machine.values()) if isinstance(machine, dict) else machine)
    return not any(map(_OTHER_SYSTEM.search, labels))


def _checkout_folder(steps: list[dict[str, Any]], scope: _Scope) -> str:
    """Returns the folder into which a job checks out its own repository, or `UNKNOWN` if it has only another."""
    settings = [table_at(step, "with") for step in steps if text_at(step, "uses").startswith("actions/checkout@")]
    own = [each for each in settings if "repository" not in each or "github." in text_at(each, "repository")]
    if not own:
        return UNKNOWN if any("path" not in each for each in settings) else ""
    return in_repository("", scope.text(text_at(own[0], "path"))) or ""


def _folder_in_repository(written: str, checkout: str) -> str:
    folder = in_repository("", written)
    if folder is None or not is_within(folder, checkout):
        return UNKNOWN
    return folder.removeprefix(checkout).lstrip("/")


def _service(key: str, service: Any, scope: _Scope, default: Location) -> Container:
    return Container(
        scope.text(service if isinstance(service, str) else text_at(service, "image")),
        location_of(key, default),
        {name: scope.text(text_at(service["env"], name)) for name in table_at(service, "env")},
        [f"{outer}:{inner}" for inner, outer in _published_ports(service, scope).items()],
        [key],
        command_words(scope.text(text_at(service, "command"))),
    )


def _published_ports(service: Any, scope: _Scope) -> dict[str, str]:
    """Returns the machine's port for each of a service's own. Where GitHub would pick one, it is the same."""
    mappings = (scope.text(port).removesuffix("/tcp").split(":") for port in texts_in(table_at(service).get("ports")))
    return {ports[-1]: ports[-2:][0] for ports in mappings}
