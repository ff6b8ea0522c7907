"""Rules on what an evaluator says of a patch, and on what its tests show."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from resolve.core.role import EvaluatorVerdict
from resolve.core.text import join_names, shorten
from resolve.gate.comparison import own_name
from resolve.gate.evaluator_tests import EvaluatorTestResults, Regression
from resolve.gate.rules.rule import Problem, RuleSet


@dataclass(frozen=True)
class EvaluatorTestEvidence:
    """The results of evaluators' tests. `requested` has, by id, the user's own words that ask for a change."""

    results: Sequence[EvaluatorTestResults]
    requested: Mapping[str, str]

    @property
    def regressions(self) -> list[tuple[Regression, str | None]]:
        """Each regression, with the words that ask for it, if there are any."""
        found = (regression for result in self.results for regression in result.regressions)
        return [(each, self._quote_for(each)) for each in found]

    def _quote_for(self, regression: Regression) -> str | None:
        test = regression.test.partition("[")[0]
        names = (regression.test, test, own_name(test), regression.path)
        return next(filter(None, map(self.requested.get, names)), None)


EVALUATOR_RULES = RuleSet[EvaluatorVerdict]()
EVALUATOR_TEST_RULES = RuleSet[EvaluatorTestEvidence]()


@EVALUATOR_RULES.add("evaluator-refuses", "fail")
def evaluator_refuses(evaluation: EvaluatorVerdict) -> Iterator[Problem]:
    """The evaluator finds the patch wrong."""
    if evaluation.verdict == "fail":
        yield Problem(_reasons(evaluation), "Change the patch to fix this.")


@EVALUATOR_RULES.add("task-partly-done", "sign_off")
def task_partly_done(evaluation: EvaluatorVerdict) -> Iterator[Problem]:
    """The evaluator finds only some of the task done."""
    if evaluation.verdict == "partial":
        yield Problem(_reasons(evaluation), "Do the rest of the task.", id="task-partly-done")


@EVALUATOR_RULES.add("evaluator-undecided", "unverified")
def evaluator_undecided(evaluation: EvaluatorVerdict) -> Iterator[Problem]:
    """The evaluator is stuck, or says that only a person can decide. The verdict is then `blocked`."""
    if evaluation.verdict == "blocked":
        yield Problem(_reasons(evaluation), "A person has to judge the patch.")


def _reasons(evaluation: EvaluatorVerdict) -> str:
    return f"Evaluator: {' '.join(evaluation.reasons)}"


@EVALUATOR_TEST_RULES.add("evaluator-test-fails", "fail")
def evaluator_test_fails(evidence: EvaluatorTestEvidence) -> Iterator[Problem]:
    """A test of the evaluator's passes on the base and fails with the patch, and the task does not ask for that."""
    for regression, quote in evidence.regressions:
        if not quote:
            message = f"The evaluator's test {regression.test} passes on the base and fails with the patch."
            yield Problem(message, "Keep the behaviour that it tests.", regression.path)


@EVALUATOR_TEST_RULES.add("evaluator-test-remark", "note")
def evaluator_test_remark(evidence: EvaluatorTestEvidence) -> Iterator[Problem]:
    """An evaluator's test decides nothing: it did not run, fails without the patch too, or shows a requested change."""
    for regression, quote in evidence.regressions:
        if quote:
            message = f'The evaluator\'s test {regression.test} now fails, as the task asks: "{shorten(quote, 200)}".'
            yield Problem(message)
    for result in evidence.results:
        if names := join_names(list(result.refused)):
            yield Problem(f"The evaluator's {names} was left out: it may hand in only test files.")
        elif not result.has_run:
            yield Problem("No check ran a new test of those that the evaluator handed in.")
        if names := join_names(list(result.failing_on_both)):
            yield Problem(f"Of the evaluator's tests, these pass neither with the patch nor without it: {names}.")
