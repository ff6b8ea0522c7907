"""Points the commands that a message advises at the machine that has the run, so that they work when pasted."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from resolve.core import events
from resolve.core.errors import ResolveError
from resolve.core.result import Result

_COMMAND = re.compile(
    r"\bresolve (?P<name>apply|undo|continue --run|runs (?:list|show|transcript|diff|export|resume|cancel|rm"
    r"|approve|deny|say|accept|checkpoints|rollback))\b(?P<run> [0-9a-f]{12}\b)?(?P<place> --server\b| --local\b)?"
)


@dataclass(frozen=True)
class Advice:
    """Adds `flag` to each advised command. One that names no run gets `run_id`, since `last` could be anyone's.

    `has_session` is false if the run's session, should it have one, cannot be reached from this machine.
    """

    flag: str = ""
    run_id: str | None = None
    has_session: bool = True

    @classmethod
    def about(cls, run_id: str | None, server: str | None = None, has_session: bool = True) -> Advice:
        """Returns the advice for a run on that server, or else on this machine."""
        default = os.environ.get("RESOLVE_SERVER", "").strip()
        if not server:
            return cls("--local", run_id) if default else cls()
        return cls("" if default.rstrip("/") == server else f"--server {shlex.quote(server)}", run_id, has_session)

    def text(self, text: str) -> str:
        return _COMMAND.sub(self._complete, text)

    def result(self, result: Result) -> Result:
        """Returns the result with its error, reasons and warnings completed."""
        texts = {name: tuple(map(self.text, getattr(result, name))) for name in ("reasons", "warnings", "not_checked")}
        findings = tuple(
            finding.model_copy(update={"message": self.text(finding.message), "remedy": self.text(finding.remedy)})
            for finding in result.findings
        )
        error = result.error and self.text(result.error)
        return result.model_copy(update={**texts, "findings": findings, "error": error})

    def event(self, event: events.Event) -> events.Event:
        """Completes the program's own words in an event. What a model or a command wrote stays as it is."""
        match event:
            case events.Failed():
                return event.model_copy(update={"message": self.text(event.message)})
            case events.Note():
                return event.model_copy(update={"text": self.text(event.text)})
            case events.VerdictGiven():
                return event.model_copy(update={"reasons": tuple(map(self.text, event.reasons))})
            case events.RunFinished():
                return event.model_copy(update={"result": self.result(event.result)})
        return event

    @contextmanager
    def in_errors(self) -> Iterator[None]:
        """Completes the message of an error that is raised meanwhile."""
        try:
            yield
        except ResolveError as error:
            error.args = (self.text(str(error)),)
            raise

    def _complete(self, command: re.Match[str]) -> str:
        name, run = command["name"], command["run"]
        if command["place"] or (name == "undo" and not run):  # `resolve undo` alone is about the current folder.
            return command[0]
        run = run or (self.run_id if name != "runs list" else None)
        return " ".join(filter(None, ["resolve", name, run and run.strip(), self.flag]))
