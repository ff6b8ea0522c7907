"""The routes under `/v1/runs` that read, submit, cancel, resume and erase runs."""

import threading
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Header, Path, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from resolve.api.access import Admin, Reader, Submitter
from resolve.cleanup.erase import erase_runs
from resolve.core.enums import Status, Verdict
from resolve.core.errors import ResolveError
from resolve.core.events import Event
from resolve.core.listing import RunFilter
from resolve.core.result import Result, RunList
from resolve.core.role_table import ROLES
from resolve.core.submission import Resumption, Submission
from resolve.reports.describe import Description, DescriptionKind, describe
from resolve.runs import control
from resolve.runs.follow import EventPoller
from resolve.runs.store import Runs

_PING_SECONDS = 15
_CURSOR = Query(
    description="The value of `next` from the previous page.", json_schema_extra={"pattern": "^[0-9]{1,18}$"}
)
_DESCRIBE = Query(alias="describe", description="Add the words in which a timeline shows each event.")
# These only repeat an event's longest texts, and would double the size of a log.
_UNSENT_KINDS: frozenset[DescriptionKind] = frozenset({"prompt", "call", "result"})


class Transcript(BaseModel):
    messages: list[dict[str, Any]]


class LogPage(BaseModel):
    """A part of a run's log. `result` is as in a listing, so it has no files while the run is under way."""

    result: Result
    events: list[Event]
    descriptions: dict[int, list[Description]] = Field({}, description="Only with `describe`: by each event's `seq`.")


class DescribedEvent(BaseModel):
    """What a stream sends in place of an event, with `describe`."""

    event: Event
    descriptions: list[Description]


def text_response(kind: str) -> dict[int | str, dict[str, Any]]:
    """Returns the OpenAPI `responses` of a route that answers with text of that media type."""
    return {200: {"content": {kind: {"schema": {"type": "string"}}}}}


def reading_routes(runs: Runs, closing: threading.Event) -> APIRouter:
    router, poller = APIRouter(), EventPoller(runs)

    @router.get("")
    def list_runs(
        caller: Reader,
        limit: Annotated[int, Query(ge=1, le=500)] = 50,
        cursor: Annotated[str | None, _CURSOR] = None,
        status: Annotated[list[Status] | None, Query()] = None,
        verdict: Verdict | None = None,
        repo: str | None = None,
        q: Annotated[str | None, Query(max_length=200, description="Words in the task.")] = None,
        started_by: Annotated[str | None, Query(max_length=300, description="The name of a person.")] = None,
    ) -> RunList:
        """Lists the runs, newest first."""
        selection = RunFilter(
            statuses=tuple(dict.fromkeys(status or ())),
            verdict=verdict,
            repo=repo,
            words=q,
            started_by=started_by,
            places=caller.visible_places(),
        )
        return runs.listing.results(limit, cursor, selection)

    @router.get("/{run_id}")
    def get_run(caller: Reader, run_id: str) -> Result:
        """Returns the result so far. Every route takes an id, a unique prefix or `last`."""
        return runs.result(caller.find_run(run_id))

    @router.get("/{run_id}/log", response_model=LogPage)
    def get_log(
        caller: Reader,
        run_id: str,
        before: Annotated[int, Query(ge=1, le=1 << 30)] = 1 << 30,
        limit: Annotated[int, Query(ge=1, le=2000)] = 500,
        is_described: Annotated[bool, _DESCRIBE] = False,
    ) -> Response:
        """Returns the last events, or the last ones whose `seq` is below `before`, oldest first. It replays nothing."""
        run_id = caller.find_run(run_id)
        end = min(runs.store.length(run_id), before - 1)
        count = min(end, limit)
        events = runs.store.events(run_id, end - count, count) if count else []
        descriptions = {event.seq: _descriptions_of(event) for event in events} if is_described else {}
        page = LogPage(events=events, result=runs.cached_result(run_id), descriptions=descriptions)
        text = page.model_dump_json(exclude=None if is_described else {"descriptions"})
        return Response(text, media_type="application/json")

    @router.get("/{run_id}/transcripts/{role}")
    def get_transcript(caller: Reader, run_id: str, role: Annotated[str, Path(examples=[*ROLES])]) -> Transcript:
        """Returns all that a role was sent and said, with its tool calls and their results."""
        return Transcript(messages=runs.transcript(caller.find_run(run_id), role))

    @router.get("/{run_id}/patch", response_class=Response, responses=text_response("text/x-diff"))
    def get_patch(caller: Reader, run_id: str) -> Response:
        """Returns the run's patch so far."""
        headers = {"X-Content-Type-Options": "nosniff"}
        return Response(runs.patch(caller.find_run(run_id)), media_type="text/x-diff", headers=headers)

    @router.get("/{run_id}/events", response_class=Response, responses=text_response("text/event-stream"))
    def follow(
        caller: Reader,
        run_id: str,
        after: Annotated[int, Query(ge=0, le=1 << 30)] = 0,
        last_event_id: Annotated[int, Header(ge=0, le=1 << 30)] = 0,
        is_described: Annotated[bool, _DESCRIBE] = False,
    ) -> Response:
        """Streams server-sent events, each with its `seq` as its id, until the run is no longer queued or running."""
        run_id, after = caller.find_run(run_id), max(after, last_event_id)
        runs.store.events(run_id, after, 1)  # Raises for a damaged event while a status can still be sent.
        headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
        stream = _stream_events(poller, run_id, after, closing, is_described=is_described)
        return StreamingResponse(stream, headers=headers, media_type="text/event-stream")

    return router


def acting_routes(runs: Runs) -> APIRouter:
    router = APIRouter()

    @router.post("", status_code=202)
    def submit(
        caller: Submitter,
        submission: Submission,
        response: Response,
        idempotency_key: Annotated[str | None, Header(min_length=1, max_length=255)] = None,
    ) -> Result:
        """Queues a run. The same idempotency key and body return the same run again."""
        result = caller.submissions.submit(submission, idempotency_key)
        caller.subject = result.run_id or ""
        response.headers["Location"] = f"/v1/runs/{result.run_id}"
        return result

    @router.delete("/{run_id}", status_code=204)
    def remove_run(caller: Admin, run_id: str) -> None:
        """Erases the run with all that it stored. The status is 409 if it is running."""
        erase_runs(runs, [caller.find_run(run_id)])

    @router.post("/{run_id}/cancel")
    def cancel(caller: Submitter, run_id: str) -> Result:
        """Cancels the run. Its work so far stays, and it can be resumed."""
        return control.cancel(runs, caller.find_own_run(run_id), caller.person.name)

    @router.post("/{run_id}/resume", status_code=202)
    def resume(caller: Submitter, run_id: str, changes: Resumption | None = None) -> Result:
        """Queues a run that has stopped and can be resumed. Any other is returned unchanged."""
        run_id, flags = caller.find_own_run(run_id), changes.model_dump(exclude_none=True) if changes else {}
        caller.submissions.require_within_ceilings(flags)
        return control.enqueue_again(runs, run_id, flags, caller.person)

    return router


def _descriptions_of(event: Event) -> list[Description]:
    return [description for description in describe(event) if description.kind not in _UNSENT_KINDS]


def _format_server_event(event: Event, *, is_described: bool) -> str:
    data = DescribedEvent(event=event, descriptions=_descriptions_of(event)) if is_described else event
    return f"id: {event.seq}\ndata: {data.model_dump_json()}\n\n"


async def _stream_events(
    poller: EventPoller, run_id: str, after: int, closing: threading.Event, *, is_described: bool
) -> AsyncIterator[str]:
    """Yields a run's events as server-sent events, until the run stops or `closing` is set.

    It also ends if the store fails, and the client then reconnects.
    """
    yield "retry: 1000\n\n"
    last_sent = time.monotonic()
    with suppress(ResolveError):
        async for batch in poller.follow(run_id, after):
            if batch or time.monotonic() - last_sent > _PING_SECONDS:
                text = "".join(_format_server_event(event, is_described=is_described) for event in batch)
                yield text or ": waiting\n\n"
                last_sent = time.monotonic()
            if closing.is_set():
                return
