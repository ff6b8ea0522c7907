"""Ties a server's run to a folder on this machine. No path comes from the server."""

import os
import re
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from resolve.core import events
from resolve.core.errors import ResolveError, ServerError, UsageError
from resolve.core.forge import ForgeAddress
from resolve.core.options import Options
from resolve.core.record import Record
from resolve.core.result import Result
from resolve.core.run import Run, top_above
from resolve.core.text import fix_surrogates
from resolve.filesystem import atomic_write
from resolve.runs.store import Runs, new_run_id

_SUBFOLDER = re.compile(r"((?!(\.\.?|\.git)/)[^/\0]+/)*", re.IGNORECASE)

# The fields of `Prepared` that describe this machine's files, of which the server knows nothing or has only a copy.
_OUR_OWN_FIELDS = ("prefix", "commit", "workdir", "holdout", "included", "ignored_guidance", "users_files", "proven")


class Checkout(Record):
    """This machine's side of a run on `server`: its first two events, as they would be if the run were local."""

    server: str
    started: events.RunStarted
    prepared: events.Prepared

    @classmethod
    def of(cls, runs: Runs, server: str, run: Run, repo: Path | None) -> "Checkout":
        """Returns the checkout from which this machine sent the run, or else the one `around` `repo`."""
        return cls.remembered(runs, run.id) or cls.around(runs, server, run, repo)

    @classmethod
    def remembered(cls, runs: Runs, run_id: str) -> "Checkout | None":
        """Returns the checkout from which this machine sent the run, if it did."""
        with suppress(OSError, ValidationError):
            return cls.model_validate_json(runs.home.checkout(run_id).read_bytes())
        return None

    @classmethod
    def around(cls, runs: Runs, server: str, run: Run, repo: Path | None) -> "Checkout":
        """Returns the checkout `repo`, or that of the current folder, for a run that began elsewhere."""
        prepared = run.newest(events.Prepared)
        if not prepared:
            raise UsageError(f"Run {run.id} has not changed any files", "See `resolve runs show`.")
        folder = _find_folder(runs, run.id, repo, prepared)
        address = ForgeAddress.parse(run.start.forge_url or "")
        started = events.RunStarted(
            task="",
            repo=fix_surrogates(str(folder)),
            options=Options(exclude=run.options.exclude),
            forge_url=address.url if address and not address.is_pull_request else None,
        )
        commit = _find_commit(runs, folder, run.start.verify_against or prepared.commit)
        return cls(server=server, started=started, prepared=prepared.model_copy(update={"commit": commit}))

    @property
    def folder(self) -> Path:
        return Path(self.started.repo)

    def start_warning(self, run: Run) -> str | None:
        """Returns a warning if a commit of the server's `run` would build on another commit than the run began with."""
        prepared = run.newest(events.Prepared)
        if not (prepared and prepared.commit and self.prepared.commit) or prepared.commit == self.prepared.commit:
            return None
        return (
            f"Your checkout lacks the commit {prepared.commit[:12]} that run {run.id} began with, so the patch builds "
            "on your HEAD. Any other difference between the two counts as uncommitted work. Fetch it to avoid that."
        )

    def remember(self, runs: Runs, run_id: str) -> None:
        """Saves this beside the run's results. It holds nothing that a person or a model wrote."""
        words = {"task": "", "issue": "", "set_aside": "", "earlier": (), "pictures": ()}
        options = Options(exclude=self.started.options.exclude, holdout=self.started.options.holdout)
        bare = self.model_copy(update={"started": self.started.model_copy(update={**words, "options": options})})
        runs.home.results(run_id).mkdir(exist_ok=True)
        atomic_write(runs.home.checkout(run_id), bare.model_dump_json().encode())

    def localize(self, event: events.Event) -> events.Event:
        """Returns the server's event with this machine's folder, commit and session in place of the server's."""
        ours = self.prepared
        match event:
            case events.RunStarted():
                names = ("repo", "origin", "session", "workspace", "forge_url", "verify_against", "job")
                changes = {name: getattr(self.started, name) for name in names}
                return event.model_copy(update={**changes, "server": self.server, "options": self._options(event)})
            case events.Resumed():
                return event.model_copy(update={"options": self._options(event)})
            case events.Prepared():
                if (event.base, event.carried) != (ours.base, ours.carried) or (
                    ours.holdout and event.holdout != ours.holdout
                ):
                    raise ServerError("The server works on other files than were sent")
                return event.model_copy(update={name: getattr(ours, name) for name in _OUR_OWN_FIELDS})
            case events.Applied():  # That was on the server's own folder.
                return event.model_copy(update={"repo": self.started.repo, "files": (), "applied": False})
            case events.RunFinished():
                return event.model_copy(update={"result": self._result(event.run_id, event.result)})
        return event

    def _options(self, event: events.RunStarted | events.Resumed) -> Options:
        ours = self.started.options
        return event.options.model_copy(update={"exclude": ours.exclude, "holdout": ours.holdout})

    def _result(self, run_id: str, result: Result) -> Result:
        ours = {name: getattr(self.started, name) for name in ("repo", "session", "workspace", "forge_url")}
        result = result.model_copy(update=ours)
        return result.replace(run_id=run_id, workdir=self.prepared.workdir, patch=None, applied=False, branch=None)


def _find_folder(runs: Runs, run_id: str, repo: Path | None, prepared: events.Prepared) -> Path:
    """Returns the folder of the checkout that stands for the one in which a run began."""
    inner = prepared.prefix + (f"{prepared.workdir}/" if prepared.workdir else "")
    if not (_SUBFOLDER.fullmatch(prepared.prefix) and _SUBFOLDER.fullmatch(inner)):
        raise ServerError(f"The server says that run {run_id} worked outside its repository")
    if repo and not inner:
        return repo
    here = repo or Path.cwd()
    top = top_above(here, runs.open_files(new_run_id(), here, Options())[1].workdir())
    folder = top / inner
    if os.path.isdir(folder) and folder.resolve() == top.resolve() / inner:
        return folder
    if not prepared.workdir and f"{here}/".endswith(f"/{inner}"):  # It is a copy of that folder alone.
        return here
    raise UsageError(f"Run {run_id} worked in {inner[:200]}, and {top} has no such folder", "Name one with --repo.")


def _find_commit(runs: Runs, folder: Path, wanted: str | None) -> str | None:
    """Returns the commit that the run began on if the checkout has it, and otherwise the one that is checked out."""
    for ref in (*([wanted] if wanted and wanted.isalnum() else []), "HEAD"):
        with suppress(ResolveError):
            return runs.backends.base_branch(folder, ref)[1]
    return None
