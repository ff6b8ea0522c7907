"""Rules on the project's own lint, type and format checks."""

from collections.abc import Iterator

from resolve.core.text import join_names
from resolve.gate.evidence import Evidence
from resolve.gate.rules.rule import PATCH_RULES, Problem
from resolve.gate.static_checks import OwnCheck
from resolve.gate.suites import failed_setups_of

_MAX_SHOWN = 10


@PATCH_RULES.add("lint-got-worse", "fail")
def lint_got_worse(evidence: Evidence) -> Iterator[Problem]:
    """One of the project's lint, type or format checks reports something that it did not report on the base."""
    for check in evidence.static.checks:
        command = check.step.script()
        for complaint in () if check.needs_new_settings else check.worse[:_MAX_SHOWN]:
            place = ":".join(str(part) for part in (complaint.path, complaint.line) if part) or "the patch"
            says = f": {complaint.text.rstrip('.')}" if complaint.text else ", or rewrites it"
            message = f"`{command}` newly complains of {place}{says}."
            yield Problem(message, f"Run `{command}`, and fix the new errors.", complaint.path or None, complaint.line)


@PATCH_RULES.add("lint-did-not-run", "unverified")
def lint_did_not_run(evidence: Evidence) -> Iterator[Problem]:
    """A lint, type or format check that the CI requires could not run."""
    for check in evidence.static.checks:
        if check.why_not_run and _is_required(check, evidence):
            place = check.step.location
            message = f"The CI requires `{check.step.script()}`, which gave no result: {check.why_not_run.rstrip('.')}."
            remedy = "Give it what it needs with --setup or --image, or pass --no-guard and a --check."
            yield Problem(message, remedy, place.path if place else None, place.line if place else None)


@PATCH_RULES.add("lint-not-judged", "note")
def lint_not_judged(evidence: Evidence) -> Iterator[Problem]:
    """An optional check could not run, or a check passes only with the settings that the patch gives it."""
    checks = evidence.static.checks
    if unrun := [f"`{each.step.script()}`" for each in checks if each.why_not_run and not _is_required(each, evidence)]:
        yield Problem(f"These checks could not run in the sandbox: {join_names(unrun)}.", "Run them yourself.")
    for check in checks:
        if check.needs_new_settings:
            yield Problem(f"`{check.step.script()}` accepts the patch only under the settings that the patch changes.")


def _is_required(check: OwnCheck, evidence: Evidence) -> bool:
    """A set-up that failed is blamed once, by a rule of its own."""
    return check.is_required and not failed_setups_of(
        evidence.suites.touched, evidence.stale_dependencies.failed_setups
    )
