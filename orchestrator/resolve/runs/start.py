"""Starts runs and resumes them. The command line, the Python API and the MCP server all begin here.

The executors are imported when they are needed, so that a task which the fast path answers does not pay for them.
"""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from resolve.config.load import COMMAND_LINE, Configuration, resolve_options
from resolve.config.paths import holdout_folder
from resolve.core import events
from resolve.core.enums import Job
from resolve.core.errors import UsageError
from resolve.core.issue import Issue
from resolve.core.messages import Picture
from resolve.core.options import Options, Provenance
from resolve.core.ports import Model, Progress
from resolve.core.run import Run
from resolve.core.text import fix_surrogates, shorten
from resolve.fastpath.computing import compute
from resolve.runs.allowed_roots import AllowedRoots
from resolve.runs.fast_path import allows_fast_path, finish_with_answer
from resolve.runs.store import Runs, new_run_id
from resolve.runs.surroundings import with_whole_repository

if TYPE_CHECKING:
    from resolve.runs.executor import Executor, LocalExecutor


FLAGS_OF_JOB: dict[Job, dict[str, Any]] = {
    "verify": {"multi_agent": False, "max_rounds": 1},
    "review": {"multi_agent": True, "max_rounds": 1, "attempts": 1, "auto_continue": 0},
    "revise": {},
}
_MAX_MESSAGES_CHARACTERS = 20_000
_BRANCH_NAME = re.compile(r"(?![A-Z_]*HEAD$|[0-9a-f]{40}$|refs/|.*\.lock(/|$))\w[\w-]*([./][\w-]+)*")


@dataclass(frozen=True)
class RunRequest:
    """A task on a folder. `flags` are the options that the caller set; an error in one names `source`.

    The run reads nothing beyond the `roots`, if there are any. The task may stand for an `issue`.
    """

    task: str
    repo: Path
    flags: Mapping[str, Any] = field(default_factory=dict)
    source: str = COMMAND_LINE
    server: str | None = None
    roots: AllowedRoots | None = None
    pictures: tuple[Picture, ...] = ()
    issue: Issue | None = None


def answer_without_model(runs: Runs, request: RunRequest, warn: Progress) -> Run | None:
    """Stores and returns a finished run if the fast path can compute the task. Otherwise it reads no configuration."""
    computed = compute(request.task) if request.server is None else None
    if not computed:
        return None
    configuration = Configuration.load(request.repo)
    options = configuration.given_options(request.flags, request.source)
    started = _run_started_for(request, options)
    if not allows_fast_path(started):
        return None
    warn_of_untrusted_settings(configuration, warn)
    with runs.writing(new_run_id(), started) as (journal, _):
        journal.observers = runs.backends.observers(configuration.settings)
        finalizer = finish_with_answer(runs, journal, computed)
    finalizer.notify_observers(warn)
    if journal.failure:
        raise journal.failure
    return journal.run


def start_run(runs: Runs, request: RunRequest, warn: Progress) -> "Executor":
    """Returns the executor of a new run, here or on a server. Wrong usage raises before anything is spent."""
    configuration = Configuration.load(request.repo)
    warn_of_untrusted_settings(configuration, warn)
    if request.server is not None:
        return _start_remote_run(runs, request, request.server, configuration, warn)
    options = configuration.options(request.flags, request.source)
    started = _run_started_for(request, options)
    started = with_whole_repository(runs, started, request.repo, request.roots)
    return start_local_run(runs, configuration, started, request.repo)


def start_verification(
    runs: Runs,
    repo: Path,
    base: str,
    flags: Mapping[str, Any],
    warn: Progress,
    source: str = COMMAND_LINE,
    roots: AllowedRoots | None = None,
) -> "LocalExecutor":
    """Returns the executor of a run of the gate alone, on the change since the checkout parted from `base`."""
    commit = runs.backends.merge_base(repo, base)
    configuration = load_configuration(runs, repo, commit)
    options = configuration.options({**flags, **FLAGS_OF_JOB["verify"]}, source)
    warn_of_untrusted_settings(configuration, warn)
    started = build_run_started(f"Verify the change since {fix_surrogates(base)}", repo, options, commit)
    started = with_whole_repository(runs, started, repo, roots)
    return start_local_run(runs, configuration, started, repo)


def start_review(
    runs: Runs, repo: Path, base: str, task: str | None, flags: Mapping[str, Any], warn: Progress
) -> "LocalExecutor":
    """Returns the executor of a verification that the evaluator then reviews. Its task may be the commits' messages."""
    commit = runs.backends.merge_base(repo, base)
    configuration = load_configuration(runs, repo, commit)
    options = configuration.options({**flags, **FLAGS_OF_JOB["review"]})
    warn_of_untrusted_settings(configuration, warn)
    messages = "" if task else shorten(runs.backends.commit_messages(repo, commit), _MAX_MESSAGES_CHARACTERS)
    words = task or messages or f"Review the change since {fix_surrogates(base)}"
    review = {"job": "review", "base_name": name_in_sandbox(base), "has_users_task": bool(task)}
    started = build_run_started(words, repo, options, commit).model_copy(update=review)
    return start_local_run(runs, configuration, with_whole_repository(runs, started, repo), repo)


def name_in_sandbox(base: str) -> str:
    """Returns the name of the base's branch in a reviewer's copy, which is the user's own if a branch can have that."""
    return base if _BRANCH_NAME.fullmatch(base) else "base"


def start_local_run(
    runs: Runs,
    configuration: Configuration,
    started: events.RunStarted,
    repo: Path,
    *,
    run_id: str | None = None,
    models: Mapping[str, Model] | None = None,
    own_folder: Path | None = None,
) -> "LocalExecutor":
    """Returns the executor of a new run on this machine. `models`, by role, replace the configured ones."""
    from resolve.runs.executor import LocalExecutor
    from resolve.runs.pipeline import RunDependencies

    run_id = run_id or new_run_id()
    if models is None:
        models = runs.connect_models(configuration.settings, started.options, started.roles(started.options))
    dependencies = RunDependencies.build(
        runs, run_id, repo, configuration.settings, started.options, models, own_folder
    )
    return LocalExecutor(runs, run_id, started, dependencies)


def resume_run(runs: Runs, run: Run, event: events.Resumed | events.Claimed) -> "LocalExecutor":
    """Returns the executor that continues a stored run on this machine, beginning with `event`."""
    from resolve.runs.executor import LocalExecutor
    from resolve.runs.pipeline import RunDependencies
    from resolve.runs.quotas import Quota

    if run.start.forge_url and run.start.verify_against and not run.newest(events.Prepared):
        raise UsageError(f"Run {run.id} stopped before it had stored the pull request's files", "Start it again.")
    options = event.options if isinstance(event, events.Resumed) else run.options
    roles = () if run.start.by_hand else run.start.roles(options)
    if roles and not options.model:  # A server that holds no key names none, so this machine's default counts.
        options = options.model_copy(update={"model": resolve_options(None, {}).model})
    configuration = load_configuration(runs, local_folder(run), run.start.verify_against)
    repo = Path(run.start.repo) if _began_in_folder(run) else runs.home.results(run.id) / "elsewhere"
    models = runs.connect_models(configuration.settings, options, roles, Quota.of_run(runs, run.start).has_budget)
    dependencies = RunDependencies.build(runs, run.id, repo, configuration.settings, options, models)
    newly_ignored = configuration.ignored_tables.difference((run.start.provenance or Provenance()).ignored)
    warning = Provenance(ignored=tuple(sorted(newly_ignored))).warning
    return LocalExecutor(runs, run.id, event, dependencies, warning=warning)


def build_run_started(task: str, repo: Path, options: Options, verify_against: str | None = None) -> events.RunStarted:
    """Builds the first event of a run on a folder. Refuses an empty task, and a `holdout` that cannot be used."""
    if not task.strip():
        raise UsageError("The task is empty", "Say what to do.")
    if options.holdout is not None:
        options = options.model_copy(update={"holdout": str(holdout_folder(options.holdout, repo))})
    return events.RunStarted(task=task, repo=fix_surrogates(str(repo)), options=options, verify_against=verify_against)


def load_configuration(runs: Runs, repo: Path | None, commit: str | None) -> Configuration:
    """Loads the configuration. With `commit`, `resolve.toml` is read from it, so a change cannot set its own terms."""
    if not (repo and commit):
        return Configuration.load(repo)
    return Configuration.load(repo, committed=runs.backends.committed_file(repo, commit, "resolve.toml") or b"")


def local_folder(run: Run) -> Path | None:
    """Returns the folder that the run was started on, if it is on this machine. A run can outlive its folder."""
    folder = Path(run.start.repo)
    return folder if _began_in_folder(run) and os.path.isdir(folder) else None


def _run_started_for(request: RunRequest, options: Options) -> events.RunStarted:
    issue = {"issue": request.issue.text, "forge_url": request.issue.url} if request.issue else {}
    started = build_run_started(request.task, request.repo, options)
    return started.model_copy(update={"pictures": request.pictures, **issue})


def _began_in_folder(run: Run) -> bool:
    return run.start.origin in ("folder", "session")


def _start_remote_run(
    runs: Runs, request: RunRequest, address: str, configuration: Configuration, warn: Progress
) -> "Executor":
    from resolve.runs.remote.executor import RemoteExecutor
    from resolve.runs.remote.upload import INCLUDE_WARNING, options_to_send

    options = configuration.given_options(request.flags, request.source)
    if options.include:
        warn(INCLUDE_WARNING)
    started = _run_started_for(request, options.model_copy(update={"include": ()}))
    scratch = new_run_id()
    checkpoints, user_repository = runs.open_files(scratch, request.repo, options)
    return RemoteExecutor(
        server=runs.backends.remote_server(address, warn),
        runs=runs,
        started=started,
        scratch=scratch,
        checkpoints=checkpoints,
        user_repository=user_repository,
        given=options_to_send(options, request.flags),
    )


def warn_of_untrusted_settings(configuration: Configuration, warn: Progress) -> None:
    if configuration.warning:
        warn(configuration.warning)
