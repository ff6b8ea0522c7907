"""Works out the options of a message, from its flags, its workspace's settings and the configuration."""

import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from resolve.config.ceilings import require_within_ceilings
from resolve.config.load import COMMAND_LINE, Configuration
from resolve.core.errors import UsageError
from resolve.core.option_table import RUN_OPTIONS
from resolve.core.options import ADDITIVE_KEYS, Options, overlay
from resolve.core.people import Person
from resolve.runs.store import Runs
from resolve.sessions.files import WorkspaceFiles
from resolve.sessions.records import WorkspaceRecord


def folder_options(
    runs: Runs, folder: Path, flags: Mapping[str, Any], defaults: Mapping[str, Any] | None = None
) -> Options:
    """Returns the options of a message that this process executes, and refuses a model that cannot be used."""
    configuration = Configuration.load(folder, defaults=defaults)
    options = configuration.options(flags)
    runs.connect_models(configuration.settings, options)
    return with_real_holdout(options)


def workspace_options(
    runs: Runs,
    record: WorkspaceRecord,
    flags: Mapping[str, Any],
    *,
    source: str = COMMAND_LINE,
    check_models: bool = False,
) -> Options:
    """Returns the options in a named workspace: `flags` override its settings, which override the configuration.

    An error in `flags` names `source`. With `check_models`, a model that cannot be used is refused.
    """
    with _configuration_folder(WorkspaceFiles(runs, record)) as folder:
        configuration = Configuration.load(folder)
        options = configuration.options(overlay_flags(record.settings, flags), source)
        if check_models:
            runs.connect_models(configuration.settings, options)
    return options


def require_settings_within_ceilings(
    person: Person | None, record: WorkspaceRecord, flags: Mapping[str, Any], only: Collection[str] = RUN_OPTIONS
) -> None:
    """Refuses work in a workspace whose settings loosen a server's, as an admin's or older ones may."""
    if person:
        settings = {key: value for key, value in overlay_flags(record.settings, flags).items() if key in only}
        require_within_ceilings(person, settings, f"A setting of the workspace {record.name}")


def overlay_flags(lower: Mapping[str, Any], flags: Mapping[str, Any]) -> dict[str, Any]:
    """Lays flags over others. The lists that add up, such as `exclude`, keep the items of both."""
    combined = overlay(lower, flags)
    for key in combined.keys() & set(ADDITIVE_KEYS):
        combined[key] = [*lower.get(key, ()), *flags.get(key, ())]
    if flags.get("detect_guard") is False and "guards" not in flags:
        combined.pop("guards", None)
    return combined


def with_real_holdout(options: Options) -> Options:
    """Returns the options with `holdout` as a real path, or refuses one that is not a folder."""
    if options.holdout is None:
        return options
    holdout = Path(options.holdout).expanduser().resolve()
    if not holdout.is_dir():
        raise UsageError(f"There is no folder {options.holdout}", "Check --holdout.")
    return options.model_copy(update={"holdout": str(holdout)})


@contextmanager
def _configuration_folder(workspace: WorkspaceFiles) -> Iterator[Path | None]:
    """Yields the folder whose `resolve.toml` counts.

    Without a local folder, that file is copied from the origin and not the head, so the work cannot set its own terms.
    """
    folder = workspace.local_folder
    state = None if folder else workspace.state
    if not state:
        yield folder
        return
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "resolve.toml").write_bytes(workspace.checkpoints.read(state.origin, "resolve.toml") or b"")
        yield Path(scratch)
