"""Decides whether work that starts in a subfolder may have the whole repository, and on what terms."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from resolve.config.files import decode_text, parse_toml, read_toml, validate
from resolve.config.load import load_config
from resolve.config.paths import config_folder, state_folder
from resolve.core import events
from resolve.core.errors import UsageError
from resolve.core.globs import Glob, by_way_of, excluded_part, from_top, literal_pattern
from resolve.core.options import Options
from resolve.core.run import top_above
from resolve.runs.allowed_roots import AllowedRoots
from resolve.runs.store import Runs, new_run_id

_SETTINGS_FILE = "resolve.toml"
_SAFEGUARDS = ("exclude", "holdout", "core", "rules")


@dataclass(frozen=True)
class Surroundings:
    """The path of a folder in its repository, and the options with which work there may have all of that repository."""

    workdir: str
    options: Options


def find_surroundings(
    runs: Runs, folder: Path, options: Options, roots: AllowedRoots | None = None, commit: str | None = None
) -> Surroundings | None:
    """Returns the terms on which work in `folder` may read the repository around it, or None if that is not safe.

    The work then also obeys what each `resolve.toml` outside the folder withholds or protects. If one of them cannot be
    read, or the folder itself is withheld, the work has only that folder.
    """
    workdir = runs.open_files(new_run_id(), folder, Options())[1].workdir()
    if not workdir:
        return Surroundings("", options)
    top = top_above(folder, workdir)
    if not _may_take(top, folder, roots):
        return None
    # The user's own patterns may have been written for runs that start at the top.
    options = _add_safeguards(options, Options(exclude=load_config().exclude), top, folder)
    try:
        for path in runs.backends.files_named(top, _SETTINGS_FILE, commit):
            if not path.startswith(f"{workdir}/"):
                theirs = _read_safeguards(runs, top, path, commit)
                options = _add_safeguards(options, theirs, (top / path).parent, folder)
    except UsageError:
        return None
    return None if _is_excluded(workdir, options.exclude) else Surroundings(workdir, options)


def with_whole_repository(
    runs: Runs, started: events.RunStarted, folder: Path, roots: AllowedRoots | None = None
) -> events.RunStarted:
    """Lets a run on `folder` read the repository around it, where that is safe."""
    found = find_surroundings(runs, folder, started.options, roots, started.verify_against)
    return started.model_copy(update={"whole_repository": True, "options": found.options}) if found else started


def _is_excluded(workdir: str, patterns: Sequence[str]) -> bool:
    """Tells whether the starting folder is excluded, or has a name that the rest of the repository must not show."""
    given = [pattern.rstrip("/") for pattern in patterns]
    return bool(excluded_part([Glob(pattern) for pattern in (*given, *from_top(given, workdir))], workdir))


def _may_take(top: Path, folder: Path, roots: AllowedRoots | None) -> bool:
    """Tells whether `top` may be copied. A repository of dotfiles would bring all that is private to the user."""
    private = {Path.home().resolve(), config_folder().resolve()} - {state_folder()}
    if any(place.is_relative_to(top) for place in private) or folder.is_relative_to(state_folder()):
        return False
    return roots is None or roots.holds(top)


def _read_safeguards(runs: Runs, top: Path, name: str, commit: str | None) -> Options:
    """Reads a `resolve.toml`, from `commit` if there is one, so that a change cannot set its own terms."""
    path = top / name
    if commit:
        committed = runs.backends.committed_file(top, commit, name) or b""
        values = parse_toml(decode_text(committed, str(path)), path)
    else:
        values = read_toml(path)
    return validate(Options, {key: values[key] for key in _SAFEGUARDS if key in values}, path)


def _add_safeguards(options: Options, theirs: Options, other: Path, folder: Path) -> Options:
    """Adds the safeguards of the folder `other`, with their patterns made relative to `folder`."""
    way = os.path.relpath(other, folder)
    exclude = by_way_of(way, theirs.exclude)
    if theirs.holdout:
        holdout = os.path.realpath(other / os.path.expanduser(theirs.holdout))
        exclude.append(f"./{literal_pattern(os.path.relpath(holdout, folder))}")
    rules = (
        rule.model_copy(update={"path": pattern})
        for rule in theirs.rules
        if rule.path and rule.action != "allow"
        for pattern in by_way_of(way, [rule.path])
    )
    added = {"exclude": exclude, "core": by_way_of(way, theirs.core), "rules": rules}
    return options.model_copy(update={key: (*getattr(options, key), *more) for key, more in added.items()})
