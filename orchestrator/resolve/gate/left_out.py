"""Accounts in the gate's result for files that it never saw: credentials, and work that a checkpoint cannot hold."""

from collections.abc import Iterable

from resolve.core.changes import LeftOut, describe_lost, lost_among
from resolve.core.credentials import is_credential
from resolve.core.gate_result import GateResult
from resolve.core.text import join_names
from resolve.languages.paths import is_source

REMEDY = "Use `git add` on each that belongs to the change, and ignore or --exclude the others."


def credential_paths(left_out: Iterable[LeftOut]) -> list[str]:
    return [file.path for file in left_out if file.why == "credential"]


def with_unjudged_files(result: GateResult, left_out: Iterable[LeftOut]) -> GateResult:
    """Names the credential files that the patch lacks.

    One that is left out for its content may be code or settings, so it also withholds a pass.
    """
    paths = credential_paths(left_out)
    if not paths:
        return result
    note = f"Left out as credentials, so not judged: {join_names(paths)}."
    result = _with_note(result, note)
    if by_content := join_names(_withheld_for_content(paths)):
        return _without_a_pass(
            result, f"The checks ran without untracked files that hold a secret: {by_content}. {REMEDY}"
        )
    return result


def with_missing_files(result: GateResult, left_out_of_base: Iterable[LeftOut]) -> GateResult:
    """Names the files that the base lacks for their content.

    One that is code may be a test or may depend on the change, so it also withholds a pass.
    """
    paths = _withheld_for_content(credential_paths(left_out_of_base))
    if not paths:
        return result
    note = f"The checks ran without untracked files that hold a secret: {join_names(paths)}. `git add` lets one in."
    result = _with_note(result, note)
    code = join_names([path for path in paths if is_source(path)])
    if not code or result.kind == "docs":
        return result
    remedy = "Let it in with `git add` or --include, or --exclude it if it is no part of the project."
    return _without_a_pass(result, f"The checks ran without untracked code that holds a secret: {code}. {remedy}")


def _with_note(result: GateResult, note: str) -> GateResult:
    return result.model_copy(update={"not_checked": (*result.not_checked, note)})


def _without_a_pass(result: GateResult, reason: str) -> GateResult:
    if result.verdict != "pass":
        return result
    return result.model_copy(update={"verdict": "unverified", "reasons": (reason, *result.reasons)})


def _withheld_for_content(paths: Iterable[str]) -> list[str]:
    return [path for path in paths if not (path.endswith("/") or is_credential(path))]


def with_lost_work(result: GateResult, left_out: Iterable[LeftOut]) -> GateResult:
    """Lowers a success to `unverified` if some of the work is not in the patch, and names that work."""
    lost = lost_among(left_out)
    if not lost:
        return result
    reason = f"The patch lacks part of the work, and the checks ran without it: {describe_lost(lost)}."
    verdict = "unverified" if result.verdict in ("pass", "answered") else result.verdict
    return result.model_copy(update={"verdict": verdict, "reasons": (reason, *result.reasons)})
