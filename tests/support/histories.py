"""Events of a run that never ran, for what only reads them."""

import json
from datetime import UTC, datetime, timedelta

from resolve.core import events
from resolve.core.gate_result import GateResult
from resolve.core.messages import Call
from resolve.core.options import Options
from resolve.core.result import Result
from resolve.core.run import Run

START = datetime(2026, 1, 1, tzinfo=UTC)


def stamped(facts, run_id="r1"):
    """One a second."""
    return [
        fact.model_copy(update={"seq": seq, "run_id": run_id, "time": START + timedelta(seconds=seq)})
        for seq, fact in enumerate(facts, 1)
    ]


def started(task="Mend it."):
    return events.RunStarted(task=task, repo="/repo", options=Options())


def finished(**fields):
    ending = {"run_id": "r1", "status": "done", "verdict": "pass", "task": "Mend it.", "repo": "/repo"} | fields
    return events.RunFinished(result=Result(**ending))


def turn(conversation, text, arguments=None):
    """A solver's, in which everything that can be said is `text`."""
    call = Call(id="c1", name="shell", arguments=json.dumps({"command": text}) if arguments is None else arguments)
    facts = [
        events.TurnStarted(job=conversation, checkpoint="a"),
        events.Message(speaker="user", text=text),
        events.Note(text=text),
        events.Message(speaker="assistant", text=text, reasoning=text, calls=(call,)),
        events.Usage(model="gemini/big/one", input_tokens=100, cached_tokens=60, output_tokens=7, cost_usd=0.25),
        events.ToolCall(call_id="c1", tool="shell", subject=text),
        events.CommandRun(call_id="c1", command=text, exit_code=3, output=text),
        events.FileEdit(path=text, diff=text, checkpoint="b", added=1, removed=0),
        events.TurnEnded(ending="finish", result={"summary": text}),
    ]
    return [fact.model_copy(update={"role": "solver", "conversation": conversation}) for fact in facts]


def two_solvers(left="left", right="right"):
    """They work side by side, and their calls have the same id."""
    mingled = [fact for pair in zip(turn("one", left), turn("two", right), strict=True) for fact in pair]
    return [
        started(f"x{left}"),
        events.Planned(steps=[{"goal": left}]),
        *mingled,
        events.CheckRun(command=left, checkpoint="b", tree="patched", exit_code=0, output=left, seconds=0.5),
        events.GateFinished(attempt=0, judgement=GateResult(checkpoint="b", verdict="pass", reasons=(left,))),
        finished(task=f"x{left}"),
    ]


def observed(observers, history):
    """The warnings of observers that were told of `history`."""
    run = Run.fold(stamped([started()]))
    for event in history:
        for observer in observers:
            observer.on_event(run, event)
    return [warning for observer in observers for warning in observer.close(run)]
