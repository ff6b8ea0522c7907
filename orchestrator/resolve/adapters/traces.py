"""Sends a run's spans over OTLP/HTTP. The SDK reads its own `OTEL_*` variables; none of its globals is set."""

import logging
import os
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version

from opentelemetry.context import Context
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import ReadableSpan, TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExportResult
from opentelemetry.trace import Span, SpanKind, StatusCode, Tracer, set_span_in_context
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from resolve.core import events
from resolve.core.config_tables import origin
from resolve.core.events import Event
from resolve.core.result import Result
from resolve.core.run import Run

Attributes = Mapping[str, str | int | float | bool | None]
_OPERATION = "gen_ai.operation.name"
_PROVIDERS = {"openai-responses": "openai", "gemini": "gcp.gemini", "azure": "azure.ai.openai"}
_MAX_FLUSH_SECONDS = 2
_REMEDY = "Check that it takes OTLP over HTTP (usually port 4318), and OTEL_EXPORTER_OTLP_HEADERS."

# With no handler, Python would print the SDK's warnings over the progress view, and some of them quote headers.
logging.getLogger("opentelemetry").addHandler(logging.NullHandler())


class Traces:
    """Observes a run and exports its spans. Nothing starts before the first event, so an unused one needs no close."""

    def __init__(self, endpoint: str) -> None:
        self._collector = origin(endpoint) or "the OTLP endpoint, which is not an http(s) URL"
        self._trace: _Trace | None = None
        self._error: Exception | None = None

    def on_event(self, run: Run, event: Event) -> None:
        if self._error:
            return
        try:
            self._trace = self._trace or _Trace(event)
            self._trace.spans.add(event)
        except Exception as error:  # the SDK raises for some settings
            self._error = error

    def close(self, run: Run) -> list[str]:
        """Sends the remaining spans, and returns a warning if any was lost."""
        trace, self._trace = self._trace, None
        has_arrived = not trace or trace.flush()
        if self._error:
            return [f"Tracing stopped ({type(self._error).__name__}). Check the OTEL_* variables."]
        return [] if has_arrived else [f"Some spans did not reach {self._collector}. {_REMEDY}"]


class _Trace:
    """The SDK's provider and exporter for one run."""

    def __init__(self, first: Event) -> None:
        own = Resource({"service.name": "resolve", "service.version": version("resolve")})
        resource = Resource.create().merge(own).merge(OTELResourceDetector().detect())
        self._provider, self._exporter = TracerProvider(resource=resource, shutdown_on_exit=False), _Exporter()
        self._provider.add_span_processor(BatchSpanProcessor(self._exporter))
        carrier = {name.lower(): os.environ[name] for name in ("TRACEPARENT", "TRACESTATE") if name in os.environ}
        parent = TraceContextTextMapPropagator().extract(carrier, Context())
        self.spans = _SpanBuilder(self._provider.get_tracer("resolve", version("resolve")), parent, first)

    def flush(self) -> bool:
        """Ends the trace, and tells whether every span arrived. A thread bounds the SDK's unbounded shutdown."""
        self.spans.end()
        flushing = threading.Thread(target=self._provider.shutdown, daemon=True)
        flushing.start()
        flushing.join(_MAX_FLUSH_SECONDS)
        return not (flushing.is_alive() or self._exporter.has_failed)


class _Exporter(OTLPSpanExporter):
    """An exporter that remembers whether any export failed."""

    has_failed = False

    def export(self, spans: Sequence[ReadableSpan]) -> SpanExportResult:
        outcome = SpanExportResult.FAILURE
        try:
            outcome = super().export(spans)
            return outcome
        finally:
            self.has_failed |= outcome is not SpanExportResult.SUCCESS


@dataclass
class _OpenTurn:
    """The open spans of a role's turn.

    The log does not say when a model call began, so `idle_since` stands for that.
    """

    span: Span
    idle_since: int
    calls: dict[str, Span] = field(default_factory=dict)


class _SpanBuilder:
    """Turns events into spans, for one process's part of a run, which begins with `first`."""

    def __init__(self, tracer: Tracer, parent: Context, first: events.Event) -> None:
        self._tracer, self._run_id, self._now = tracer, first.run_id, _nanoseconds(first)
        self._turns: dict[str, _OpenTurn] = {}
        self._checks: dict[str, int] = {}
        attributes: Attributes = {
            _OPERATION: "invoke_workflow",
            "gen_ai.workflow.name": "resolve",
            "resolve.resumed": not isinstance(first, events.RunStarted),
        }
        self._root = self._start("invoke_workflow resolve", parent, self._now, attributes)

    def add(self, event: events.Event) -> None:
        before, self._now = self._now, max(self._now, _nanoseconds(event))
        if event.conversation:
            self._add_to_turn(event, event.conversation, before)
        match event:
            case events.CheckRun():
                self._add_check(event)
            case events.PhaseChanged():
                self._root.add_event("resolve.phase", {"resolve.phase": event.phase}, self._now)
            case events.GateFinished():
                gate = {"resolve.verdict": event.judgement.verdict, "resolve.proof": event.judgement.proof}
                self._root.add_event("resolve.gate", gate, self._now)
            case events.RunFinished():
                self._finish(event.result)

    def end(self, error: str | None = None) -> None:
        """Ends every span that is still open."""
        for turn in self._turns.values():
            for span in (*turn.calls.values(), turn.span):
                self._end(span, {"resolve.unfinished": True}, error)
        self._turns.clear()
        if self._root.is_recording():
            self._end(self._root, {}, error)

    def _finish(self, result: Result) -> None:
        """Ends the trace with the run's result. No verdict counts as an error."""
        outcome: Attributes = {
            "resolve.status": result.status,
            "resolve.verdict": result.verdict,
            "resolve.proof": result.proof,
            "resolve.exit_code": result.exit_code,
            "resolve.files_changed": len(result.files),
        }
        self._root.set_attributes(_without_none(outcome))
        self.end("run_failed" if result.status == "error" else None)

    def _add_to_turn(self, event: events.Event, conversation: str, before: int) -> None:
        if conversation not in self._turns:  # a turn that is resumed has no `turn_started`
            began = self._now if isinstance(event, events.TurnStarted) else before
            attributes = _agent_attributes(event) | {_OPERATION: "invoke_agent"}
            span = self._start(f"invoke_agent {event.role}", set_span_in_context(self._root), began, attributes)
            self._turns[conversation] = _OpenTurn(span, began)
        turn = self._turns[conversation]
        match event:
            case events.Note() | events.Message(speaker="assistant"):
                return  # a retry or the reply: the model call ends with its `usage`
            case events.Usage():
                self._add_model_call(turn, event)
            case events.ToolCall():
                turn.calls[event.call_id] = self._start_tool_call(turn, event, event.call_id, event.tool)
            case events.Answer():
                self._end_tool_call(turn, event)
            case events.TurnEnded():
                del self._turns[conversation]
                self._end(turn.span, {"resolve.ending": event.ending}, "stuck" if event.ending == "stuck" else None)
        turn.idle_since = self._now

    def _add_model_call(self, turn: _OpenTurn, usage: events.Usage) -> None:
        provider, _, model = usage.model.partition("/")
        attributes: Attributes = {
            **_agent_attributes(usage),
            _OPERATION: "chat",
            "gen_ai.provider.name": _PROVIDERS.get(provider, provider),
            "gen_ai.request.model": model or provider,
            "gen_ai.usage.input_tokens": usage.input_tokens,
            "gen_ai.usage.output_tokens": usage.output_tokens,
            "gen_ai.usage.cache_read.input_tokens": usage.cached_tokens,
            "gen_ai.usage.cache_write.input_tokens": usage.cache_write_tokens,
            "resolve.cost_usd": usage.cost_usd,
        }
        parent = set_span_in_context(turn.span)
        self._end(self._start(f"chat {model or provider}", parent, turn.idle_since, attributes, SpanKind.CLIENT), {})

    def _start_tool_call(self, turn: _OpenTurn, event: events.BaseEvent, call_id: str, tool: str) -> Span:
        attributes: Attributes = {
            **_agent_attributes(event),
            _OPERATION: "execute_tool",
            "gen_ai.tool.name": tool,
            "gen_ai.tool.type": "function",
            "gen_ai.tool.call.id": call_id,
        }
        return self._start(f"execute_tool {tool}", set_span_in_context(turn.span), self._now, attributes)

    def _end_tool_call(self, turn: _OpenTurn, answer: events.Answer) -> None:
        """Ends a tool call's span.

        A call that never ran is named `unknown`, since a model may have written any name.
        """
        span = turn.calls.pop(answer.call_id, None) or self._start_tool_call(turn, answer, answer.call_id, "unknown")
        if isinstance(answer, events.CommandRun):
            self._end_command(span, answer.exit_code)
        else:
            self._end(span, {}, "tool_error" if answer.is_error else None)

    def _add_check(self, check: events.CheckRun) -> None:
        attributes: Attributes = {
            "resolve.check.number": self._checks.setdefault(check.command, len(self._checks) + 1),
            "resolve.check.tree": check.tree,
            "resolve.check.repeat": check.again,
        }
        began = self._now - int(check.seconds * 1e9)
        span = self._start(f"check {check.tree}", set_span_in_context(self._root), began, attributes)
        self._end_command(span, check.exit_code)

    def _end_command(self, span: Span, exit_code: int | None) -> None:
        """Ends a command's span. Only a timeout is an error: a test that fails has done its job."""
        self._end(span, {"process.exit.code": exit_code}, "timeout" if exit_code is None else None)

    def _start(
        self, name: str, parent: Context, at: int, attributes: Attributes, kind: SpanKind = SpanKind.INTERNAL
    ) -> Span:
        return self._tracer.start_span(
            name, parent, kind, _without_none({**attributes, "resolve.run.id": self._run_id}), None, at
        )

    def _end(self, span: Span, attributes: Attributes, error: str | None = None) -> None:
        span.set_attributes(_without_none({**attributes, "error.type": error}))
        if error:
            span.set_status(StatusCode.ERROR)
        span.end(self._now)


def _agent_attributes(event: events.BaseEvent) -> dict[str, str | None]:
    return {"gen_ai.agent.name": event.role, "gen_ai.conversation.id": f"{event.run_id}/{event.conversation}"}


def _without_none(values: Attributes) -> dict[str, str | int | float | bool]:
    return {name: value for name, value in values.items() if value is not None}


def _nanoseconds(event: events.Event) -> int:
    return round(event.time.timestamp() * 1e6) * 1000
