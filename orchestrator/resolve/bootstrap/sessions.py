"""Puts together sessions, for the command line and the terminal workbench."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from resolve.adapters.sandboxes import open_sandboxes
from resolve.bootstrap.skills import skills_for
from resolve.bootstrap.wiring import models_of, open_files, wire_again
from resolve.cleanup.clean import clean
from resolve.config.load import WORKBENCH_DEFAULTS, load_config, resolve_options, trust_warning
from resolve.core.errors import UsageError
from resolve.core.mcp_server import ServerList
from resolve.core.options import Options
from resolve.knowledge.memory import recall, remember
from resolve.runs.store import Runs
from resolve.sessions.workbench import Workbench


def wire_workbench(runs: Runs) -> Workbench:
    return Workbench(
        runs=runs,
        open_files=partial(open_files, runs),
        settle=settle_message,
        settle_attended=partial(settle_message, defaults=WORKBENCH_DEFAULTS),
        skills=skills_for,
        recall=recall,
        remember=remember,
        warnings=_warnings,
        clean=lambda dry_run: clean(runs, open_sandboxes(runs.home), older_than=0, dry_run=dry_run),
        mcp=_mcp_servers,
        wire=partial(wire_again, runs),
    )


def _mcp_servers() -> ServerList:
    from resolve.bootstrap import mcp_servers

    return mcp_servers


def settle_message(repo: Path | None, flags: Mapping[str, Any], defaults: Mapping[str, Any] | None = None) -> Options:
    options = resolve_options(repo, flags, defaults=defaults)
    models_of(load_config(repo), options)
    if options.holdout is None:
        return options
    if not (holdout := Path(options.holdout).expanduser().resolve()).is_dir():
        raise UsageError(f"There is no folder {options.holdout}", "Check --holdout.")
    return options.model_copy(update={"holdout": str(holdout)})


def _warnings(repo: Path) -> list[str]:
    try:
        return list(filter(None, [trust_warning(repo, defaults=WORKBENCH_DEFAULTS)]))
    except UsageError as error:
        return [str(error)]
