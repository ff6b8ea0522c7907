"""The route that follows up any run with another message."""

from fastapi import APIRouter

from resolve.api.access import Submitter
from resolve.api.follow_up import send_follow_up
from resolve.api.routes.sessions import NewMessage
from resolve.runs.store import Runs
from resolve.sessions.records import SessionMessage


def follow_up_routes(runs: Runs) -> APIRouter:
    router = APIRouter()

    @router.post("/{run_id}/follow-up", status_code=202)
    def follow_up(caller: Submitter, run_id: str, message: NewMessage) -> SessionMessage:
        """Queues another message in the run's conversation, whose id is `result.session`.

        The new run keeps this one's options, except for those that the message gives. Its patch and its verdict are
        about all the work that has not been applied yet.
        """
        return send_follow_up(caller, runs.load(caller.find_own_run(run_id)), message.task, message)

    return router
