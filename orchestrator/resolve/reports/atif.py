"""Writes a run in Harbor's Agent Trajectory Interchange Format (ATIF).

The root is what resolve itself did, with no model. Each conversation is a trajectory embedded in it, so that the
steps before a reply are only those that its model could see.
"""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from resolve.core import events
from resolve.core.messages import Call
from resolve.core.result import Result
from resolve.reports.describe import parse_arguments

_Json = dict[str, Any]
_SCHEMA = "ATIF-v1.7"  # the first with embedded trajectories
_NOTES = "The roles' conversations are in subagent_trajectories. The token and cost totals include them."


def build_trajectory(history: Sequence[events.Event], result: Result) -> _Json:
    """Returns the root trajectory. It leaves out a conversation with no message, as a trajectory must have a step."""
    with_messages = {event.conversation for event in history if isinstance(event, events.Message)}
    history = [event for event in history if event.conversation is None or event.conversation in with_messages]
    conversations: dict[str, list[events.Event]] = {}
    for event in history:
        if event.conversation:
            conversations.setdefault(_trajectory_id(event), []).append(event)
    steps = [step for step in map(_root_step, history) if step]
    return _document("resolve", history[0].run_id, steps, history) | {
        "notes": _NOTES,
        "extra": {"result": result.model_dump(mode="json")},
        "subagent_trajectories": [
            _document(conversation[0].role or "", name, _conversation_steps(conversation), conversation)
            for name, conversation in conversations.items()
        ],
    }


def _document(agent: str, name: str, steps: list[_Json], history: Sequence[events.Event]) -> _Json:
    calls = [event for event in history if isinstance(event, events.Usage)]
    costs = [usage.cost_usd for usage in calls if usage.cost_usd is not None]
    models = {usage.model for usage in calls}
    return {
        "schema_version": _SCHEMA,
        "session_id": history[0].run_id,
        "trajectory_id": name,
        "agent": _without_none(
            name=agent, version=version("resolve"), model_name=models.pop() if len(models) == 1 else None
        ),
        "steps": [{"step_id": number, **step} for number, step in enumerate(steps, 1)],
        "final_metrics": _without_none(
            total_prompt_tokens=sum(usage.input_tokens for usage in calls),
            total_completion_tokens=sum(usage.output_tokens for usage in calls),
            total_cached_tokens=sum(usage.cached_tokens for usage in calls),
            total_cost_usd=round(sum(costs), 10) if calls and len(costs) == len(calls) else None,
            total_steps=len(steps),
        ),
    }


def _root_step(event: events.Event) -> _Json | None:
    """Returns the step for something that the program itself did, or None for any other event."""
    match event:
        case events.RunStarted():
            return _step(event, "user", event.task)
        case events.TurnStarted():
            handover = {"results": [{"subagent_trajectory_ref": [{"trajectory_id": _trajectory_id(event)}]}]}
            return _step(event, "agent", f"To the {event.role}: {event.job}", llm_call_count=0, observation=handover)
        case events.CheckRun():
            check_result = {"content": event.output, "extra": {"exit_code": event.exit_code, "tree": event.tree}}
            return _step(event, "system", f"Check: {event.command}", observation={"results": [check_result]})
        case events.GateFinished():
            return _step(event, "system", "\n".join([f"Gate: {event.judgement.verdict}", *event.judgement.reasons]))
        case events.VerdictGiven():
            return _step(event, "agent", "\n".join([f"Verdict: {event.verdict}", *event.reasons]), llm_call_count=0)
        case events.Failed():
            return _step(event, "system", f"Error: {event.message}")
    return None


def _conversation_steps(conversation: Sequence[events.Event]) -> list[_Json]:
    steps: list[_Json] = []
    reply: _Json = {}
    for event in conversation:
        match event:
            case events.Message(speaker="assistant"):
                reply = _reply_step(event)
                steps.append(reply)
            case events.Message():
                steps.append(_step(event, event.speaker, event.text))
            case events.Usage() if reply and "metrics" not in reply:
                reply |= _usage_fields(event)
            case events.Usage():
                steps.append(
                    _step(event, "agent", "", llm_call_count=1, extra={"purpose": "summary"}, **_usage_fields(event))
                )
            case events.Answer():
                reply.setdefault("observation", {"results": []})["results"].append(_tool_result(event))
            case events.FileEdit() if reply:
                edit = {"path": event.path, "diff": event.diff}
                reply.setdefault("extra", {"edits": []})["edits"].append(edit)
            case events.Compacted():
                steps.append(_compaction_step(event))
    return steps


def _reply_step(message: events.Message) -> _Json:
    return _step(
        message,
        "agent",
        message.text,
        llm_call_count=1,
        reasoning_content=message.reasoning or None,
        tool_calls=[_tool_call(call) for call in message.calls] or None,
    )


def _tool_call(call: Call) -> _Json:
    arguments = parse_arguments(call)
    extra = {"raw_arguments": call.arguments} if arguments is None else None
    return _without_none(tool_call_id=call.id, function_name=call.name, arguments=arguments or {}, extra=extra)


def _tool_result(answer: events.Answer) -> _Json:
    exit_code = {"exit_code": answer.exit_code} if isinstance(answer, events.CommandRun) else {}
    return {
        "source_call_id": answer.call_id,
        "content": answer.output,
        "extra": {"is_error": answer.is_error} | exit_code,
    }


def _usage_fields(usage: events.Usage) -> _Json:
    metrics = _without_none(
        prompt_tokens=usage.input_tokens,
        completion_tokens=usage.output_tokens,
        cached_tokens=usage.cached_tokens,
        cost_usd=usage.cost_usd,
        extra={"cache_creation_input_tokens": usage.cache_write_tokens} if usage.cache_write_tokens else None,
    )
    return {"model_name": usage.model, "metrics": metrics}


def _compaction_step(event: events.Compacted) -> _Json:
    """Returns the step for a compaction. It is never a `replace`: the prompt, the brief and the last step stay."""
    management = {"type": "compaction" if event.summary else "pruning", "boundary": "truncate"}
    summary = {"results": [{"content": event.summary}]} if event.summary else None
    return _step(
        event, "system", "The context was shortened.", observation=summary, extra={"context_management": management}
    )


def _step(event: events.BaseEvent, source: str, message: str, **fields: Any) -> _Json:
    return _without_none(timestamp=event.time.isoformat(), source=source, message=message, **fields)


def _trajectory_id(event: events.BaseEvent) -> str:
    return f"{event.run_id}/{event.conversation}"


def _without_none(**fields: Any) -> _Json:
    return {name: value for name, value in fields.items() if value is not None}
