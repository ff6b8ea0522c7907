"""The route that gives a run's files to a client, which merges or commits them on its own machine."""

from fastapi import APIRouter, Response

from resolve.api.access import Reader
from resolve.api.routes.runs import text_response
from resolve.core import events
from resolve.core.errors import ConflictError, NotFoundError
from resolve.core.run import Run
from resolve.runs.store import Runs

_MEDIA_TYPE = "application/octet-stream"


def pack_routes(runs: Runs) -> APIRouter:
    router = APIRouter()

    @router.get("/{run_id}/packs/{checkpoint}", response_class=Response, responses=text_response(_MEDIA_TYPE))
    def get_pack(caller: Reader, run_id: str, checkpoint: str) -> Response:
        """Returns the run's `base`, or what a checkpoint of its work adds to that, for `resolve --server`.

        No secret in the files is masked, so this is only for whoever started the run, and for the scope `approve`.
        """
        run = runs.load(caller.find_run(run_id))
        caller.require_owner(run.start.started_by, f"run {run.id}", "Fetching its files")
        if checkpoint != "base" and checkpoint not in _checkpoints_of_work(run):
            raise NotFoundError(f"Run {run.id} has no checkpoint {checkpoint[:50]!r}")
        if not (run.newest(events.Prepared) and runs.has_checkpoints(run.id)):
            raise ConflictError(f"The server does not have the checkpoints of run {run.id}")
        checkpoints = runs.checkpoints(run.id)
        pack = checkpoints.pack_base() if checkpoint == "base" else checkpoints.pack(checkpoint)
        return Response(pack, media_type=_MEDIA_TYPE)

    return router


def _checkpoints_of_work(run: Run) -> set[str]:
    """Returns the states that the work went through. Held-out and included files are only ever in other trees."""
    kinds = (events.Checkpoint, events.StageEnded, events.PatchProposed)
    states = {event.checkpoint for event in run.history if isinstance(event, kinds) and event.checkpoint}
    return states | {run.first_checkpoint} if run.start.carried else states
