"""Divides an attempt's work into stages. The jobs of one stage run side by side, and are then merged. Pure."""

from dataclasses import dataclass

from resolve.core.role import PlanStep
from resolve.core.run import Run


@dataclass(frozen=True)
class Job:
    """One solver's turn. `steps` are indexes into the plan; `conflicts` are files that a merge could not settle."""

    conversation: str
    name: str
    stage: int
    start: str
    steps: tuple[int, ...] = ()
    conflicts: tuple[str, ...] = ()


def attempts_due(run: Run) -> list[int]:
    """All begin; only the best goes on to later rounds."""
    return [run.rounds[-1].attempt] if run.rounds else list(range(1, run.options.attempts + 1))


def solver_id(attempt: int) -> str:
    return "solver" if attempt == 1 else f"solver.{attempt}"


def jobs_due(run: Run, attempt: int) -> list[Job]:
    """Empty once the attempt has a patch to judge, or cannot go on."""
    done = run.attempt(attempt).stages
    name, main = f"round {len(run.rounds) + 1}, stage {len(done) + 1}", solver_id(attempt)
    start = done[-1].checkpoint if done else run.rounds[-1].judgement.checkpoint if run.rounds else run.base
    if done and done[-1].obstacle:
        return []
    if done and done[-1].conflicts:
        return [Job(main, name, done[-1].stage, start, conflicts=done[-1].conflicts)]
    steps = run.plans[-1].steps if run.plans else ()
    may_divide = steps and not run.rounds and run.options.attempts == 1
    stages = divide(steps) if may_divide else [[tuple(range(len(steps)))]]
    stage = done[-1].stage + 1 if done else 0
    lanes = stages[stage] if stage < len(stages) else []
    return [Job(main if len(lanes) == 1 else f"solver.step-{lane[0] + 1}", name, stage, start, lane) for lane in lanes]


def divide(steps: tuple[PlanStep, ...]) -> list[list[tuple[int, ...]]]:
    """Each stage's lanes, and each lane's steps. Steps that can only follow each other share one turn."""
    stages: list[list[tuple[int, ...]]] = []
    done: set[int] = set()
    while len(done) < len(steps):
        ready = [index for index in range(len(steps)) if index not in done and _needs(steps, index) <= done]
        together = ready[:1]
        for index in ready[1:]:
            if all(_are_disjoint(steps[index], steps[other]) for other in together):
                together.append(index)
        if len(together) == 1 and stages and len(stages[-1]) == 1:
            stages[-1] = [(*stages[-1][0], *together)]
        else:
            stages.append([(index,) for index in together])
        done.update(together)
    return stages


def _needs(steps: tuple[PlanStep, ...], index: int) -> set[int]:
    after = steps[index].after
    return set(range(index)[-1:] if after is None else after)


def _are_disjoint(one: PlanStep, other: PlanStep) -> bool:
    """A step that names no file might touch any."""
    return bool(one.files and other.files) and not set(one.files) & set(other.files)
