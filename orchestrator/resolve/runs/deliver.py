"""Delivers a run's patch as the run ends, for `--apply` and `--branch`. Only a `pass` is ever delivered."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from resolve.core import events
from resolve.core.issue import TASK_PREFIX
from resolve.core.ports import BranchStart, UserRepository
from resolve.core.result import Result
from resolve.core.run import Run, top_above
from resolve.delivery.branch import commit_to_branch
from resolve.delivery.commit_message import commit_message, commit_subject
from resolve.runs.patch_applier import PatchApplier
from resolve.runs.store import Runs


@dataclass(frozen=True)
class Delivery:
    """What to do with the patch if the run passes: apply it to the user's files, commit it to a branch, or both."""

    apply: bool = False
    branch: str | None = None


NO_DELIVERY = Delivery()


@dataclass(frozen=True)
class Delivered:
    """One step of a delivery that is done, and what the user should know about it."""

    warnings: list[str]
    applied: bool = False
    branch: str | None = None


@dataclass(frozen=True)
class WholeWork:
    """A session's work, which one of its runs ends with. It goes from the checkpoint `base` to that run's head.

    `doubts` say why it is not proven, and `gaps` what the run's own verdict does not cover. `branch` is that of the
    session's pull request, if it has one. `first` is the start of its first run, which may name an issue.
    """

    base: str
    title: str
    summary: str
    doubts: tuple[str, ...]
    gaps: tuple[str, ...]
    branch: str | None
    first: events.RunStarted


def deliver(
    runs: Runs, run: Run, patch: bytes, delivery: Delivery, user_repository: UserRepository, store: str | None = None
) -> Iterator[Delivered]:
    """Delivers the patch, and yields after each step, so that the caller knows what was done if a later one fails.

    The run's checkpoints are in the work folder `store`, which is by default its own. A session's run is left
    to `sessions.delivery`, which delivers all of the session's work.
    """
    result, prepared = run.result(), run.newest(events.Prepared)
    if result.verdict != "pass" or not prepared or run.start.session:
        return
    if delivery.apply:  # This comes first, because only it can meet a conflict.
        applier = PatchApplier(runs, run, top_above(user_repository.folder, run.workdir), store)
        was_at_base = applier.folder_matches(prepared.base)
        applier.apply(patch)
        warning = applier.proof_warning(is_whole=True, was_at_base=was_at_base)
        yield Delivered([warning] if warning else [], applied=True)
    if delivery.branch:
        checkpoints, message = runs.checkpoints(store or run.id), message_of(result)
        warnings = commit_to_branch(user_repository, checkpoints, delivery.branch, branch_start(run), run.head, message)
        yield Delivered(warnings, branch=delivery.branch)


def title_of(result: Result) -> str:
    """Returns the subject of the run's commit, which is the solver's title or else the start of the task."""
    return commit_subject(result.title.strip() or result.task.removeprefix(TASK_PREFIX))


def message_of(result: Result) -> str:
    return commit_message(title_of(result), result.summary, result.run_id)


def account_of(results: Sequence[Result]) -> tuple[str, str]:
    """Returns the subject and the body that describe the work of several runs. The first one names it."""
    first, *later = results
    paragraphs = [first.summary, *(f"{title_of(result)}\n{result.summary}" for result in later)]
    return title_of(first), "\n\n".join(filter(None, (paragraph.strip() for paragraph in paragraphs)))


def branch_start(run: Run, work: WholeWork | None = None) -> BranchStart:
    prepared = run.newest(events.Prepared)
    assert prepared
    return BranchStart(work.base if work else prepared.base, prepared.prefix, prepared.commit, prepared.workdir)


def described(run: Run, work: WholeWork | None) -> Result:
    """Returns the run's result, with the title and the summary of all that is delivered with it."""
    result = run.result()
    return result.model_copy(update={"title": work.title, "summary": work.summary}) if work else result


def is_own(runs: Runs, run: Run) -> bool:
    """Tells whether the run was given this user's files, as opposed to a teammate's."""
    is_from_elsewhere = run.start.server or run.start.origin == "upload"
    return not is_from_elsewhere or runs.home.checkout(run.id).exists()
