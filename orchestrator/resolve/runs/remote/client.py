"""Reads and supervises the runs of a server, through its HTTP API."""

import json
import re
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from pydantic import ValidationError

from resolve.core.approvals import Decision
from resolve.core.errors import (
    BusyError,
    ConflictError,
    DamagedRunError,
    NotFoundError,
    ResolveError,
    ServerDownError,
    ServerError,
)
from resolve.core.events import Event
from resolve.core.listing import RunFilter, RunSummary
from resolve.core.people import Person
from resolve.core.record import Record
from resolve.core.result import Result, RunList
from resolve.core.run import Run
from resolve.core.submission import RESTART_SECONDS
from resolve.runs.advice import Advice
from resolve.runs.backends import RemoteServer
from resolve.runs.remote.copy import RunCopy
from resolve.runs.store import Runs

POLL_SECONDS = 0.25
_RUN_ID = re.compile(r"[0-9a-f]{12}")  # An id names folders on this machine.
_MAX_RUNS_PER_PAGE, _MAX_EVENTS_PER_PAGE = 500, 2000
_RecordT = TypeVar("_RecordT", bound=Record)


class _LogPage(Record):
    result: Result
    events: list[Event]


class _SentMessage(Record):
    run_id: str


class _Transcript(Record):
    messages: list[dict[str, Any]]


class ServerSummary(Record):
    person: Person
    workers: int


@dataclass
class Outage:
    """Lets whoever polls a server wait for it to restart."""

    _since: float | None = None

    @contextmanager
    def endured(self) -> Iterator[None]:
        """Ignores that the server is down, unless it has been so for too long."""
        try:
            yield
            self._since = None
        except ServerDownError:
            self._since = self._since or time.monotonic()
            if time.monotonic() - self._since > RESTART_SECONDS:
                raise


@dataclass(frozen=True)
class ServerClient:
    """Implements `RunClient` on a server. It lists runs as `RunListing` does."""

    runs: Runs
    connection: RemoteServer

    @property
    def server(self) -> str:
        return self.connection.url

    def advice(self, run_id: str | None) -> Advice:
        here = self._stored_here(run_id)
        return Advice.about(run_id, self.server, has_session=bool(here and here.session))

    # Reading

    def info(self) -> ServerSummary:
        """Returns whom the server takes the token for, and how many workers it has."""
        return self._parse(ServerSummary, self.connection.call("GET", "server"))

    def results(self, limit: int, cursor: str | None, selection: RunFilter) -> RunList:
        filters = {"status": selection.statuses, "verdict": selection.verdict, "started_by": selection.started_by}
        found: list[Result] = []
        while True:
            query = {"limit": min(limit - len(found), _MAX_RUNS_PER_PAGE), "cursor": cursor, **filters}
            page = self._parse(RunList, self.connection.call("GET", "runs", query=query))
            found, cursor = [*found, *page.runs], page.next
            if not (cursor and page.runs) or len(found) >= limit:
                return RunList(runs=found, next=cursor)

    def page(self, limit: int, cursor: str | None, selection: RunFilter) -> tuple[list[RunSummary], str | None]:
        page = self.results(limit, cursor, selection)
        return list(map(_summary_of, page.runs)), page.next

    def find(self, name: str) -> str:
        if not name.isalnum():
            raise NotFoundError(f"There is no run {name!r}", "See `resolve runs list`.")
        run_id = self._parse(Result, self._get(name)).run_id or ""
        if not (_RUN_ID.fullmatch(run_id) and (name == "last" or run_id.startswith(name))):
            raise ServerError(f"{self.server} answered about another run than {name!r}")
        return run_id

    def result(self, run_id: str) -> Result:
        return self._result(run_id, self._get(run_id))

    def cached_result(self, run_id: str) -> Result:
        return self.result(run_id)

    def load(self, run_id: str) -> Run:
        try:
            return Run.fold(self.events(run_id))
        except (DamagedRunError, ValueError) as error:
            raise ServerError(f"The events of run {run_id} from {self.server} do not fit together") from error

    def events(self, run_id: str, after: int = 0) -> list[Event]:
        """Returns the events after that `seq`. The server gives the newest first, and mostly there is none."""
        found = self._log(run_id, limit=1)
        while found and (missing := found[0].seq - 1 - after) > 0:
            earlier = self._log(run_id, limit=min(missing, _MAX_EVENTS_PER_PAGE), before=found[0].seq)
            if not earlier or earlier[0].seq >= found[0].seq:
                break
            found = earlier + found
        found = [event for event in found if event.seq > after]
        if any((event.run_id, event.seq) != (run_id, seq) for seq, event in enumerate(found, after + 1)):
            raise ServerError(f"Some events of run {run_id} from {self.server} are missing")
        return found

    def patch(self, run_id: str) -> bytes:
        return self._get(run_id, "patch")

    def pack(self, run_id: str, checkpoint: str) -> bytes:
        return self._get(run_id, "packs", checkpoint)

    def transcript(self, run_id: str, role: str) -> list[dict[str, Any]]:
        return self._parse(_Transcript, self._get(run_id, "transcripts", role)).messages

    # Supervising. Only this machine knows its secrets, so it masks what a person writes.

    def cancel(self, run_id: str) -> Result:
        return self._post(run_id, "cancel")

    def resume(self, run_id: str, changes: Mapping[str, Any]) -> Result:
        return self._post(run_id, "resume", body=changes)

    def follow_up(self, run_id: str, task: str, flags: Mapping[str, Any]) -> str:
        """Sends a message to a session that is on the server, and returns the id of its run."""
        body = {**flags, "task": self.runs.masker().text(task)}
        answer = self.connection.call("POST", _path(run_id, "follow-up"), json.dumps(body).encode())
        return self.find(self._parse(_SentMessage, answer).run_id)

    def say(self, run_id: str, text: str) -> Result:
        return self._post(run_id, "messages", body={"text": self.runs.masker().text(text)})

    def decide(self, run_id: str, review: str, decision: Decision) -> Result:
        return self._post(run_id, "reviews", review, body=self.runs.masker().masked(decision).model_dump(mode="json"))

    def accept(self, run_id: str, ids: Collection[str], checkpoint: str | None = None) -> Result:
        result = self._post(run_id, "accept", body={"ids": list(ids), "checkpoint": checkpoint})
        self._update_copy(run_id)
        return result

    def roll_back(self, run_id: str, checkpoint: str) -> Result:
        result = self._post(run_id, "rollback", body={"checkpoint": checkpoint})
        self._update_copy(run_id)
        return result

    def remove(self, run_ids: Sequence[str]) -> None:
        for run_id in run_ids:
            if self.result(run_id).status == "running":  # As on this machine, one live run keeps them all.
                raise BusyError(run_id)
        for run_id in run_ids:
            self.connection.call("DELETE", _path(run_id))

    def attending(self, run_id: str) -> AbstractContextManager[None]:
        return nullcontext()  # The server queues the run by itself after the last decision.

    def is_attended(self, run_id: str) -> bool:
        return False

    def bring_here(self, run_id: str, repo: Path | None) -> Path | None:
        result = self.result(run_id)
        if result.is_under_way:
            raise BusyError(run_id)
        if result.reviews:
            raise ConflictError(f"Run {run_id} is waiting for a decision", "See `resolve runs show`.")
        copy = RunCopy(self.runs, self, run_id, repo)
        with self.runs.locks.lock(run_id):
            copy.update()
        return copy.target()

    def _update_copy(self, run_id: str) -> None:
        """Keeps this machine's copy of a run, if it has one, from giving a verdict or a patch that no longer holds.

        The server has made the change by now, so a failure here is no error. A session's follower updates its own copy.
        """
        with suppress(ResolveError, OSError):
            start = self.runs.start_of(run_id) if self.runs.store.length(run_id) else None
            if start and start.server and not start.session:
                with self.runs.locks.lock(run_id):
                    RunCopy(self.runs, self, run_id, Path(start.repo)).update()

    def _get(self, *segments: str) -> bytes:
        return self.connection.call("GET", _path(*segments))

    def _post(self, run_id: str, *segments: str, body: Mapping[str, Any] | None = None) -> Result:
        content = None if body is None else json.dumps(dict(body)).encode()
        return self._result(run_id, self.connection.call("POST", _path(run_id, *segments), content))

    def _log(self, run_id: str, **query: int) -> list[Event]:
        return self._parse(_LogPage, self.connection.call("GET", _path(run_id, "log"), query=query)).events

    def _result(self, run_id: str, answer: bytes) -> Result:
        """Parses a result. Whether it is `applied` is about this machine's files, and not the server's."""
        result, here = self._parse(Result, answer).replace(run_id=run_id), self._stored_here(run_id)
        if not here:
            return result.replace(applied=False)
        pull_request = here.pull_request or result.pull_request
        return result.replace(applied=here.applied, branch=here.branch or result.branch, pull_request=pull_request)

    def _stored_here(self, run_id: str | None) -> Result | None:
        return self.runs.store.result(run_id) if run_id and self.runs.store.length(run_id) else None

    def _parse(self, kind: type[_RecordT], answer: bytes) -> _RecordT:
        try:
            return kind.model_validate_json(answer)
        except ValidationError as error:
            remedy = "Check the address, and use the same version of resolve as the server."
            raise ServerError(f"Cannot read the answer of {self.server}", remedy) from error


def _path(*segments: str) -> str:
    """Returns the path of a route under `runs`, in which no segment can lead to another route."""
    for segment in segments:
        if "/" in segment or not segment.strip("."):
            raise NotFoundError(f"{segment[:50]!r} names nothing that a run has", "See `resolve runs show`.")
    return "/".join(["runs", *(quote(segment, errors="replace") for segment in segments)])


def _summary_of(run: Result) -> RunSummary:
    fields = (run.status, run.verdict, run.worker, run.started, len(run.files), run.task, run.started_by)
    return RunSummary(run.run_id or "", "", *fields)
