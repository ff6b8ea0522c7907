"""Guards the tests of a pull request that is revised, and those of passed work that is followed up.

The gate knows only the tests of the base.
"""

import re
from collections.abc import Iterable

from resolve.core.files import Files
from resolve.core.findings import Finding
from resolve.core.gate_result import GateResult
from resolve.core.ports import CheckpointComposer
from resolve.core.run import Run
from resolve.gate.rules.changed_tests import test_changed
from resolve.gate.test_files.classify import TestFiles
from resolve.gate.test_files.edits import Edit, OldTestEdits
from resolve.gate.test_files.split import split_patch
from resolve.languages.paths import is_test
from resolve.workflow.named_code import definitions_in


def with_sign_offs(run: Run, checkpoints: CheckpointComposer, result: GateResult) -> GateResult:
    """Adds a sign-off for each of the earlier work's own tests that the solver has changed or removed."""
    earlier = run.earlier_checkpoint
    if not (run.users_change or run.earlier_proof) or result.checkpoint == earlier:
        return result
    theirs = set(checkpoints.differing(run.base, earlier))
    known = {finding.id for finding in result.findings}
    edits = _edits(checkpoints, earlier, result)
    found = (_sign_off(edit, is_revision=bool(run.users_change)) for edit in edits if edit.path in theirs)
    new = {finding.id: finding for finding in found if finding.id not in known}
    if not new:
        return result
    result = result.with_findings([*result.findings, *new.values()]).accepting(run.options.accept, "--accept")
    return result.accepting(new if run.options.allow_test_changes else (), "--allow-test-changes")


def _edits(checkpoints: CheckpointComposer, start: str, result: GateResult) -> list[Edit]:
    """A test that only follows a renamed function or class has not changed."""
    old, new = Files(checkpoints, start), Files(checkpoints, result.checkpoint)
    changed = checkpoints.differing(start, new.checkpoint)
    if names := _new_names(old, new, (path for path in changed if not is_test(path))):
        renamed = {path: _renamed(old.text(path), names) for path in changed}
        contents = {path: text.encode(errors="replace") for path, text in renamed.items() if text != old.text(path)}
        old = Files(checkpoints, checkpoints.compose(start, start, (), contents))
    changes = checkpoints.changed_files(old.checkpoint, new.checkpoint)
    test_files = TestFiles(old, new, [check.command for check in result.checks], reports=(), new_tests=set())
    old_paths = {change.path: change.old_path for change in changes if change.old_path}
    return OldTestEdits(old, new, split_patch(checkpoints, old, test_files, changes), old_paths).edits


def _new_names(old: Files, new: Files, paths: Iterable[str]) -> dict[str, str]:
    """Pairs the definitions that a file has lost with those that it has gained, if there are as many."""
    names: dict[str, str] = {}
    for path in paths:
        before, after = ([each.name for each in definitions_in(files.text(path).split("\n"))] for files in (old, new))
        lost, gained = [name for name in before if name not in after], [name for name in after if name not in before]
        if len(lost) == len(gained):
            names |= zip(lost, gained, strict=True)
    return names


def _renamed(text: str, names: dict[str, str]) -> str:
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)


def _sign_off(edit: Edit, is_revision: bool) -> Finding:
    change, owner = ("revision", "pull request") if is_revision else ("follow-up", "earlier work")
    name = f"{edit.path}::{edit.part.full_name}" if edit.part and edit.part.name else edit.path
    return Finding(
        id=name,
        rule=test_changed.name,
        severity="sign_off",
        path=edit.path,
        line=edit.line,
        message=f"The {change} {edit.verb} {name}, which is part of the {owner}'s tests.",
        remedy="If this is intended, a person can accept it.",
    )
