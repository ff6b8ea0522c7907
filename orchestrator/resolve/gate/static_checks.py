"""Runs a project's own lint, type and format checks, and other analysers that need a sandbox."""

import asyncio
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from resolve.core import events
from resolve.core.files import Files
from resolve.core.text import one_line
from resolve.gate.complaints import Complaint, new_complaints, read_complaints
from resolve.gate.diff import Diff
from resolve.gate.parsing import Doubt, doubtful_files, settle_doubts
from resolve.gate.services import GateServices
from resolve.gate.task_kinds import is_only_for_readers
from resolve.languages.paths import is_check_setting, is_manifest, is_runner_setting, is_source
from resolve.languages.project import Project, Step
from resolve.languages.registry import LANGUAGES, manifest_of, syntax_of
from resolve.projects.other_checks import PRE_COMMIT_PATH, STATIC_PURPOSES

_MAX_OUTPUT_BYTES = 16 << 20
_CANNOT_START = (126, 127)


@dataclass(frozen=True)
class OwnCheck:
    """What one of the project's checks shows. It `is_required` if the CI asks for it, and the set-up was ours to make.

    `worse` is what only the patch has. That `needs_new_settings` if the patch's own settings allow it.
    """

    step: Step
    is_required: bool = False
    why_not_run: str = ""
    worse: Sequence[Complaint] = ()
    needs_new_settings: bool = False


@dataclass(frozen=True)
class StaticResults:
    """Each sentence of `proofs` names a check that the patch turns green, where that is all that the patch does.

    `ignored` are the files and folders of the work that git ignores.
    """

    proofs: Sequence[str] = ()
    checks: Sequence[OwnCheck] = ()
    doubts: Sequence[Doubt] = ()
    ignored: Sequence[str] = ()


@dataclass(frozen=True)
class _Outcome:
    """One run of a check. It has a `failure` if it failed without naming any file."""

    complaints: Sequence[Complaint] = ()
    failure: str = ""
    is_late: bool = False

    @property
    def is_green(self) -> bool:
        return not (self.complaints or self.failure)


async def run_static_checks(services: GateServices, diff: Diff, touched: Sequence[Project]) -> StaticResults:
    run = services.journal.run
    doubts: Sequence[Doubt] = ()
    if commands := await asyncio.to_thread(doubtful_files, diff):
        async with services.copies.open("gate", diff.head.checkpoint, "scratch") as copy:
            doubts = await settle_doubts(copy, diff, commands)
    proposed = run.newest(events.PatchProposed)
    left_out = [file for turn in run.conversations.values() for file in turn.left_out.values()]
    ignored = {file.path for file in (*left_out, *(proposed.left_out if proposed else ())) if file.why == "ignored"}
    checks = await asyncio.to_thread(_checks_of, services, diff, touched)
    hooks = [check for check in checks if check.why_not_run]
    checks, proofs = await _compare(services, diff, [check for check in checks if not check.why_not_run])
    return StaticResults(proofs, [*checks, *hooks], doubts, sorted(ignored))


def _checks_of(services: GateServices, diff: Diff, touched: Sequence[Project]) -> list[OwnCheck]:
    options = services.journal.run.options
    has_own_tools = options.setup == "none" or (not options.setup and (options.image or options.dockerfile))
    can_require = options.detect_guard and not has_own_tools
    only_documents = all(is_only_for_readers(diff.base, path) for path in diff.paths)
    installers = {language.name: language.installer for language in LANGUAGES}
    checks: dict[str, OwnCheck] = {}
    for project in touched:
        for step in project.checks:
            if step.purpose not in STATIC_PURPOSES or (only_documents and step.purpose == "types"):
                continue
            if step.location and step.location.path == PRE_COMMIT_PATH:
                checks[step.script()] = OwnCheck(step, why_not_run="pre-commit needs a network")
                continue
            is_required = can_require and not only_documents and step.script() in project.required_checks
            for each in installers[step.language].check_in_sandbox(step, diff.base):
                if is_required or each.script() not in checks:
                    checks[each.script()] = OwnCheck(each, is_required)
    return list(checks.values())


async def _compare(services: GateServices, diff: Diff, checks: list[OwnCheck]) -> tuple[list[OwnCheck], list[str]]:
    """Runs the checks on the patch, and on the base only where that can show something."""
    if not checks:
        return [], []
    steps, head, base = [check.step for check in checks], diff.head.checkpoint, diff.base.checkpoint
    after = with_old_settings = await _run(services, head, steps)
    if settings := [path for path in diff.paths if _changes_settings(diff, path)]:
        tree = await asyncio.to_thread(services.checkpoints.compose, head, base, settings, {})
        with_old_settings = await _run(services, tree, steps)
    may_be_tidying = await asyncio.to_thread(_only_tidies, diff, lambda path, name: True)

    def needs_base(step: Step) -> bool:
        runs = after[step.script()], with_old_settings[step.script()]
        return any(not run.is_late and (may_be_tidying or not run.is_green) for run in runs)

    before = await _run(services, base, list(filter(needs_base, steps)))
    judged = []
    for check in checks:
        script = check.step.script()
        own, old = (_judge(check, before.get(script), runs[script], diff) for runs in (after, with_old_settings))
        if old.worse:
            judged.append(replace(old, needs_new_settings=not (own.worse or own.why_not_run)))
        elif len(own.worse) > 0 and await asyncio.to_thread(_is_kept, services, diff, script):
            # New settings that the tool refuses may only need a newer version of it.
            failure = after[script].failure
            judged.append(replace(check, why_not_run=f"with the patch's settings, {failure}") if failure else own)
        else:
            judged.append(old)
    mended = {script: old.complaints for script, old in before.items() if old.complaints and after[script].is_green}
    return judged, await asyncio.to_thread(_proofs, diff, mended)


def _is_kept(services: GateServices, diff: Diff, script: str) -> bool:
    """Tells whether the patch's own files still ask for a check. One that goes may take its settings along."""
    checks = _checks_of(services, diff, services.readings.of(diff.head).projects)
    return any(check.step.script() == script for check in checks)


def _changes_settings(diff: Diff, path: str) -> bool:
    """To a linter, a test runner's hooks are code like any other."""
    if manifest := manifest_of(path):
        return manifest.check_settings(diff.base.text(path)) != manifest.check_settings(diff.head.text(path))
    return is_check_setting(path) and not (is_runner_setting(path) and is_source(path))


def _judge(check: OwnCheck, old: _Outcome | None, new: _Outcome, diff: Diff) -> OwnCheck:
    if new.is_green:
        return check
    if not old or old.failure or new.is_late:
        return replace(check, why_not_run=new.failure or (f"on the base, {old.failure}" if old else ""))
    if new.failure:
        return replace(check, worse=[Complaint("", new.failure)])
    return replace(check, worse=new_complaints(old.complaints, new.complaints, diff.old_path))


async def _run(services: GateServices, checkpoint: str, steps: Sequence[Step]) -> dict[str, _Outcome]:
    """Runs the steps in one copy, and takes a new copy after a step that rewrote files."""
    options, files = services.journal.run.options, Files(services.checkpoints, checkpoint)
    seconds = min(options.check_timeout, options.suite_timeout)
    outcomes: dict[str, _Outcome] = {}
    while len(outcomes) < len(steps):
        async with services.copies.open("gate", checkpoint, "scratch") as copy:
            for step in steps[len(outcomes) :]:
                output = await copy.run(step.script(), seconds, keep=_MAX_OUTPUT_BYTES)
                if output.exit_code is None or output.out_of_memory or output.skipped:
                    outcomes[step.script()] = _Outcome(
                        failure="it ran out of time, memory or room for output", is_late=True
                    )
                    break
                text, has_failed = services.journal.masker.masked(output.text(_MAX_OUTPUT_BYTES)), output.exit_code != 0
                # A linter that succeeds may still name the files that it warns of.
                can_complain = output.exit_code not in _CANNOT_START and (has_failed or step.purpose == "format")
                report = text if can_complain else ""
                complaints = await asyncio.to_thread(read_complaints, report, step.folder, files, has_failed)
                changed = await asyncio.to_thread(
                    services.checkpoints.differing, checkpoint, (await copy.checkpoint()).checkpoint
                )
                rewritten = [path for path in changed if path in files.paths and not is_manifest(path)]
                if step.purpose != "types":
                    complaints += [Complaint(path) for path in rewritten if Complaint(path) not in complaints]
                failure = f"it exits {output.exit_code}: {one_line(text.strip()[-300:], 300)}" if has_failed else ""
                outcomes[step.script()] = _Outcome(complaints, "" if complaints else failure)
                if rewritten:
                    break
    return outcomes


def _proofs(diff: Diff, mended: Mapping[str, Sequence[Complaint]]) -> list[str]:
    """Returns a sentence for each check that turns green, if the patch does nothing but what they asked for."""
    complaints = [complaint for each in mended.values() for complaint in each]
    blamed = {(each.path, word) for each in complaints for word in re.findall(r"\w+", each.text)}
    is_about_patch = any(each.path in diff.written for each in complaints)
    if not is_about_patch or not _only_tidies(diff, lambda path, name: (path, name) in blamed):
        return []
    return [f"`{script}` fails without the change and passes with it." for script in mended]


def _only_tidies(diff: Diff, is_blamed: Callable[[str, str], bool]) -> bool:
    """Tells whether all changed code does what it did. A change of behaviour can share a line with a complaint."""

    def is_tidied(path: str) -> bool:
        syntax, old, new = syntax_of(path), diff.base.text(path), diff.head.text(path)
        if not syntax or old == new or path not in diff.base.paths or path not in diff.head.paths:
            return False
        before, after = (syntax.essence(path, text, lambda name: is_blamed(path, name)) for text in (old, new))
        return before is not None and before == after

    code = [path for path in diff.paths if not is_only_for_readers(diff.base, path)]
    try:
        return bool(code) and all(map(is_tidied, code))
    except (RecursionError, ValueError):  # an expression too deep, or a number too long, to write out
        return False
