"""Decides what must wait for a person. Risk comes from the diff, so it does not matter which tool made it."""

import asyncio
import re
import secrets
import threading
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Sequence, Set
from contextlib import asynccontextmanager
from fnmatch import fnmatchcase
from functools import cache

from resolve.core import events
from resolve.core.changes import FileChange
from resolve.core.conversation import Conversation
from resolve.core.enums import Risk
from resolve.core.errors import Waiting
from resolve.core.globs import Glob, excluded_part
from resolve.core.options import Action, ApprovalRule
from resolve.core.ports import Checkpoints
from resolve.core.run import Run
from resolve.core.text import shorten

Assess = Callable[[str, str, Collection[str]], Sequence[FileChange]]

_TIERS: tuple[Risk, ...] = ("low", "medium", "high")
_STRICTEST_FIRST: tuple[Action, ...] = ("stop", "ask", "allow")
_DIFF_CHARACTERS = 5_000_000


class Forbidden(Exception):
    """A rule stops the run. The message says which."""


def review_request(
    about: str, before: str, *reasons: str, risk: Risk = "medium", **subject: object
) -> events.ReviewRequest:
    """`subject` are the fields that say what it is about."""
    fields = {"review": secrets.token_hex(3), "about": about, "risk": risk, "before": before}
    return events.ReviewRequest.model_validate(fields | subject | {"reasons": tuple(dict.fromkeys(reasons))})


class Supervisor:
    def __init__(self, run: Run, checkpoints: Checkpoints, assess: Assess) -> None:
        self._run, self._checkpoints, self._assess = run, checkpoints, assess
        self._working, self._is_pausing, self._all_paused = 0, False, asyncio.Event()
        self._weighing = threading.Lock()
        self._let_through: dict[str, tuple[str, str]] = {}  # each conversation's last edit: before and after

    @property
    def is_watching(self) -> bool:
        return self._run.options.ask != "never" or bool(self._run.options.rules)

    @asynccontextmanager
    async def working(self) -> AsyncIterator[None]:
        """Around a turn. Before the run leaves the graph, each other turn gets to the end of its step."""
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
        """Between steps. A denial pauses too: the turn must begin again in a workspace with the old files."""
        self._is_pausing |= bool(self._run.pending or conversation.denied)
        if self._is_pausing:
            raise Waiting

    def before_command(self, conversation: Conversation, call_id: str, command: str) -> events.ReviewRequest | None:
        rule = self._rule_for_command(command)
        if not rule or rule.action == "allow" or call_id == conversation.permitted:
            return None
        if rule.action == "stop":
            raise Forbidden(f"A rule stops the run at the command `{rule.command}`: {shorten(command, 200)}")
        return _about_call(conversation, call_id, command, f"A rule asks about the command `{rule.command}`.")

    def before_acting_outside(self, conversation: Conversation, call_id: str, call: str) -> events.ReviewRequest | None:
        if self._run.options.ask != "medium" or call_id == conversation.permitted:
            return None
        return _about_call(conversation, call_id, call, "It runs outside the sandbox, and is not marked read-only.")

    def after_edit(self, conversation: Conversation, after: str, command: str | None) -> events.ReviewRequest | None:
        """Blocks. A file is weighed by all that changed in it since the last approval, so small steps add up."""
        before = conversation.checkpoint
        touched = set(self._checkpoints.differing(before, after))
        rule = self._rule_for_command(command) if command else None
        with self._weighing:
            files = self._weighed(conversation, after, touched)
            grounds = [*self._by_rules(touched), *(() if rule and rule.action == "allow" else self._by_risk(files))]
            if not grounds:
                self._let_through[conversation.id] = before, after
                return None
        return review_request(
            "edit",
            before,
            *(reason for _, reason in grounds),
            risk=max([risk for risk, _ in grounds] + [file.risk for file in files], key=_TIERS.index),
            checkpoint=after,
            files=tuple(files),
            command=command,
            diff=shorten(self._checkpoints.diff(before, after), _DIFF_CHARACTERS),
        )

    def _weighed(self, conversation: Conversation, after: str, touched: Set[str]) -> list[FileChange]:
        """Where solvers share the work, each file is weighed alone and as it will be merged, and the worse counts."""
        run, approved, states = self._run, conversation.approved, [after]
        team = [each for each in list(run.conversations.values()) if each.role == conversation.role]
        if run.options.attempts == 1 and len(team) > 1:
            beside = [each for each in team if each is not conversation and each.job == conversation.job]
            approved, states = self._approved_of_all(), [after, self._merged(after, beside, touched)]
        worst: dict[str, FileChange] = {}
        for state in dict.fromkeys(states):
            for file in self._assess(approved, state, run.planned_files):
                known = worst.get(file.path)
                if touched & {file.path, file.old_path} and not (known and _is_as_risky(known, file)):
                    worst[file.path] = file
        return list(worst.values())

    def _approved_of_all(self) -> str:
        """The base, with each changed file as it was at the last approval that held it."""
        run, approved = self._run, self._run.base
        for review, decision in list(run.decisions.items()):
            if decision.decision == "approve" and (state := run.requests[review].checkpoint):
                paths = {*self._checkpoints.differing(run.base, state), *(f.path for f in run.requests[review].files)}
                approved = self._checkpoints.compose(approved, state, paths, {})
        return approved

    def _merged(self, checkpoint: str, beside: Sequence[Conversation], touched: Set[str]) -> str:
        """With the work of those that changed one of the same files, even by a step that is not in the log yet."""
        stages = self._run.attempt(1).stages
        start = stages[-1].checkpoint if stages else self._run.base
        for other in beside:
            before, after = self._let_through.get(other.id, ("", ""))
            theirs = after if other.checkpoint == before else other.checkpoint
            if not touched.isdisjoint(self._checkpoints.differing(start, theirs)):
                checkpoint, _ = self._checkpoints.merge(start, checkpoint, theirs)
        return checkpoint

    def _by_rules(self, paths: Collection[str]) -> Iterable[tuple[Risk, str]]:
        for path in sorted(paths):
            rule = self._rule_for_path(path)
            if rule and rule.action == "stop":
                raise Forbidden(f"A rule stops the run at a change to `{rule.path}`: {path}")
            if rule and rule.action == "ask":
                yield "medium", f"{path}: a rule asks about `{rule.path}`."

    def _by_risk(self, files: Sequence[FileChange]) -> Iterable[tuple[Risk, str]]:
        """The plan's own risk is a floor, until a person has approved an edit."""
        run = self._run
        asking = () if run.options.ask == "never" else _TIERS[_TIERS.index(run.options.ask) :]
        unruled = [file for file in files if not all(map(self._rule_for_path, {file.path, file.old_path or file.path}))]
        for file in unruled:
            if file.risk in asking:
                yield file.risk, f"{file.path}: {'; '.join(file.concerns) or f'{file.risk} risk'}."
        floor = run.plans[-1].risk if run.plans else None
        if floor and floor in asking and unruled and not run.has_approved_edit:
            yield floor, f"The planner rates this task's risk as {floor}."

    def _rule_for_path(self, path: str) -> ApprovalRule | None:
        rules = self._run.options.rules
        return _strictest(rule for rule in rules if rule.path and excluded_part([_glob(rule.path)], path))

    def _rule_for_command(self, command: str) -> ApprovalRule | None:
        """Any part of a compound command can ask or stop. To be allowed, each part must be."""
        parts = [" ".join(each.split()) for each in re.split(r"[;&|\n()`{}]+", re.sub(r"\d*>&\d", "", command))]
        rules = [rule for rule in self._run.options.rules if rule.command]

        def rule_for(text: str) -> ApprovalRule | None:
            return _strictest(rule for rule in rules if fnmatchcase(text, rule.command or ""))

        of_parts = [rule_for(part) for part in parts if part]
        rule = _strictest(filter(None, [rule_for(command.strip()), *of_parts]))
        return None if rule and rule.action == "allow" and not all(of_parts) else rule


@cache
def _glob(pattern: str) -> Glob:
    return Glob(pattern.rstrip("/"))


def _strictest(rules: Iterable[ApprovalRule]) -> ApprovalRule | None:
    return min(rules, key=lambda rule: _STRICTEST_FIRST.index(rule.action), default=None)


def _is_as_risky(one: FileChange, other: FileChange) -> bool:
    return _TIERS.index(one.risk) >= _TIERS.index(other.risk)


def _about_call(conversation: Conversation, call_id: str, command: str, reason: str) -> events.ReviewRequest:
    return review_request("command", conversation.checkpoint, reason, command=command, call_id=call_id)
