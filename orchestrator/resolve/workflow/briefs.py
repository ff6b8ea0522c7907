"""What each role is told at the start of its turn. Roles pass on typed results, never transcripts."""

from collections import Counter

from resolve.core import events
from resolve.core.encoding import decode
from resolve.core.evidence import Judgement
from resolve.core.ports import Checkpoints
from resolve.core.run import Run
from resolve.core.text import shortened
from resolve.tools.files import shown_page

LISTING_CHARACTERS = 6000
FILES_CHARACTERS = 48_000
DIFF_CHARACTERS = 60_000


def for_planner(run: Run, checkpoints: Checkpoints) -> str:
    return _sections(task=run.start.task, checks=_checks(run), files=listing(checkpoints.paths(run.base)))


def for_solver(run: Run, checkpoints: Checkpoints) -> str:
    plan = run.newest(events.Planned)
    if not plan:
        return for_planner(run, checkpoints)
    steps = "\n".join(
        f"{number}. {step.goal}" + (f" ({', '.join(step.files)})" if step.files else "")
        for number, step in enumerate(plan.steps, 1)
    )
    named = list(dict.fromkeys(path for step in plan.steps for path in step.files))
    shown = _contents(checkpoints, run.base, named) or _sections(files=listing(checkpoints.paths(run.base)))
    return f"{_sections(task=run.start.task, checks=_checks(run), plan=steps)}\n\n{shown}"


def for_another_round(judgement: Judgement) -> str:
    reasons = "\n".join(f"- {reason}" for reason in judgement.reasons)
    closing = "Mend this, then call finish again. If nothing can be mended, call finish without a change."
    return "\n\n".join(filter(None, [f"The verdict is {judgement.verdict}:\n{reasons}", judgement.feedback, closing]))


def for_evaluator(run: Run, checkpoints: Checkpoints, gate: Judgement) -> str:
    changes = checkpoints.changes(run.base, gate.checkpoint)
    share = max(DIFF_CHARACTERS // len(changes), 400)
    whole = sum(len(diff) for _, diff in changes) <= DIFF_CHARACTERS
    diff = "".join(diff if whole else shortened(diff, share) for _, diff in changes)
    evidence = "\n".join(f"- {reason}" for reason in gate.reasons)
    return _sections(task=run.start.task, diff=shortened(diff, 2 * DIFF_CHARACTERS), evidence=evidence)


def listing(paths: list[str]) -> str:
    """Every file if they fit; otherwise the fullest folders are folded into a count, deepest first."""
    lines = Counter(paths)
    size = sum(len(path) + 1 for path in paths)
    for depth in range(max((path.count("/") for path in paths), default=0), 0, -1):
        inside: dict[str, list[str]] = {}
        for line in lines:
            if len(parts := line.rstrip("/").split("/")) > depth:
                inside.setdefault("/".join(parts[:depth]) + "/", []).append(line)
        for folder, members in sorted(inside.items(), key=lambda item: -len(item[1])):
            if size > LISTING_CHARACTERS:
                lines[folder] = sum(lines.pop(member) for member in members)
                size += len(folder) + 12 - sum(len(member) + 1 + 11 * member.endswith("/") for member in members)
    shown = (f"{line} ({count} files)" if line.endswith("/") else line for line, count in sorted(lines.items()))
    return shortened("\n".join(shown), LISTING_CHARACTERS + 1000) or "(none)"


def _contents(checkpoints: Checkpoints, checkpoint: str, paths: list[str]) -> str:
    shown, room = [], FILES_CHARACTERS
    for path in paths[:20]:
        data = checkpoints.read(checkpoint, path.removeprefix("/workspace/").removeprefix("./"))
        if data is not None and len(data) <= room and (file := decode(data)):
            shown.append(f'<file path="{path}">\n{shown_page(file)}</file>')
            room -= len(data)
    return "\n\n".join(shown)


def _checks(run: Run) -> str:
    return "\n".join(f"Must pass: {command}" for command in run.options.checks)


def _sections(**texts: str) -> str:
    return "\n\n".join(f"<{name}>\n{text.rstrip()}\n</{name}>" for name, text in texts.items() if text)
