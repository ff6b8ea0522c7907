"""Reads what the solvers of a session's earlier runs were sent and said, for the solver of its newest run.

It is read from those runs' own logs each time, and never copied, so that erasing a run leaves nothing of it here.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from resolve.agent.context import own_messages, without_bound_reasoning
from resolve.core import events
from resolve.core.conversation import Conversation, Recalled
from resolve.core.errors import DamagedRunError, NotFoundError
from resolve.core.masking import Masker
from resolve.core.messages import ChatMessage
from resolve.core.ports import Model
from resolve.core.result import Result
from resolve.core.run import Run
from resolve.core.storage import EventStore
from resolve.core.text import limit_sentences, shorten

MAX_QUOTE_CHARACTERS = 1500
_NOT_RUN = "Error: This call was not run, because the work on that message stopped first."
_CUT_OFF = "Error: This call was cut off, and its outcome is unknown. The files are as they were before it."


def quoted_exchange(exchange: events.Exchange) -> str:
    """Returns an earlier message of a session, with its outcome, as a model is told it."""
    return f"User: {exchange.task}\nOutcome: {exchange.outcome}. {exchange.summary}"


def can_recall(start: events.RunStarted) -> bool:
    """Tells whether the run has earlier runs in this store. Only a session of this store can name any."""
    return bool(start.earlier_runs and start.session and not start.server)


def recall(
    store: EventStore, start: events.RunStarted, masker: Masker, prompt: str, model: Model | None
) -> list[Recalled]:
    """Returns the earlier runs, oldest first, as compacted as the last of them saw them.

    One that cannot be read, or in which no solver worked, is only a summary. `prompt` and `model` are the new solver's.
    """
    exchanges = {exchange.run_id: exchange for exchange in start.earlier}
    recalled: list[Recalled] = []
    is_prefix_unchanged = True  # While it is, the model can be given back the reasoning that is bound to it.
    for earlier in reversed(list(_read_newest_first(store, start))):
        exchange = _exchange_of(earlier.result) if earlier.result else exchanges.get(earlier.run_id)
        summary = masker.text(f"<earlier_message>\n{quoted_exchange(exchange)}\n</earlier_message>") if exchange else ""
        solvers = _solvers_of(earlier.run) if earlier.run else []
        usages = [solver.last_usage for solver in solvers if solver.last_usage]
        is_others = model is not None and any(
            (usage.model, usage.server) != (model.name, model.server) for usage in usages
        )
        has_same_prompt = [solver.messages[0].content for solver in solvers] == [prompt]
        is_prefix_unchanged &= has_same_prompt and not (is_others or earlier.is_masked)
        messages = [message for solver in solvers for message in _closed_messages(solver)]
        if earlier.run and messages:
            messages.append(ChatMessage("user", _describe_ending(earlier.run, solvers)))
        if not is_prefix_unchanged:
            messages = list(map(without_bound_reasoning, messages))
        entry = Recalled(
            run_id=earlier.run_id,
            summary=summary,
            messages=tuple(_masked(masker, message) for message in messages),
            last_usage=usages[-1] if usages else None,
            as_transcript=is_others,
        )
        recalled.append(entry.with_results_masked() if earlier.is_masked else entry)
    return recalled


def whole_transcript(store: EventStore, run: Run, conversation: Conversation) -> list[ChatMessage]:
    """Returns all of a conversation's messages. A solver's have those of the earlier runs after the prompt."""
    if conversation.role != "solver" or not can_recall(run.start):
        return conversation.messages
    earlier: list[ChatMessage] = []
    for each in recall(store, run.start, Masker(), "", None):
        earlier += each.messages or ([ChatMessage("user", each.summary)] if each.summary else [])
    return [*conversation.messages[:1], *earlier, *conversation.messages[1:]]


@dataclass(frozen=True)
class _Earlier:
    """What was read of an earlier run. One that a later run has summarised has only its `result`."""

    run_id: str
    run: Run | None = None
    result: Result | None = None
    is_masked: bool = False


def _read_newest_first(store: EventStore, start: events.RunStarted) -> Iterator[_Earlier]:
    """Yields the earlier runs. Reading backwards finds each compaction before the runs that it has shortened."""
    masked: set[str | None] = set()
    summarised: set[str | None] = set()
    is_masked = is_summarised = False
    for reference in reversed(start.earlier_runs):
        is_masked, is_summarised = (
            is_masked or reference.run_id in masked,
            is_summarised or reference.run_id in summarised,
        )
        try:
            if reference.events and is_summarised:
                yield _Earlier(reference.run_id, result=store.result(reference.run_id))
            elif reference.events and (history := store.events(reference.run_id, limit=reference.events)):
                run = Run.fold(history)
                masked.update(solver.compaction.masked_through for solver in _solvers_of(run))
                summarised.update(solver.compaction.summarised_through for solver in _solvers_of(run))
                yield _Earlier(reference.run_id, run, run.result(), is_masked)
            else:
                yield _Earlier(reference.run_id)
        except (NotFoundError, DamagedRunError):
            yield _Earlier(reference.run_id)


def _outcome_of(result: Result) -> str:
    return "interrupted" if result.is_under_way else result.outcome


def _exchange_of(result: Result) -> events.Exchange:
    task, summary = (shorten(text, MAX_QUOTE_CHARACTERS) for text in (result.task, result.summary))
    return events.Exchange(task=task, summary=summary, outcome=_outcome_of(result))


def _solvers_of(run: Run) -> list[Conversation]:
    """Returns the solvers whose work the run kept: all those of a plan's steps, but only one of several attempts."""
    solvers = [each for each in run.conversations.values() if each.role == "solver" and each.messages]
    if run.options.attempts == 1:
        return solvers
    return [each for each in solvers if each.checkpoint == run.head][:1] or solvers[:1]


def _closed_messages(solver: Conversation) -> list[ChatMessage]:
    """Returns what the solver last saw, without its prompt, and with a result for each call that had none."""
    missing = (
        ChatMessage("tool", _CUT_OFF if call_id in solver.started_calls else _NOT_RUN, call_id=call_id, is_error=True)
        for call_id in solver.unanswered
    )
    return [*own_messages(solver)[1:], *missing]


def _describe_ending(run: Run, solvers: Sequence[Conversation]) -> str:
    """Says how the run ended, and what the user said or decided that its solver was not told."""
    result = run.result()
    lines = [f"Outcome of that message: {_outcome_of(result)}.", *limit_sentences(list(result.reasons))]
    rollback = run.newest(events.RolledBack)
    if rollback and not any(solver.last_reply and solver.last_reply.seq > rollback.seq for solver in solvers):
        lines.append("The user rolled your work back to this point.")
    for request, comment in (solver.denied for solver in solvers if solver.denied):
        subject = "your last change, so the files do not hold it" if request.about == "edit" else "your last command"
        lines.append(f"The user denied {subject}." + (f" They say: {comment}" if comment else ""))
    if any(request.about == "edit" for request in run.requests.values() if request.review not in run.decisions):
        lines.append("The user did not approve your last change, so the files do not hold it.")
    lines += (f"The user also said: {message.text}" for message in run.undelivered_messages())
    return "\n".join(lines)


def _masked(masker: Masker, message: ChatMessage) -> ChatMessage:
    """Masks the secrets that have become known since the message was stored."""
    content, calls, carried = masker.masked((message.content, message.calls, message.carried))
    return replace(message, content=content, calls=calls, carried=carried)
