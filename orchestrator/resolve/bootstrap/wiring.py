"""Puts together all that one run needs."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from resolve.adapters.git.checkpoints import GitCheckpoints
from resolve.adapters.git.history import commit_named
from resolve.adapters.git.user_repository import GitUserRepository
from resolve.adapters.models.connect import priced_model
from resolve.adapters.sandboxes import chosen_sandboxes
from resolve.bootstrap.extending import extensions
from resolve.bootstrap.observing import observers
from resolve.config.load import UserConfig, ignored_tables, load_config, resolve_options
from resolve.config.roles import load_role
from resolve.config.secrets import known_secrets
from resolve.core.options import Options, Provenance
from resolve.core.ports import Checkpoints, Model, UserRepository
from resolve.core.run import Run
from resolve.runs.executor import LocalExecutor
from resolve.runs.store import Runs

_OF_A_FOLDER = ("folder", "session")


def wire_run(
    runs: Runs, config: UserConfig, run_id: str, repo: Path, options: Options, models: Mapping[str, Model] | None = None
) -> LocalExecutor:
    """Raises a `UsageError` for whatever can be known to be wrong before the run begins.

    `models` stand in for the configured ones, and so name the roles; `resolve verify` has none.
    """
    models = models_of(config, options) if models is None else models
    checkpoints, user_repository = open_files(runs, run_id, repo, options)
    sandboxes, setup_sandboxes = chosen_sandboxes(runs.home, config, repo, options)
    return LocalExecutor(
        run_id=run_id,
        runs=runs,
        checkpoints=checkpoints,
        sandboxes=sandboxes,
        setup_sandboxes=setup_sandboxes,
        user_repository=user_repository,
        roles={name: load_role(name) for name in options.roles if name in models},
        models=models,
        extensions=extensions(runs, config, repo) if models else (),
        observers=observers(config),
        codegen_role=lambda: load_role("codegen"),
        secrets=known_secrets(config),
    )


def open_files(runs: Runs, run_id: str, repo: Path, options: Options) -> tuple[Checkpoints, UserRepository]:
    """Everything that reads the user's files begins here, so this first repairs a delivery that was interrupted."""
    runs.deliveries.recover([repo])
    checkpoints = GitCheckpoints(runs.home.work(run_id), options.exclude)
    return checkpoints, GitUserRepository(repo, checkpoints)


def own_folder(run: Run) -> Path | None:
    """The folder that it was asked about, if that is on this machine: a run outlives it."""
    return Path(run.start.repo) if run.start.origin in _OF_A_FOLDER and os.path.isdir(run.start.repo) else None


def wire_again(runs: Runs, run: Run, options: Options) -> LocalExecutor:
    """For a run that has begun. A server that holds no key names no model, so this machine's default then counts."""
    folder, commit = own_folder(run), run.start.verify_against
    has_no_model = commit or run.start.by_hand
    if not (options.model or has_no_model):
        options = options.model_copy(update={"model": resolve_options(None, {}).model})
    place = Path(run.start.repo) if run.start.origin in _OF_A_FOLDER else runs.home.results(run.id) / "elsewhere"
    executor = wire_run(runs, load_config(folder, commit), run.id, place, options, {} if has_no_model else None)
    newly_ignored = ignored_tables(folder, commit).difference((run.start.provenance or Provenance()).ignored)
    return replace(executor, warning=Provenance(ignored=tuple(sorted(newly_ignored))).warning)


def base_commit(repo: Path, ref: str) -> str:
    return commit_named(repo, ref)


def models_of(config: UserConfig, options: Options) -> dict[str, Model]:
    """Roles with the same model share its connections."""
    names = {role: options.model_of(role) for role in options.roles}
    names |= {"fallback": options.fallback_model} if options.fallback_model else {}
    connected = {name: priced_model(config, name, bool(options.max_cost)) for name in dict.fromkeys(names.values())}
    return {role: connected[name] for role, name in names.items()}
