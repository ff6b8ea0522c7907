"""Puts together sessions, for the command line and the terminal workbench."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from resolve.app import App
from resolve.cleanup.clean import clean
from resolve.config.load import WORKBENCH_DEFAULTS, Configuration
from resolve.core.errors import UsageError
from resolve.core.options import Options
from resolve.knowledge.memory import recall, remember
from resolve.runs.store import Runs
from resolve.sessions.workbench import Workbench


def wire_workbench(app: App) -> Workbench:
    runs = app.runs
    return Workbench(
        runs=runs,
        settle=partial(settle_message, runs),
        settle_attended=partial(settle_message, runs, defaults=WORKBENCH_DEFAULTS),
        skills=app.skills_for,
        recall=recall,
        remember=remember,
        warnings=_warnings,
        clean=lambda dry_run: clean(runs, app.docker_sandboxes(), older_than=0, dry_run=dry_run),
        check_mcp_servers=app.check_mcp_servers,
    )


def settle_message(
    runs: Runs, repo: Path | None, flags: Mapping[str, Any], defaults: Mapping[str, Any] | None = None
) -> Options:
    configuration = Configuration.load(repo, defaults=defaults)
    options = configuration.options(flags)
    runs.connect_models(configuration.settings, options)
    if options.holdout is None:
        return options
    if not (holdout := Path(options.holdout).expanduser().resolve()).is_dir():
        raise UsageError(f"There is no folder {options.holdout}", "Check --holdout.")
    return options.model_copy(update={"holdout": str(holdout)})


def _warnings(repo: Path) -> list[str]:
    try:
        return list(filter(None, [Configuration.load(repo, defaults=WORKBENCH_DEFAULTS).warning]))
    except UsageError as error:
        return [str(error)]
