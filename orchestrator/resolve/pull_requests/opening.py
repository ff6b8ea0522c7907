"""Pushes a run's patch to a branch of its own, and opens a pull request or updates the one that is open.

Each step first looks at what the forge already has, so doing it all again after a crash doubles nothing.
"""

import hashlib
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from resolve.core import events
from resolve.core.delivery import NewCommit
from resolve.core.errors import ConflictError, UsageError
from resolve.core.files import Files
from resolve.core.forge import Forge, ForgeAddress
from resolve.core.journal import Journal
from resolve.core.mirror import Mirror
from resolve.core.ports import UserRepository
from resolve.core.run import Run
from resolve.core.text import join_names, pluralize
from resolve.delivery.branch import import_finder, unsaved_work, warnings_about
from resolve.gate.task_kinds import is_documentation
from resolve.pull_requests import texts
from resolve.pull_requests.projects import is_clone_of, open_mirror
from resolve.pull_requests.template import read_template
from resolve.runs.apply import not_proven
from resolve.runs.deliver import WholeWork, branch_start, described, is_own, message_of, title_of
from resolve.runs.store import Runs

_MAX_WORDS_IN_BRANCH = 6


@dataclass(frozen=True)
class Proposal:
    """What the user wants of a pull request. Only as a draft is one opened for work that is not a pass.

    On a server, it is asked for `by` a person. Unless it `makes_local_branch`, nothing in the run's folder is written.
    With `work`, the pull request holds all the work of the run's session.
    """

    branch: str | None = None
    is_draft: bool = False
    by: str | None = None
    makes_local_branch: bool = True
    work: WholeWork | None = None

    def branch_of(self, run: Run) -> str:
        earlier = self.work.branch if self.work else None
        return self.branch or run.result().branch or earlier or branch_for(self.start_of(run))

    def start_of(self, run: Run) -> events.RunStarted:
        """Returns the start of the run whose task or issue the pull request is for."""
        return self.work.first if self.work else run.start


@dataclass(frozen=True, kw_only=True)
class Destination:
    """Where a pull request goes: from `branch`, which is at `tip` if it exists, into `base`, which is at `base_tip`."""

    forge: Forge
    mirror: Mirror
    branch: str
    tip: str | None
    base: str
    base_tip: str


def branch_for(start: events.RunStarted) -> str:
    """Returns a name that is the same each time for the same issue or task."""
    if issue := ForgeAddress.parse(start.forge_url or ""):
        return f"resolve/issue-{issue.number}"
    words = [word[:20] for word in re.findall(r"[a-z0-9]+", start.task.lower())[:_MAX_WORDS_IN_BRANCH]]
    return f"resolve/{'-'.join([*words, hashlib.sha256(start.task.encode()).hexdigest()[:6]])}"


@contextmanager
def open_destination(
    runs: Runs, start: events.RunStarted, repository: UserRepository, commit: str | None, branch: str
) -> Iterator[Destination]:
    """Raises for all that stands in the way of a pull request that builds on `commit`. It writes nothing."""
    if not commit:
        raise UsageError(f"--pr needs a git repository with a commit, and {repository.folder} is none", "Use --apply.")
    repository.check_branch(branch, may_exist=True)
    with (
        closing(forge_of_folder(runs, start, repository.folder)) as forge,
        open_mirror(runs, forge, repository.folder) as mirror,
    ):
        current = runs.backends.remotes(repository.folder).branch if repository.head() == commit else None
        yield _find_destination(forge, mirror, commit, current, branch)


def _find_destination(forge: Forge, mirror: Mirror, commit: str, current: str | None, branch: str) -> Destination:
    """`current` is the branch that `commit` was taken from, if that is known."""
    forge.require_token()
    default = forge.default_branch()
    if branch in (default, current):
        raise UsageError(f"resolve never pushes to {branch}, which the work builds on", "Name another --branch.")
    base, base_tip = _find_base(mirror, [name for name in (current, default) if name], commit)
    tip = mirror.fetch(f"refs/heads/{branch}")
    if tip and not mirror.is_replaceable(tip, base_tip):
        existing = forge.find_pull_request(branch)
        build_on = f", or build on them with `resolve --pr {existing.url}`" if existing else ""
        cause = f"The branch {branch} has commits that a new proposal would overwrite"
        raise ConflictError(cause, f"Name another --branch{build_on}.")
    return Destination(forge=forge, mirror=mirror, branch=branch, tip=tip, base=base, base_tip=base_tip)


def open_from_folder(runs: Runs, journal: Journal, repository: UserRepository, proposal: Proposal) -> list[str]:
    """Pushes the patch of a run on a folder, and opens or updates its pull request. Returns the warnings."""
    run, start = journal.run, branch_start(journal.run, proposal.work)
    find_imports = import_finder(runs.checkpoints(run.id), run.head)
    with open_destination(runs, proposal.start_of(run), repository, start.commit, proposal.branch_of(run)) as to:
        into = None if proposal.makes_local_branch else to.mirror.folder
        made = repository.commit(None, start, run.head, message_of(described(run, proposal.work)), find_imports, into)
        if made.included:
            cause = f"The patch depends on {unsaved_work(made.included, is_own(runs, run))}"
            raise ConflictError(
                cause, f"Run the task again once that is pushed, or use `resolve apply {run.id} --branch NAME`."
            )
        return _propose(runs, journal, to, made, proposal, repository if proposal.makes_local_branch else None)


def open_from_url(runs: Runs, journal: Journal, proposal: Proposal) -> list[str]:
    """Pushes the patch of a run on a git URL, and opens or updates its pull request. Returns the warnings."""
    run, parent, branch = journal.run, branch_start(journal.run).commit, proposal.branch_of(journal.run)
    assert parent
    with closing(runs.backends.forge(run.start.repo)) as forge, open_mirror(runs, forge, None) as mirror:
        mirror.check_branch(branch)
        to = _find_destination(forge, mirror, parent, (run.start.ref or "").removeprefix("refs/heads/") or None, branch)
        commit = mirror.commit_patch(
            parent, runs.patch_of(run), message_of(described(run, proposal.work)), is_proposal=True
        )
        return _propose(runs, journal, to, NewCommit(id=commit, included=(), left_out=()), proposal, None)


def _propose(
    runs: Runs, journal: Journal, to: Destination, made: NewCommit, proposal: Proposal, follower: UserRepository | None
) -> list[str]:
    """Pushes the commit and puts up its pull request. The repository `follower` gets the branch too."""
    run, parent = journal.run, branch_start(journal.run).commit
    assert parent
    moved = _check_moved_base(to, parent, made.id)
    is_pushed = to.tip and to.mirror.are_same_change(to.tip, made.id)
    if not is_pushed:
        to.mirror.push(made.id, to.branch, to.tip)
        if follower:
            follower.follow_branch(to.branch, made.id, to.tip)
    unpushed, work, result = _doubt_about(made), proposal.work, described(run, proposal.work)
    unproven = not_proven(work.doubts) if work and work.doubts and result.verdict == "pass" else ""
    body = texts.description(
        run,
        commit=to.tip if to.tip and is_pushed else made.id,
        issue_line=_issue_line(proposal.start_of(run), is_proven=result.verdict == "pass" and not unproven),
        template=read_template(Files(runs.checkpoints(run.id), run.base)),
        gaps=[*moved, *(work.gaps if work else ()), *filter(None, [unproven])],
        doubt=unpushed or ("This is a draft, because not all of its work is proven." if unproven else ""),
        summary=result.summary,
    )
    pull_request = to.forge.put_pull_request(
        branch=to.branch,
        base=to.base,
        title=title_of(result),
        body=texts.fit(body, to.forge.max_body_characters),
        is_draft=proposal.is_draft or bool(unpushed),
    )
    journal.record(events.Published(branch=to.branch, pull_request=pull_request.url, by=proposal.by))
    return [*moved, *filter(None, [unproven, unpushed]), *warnings_about(made, is_own(runs, run))]


def _doubt_about(made: NewCommit) -> str:
    """Says why the proof may not hold for the commit, which lacks the user's uncommitted work."""
    if not (count := sum(not is_documentation(path) for path in made.left_out)):
        return ""
    files = pluralize(count, "file")
    return f"The pull request is a draft, because the checks also saw uncommitted work in {files}, which it lacks."


def forge_of_folder(runs: Runs, start: events.RunStarted, folder: Path) -> Forge:
    """Connects to the project of the run's issue, or else to that of the current branch's remote."""
    if issue := ForgeAddress.parse(start.forge_url or ""):
        forge = runs.backends.forge(issue)
        if is_clone_of(runs, folder, forge):
            return forge
        forge.close()
        raise UsageError(f"No remote of {folder} is {forge.url}", "Run in a clone of the issue's project.")
    if not (urls := runs.backends.remotes(folder).urls):
        raise UsageError(f"A pull request needs a remote, and {folder} has none", "Add one, or use --branch.")
    return runs.backends.forge(urls[0])


def _find_base(mirror: Mirror, branches: list[str], commit: str) -> tuple[str, str]:
    """Returns the first of the forge's branches that holds `commit`. On any other, more than the patch would merge."""
    for name in dict.fromkeys(branches):
        tip = mirror.fetch(f"refs/heads/{name}")
        if tip and mirror.merge_base(tip, commit) == commit:
            return name, tip
    cause = (
        f"The work builds on the commit {commit[:12]}, which {' or '.join(dict.fromkeys(branches))} lacks on the forge"
    )
    raise ConflictError(cause, "Push your commits first. If that branch was rewritten, pull it and run again.")


def _check_moved_base(to: Destination, parent: str, commit: str) -> list[str]:
    """Refuses a patch whose files the base has changed since. Returns a sentence if the base has moved otherwise."""
    if to.base_tip == parent:
        return []
    theirs = set(to.mirror.changed_paths(parent, to.base_tip))
    if shared := [path for path in to.mirror.changed_paths(parent, commit) if path in theirs]:
        cause = f"{to.base} has moved, and changed {join_names(shared)} too, so the proof may no longer hold"
        raise ConflictError(cause, "Pull, and run the task again.")
    return [f"The checks ran on {parent[:12]}. Since then, {to.base} has changed other files."]


def _issue_line(start: events.RunStarted, is_proven: bool) -> str:
    """Links the issue. Only a pass closes it."""
    issue = ForgeAddress.parse(start.forge_url or "")
    return f"{'Closes' if is_proven else 'For'} #{issue.number}." if issue else ""
