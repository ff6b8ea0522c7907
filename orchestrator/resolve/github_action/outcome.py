"""Tells the runner what came of a run: outputs, a summary, annotations and an exit code."""

from pathlib import Path

from resolve.core.result import Result
from resolve.core.run import Run
from resolve.github_action.runner import add_summary, annotate, print_line, set_outputs
from resolve.pull_requests.acceptances import acceptance_line, change_id
from resolve.reports.annotations import finding_annotations
from resolve.reports.failures import failures_of
from resolve.reports.markdown import render_report
from resolve.reports.markup import code, fenced
from resolve.runs.deliver import branch_start

FILES = {
    "patch": "change.patch",
    "report": "report.md",
    "junit": "junit.xml",
    "sarif": "findings.sarif",
    "result": "result.json",
}
_VERDICT_CODES = (0, 1, 3)


def report(result: Result, exit_code: int, run: Run | None, folder: Path, requires_pass: bool) -> int:
    """Returns the step's exit code."""
    files = {name: str(folder / file) for name, file in FILES.items() if _has_content(folder / file)}
    facts = {"verdict": result.verdict, "proof": result.proof if result.run_id else None, "run-id": result.run_id}
    set_outputs({**facts, "exit-code": str(exit_code), "pull-request": result.pull_request, **files})
    problem = None if result.verdict and exit_code in _VERDICT_CODES else _problem(result, exit_code)
    failures = failures_of(run) if run else []
    blocks = [
        *(["## resolve did not finish", fenced(problem)] if problem else []),
        *(f"## {code(failure.name)} fails\n\n{fenced(failure.output)}" for failure in failures),
        *(_how_to_accept(run) if run else []),
        # Whoever wrote the change can read the summary.
        *([render_report(result.model_copy(update={"holdout_failed": ()}))] if "report" in files else []),
    ]
    add_summary("\n\n".join(blocks))
    is_refused = requires_pass and bool(exit_code or result.verdict == "answered")
    # The runner keeps only the first ten errors.
    if problem or is_refused:
        annotate("error", problem or " ".join([f"The verdict is {result.verdict}.", *result.reasons]))
    for failure in failures:
        annotate("error", failure.output, f"resolve: {failure.name}")
    for line in finding_annotations(result.findings):
        print_line(line)
    if problem:
        return exit_code or 4
    return (exit_code or 1) if is_refused else 0


def _how_to_accept(run: Run) -> list[str]:
    """Returns the lines that accept a pull request's sign-offs. On a fork, there is no comment that has them."""
    sign_offs = run.result().acceptable_sign_offs
    if not (sign_offs and run.start.forge_url) or run.start.has_solver:
        return []
    change = change_id(run.start.verify_against or "", branch_start(run).commit or "")
    return [
        "Someone with write access can accept a sign-off by posting its line as a comment, for this commit only.",
        fenced("\n".join(acceptance_line(change, finding.id) for finding in sign_offs)),
    ]


def _problem(result: Result, exit_code: int) -> str:
    if result.error or not result.reviews:
        return result.error or f"resolve ended with exit code {exit_code}. See the log."
    lines = ["The run waits for an approval, which nobody can give in a job."]
    for request in result.reviews:
        subject = request.command or ", ".join(file.path for file in request.files)
        lines += [f"This {request.about} has a {request.risk} risk: {subject}".rstrip(": "), *request.reasons]
    return "\n".join([*lines, "Change `--ask` in `options`, or do this task at a terminal."])


def _has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0
