"""Pushes a run's revision to its pull request, on top of the commits that are there, and answers the threads."""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from resolve.core import events
from resolve.core.errors import ConflictError
from resolve.core.forge import Comment, Forge, ForgeAddress, PullRequest
from resolve.core.journal import Journal
from resolve.core.role import FinishWithReplies
from resolve.core.run import Run, events_in_force
from resolve.pull_requests import texts
from resolve.pull_requests.projects import is_clone_of, open_mirror
from resolve.pull_requests.reviewing import post_verdict
from resolve.runs.deliver import branch_start, message_of
from resolve.runs.store import Runs


def require_pushable(forge: Forge, pull_request: PullRequest) -> None:
    forge.require_token()
    remedy = "Leave out --pr to get a patch."
    if pull_request.state != "open":
        raise ConflictError(f"{pull_request.url} is {pull_request.state}", remedy)
    if pull_request.is_from_fork:
        raise ConflictError(f"{pull_request.url} comes from a fork, and resolve pushes to none", remedy)
    if pull_request.head_branch == forge.default_branch():
        raise ConflictError(f"resolve never pushes to {pull_request.head_branch}, the default branch", remedy)


def push_revision(runs: Runs, journal: Journal, address: ForgeAddress, is_draft: bool, by: str | None) -> list[str]:
    """Pushes a pass, or with `is_draft` any work to a draft. Otherwise it says why not. Returns the warnings."""
    run, result = journal.run, journal.run.result()
    with closing(runs.backends.forge(address)) as forge:
        pull_request = forge.pull_request(address.number)
        require_pushable(forge, pull_request)
        is_unchanged = run.head == run.first_checkpoint
        if is_unchanged and result.verdict != "blocked":
            _answer(forge, pull_request, run, None)
            return ["The solver changed nothing, so nothing was pushed."]
        if is_unchanged or (result.verdict != "pass" and not (is_draft and pull_request.is_draft)):
            _comment_once(forge, pull_request, texts.refusal(result))
            return [f"Nothing was pushed, because the verdict is {result.verdict}."]
        commit = _push(runs, forge, pull_request, run)
        journal.record(events.Published(branch=pull_request.head_branch, pull_request=pull_request.url, by=by))
        _answer(forge, pull_request, run, commit)
        post_verdict(forge, pull_request, run, commit)
    return []


def _push(runs: Runs, forge: Forge, pull_request: PullRequest, run: Run) -> str:
    """Returns the revision's commit, which an earlier try may have pushed."""
    parent, branch = branch_start(run).commit, pull_request.head_branch
    here = Path.cwd()
    with open_mirror(runs, forge, here if is_clone_of(runs, here, forge) else None, needs_history=True) as mirror:
        tip = mirror.fetch(f"refs/heads/{branch}")
        if parent and tip and mirror.merge_base(tip, parent) == parent:
            patch = runs.checkpoints(run.id).patch(run.first_checkpoint, run.head)
            commit = mirror.commit_patch(parent, patch, message_of(run.result()))
            if tip == parent:
                mirror.push(commit, branch, parent)
                return commit
            if mirror.are_same_change(tip, commit):
                return tip
    raise ConflictError(f"{branch} has moved since the run began, so nothing was pushed", "Run it again.")


def _answer(forge: Forge, pull_request: PullRequest, run: Run, commit: str | None) -> None:
    """Answers each thread that the run was given, unless it has, and then the pull request as a whole.

    Where someone has written meanwhile, it posts no answer, so that the next run takes that up.
    """

    def has_news(comments: Iterable[Comment]) -> bool:
        return any(not comment.is_ours and comment.id not in run.start.seen_comments for comment in comments)

    history = events_in_force(run.history, run.last.seq)
    endings = (each for each in history if isinstance(each, events.TurnEnded) and each.ending == "finish")
    if run.options.attempts > 1:  # Only the attempt whose patch was chosen speaks.
        endings = (each for each in endings if run.conversations[each.conversation or ""].checkpoint == run.head)
    replies = (reply for ending in endings for reply in FinishWithReplies.model_validate(ending.result).replies)
    answers = {reply.thread: reply.text for reply in replies}
    threads = {thread.id: thread for thread in forge.threads(pull_request.number)}
    for number, thread in enumerate(map(threads.get, run.start.threads), 1):
        text = texts.fit(texts.reply(run.id, answers.get(number, ""), commit), forge.max_body_characters)
        if thread and not (
            has_news(thread.comments) or any(texts.is_same_post(each, text) for each in thread.comments)
        ):
            forge.reply(pull_request.number, thread, text)
    if not has_news(forge.comments(pull_request.number)):
        _comment_once(forge, pull_request, texts.reply(run.id, run.result().summary, commit))


def _comment_once(forge: Forge, pull_request: PullRequest, text: str) -> None:
    if not any(texts.is_same_post(comment, text) for comment in forge.comments(pull_request.number)):
        forge.add_comment(pull_request.number, texts.fit(text, forge.max_body_characters))
