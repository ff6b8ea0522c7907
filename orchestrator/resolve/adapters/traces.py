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
from resolve.core.events import Event
from resolve.core.result import Result
from resolve.core.run import Run
from resolve.core.settings import origin

Values = Mapping[str, str | int | float | bool | None]
_OPERATION = "gen_ai.operation.name"
_PROVIDERS = {"openai-responses": "openai", "gemini": "gcp.gemini", "azure": "azure.ai.openai"}


@dataclass
class _Turn:
    """The log does not say when a model was asked, so a call is taken to begin at `idle_since`."""

    span: Span
    idle_since: int
    calls: dict[str, Span] = field(default_factory=dict)


class Spans:
    """One process's part of a run, which begins with `first`."""

    def __init__(self, tracer: Tracer, parent: Context, first: events.Event) -> None:
        self._tracer, self._run_id, self._now = tracer, first.run_id, _nanoseconds(first)
        self._turns: dict[str, _Turn] = {}
        self._checks: dict[str, int] = {}
        known: Values = {
            _OPERATION: "invoke_workflow",
            "gen_ai.agent.name": "resolve",
            "resolve.resumed": not isinstance(first, events.RunStarted),
        }
        self._root = self._start("invoke_workflow resolve", parent, self._now, known)

    def add(self, event: events.Event) -> None:
        before, self._now = self._now, max(self._now, _nanoseconds(event))
        if event.conversation:
            self._add_to_turn(event, event.conversation, before)
        match event:
            case events.CheckRun():
                self._check(event)
            case events.PhaseChanged():
                self._root.add_event("resolve.phase", {"resolve.phase": event.phase}, self._now)
            case events.GateFinished():
                judged = {"resolve.verdict": event.judgement.verdict, "resolve.proof": event.judgement.proof}
                self._root.add_event("resolve.gate", judged, self._now)
            case events.RunFinished():
                self._finish(event.result)

    def end(self, error: str | None = None) -> None:
        """End whatever is still open."""
        for turn in self._turns.values():
            for span in (*turn.calls.values(), turn.span):
                self._end(span, {"resolve.unfinished": True}, error)
        self._turns.clear()
        if self._root.is_recording():
            self._end(self._root, {}, error)

    def _finish(self, result: Result) -> None:
        """A verdict, whichever it is, is no error."""
        outcome: Values = {
            "resolve.status": result.status,
            "resolve.verdict": result.verdict,
            "resolve.proof": result.proof,
            "resolve.exit_code": result.exit_code,
            "resolve.files_changed": len(result.files),
        }
        self._root.set_attributes(_given(outcome))
        self.end("run_failed" if result.status == "error" else None)

    def _add_to_turn(self, event: events.Event, conversation: str, before: int) -> None:
        if conversation not in self._turns:  # a turn that is resumed has no `turn_started`
            began = self._now if isinstance(event, events.TurnStarted) else before
            known = _of_agent(event) | {_OPERATION: "invoke_agent"}
            span = self._start(f"invoke_agent {event.role}", set_span_in_context(self._root), began, known)
            self._turns[conversation] = _Turn(span, began)
        turn = self._turns[conversation]
        match event:
            case events.Note() | events.Message(speaker="assistant"):
                return  # a retry or the reply: the model call ends with its `usage`
            case events.Usage():
                self._chat(turn, event)
            case events.ToolCall():
                turn.calls[event.call_id] = self._tool(turn, event, event.call_id, event.tool)
            case events.Answer():
                self._answer(turn, event)
            case events.TurnEnded():
                del self._turns[conversation]
                self._end(turn.span, {"resolve.ending": event.ending}, "stuck" if event.ending == "stuck" else None)
        turn.idle_since = self._now

    def _chat(self, turn: _Turn, usage: events.Usage) -> None:
        provider, _, model = usage.model.partition("/")
        known: Values = {
            **_of_agent(usage),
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
        self._end(self._start(f"chat {model or provider}", parent, turn.idle_since, known, SpanKind.CLIENT), {})

    def _tool(self, turn: _Turn, event: events.BaseEvent, call_id: str, tool: str) -> Span:
        known: Values = {
            **_of_agent(event),
            _OPERATION: "execute_tool",
            "gen_ai.tool.name": tool,
            "gen_ai.tool.type": "function",
            "gen_ai.tool.call.id": call_id,
        }
        return self._start(f"execute_tool {tool}", set_span_in_context(turn.span), self._now, known)

    def _answer(self, turn: _Turn, answer: events.Answer) -> None:
        """A call that was never run has only the name that a model wrote, which may be anything."""
        span = turn.calls.pop(answer.call_id, None) or self._tool(turn, answer, answer.call_id, "unknown")
        if isinstance(answer, events.CommandRun):
            self._end_command(span, answer.exit_code)
        else:
            self._end(span, {}, "tool_error" if answer.is_error else None)

    def _check(self, ran: events.CheckRun) -> None:
        known: Values = {
            "resolve.check.number": self._checks.setdefault(ran.command, len(self._checks) + 1),
            "resolve.check.tree": ran.tree,
            "resolve.check.repeat": ran.again,
        }
        began = self._now - int(ran.seconds * 1e9)
        span = self._start(f"check {ran.tree}", set_span_in_context(self._root), began, known)
        self._end_command(span, ran.exit_code)

    def _end_command(self, span: Span, exit_code: int | None) -> None:
        """A test that fails has done its job."""
        self._end(span, {"process.exit.code": exit_code}, "timeout" if exit_code is None else None)

    def _start(self, name: str, parent: Context, at: int, known: Values, kind: SpanKind = SpanKind.INTERNAL) -> Span:
        return self._tracer.start_span(name, parent, kind, _given({**known, "resolve.run.id": self._run_id}), None, at)

    def _end(self, span: Span, learned: Values, error: str | None = None) -> None:
        span.set_attributes(_given({**learned, "error.type": error}))
        if error:
            span.set_status(StatusCode.ERROR)
        span.end(self._now)


def _of_agent(event: events.BaseEvent) -> dict[str, str | None]:
    return {"gen_ai.agent.name": event.role, "gen_ai.conversation.id": f"{event.run_id}/{event.conversation}"}


def _given(values: Values) -> dict[str, str | int | float | bool]:
    return {name: value for name, value in values.items() if value is not None}


def _nanoseconds(event: events.Event) -> int:
    return round(event.time.timestamp() * 1e6) * 1000


_SECONDS_TO_FLUSH = 2
_REMEDY = "Check that it takes OTLP over HTTP (usually port 4318), and OTEL_EXPORTER_OTLP_HEADERS."

# With no handler, Python would print the SDK's complaints over the progress view, and some of them quote headers.
logging.getLogger("opentelemetry").addHandler(logging.NullHandler())


class _Exporter(OTLPSpanExporter):
    has_failed = False

    def export(self, spans: Sequence[ReadableSpan]) -> SpanExportResult:
        outcome = SpanExportResult.FAILURE
        try:
            return (outcome := super().export(spans))
        finally:
            self.has_failed |= outcome is not SpanExportResult.SUCCESS


class _Trace:
    def __init__(self, first: Event) -> None:
        own = Resource({"service.name": "resolve", "service.version": version("resolve")})
        resource = Resource.create().merge(own).merge(OTELResourceDetector().detect())
        self._provider, self._exporter = TracerProvider(resource=resource, shutdown_on_exit=False), _Exporter()
        self._provider.add_span_processor(BatchSpanProcessor(self._exporter))
        carrier = {name.lower(): os.environ[name] for name in ("TRACEPARENT", "TRACESTATE") if name in os.environ}
        parent = TraceContextTextMapPropagator().extract(carrier, Context())
        self.spans = Spans(self._provider.get_tracer("resolve", version("resolve")), parent, first)

    def flush(self) -> bool:
        """Whether every span arrived. The SDK's own shutdown takes no time limit."""
        self.spans.end()
        flushing = threading.Thread(target=self._provider.shutdown, daemon=True)
        flushing.start()
        flushing.join(_SECONDS_TO_FLUSH)
        return not (flushing.is_alive() or self._exporter.has_failed)


class Traces:
    """Starts nothing before the first event, so one whose run never begins needs no closing."""

    def __init__(self, endpoint: str) -> None:
        self._collector = origin(endpoint) or "the OTLP endpoint, which is no http(s) URL"
        self._trace: _Trace | None = None
        self._fault: Exception | None = None

    def on_event(self, run: Run, event: Event) -> None:
        if self._fault:
            return
        try:
            self._trace = self._trace or _Trace(event)
            self._trace.spans.add(event)
        except Exception as error:  # the SDK raises for some settings
            self._fault = error

    def close(self, run: Run) -> list[str]:
        trace, self._trace = self._trace, None
        has_arrived = not trace or trace.flush()
        if self._fault:
            return [f"Tracing stopped ({type(self._fault).__name__}). Check the OTEL_* variables."]
        return [] if has_arrived else [f"Some spans did not reach {self._collector}. {_REMEDY}"]
