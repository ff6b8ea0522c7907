"""Decides whether a run that starts in a subfolder may have the whole repository, and on what terms."""

import glob
import os
from pathlib import Path

from resolve.config.files import decode_text, parse_toml, read_toml, validate
from resolve.config.paths import config_folder, state_folder
from resolve.core import events
from resolve.core.errors import UsageError
from resolve.core.globs import Glob, excluded_part, from_subfolder, from_top
from resolve.core.options import Options
from resolve.core.run import top_above
from resolve.runs.allowed_roots import AllowedRoots
from resolve.runs.store import Runs, new_run_id

_SAFEGUARDS = ("exclude", "holdout", "core", "rules")


def with_whole_repository(
    runs: Runs, started: events.RunStarted, folder: Path, roots: AllowedRoots | None = None
) -> events.RunStarted:
    """Lets a run on `folder` read the repository around it, where that is safe.

    The run then also obeys what each `resolve.toml` above the folder withholds or protects. If one of them cannot be
    read, or withholds the folder itself, the run has only that folder.
    """
    workdir = runs.open_files(new_run_id(), folder, Options())[1].workdir()
    if workdir and not _may_take(top_above(folder, workdir), folder, roots):
        return started
    options = started.options
    try:
        for above in folder.parents[: workdir.count("/") + 1 if workdir else 0]:
            theirs = _read_safeguards(runs, above, started.verify_against)
            options = _add_safeguards(options, theirs, above, folder)
    except UsageError:
        return started
    if workdir and excluded_part([Glob(pattern) for pattern in from_top(options.exclude, workdir)], workdir):
        return started
    return started.model_copy(update={"whole_repository": True, "options": options})


def _may_take(top: Path, folder: Path, roots: AllowedRoots | None) -> bool:
    """Tells whether `top` may be copied. A repository of dotfiles would bring all that is private to the user."""
    private = {Path.home().resolve(), config_folder().resolve()} - {state_folder()}
    if any(place.is_relative_to(top) for place in private) or folder.is_relative_to(state_folder()):
        return False
    return roots is None or roots.holds(top)


def _read_safeguards(runs: Runs, folder: Path, commit: str | None) -> Options:
    """Reads a folder's `resolve.toml`, from `commit` if there is one, so that a change cannot set its own terms."""
    path = folder / "resolve.toml"
    if commit:
        committed = runs.backends.committed_file(folder, commit, path.name) or b""
        values = parse_toml(decode_text(committed, str(path)), path)
    else:
        values = read_toml(path)
    return validate(Options, {key: values[key] for key in _SAFEGUARDS if key in values}, path)


def _add_safeguards(options: Options, theirs: Options, above: Path, folder: Path) -> Options:
    """Adds the safeguards of the folder `above`, with their patterns made relative to `folder`."""
    depth = len(folder.relative_to(above).parts)
    exclude = from_subfolder(theirs.exclude, depth)
    if theirs.holdout:
        holdout = os.path.realpath(above / os.path.expanduser(theirs.holdout))
        exclude.append(f"./{glob.escape(os.path.relpath(holdout, folder))}")
    rules = (
        rule.model_copy(update={"path": pattern})
        for rule in theirs.rules
        if rule.path and rule.action != "allow"
        for pattern in from_subfolder([rule.path], depth)
    )
    added = {"exclude": exclude, "core": from_subfolder(theirs.core, depth), "rules": rules}
    return options.model_copy(update={key: (*getattr(options, key), *more) for key, more in added.items()})
