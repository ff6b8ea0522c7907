"""Works out the options that a follow-up keeps from the run before it."""

import os
from collections.abc import Mapping
from typing import Any

from resolve.config.load import resolve_options, resolve_upload_options
from resolve.core.errors import UsageError
from resolve.core.options import ADDITIVE_KEYS, SETUP_KEYS, Options, Provenance
from resolve.core.run import Run
from resolve.runs.start import FLAGS_OF_JOB
from resolve.runs.store import Runs
from resolve.sessions.files import own_options
from resolve.sessions.options import overlay_flags
from resolve.sessions.records import SessionHistory

# These are about one patch or one task, so they would vouch for work that nobody has seen.
_NEVER_KEPT = frozenset({"accept", "allow_test_changes", "kind"})
_ABOUT_CHECKS = ("continue_if_passes", "continue_if_fails")
# All that this machine takes from a server's record of a run. None of them can widen its sandbox.
KEPT_FROM_A_SERVER = frozenset({"checks", "guards", "require_proof", "multi_agent", "exclude", "holdout"})
LEFT_TO_A_SERVER = frozenset({"sandbox", "install_changes", "include"})  # Only its own configuration may set these.


def kept_flags(run: Run, options: Options, configured: Options, with_untrusted: bool = False) -> dict[str, Any]:
    """Returns those of the run's `options` that the `configured` ones lack, as flags.

    What an untrusted `resolve.toml` set is read from that file again, because a flag would be trusted.
    """
    provenance = run.start.provenance
    untrusted = () if with_untrusted else provenance.untrusted if provenance else SETUP_KEYS
    skipped = {*_NEVER_KEPT, *(key for key in untrusted if key not in ADDITIVE_KEYS)}
    if run.start.verify_against:
        skipped.update(FLAGS_OF_JOB[run.start.job])
    earlier, present = options.model_dump(mode="json"), configured.model_dump(mode="json")
    for key in ADDITIVE_KEYS:
        earlier[key], present[key] = [item for item in earlier[key] if item not in present[key]], []
    return {key: value for key, value in earlier.items() if key not in skipped and value not in (None, present[key])}


def options_to_keep(runs: Runs, run: Run, session_id: str) -> Options:
    """Returns the run's options, with the restrictions that later messages of its session have added.

    A follow-up comes after those messages, so it must not read a file that they hid, or skip an approval rule.
    A run without held-out tests gets the newest ones of the messages before it, if their folder is still there.
    """
    options, history = own_options(runs, run), SessionHistory.read(runs.record_store, session_id)
    for message in history.turns:
        is_later = message.result.started and message.result.started > run.start.time
        if message.is_foreign or not (is_later and runs.store.length(message.run_id)):
            continue
        later = own_options(runs, runs.load(message.run_id))
        rules = [rule for rule in later.rules if rule.action != "allow" and rule not in options.rules]
        restrictions = {
            "exclude": tuple(dict.fromkeys((*options.exclude, *later.exclude))),
            "core": tuple(dict.fromkeys((*options.core, *later.core))),
            "rules": (*options.rules, *rules),
            "holdout": later.holdout or options.holdout,
        }
        options = options.model_copy(update=restrictions)
    if options.holdout:
        return options
    stored = reversed(history.stored_run_ids(runs.store))
    holdout = next(filter(None, (runs.start_of(run_id).options.holdout for run_id in stored)), None)
    return options.model_copy(update={"holdout": holdout}) if holdout and os.path.isdir(holdout) else options


def has_only_kept_checks(runs: Runs, history: SessionHistory, options: Options) -> bool:
    """Tells whether a message demands nothing of a verdict that the session's earlier messages did not."""
    earlier = [runs.start_of(run_id).options for run_id in history.stored_run_ids(runs.store)]
    checks = {check for each in earlier for check in each.checks}
    needs_proof = any(each.require_proof for each in earlier)
    return bool(earlier) and checks.issuperset(options.checks) and (needs_proof or not options.require_proof)


def with_new_flags(kept: Mapping[str, Any], flags: Mapping[str, Any]) -> dict[str, Any]:
    """Lays the follow-up's own flags over the kept ones."""
    dropped = _ABOUT_CHECKS if flags.keys() & {"checks", "guards", "detect_guard"} else ()
    return overlay_flags({key: value for key, value in kept.items() if key not in dropped}, flags)


def options_without_folder(run: Run, options: Options, flags: Mapping[str, Any], source: str) -> Options:
    """Returns the options of a follow-up on an upload or a git URL, whose `resolve.toml` stays untrusted."""
    if flags.get("holdout") or flags.get("exclude"):  # Its files were fixed by its first run.
        raise UsageError(
            "A follow-up on an upload or a git URL cannot change `holdout` or `exclude`", "Start a new run."
        )
    kept = kept_flags(run, options, resolve_options(None, {}), with_untrusted=True)
    provenance = run.start.provenance or Provenance(untrusted=tuple(kept))
    untrusted = tuple(key for key in provenance.untrusted if key not in flags)
    given = with_new_flags(kept, flags)
    return resolve_upload_options(given, provenance.model_copy(update={"untrusted": untrusted}), source)
