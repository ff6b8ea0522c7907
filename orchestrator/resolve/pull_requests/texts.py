"""Writes all that resolve posts on a forge. What a model, a test or another person said stays text."""

import hashlib
import re
import shlex
from collections.abc import Iterable, Sequence

from resolve.core.escaping import without_directives
from resolve.core.findings import Finding
from resolve.core.forge import MARKER, Comment
from resolve.core.result import Result
from resolve.core.run import Run
from resolve.languages.project import in_folder
from resolve.pull_requests.acceptances import acceptance_line
from resolve.pull_requests.template import Section, fill_template
from resolve.reports import findings, markdown
from resolve.reports.markup import bullets, code, fenced, prose

REVIEW_MARKER = f"{MARKER} review -->"
REFUSAL_MARKER = f"{MARKER} refusal "
_MAX_SIGN_OFFS = 50
_CUT_NOTE = "\n\nThe rest is cut, because it is too long for this page."


def description(
    run: Run,
    *,
    commit: str,
    issue_line: str,
    template: str,
    gaps: Sequence[str],
    doubt: str,
    summary: str | None = None,
) -> str:
    """Returns the body of the run's pull request. `gaps` are what the checks could not show about `commit`.

    A `doubt` about the proof comes first. A `summary` replaces the run's own.
    """
    result = _public(run.result().model_copy(update={"summary": summary} if summary else {}))
    result = result.model_copy(update={"not_checked": (*gaps, *result.not_checked)})
    why_draft = f"This is a draft, because its verdict is **{result.verdict}** and not a pass:"
    lead = [] if result.verdict == "pass" else [why_draft, _why_not_a_pass(result)]
    notes = bullets(markdown.finding_item(finding) for finding in result.findings if not finding.is_open)
    changes = _join([*markdown.quoted_paragraphs(result.summary), markdown.file_table(result)])
    proof = _join([markdown.verdict_line(result), markdown.reason_list(result), *markdown.evidence_blocks(result)])
    sections = [
        Section(
            "What changed and why", changes, r"descri|summary|overview|\bwhat\b(?! (type|kind))|^(proposed )?changes"
        ),
        Section("Proof", proof, r"\btest|verif|validat|proof"),
        Section("Notes and accepted sign-offs", notes),
        Section("What was not checked", markdown.unchecked_list(result)),
        Section("To repeat the check", f"On this branch, run:\n\n{fenced(_verify_command(run), 'sh')}"),
    ]
    return _join(
        [f"{MARKER} -->", issue_line, doubt, *lead, *fill_template(template, sections), _footer(result, commit)]
    )


def review_comment(result: Result, commit: str, change: str) -> str:
    """Returns the one comment that gives the verdict on a pull request. `change` identifies what was judged."""
    result = _public(result)
    sign_offs = result.acceptable_sign_offs[:_MAX_SIGN_OFFS]
    how_to_accept = [
        "Someone with write access can accept a sign-off by posting its line as a comment, for this commit only.",
        fenced("\n".join(acceptance_line(change, finding.id) for finding in sign_offs)),
    ]
    return _join(
        [
            REVIEW_MARKER,
            markdown.verdict_line(result),
            bullets(map(markdown.finding_item, result.findings)),
            *(how_to_accept if sign_offs else ()),
            "### Proof",
            markdown.reason_list(result),
            *markdown.evidence_blocks(result),
            "### What was not checked",
            markdown.unchecked_list(result),
            _footer(result, commit),
        ]
    )


def line_comment(finding: Finding) -> str:
    """Returns a finding's comment. Its first line is the same for the same finding on a later commit."""
    digest = hashlib.sha256(ascii((finding.rule, finding.path, finding.message)).encode()).hexdigest()[:16]
    return f"{MARKER} finding {digest} -->\n\n**{findings.label_of(finding)}**: {prose(findings.text_of(finding))}"


def reply(run_id: str, text: str, commit: str | None) -> str:
    """Returns the answer to a review thread. Its first line tells which run gave it."""
    quoted = markdown.quoted_paragraphs(text)
    outcome = f"resolve pushed {commit}." if commit else "resolve changed nothing."
    return _join([f"{MARKER} reply {run_id} -->", *(quoted or ["The solver gave no answer."]), outcome])


def refusal(result: Result) -> str:
    """Returns the comment that says why a revision was not pushed."""
    result = _public(result)
    cause = f"resolve pushed nothing, because the verdict on its work is **{result.verdict}** and not a pass:"
    return _join([f"{REFUSAL_MARKER}{result.run_id} -->", cause, _why_not_a_pass(result)])


def fit(text: str, limit: int) -> str:
    """Cuts a long text between two lines, since half a line could undo an escape."""
    return text if len(text) <= limit else text[: limit - len(_CUT_NOTE)].rpartition("\n")[0] + _CUT_NOTE


def is_same_post(comment: Comment, text: str) -> bool:
    """Tells whether the comment is an earlier posting of the text, going by the marker that both begin with."""
    return comment.is_ours and comment.body.startswith(text.partition("\n")[0])


def _why_not_a_pass(result: Result) -> str:
    open_findings = bullets(markdown.finding_item(finding) for finding in result.findings if finding.is_open)
    return open_findings or markdown.reason_list(result)


def _public(result: Result) -> Result:
    return result.model_copy(update={"holdout_failed": ()})


def _verify_command(run: Run) -> str:
    options, result = run.options, run.result()
    words = ["resolve", "verify", "--base", "HEAD~", *(("--repo", run.workdir) if run.workdir else ())]
    flags = {"check": "--check", "plan": "--check", "guard": "--guard"}
    as_given = {in_folder(run.workdir, command): command for command in (*options.checks, *options.guards)}
    top = "/".join(".." for part in run.workdir.split("/") if part)
    for check in result.checks:
        cannot_run = check.origin == "plan" and check.after.exit_code != 0 and result.verdict == "pass"
        if check.origin in flags and not cannot_run:
            words += [flags[check.origin], as_given.get(check.command) or in_folder(top, check.command)]
    if result.kind not in (None, "fix", "feature"):
        words += ["--kind", str(result.kind)]
    words += ["--no-guard"] if not options.detect_guard else []
    words += [f"--accept={finding.id}" for finding in result.findings if finding.accepted_by]
    return " ".join(map(_shell_word, words))


def _shell_word(word: str) -> str:
    """Quotes a word. Empty quotes break a phrase that would close an issue or skip CI, and the shell drops them."""
    quoted = shlex.quote(word)
    return quoted if without_directives(word) == word else re.sub(r"(?=[\s:_\]])", "''", quoted)


def _footer(result: Result, commit: str) -> str:
    quotes = "Quoted text is the solver's own account. " if result.summary else ""
    return f"<sub>{quotes}This is about the commit {code(commit[:12])}, from resolve run {result.run_id}.</sub>"


def _join(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks))
