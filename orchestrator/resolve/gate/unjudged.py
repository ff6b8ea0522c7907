"""Accounts for the user's files that the gate never saw, because they hold credentials."""

from collections.abc import Iterable

from resolve.core.changes import LeftOut
from resolve.core.credentials import is_credential
from resolve.core.evidence import GateResult
from resolve.core.text import join_names

REMEDY = "Use `git add` on each that belongs to the change, and ignore or --exclude the others."


def credential_paths(left_out: Iterable[LeftOut]) -> list[str]:
    return [file.path for file in left_out if file.why == "credential"]


def with_unjudged_files(judgement: GateResult, left_out: Iterable[LeftOut]) -> GateResult:
    """Names those files. One that is left out for its content may be code or settings, so it also withholds a pass."""
    if not (paths := credential_paths(left_out)):
        return judgement
    gap = f"Left out as credentials, so not judged: {join_names(paths)}."
    changes: dict[str, object] = {"not_checked": (*judgement.not_checked, gap)}
    if (by_content := _judged_by_content(paths)) and judgement.verdict == "pass":
        reason = f"The checks ran without untracked files that hold a secret: {join_names(by_content)}. {REMEDY}"
        changes |= {"verdict": "unverified", "reasons": (reason, *judgement.reasons)}
    return judgement.model_copy(update=changes)


def with_missing_files(judgement: GateResult, left_out_of_base: Iterable[LeftOut]) -> GateResult:
    """Names the files that the base lacks for their content. They may be code that depends on the change."""
    if not (paths := _judged_by_content(credential_paths(left_out_of_base))):
        return judgement
    gap = f"The checks ran without untracked files that hold a secret: {join_names(paths)}. `git add` lets one in."
    return judgement.model_copy(update={"not_checked": (*judgement.not_checked, gap)})


def _judged_by_content(paths: Iterable[str]) -> list[str]:
    return [path for path in paths if not (path.endswith("/") or is_credential(path))]
