"""A whole run as Markdown, for a person to read. All that a model or a command said is inside fences."""

import json
from collections.abc import Iterator, Sequence

from resolve.core import events
from resolve.core.evidence import GateResult
from resolve.core.messages import Call
from resolve.core.result import Result
from resolve.core.text import pluralize
from resolve.reports.arguments import arguments_of
from resolve.reports.markdown import findings, title
from resolve.reports.markup import bullets, code, fenced, prose


def story(history: Sequence[events.Event], result: Result) -> str:
    blocks = [title(result), _facts(result), "## Task", fenced(result.task)]
    for section in _sections(history):
        in_turn = section[0].conversation is not None
        told = [block for event in section for block in (_of_turn(event) if in_turn else _of_run(event))]
        is_gate = isinstance(section[0], events.CheckRun | events.GateFinished)
        blocks += ["## Gate" * is_gate, *told]
    blocks += ["## Result", *findings(result)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _sections(history: Sequence[events.Event]) -> list[list[events.Event]]:
    """Turns go on side by side, and beside checks; each is told whole, at the place where it began."""
    sections: list[list[events.Event]] = []
    turns: dict[str, list[events.Event]] = {}
    checks: list[events.Event] = []
    for event in history:
        if event.conversation:
            if isinstance(event, events.TurnStarted) or event.conversation not in turns:
                turns[event.conversation] = []
                sections.append(turns[event.conversation])
            turns[event.conversation].append(event)
        elif isinstance(event, events.CheckRun):
            checks.append(event)  # the base's are run early, but belong with the judgement
        elif isinstance(event, events.GateFinished | events.VerdictGiven):
            sections += filter(None, [checks + [event] * isinstance(event, events.GateFinished)])
            checks = []
        else:
            sections.append([event])
    return [*sections, checks] if checks else sections


def _facts(result: Result) -> str:
    usage = result.usage
    spent = (
        f"{pluralize(usage.model_calls, 'model call')}, {usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"
    )
    return bullets(
        [
            f"Run {prose(str(result.run_id))} in {code(result.repo)}: **{result.verdict or result.status}**",
            *([f"Started {result.started:%Y-%m-%d %H:%M:%S %Z}, took {result.seconds:g} s"] if result.started else []),
            spent + ("" if usage.cost_usd is None else f", ${usage.cost_usd:.4f}"),
        ]
    )


def _of_turn(event: events.Event) -> Iterator[str]:
    match event:
        case events.TurnStarted():
            yield f"## {prose((event.role or '').capitalize())}: {prose(event.job)}"
        case events.Message(speaker="assistant"):
            yield from _folded("Reasoning", event.reasoning)
            yield from _labelled(f"The {prose(event.role or '')} says:", event.text)
            for call in event.calls:
                yield from _call(call)
        case events.Message():
            yield from _folded("Prompt" if event.speaker == "system" else "What it is told", event.text)
        case events.CommandRun():
            yield from (f"Result of {code(event.call_id)}, {_exit(event.exit_code)}:", fenced(event.output))
        case events.Answer():
            yield from (f"{'Error' if event.is_error else 'Result'} of {code(event.call_id)}:", fenced(event.output))
        case events.FileEdit():
            yield from (f"Changed {code(event.path)}, +{event.added} -{event.removed}:", fenced(event.diff, "diff"))
        case events.Compacted():
            yield "Its context is shortened here."
            yield from _folded("Summary", event.summary)
        case events.TurnEnded(ending="stuck"):
            yield prose(str(event.result.get("reason", "")))
        case _:
            yield from (*_of_supervision(event), *_of_run(event))


def _of_supervision(event: events.Event) -> Iterator[str]:
    match event:
        case events.UserMessage():
            yield from _labelled("A person says:", event.text)
        case events.ReviewRequest():
            yield from (
                f"The {event.about} waits for a person, as a {event.risk} risk:",
                bullets(map(prose, event.reasons)),
            )
        case events.ReviewDecision():
            yield f"They {event.decision} it{', with a plan of their own' * bool(event.plan)}."
            yield from _labelled("They say:", event.comment)
        case events.Continuation():
            yield from _labelled(f"The {event.by} decides to {event.decision}:", event.reason)
        case events.Precondition():
            yield from (
                *_labelled("The schedule's gate refuses:", event.refusal or ""),
                *_folded("Output", event.output),
            )
        case events.RolledBack():
            yield from (
                "## Rollback",
                f"A person takes the work back to event {event.to}, which undoes what came since.",
            )


def _of_run(event: events.Event) -> Iterator[str]:
    match event:
        case events.Planned():
            yield from ("## Plan", fenced(_plan(event)))
        case events.CheckRun():
            again = ", again" * bool(event.again)
            yield f"Ran {code(event.command)} ({event.tree}{again}): {_exit(event.exit_code)} in {event.seconds:g} s."
            yield from _folded("Output", event.output)
        case events.GateFinished():
            yield from _judged("The gate finds", event.judgement)
        case events.RoundEnded():
            yield "## Another round"
            yield from _judged(f"The work goes back to the {'planner' if event.replan else 'solver'}", event.judgement)
        case events.StageEnded() if event.conflicts:
            yield from ("Merging the solvers' work left conflicts in:", bullets(map(code, event.conflicts)))
        case events.Resumed():
            yield f"The run was resumed at {event.time:%Y-%m-%d %H:%M:%S %Z}."
        case events.Note():
            yield f"Note: {prose(event.text)}"
        case events.Failed():
            yield from _labelled("The run failed:", event.message)


def _call(call: Call) -> Iterator[str]:
    """An argument of several lines is shown as it would be in a file."""
    yield f"Call {code(call.id)}: {code(call.name)}"
    arguments = arguments_of(call)
    if arguments is None:
        yield fenced(call.arguments)
        return
    shown = {name: it if isinstance(it, str) else json.dumps(it, ensure_ascii=False) for name, it in arguments.items()}
    yield fenced("\n".join(f"{name}:\n{it}" if "\n" in it else f"{name}: {it}" for name, it in shown.items()))


def _plan(plan: events.Planned) -> str:
    lines = []
    for number, step in enumerate(plan.steps, 1):
        lines.append(f"{number}. {step.goal}")
        lines += [f"   files: {', '.join(step.files)}"] * bool(step.files)
        if step.after is not None:
            lines.append(f"   after: {', '.join(str(index + 1) for index in step.after) or 'nothing'}")
    return "\n".join([*lines, *(f"check: {command}" for command in plan.checks)])


def _judged(lead: str, judgement: GateResult) -> tuple[str, str]:
    return f"{lead}: **{judgement.verdict}**.", bullets(map(prose, judgement.reasons))


def _exit(exit_code: int | None) -> str:
    return "out of time" if exit_code is None else f"exit {exit_code}"


def _labelled(label: str, text: str) -> tuple[str, ...]:
    return (label, block) if (block := fenced(text)) else ()


def _folded(label: str, text: str) -> tuple[str, ...]:
    return (f"<details><summary>{label}</summary>", block, "</details>") if (block := fenced(text)) else ()
