"""A run in Harbor's Agent Trajectory Interchange Format.

The root is what resolve itself did, with no model. Each conversation is a trajectory embedded in it, so that the
steps before a reply are only those that its model could see.
"""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from resolve.core import events
from resolve.core.messages import Call
from resolve.core.result import Result
from resolve.reports.arguments import arguments_of

Json = dict[str, Any]
_SCHEMA = "ATIF-v1.7"  # the first with embedded trajectories
_NOTES = "The roles' conversations are in subagent_trajectories. The token and cost totals include them."


def trajectory(history: Sequence[events.Event], result: Result) -> Json:
    spoken = {None, *(event.conversation for event in history if isinstance(event, events.Message))}
    history = [event for event in history if event.conversation in spoken]  # a trajectory must have a step
    conversations: dict[str, list[events.Event]] = {}
    for event in history:
        if event.conversation:
            conversations.setdefault(_id_of(event), []).append(event)
    steps = [step for event in history if (step := _own_step(event))]
    return _document("resolve", history[0].run_id, steps, history) | {
        "notes": _NOTES,
        "extra": {"result": result.model_dump(mode="json")},
        "subagent_trajectories": [
            _document(held[0].role or "", name, _conversation_steps(held), held) for name, held in conversations.items()
        ],
    }


def _document(agent: str, name: str, steps: list[Json], history: Sequence[events.Event]) -> Json:
    calls = [event for event in history if isinstance(event, events.Usage)]
    costs = [each.cost_usd for each in calls if each.cost_usd is not None]
    models = {each.model for each in calls}
    return {
        "schema_version": _SCHEMA,
        "session_id": history[0].run_id,
        "trajectory_id": name,
        "agent": _given(name=agent, version=version("resolve"), model_name=models.pop() if len(models) == 1 else None),
        "steps": [{"step_id": number, **step} for number, step in enumerate(steps, 1)],
        "final_metrics": _given(
            total_prompt_tokens=sum(each.input_tokens for each in calls),
            total_completion_tokens=sum(each.output_tokens for each in calls),
            total_cached_tokens=sum(each.cached_tokens for each in calls),
            total_cost_usd=round(sum(costs), 10) if calls and len(costs) == len(calls) else None,
            total_steps=len(steps),
        ),
    }


def _own_step(event: events.Event) -> Json | None:
    match event:
        case events.RunStarted():
            return _step(event, "user", event.task)
        case events.TurnStarted():
            handed = {"results": [{"subagent_trajectory_ref": [{"trajectory_id": _id_of(event)}]}]}
            return _step(event, "agent", f"To the {event.role}: {event.job}", llm_call_count=0, observation=handed)
        case events.CheckRun():
            ran = {"content": event.output, "extra": {"exit_code": event.exit_code, "tree": event.tree}}
            return _step(event, "system", f"Check: {event.command}", observation={"results": [ran]})
        case events.GateFinished():
            return _step(event, "system", "\n".join([f"Gate: {event.judgement.verdict}", *event.judgement.reasons]))
        case events.VerdictGiven():
            return _step(event, "agent", "\n".join([f"Verdict: {event.verdict}", *event.reasons]), llm_call_count=0)
        case events.Failed():
            return _step(event, "system", f"Error: {event.message}")
    return None


def _conversation_steps(held: Sequence[events.Event]) -> list[Json]:
    steps: list[Json] = []
    reply: Json = {}
    for event in held:
        match event:
            case events.Message(speaker="assistant"):
                said = _given(reasoning_content=event.reasoning or None, tool_calls=[*map(_call, event.calls)] or None)
                steps.append(reply := _step(event, "agent", event.text, llm_call_count=1, **said))
            case events.Message():
                steps.append(_step(event, event.speaker, event.text))
            case events.Usage() if reply and "metrics" not in reply:
                reply |= _spent(event)
            case events.Usage():
                steps.append(_step(event, "agent", "", llm_call_count=1, extra={"purpose": "summary"}, **_spent(event)))
            case events.Answer():
                reply.setdefault("observation", {"results": []})["results"].append(_result(event))
            case events.FileEdit() if reply:
                edit = {"path": event.path, "diff": event.diff}
                reply.setdefault("extra", {"edits": []})["edits"].append(edit)
            case events.Compacted():
                steps.append(_compaction(event))
    return steps


def _call(call: Call) -> Json:
    arguments = arguments_of(call)
    unread = {"raw_arguments": call.arguments} if arguments is None else None
    return _given(tool_call_id=call.id, function_name=call.name, arguments=arguments or {}, extra=unread)


def _result(answer: events.Answer) -> Json:
    ending = {"exit_code": answer.exit_code} if isinstance(answer, events.CommandRun) else {}
    return {"source_call_id": answer.call_id, "content": answer.output, "extra": {"is_error": answer.is_error} | ending}


def _spent(usage: events.Usage) -> Json:
    metrics = _given(
        prompt_tokens=usage.input_tokens,
        completion_tokens=usage.output_tokens,
        cached_tokens=usage.cached_tokens,
        cost_usd=usage.cost_usd,
        extra={"cache_creation_input_tokens": usage.cache_write_tokens} if usage.cache_write_tokens else None,
    )
    return {"model_name": usage.model, "metrics": metrics}


def _compaction(event: events.Compacted) -> Json:
    """Never `replace`: the prompt, the brief and the last step stay."""
    how = {"type": "compaction" if event.summary else "pruning", "boundary": "truncate"}
    summary = {"results": [{"content": event.summary}]} if event.summary else None
    return _step(event, "system", "The context was shortened.", observation=summary, extra={"context_management": how})


def _step(event: events.BaseEvent, source: str, message: str, **more: Any) -> Json:
    return _given(timestamp=event.time.isoformat(), source=source, message=message, **more)


def _id_of(event: events.BaseEvent) -> str:
    return f"{event.run_id}/{event.conversation}"


def _given(**fields: Any) -> Json:
    return {name: value for name, value in fields.items() if value is not None}
