"""Decides what must wait for a person. Risk comes from the diff, so it does not matter which tool made it."""

import asyncio
import posixpath
import re
import secrets
import threading
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Iterator, Sequence, Set
from contextlib import asynccontextmanager
from fnmatch import fnmatchcase
from functools import cache

from resolve.core import events
from resolve.core.changes import FileChange
from resolve.core.conversation import Conversation
from resolve.core.enums import Risk
from resolve.core.errors import Waiting
from resolve.core.globs import Glob, excluded_part, from_top
from resolve.core.options import Action, ApprovalRule
from resolve.core.ports import CheckpointComposer
from resolve.core.run import Run
from resolve.core.text import shorten
from resolve.languages.shell import ShellCommand, parse_shell
from resolve.languages.shell_wrappers import unwrap

Assess = Callable[[str, str, Collection[str]], Sequence[FileChange]]

_RISKS: tuple[Risk, ...] = ("low", "medium", "high")
_STRICTEST_FIRST: tuple[Action, ...] = ("stop", "ask", "allow")
_MAX_DIFF_CHARACTERS = 5_000_000


class Forbidden(Exception):
    """A rule stops the run. The message says which."""


def review_request(
    about: str, before: str, *reasons: str, risk: Risk = "medium", **subject: object
) -> events.ReviewRequest:
    """Returns a new request for approval. `subject` are the fields that say what it is about."""
    fields = {"review": secrets.token_hex(3), "about": about, "risk": risk, "before": before}
    return events.ReviewRequest.model_validate(fields | subject | {"reasons": tuple(dict.fromkeys(reasons))})


class Supervisor:
    """Applies a run's rules and its `--ask` level to each command and edit, and pauses its turns for approvals."""

    def __init__(self, run: Run, checkpoints: CheckpointComposer, assess: Assess) -> None:
        self._run, self._checkpoints, self._assess = run, checkpoints, assess
        self._working, self._is_pausing, self._all_paused = 0, False, asyncio.Event()
        self._rating_lock = threading.Lock()
        self._unasked_edits: dict[str, tuple[str, str]] = {}  # each conversation's last edit: before and after

    @property
    def is_watching(self) -> bool:
        return self._run.options.ask != "never" or bool(self._run.options.rules)

    @asynccontextmanager
    async def working(self) -> AsyncIterator[None]:
        """Wraps a turn, so that each other turn gets to the end of its step before the run leaves the graph."""
        self._working += 1
        self._all_paused.clear()
        try:
            try:
                yield
            finally:
                self._working -= 1
                if not self._working:
                    self._all_paused.set()
        except Waiting:
            await self._all_paused.wait()
            raise

    def pause_if_due(self, conversation: Conversation) -> None:
        """Raises `Waiting` between steps if an approval is open, or was denied: the turn then needs the old files."""
        self._is_pausing |= bool(self._run.pending or conversation.denied)
        if self._is_pausing:
            raise Waiting

    def before_command(self, conversation: Conversation, call_id: str, command: str) -> events.ReviewRequest | None:
        rule = self._rule_for_command(command)
        if not rule or rule.action == "allow" or call_id == conversation.permitted:
            return None
        if rule.action == "stop":
            raise Forbidden(f"A rule stops the run at the command `{rule.command}`: {shorten(command, 200)}")
        return _request_for_call(conversation, call_id, command, f"A rule asks about the command `{rule.command}`.")

    def before_acting_outside(self, conversation: Conversation, call_id: str, call: str) -> events.ReviewRequest | None:
        if self._run.options.ask != "medium" or call_id == conversation.permitted:
            return None
        return _request_for_call(
            conversation, call_id, call, "It runs outside the sandbox, and is not marked read-only."
        )

    def after_edit(self, conversation: Conversation, after: str, command: str | None) -> events.ReviewRequest | None:
        """Returns the request that an edit needs, if any. It blocks.

        A file is rated by all that changed in it since the last approval, so small steps add up.
        """
        before = conversation.checkpoint
        touched = set(self._checkpoints.differing(before, after))
        rule = self._rule_for_command(command) if command else None
        with self._rating_lock:
            files = self._rate_files(conversation, after, touched)
            reasons = list(self._reasons_from_rules(touched))
            if not (rule and rule.action == "allow"):
                reasons += self._reasons_from_risk(files)
            if not reasons:
                self._unasked_edits[conversation.id] = before, after
                return None
        return review_request(
            "edit",
            before,
            *(reason for _, reason in reasons),
            risk=max([risk for risk, _ in reasons] + [file.risk for file in files], key=_RISKS.index),
            checkpoint=after,
            files=tuple(files),
            command=command,
            diff=shorten(self._checkpoints.diff(before, after), _MAX_DIFF_CHARACTERS),
        )

    def _rate_files(self, conversation: Conversation, after: str, touched: Set[str]) -> list[FileChange]:
        """Rates the touched files. Where solvers share the work, each is also rated as merged, and the worse counts."""
        run, approved, states = self._run, conversation.approved, [after]
        team = [other for other in list(run.conversations.values()) if other.role == conversation.role]
        if run.options.attempts == 1 and len(team) > 1:
            peers = [other for other in team if other is not conversation and other.job == conversation.job]
            approved, states = self._approved_for_team(), [after, self._merge_with_peers(after, peers, touched)]
        worst: dict[str, FileChange] = {}
        for state in dict.fromkeys(states):
            for file in self._assess(approved, state, run.planned_files):
                known = worst.get(file.path)
                if touched & {file.path, file.old_path} and not (known and _is_as_risky(known, file)):
                    worst[file.path] = file
        return list(worst.values())

    def _approved_for_team(self) -> str:
        """Returns the base, with each changed file as it was at the last approval that held it."""
        run, approved = self._run, self._run.first_checkpoint if self._run.start.carried else self._run.base
        for review, decision in list(run.decisions.items()):
            request = run.requests[review]
            state = request.checkpoint
            if decision.decision == "approve" and state:
                paths = {*self._checkpoints.differing(run.base, state), *(file.path for file in request.files)}
                approved = self._checkpoints.compose(approved, state, paths, {})
        return approved

    def _merge_with_peers(self, checkpoint: str, peers: Sequence[Conversation], touched: Set[str]) -> str:
        """Merges in the work of those that changed one of the same files, even by a step not yet in the log."""
        stages = self._run.attempt(1).stages
        start = stages[-1].checkpoint if stages else self._run.first_checkpoint
        for other in peers:
            before, after = self._unasked_edits.get(other.id, ("", ""))
            theirs = after if other.checkpoint == before else other.checkpoint
            if not touched.isdisjoint(self._checkpoints.differing(start, theirs)):
                checkpoint, _ = self._checkpoints.merge(start, checkpoint, theirs)
        return checkpoint

    def _reasons_from_rules(self, paths: Collection[str]) -> Iterable[tuple[Risk, str]]:
        for path in sorted(paths):
            rule = self._rule_for_path(path)
            if rule and rule.action == "stop":
                raise Forbidden(f"A rule stops the run at a change to `{rule.path}`: {path}")
            if rule and rule.action == "ask":
                yield "medium", f"{path}: a rule asks about `{rule.path}`."

    def _reasons_from_risk(self, files: Sequence[FileChange]) -> Iterable[tuple[Risk, str]]:
        """Yields the risks that need approval. The plan's own risk is a floor, until a person has approved an edit."""
        run = self._run
        asking = () if run.options.ask == "never" else _RISKS[_RISKS.index(run.options.ask) :]
        unruled = [file for file in files if not all(map(self._rule_for_path, {file.path, file.old_path or file.path}))]
        for file in unruled:
            if file.risk in asking:
                yield file.risk, f"{file.path}: {'; '.join(file.concerns) or f'{file.risk} risk'}."
        floor = run.plans[-1].risk if run.plans else None
        if floor and floor in asking and unruled and not run.has_approved_edit:
            yield floor, f"The planner rates this task's risk as {floor}."

    def _rule_for_path(self, path: str) -> ApprovalRule | None:
        rules, workdir = self._run.options.rules, self._run.workdir
        return _strictest(
            rule for rule in rules if rule.path and excluded_part(_globs(rule.path, rule.action, workdir), path)
        )

    def _rule_for_command(self, command: str) -> ApprovalRule | None:
        rules = [rule for rule in self._run.options.rules if rule.command]
        return rule_for_command(rules, command) if rules else None


def rule_for_command(rules: Sequence[ApprovalRule], text: str) -> ApprovalRule | None:
    """Returns the strictest rule that applies to shell text.

    Any command in it can ask or stop, however it is quoted or wrapped. To be allowed, each must be, as it is written.
    Text whose commands are not all known asks or stops wherever a pattern's words stand in it, and is never allowed.
    """
    script = parse_shell(text)
    commands = list(script.all_commands())
    spellings = {text.strip(), *(spelling for command in commands for spelling in _spellings(command))}
    strict_rules = [rule for rule in rules if rule.action != "allow"]
    matching = [rule for rule in strict_rules if any(_matches(rule, spelling) for spelling in spellings)]
    if not script.is_complete:
        return _strictest([*matching, *(rule for rule in strict_rules if _is_mentioned(rule, text))])
    if matching:
        return _strictest(matching)
    allowing = [next((rule for rule in rules if _matches(rule, command.text)), None) for command in commands]
    return allowing[0] if allowing and all(allowing) else None


def _spellings(command: ShellCommand) -> Iterator[str]:
    """Yields the command as written, and then without its quotes, its wrappers and its program's folder."""
    yield command.text
    for program, *arguments in filter(None, unwrap(command.words)):
        yield " ".join([program, *arguments])
        yield " ".join([posixpath.basename(program), *arguments])


def _matches(rule: ApprovalRule, text: str) -> bool:
    return fnmatchcase(text, rule.command or "")


def _is_mentioned(rule: ApprovalRule, text: str) -> bool:
    """Tells whether the rule's pattern matches any run of words in the text."""
    unquoted = re.sub(r"\\\n|[\"'\\]", "", text)
    versions = (text, re.sub(r"[;&|(){}`]", " ", unquoted), re.sub(r"\\n|[\"';&|(){}`=/]", " ", text))
    return any(fnmatchcase(f" {' '.join(version.split())} ", f"* {rule.command} *") for version in versions)


@cache
def _globs(pattern: str, action: Action, workdir: str) -> list[Glob]:
    """Compiles a rule's pattern for paths from the top. One that allows holds only in the folder where it was given."""
    return [Glob(moved) for moved in from_top([pattern.rstrip("/")], workdir, everywhere=action != "allow")]


def _strictest(rules: Iterable[ApprovalRule]) -> ApprovalRule | None:
    return min(rules, key=lambda rule: _STRICTEST_FIRST.index(rule.action), default=None)


def _is_as_risky(one: FileChange, other: FileChange) -> bool:
    return _RISKS.index(one.risk) >= _RISKS.index(other.risk)


def _request_for_call(conversation: Conversation, call_id: str, command: str, reason: str) -> events.ReviewRequest:
    return review_request("command", conversation.checkpoint, reason, command=command, call_id=call_id)
