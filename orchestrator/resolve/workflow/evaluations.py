"""Reads the evaluators' results from the folded run, and applies them to the gate's. These functions are pure."""

from collections.abc import Sequence

from resolve.core import events
from resolve.core.gate_result import GateResult
from resolve.core.role import EvaluatorVerdict
from resolve.core.run import Run
from resolve.core.text import shorten
from resolve.gate.evaluator_tests import EvaluatorTestResults
from resolve.gate.rules.evaluator import (
    EVALUATOR_RULES,
    EVALUATOR_TEST_RULES,
    EvaluatorTestEvidence,
    evaluator_test_fails,
)
from resolve.workflow import sign_offs

_MAX_SHOWN_FILES = 3
_TESTS_INTRO = "The evaluator wrote these tests, which are not among your files. They will be run on your next patch."


def evaluator_id(run: Run, attempt: int) -> str:
    """Returns the id of the conversation in which the evaluator reviews the attempt's patch.

    Each patch gets exactly one new conversation, because asking again until the evaluator agrees would make its
    verdict worthless. A further message from the user makes it a different question, with a different id.
    """
    stage = run.attempt(attempt).stages[-1]
    name = f"evaluator.{stage.checkpoint[:12]}"
    message_count = sum(message.seq < stage.seq for message in run.user_messages)
    return f"{name}.{message_count}" if message_count else name


def ending_of(run: Run, attempt: int) -> events.TurnEnded | None:
    """Returns how the review of the attempt's patch ended, if it has."""
    conversation = run.conversations.get(evaluator_id(run, attempt))
    return conversation.ended if conversation else None


def with_tests_due(run: Run, attempt: int) -> list[EvaluatorVerdict]:
    """Returns the evaluations whose tests the patch must face: its own, and those whose tests failed an earlier one."""
    findings = (finding for ended in run.rounds for finding in ended.judgement.findings)
    failed = {finding.path for finding in findings if finding.rule == evaluator_test_fails.name}
    own = evaluator_id(run, attempt)
    return [
        evaluation
        for conversation in run.conversations.values()
        if (evaluation := _submitted(conversation.ended))
        and any(conversation.id == own or test.path in failed for test in evaluation.tests)
    ]


def with_test_results(
    run: Run, attempt: int, gate: GateResult, tried: Sequence[tuple[EvaluatorVerdict, EvaluatorTestResults]]
) -> GateResult:
    """Returns the gate's result with the findings of the evaluators' tests, and the failing ones as its feedback."""
    own = _submitted(ending_of(run, attempt))
    quotes = sign_offs.true_quotes(run, filter(None, [own, *(evaluation for evaluation, _ in tried)]))
    evidence = EvaluatorTestEvidence([results for _, results in tried], quotes)
    failures = [regression for regression, quote in evidence.regressions if not quote]
    outputs = {regression.path: regression.output for regression in reversed(failures)}
    shown = [
        f'<file path="{test.path}">\n{shorten(test.content, 8000)}\n</file>\n{shorten(outputs[test.path], 2000)}'
        for evaluation, results in tried
        for test in evaluation.tests
        if any(regression.path == test.path for regression in results.regressions if regression in failures)
    ]
    feedback = [_TESTS_INTRO, *shown[-_MAX_SHOWN_FILES:], gate.feedback] if shown else [gate.feedback]
    result = gate.with_findings([*EVALUATOR_TEST_RULES.apply(evidence), *gate.findings])
    return result.model_copy(update={"feedback": "\n\n".join(feedback).strip()})


def with_evaluation(run: Run, gate: GateResult, ended: events.TurnEnded) -> GateResult:
    """Returns the gate's result without the sign-offs that the task asks for, and with the evaluator's veto.

    An evaluator that was called only for the sign-offs leaves them open if it cannot decide.
    """
    submitted = _submitted(ended)
    evaluation = submitted or EvaluatorVerdict(verdict="blocked", reasons=(str(ended.result["reason"]),))
    if evaluation.verdict == "blocked" and not (run.options.multi_agent or ended.is_forbidden):
        return gate
    remarks = [f"Evaluator: {reason}" for reason in evaluation.reasons if evaluation.verdict == "pass"]
    result = gate.model_copy(update={"evaluated": bool(submitted), "confirmed": (*gate.confirmed, *remarks)})
    result = sign_offs.accept_requested(run, result, evaluation)
    result = result.with_findings([*EVALUATOR_RULES.apply(evaluation), *result.findings])
    is_blocked = evaluation.verdict == "blocked" and result.verdict != "fail"
    return result.model_copy(update={"verdict": "blocked"}) if is_blocked else result


def _submitted(ended: events.TurnEnded | None) -> EvaluatorVerdict | None:
    return EvaluatorVerdict.model_validate(ended.result) if ended and ended.ending == "submit_verdict" else None
