"""Has a worker answer a question. The server, which has the files and the chat's lock, stores what it reports."""

import os
from pathlib import Path

from resolve.chat.answering import ChatDependencies
from resolve.chat.exchange import OnExchange, QuestionJob, conduct_exchange
from resolve.chat.files import VisibleFiles
from resolve.chat.records import ChatExchange
from resolve.config.load import resolve_options
from resolve.core.errors import ResolveError
from resolve.runs.quotas import Quota
from resolve.runs.store import Runs
from resolve.runs.worker_calls import TakenCall, WorkerLostError, call_worker

ANSWER_QUESTION = "answer_question"


def ask_worker(runs: Runs, job: QuestionJob, folder: Path | None, files: VisibleFiles, on_exchange: OnExchange) -> None:
    """Does what `conduct_exchange` does, on a worker. If that has `folder` too, the configuration there counts."""
    masker = runs.masker()  # The worker does not know the server's own secrets.
    masker.exempt_path_names(files.paths)
    inputs = {
        "job": job.model_copy(update={"question": masker.masked(job.question)}).model_dump_json().encode(),
        "folder": os.fsencode(folder or ""),
        "files": files.checkpoints.pack_base(),
    }
    latest: ChatExchange | None = None

    def pass_on(output: str) -> None:
        nonlocal latest
        latest = ChatExchange.model_validate_json(output)
        on_exchange(latest)

    try:
        call_worker(runs, ANSWER_QUESTION, inputs, pass_on, (job.options.model or "").partition("/")[0])
    except ResolveError as error:
        if latest and latest.status == "running":
            status = "interrupted" if isinstance(error, WorkerLostError) else "error"
            on_exchange(latest.model_copy(update={"status": status, "error": str(error)}))
        raise


async def answer_for_server(call: TakenCall) -> None:
    """The worker's side of `ask_worker`."""
    runs, job = call.runs, QuestionJob.model_validate_json(call.input("job"))
    if not job.options.model:  # A server that holds no key names none, so this machine's default counts.
        options = job.options.model_copy(update={"model": resolve_options(None, {}).model})
        job = job.model_copy(update={"options": options})
    named_folder = os.fsdecode(call.input("folder"))
    folder = Path(named_folder) if os.path.isdir(named_folder) else None
    dependencies = ChatDependencies.build(runs, folder, job.options, Quota.of_person(runs, job.person))
    try:
        checkpoints = runs.backends.checkpoints(runs.home.work(call.key), job.options.exclude)
        checkpoint, _ = checkpoints.unpack_base(call.input("files"))
        files = VisibleFiles(checkpoints, checkpoint)
        await conduct_exchange(job, files, call.key, dependencies, call.report, lambda _: None)
    finally:
        await dependencies.close()
