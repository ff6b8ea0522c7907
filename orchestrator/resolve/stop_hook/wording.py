"""Divides a verdict between the agent, which gets what it can mend, and the person, who gets all of it in brief."""

from collections.abc import Sequence

from resolve.core.findings import Finding
from resolve.core.gate_result import GateResult
from resolve.core.text import one_line
from resolve.gate.feedback import describe_for_agent
from resolve.stop_hook.verification import Verification

# These rules are about the sandbox and the settings, which no edit of the agent's can change.
RULES_FOR_PERSON = frozenset(
    {"dependency-not-fetched", "lint-did-not-run", "sandbox-fault", "stale-library", "tests-did-not-run"}
    | {"withheld-file", "work-lost", "no-change"}
)
_MAX_LISTED = 5
_INTRO = "resolve ran the project's checks in a sandbox, without and with the changes of this session."
_INSTRUCTION = (
    "Fix this, and do not weaken the tests or the checks to do so. If a finding is mistaken or cannot be fixed, "
    "or you are waiting for the user's answer, say so and stop. You will not be sent back for the same files again."
)
_MISSED_START = "The changes are counted from a commit, so some may be the user's own. Leave those as they are."
_OUT_OF_TIME = "The checks did not finish in time. `resolve runs resume {run_id} --timeout 1h` continues them."


def mendable_findings(verification: Verification) -> list[Finding]:
    """Returns the open findings that the agent can act on. With `fail_on = "fail"`, those are only the failures."""
    verdict, options = verification.verdict, verification.options
    wants_proof = bool(verdict.checks) and (options.fail_on == "any" or options.require_proof)
    severities = ("fail", "unverified") if wants_proof else ("fail",)
    return [each for each in verdict.findings if each.severity in severities and each.rule not in RULES_FOR_PERSON]


def for_agent(verdict: GateResult, findings: Sequence[Finding], *, has_missed_start: bool) -> str:
    """The run's id is left out, because the run's result names the held-out tests."""
    described = describe_for_agent(verdict.with_findings(findings))
    return "\n\n".join([_INTRO, described, _INSTRUCTION, *([_MISSED_START] if has_missed_start else [])])


def for_person(verification: Verification) -> str:
    verdict, run_id = verification.verdict, verification.run_id
    if verdict.verdict == "blocked":
        return _OUT_OF_TIME.format(run_id=run_id)
    findings = [finding for finding in verdict.findings if finding.is_open]
    lines = [f"The verdict is {verdict.verdict}. See `resolve runs show {run_id}`."]
    lines += [f"- {one_line(finding.message, 300)}" for finding in findings[:_MAX_LISTED]]
    if len(findings) > _MAX_LISTED:
        lines.append(f"- And {len(findings) - _MAX_LISTED} more.")
    if verdict.open_sign_offs:
        lines.append(f"Only you can accept a sign-off, with `resolve runs accept {run_id} ID`. These are open:")
        lines += [f"- {one_line(finding.id, 300)}" for finding in verdict.open_sign_offs[:_MAX_LISTED]]
    return "\n".join([*lines, *verification.warnings])
