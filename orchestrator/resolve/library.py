"""The Python API. Import its names from `resolve` itself."""

import asyncio
import logging
import os
from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from contextlib import aclosing, suppress
from typing import Literal, TypedDict, Unpack

from resolve.app import App
from resolve.config.paths import folder_of
from resolve.core.enums import Kind
from resolve.core.errors import UsageError
from resolve.core.escaping import for_log
from resolve.core.events import Event, RunFinished
from resolve.core.result import Result
from resolve.core.text import fix_surrogates
from resolve.runs.apply_on_pass import Delivery
from resolve.runs.start import RunRequest, answer_without_model, start_run

_log = logging.getLogger("resolve")


def _spell_out_commands(record: logging.LogRecord) -> bool:
    """Keeps a file's name or a command's output in a message from steering whatever shows the caller's log."""
    record.msg, record.args = for_log(record.getMessage()), None
    return True


_log.addFilter(_spell_out_commands)


class RunOptions(TypedDict, total=False):
    """The keys of `resolve.toml`. One that is left out, or None, leaves the say to the configuration."""

    multi_agent: bool | None
    model: str | None
    planner_model: str | None
    solver_model: str | None
    evaluator_model: str | None
    fallback_model: str | None
    checks: Sequence[str] | None
    check_timeout: int | None
    guards: Sequence[str] | None
    detect_guard: bool | None
    suite_timeout: int | None
    holdout: str | os.PathLike[str] | None
    allow_test_changes: bool | None
    require_proof: bool | None
    attempts: int | None
    kind: Kind | None
    ask: Literal["never", "high", "medium"] | None
    review_plan: bool | None
    rules: Sequence[Mapping[str, str]] | None
    core: Sequence[str] | None
    tools_off: Sequence[str] | None
    fast_path: bool | None
    detectors: bool | None
    max_rounds: int | None
    auto_continue: int | None
    continue_prompt: str | None
    continue_if_passes: str | None
    continue_if_fails: str | None
    judge: bool | None
    judge_model: str | None
    chat_edit: bool | None
    auto_retries: int | None
    retry_wait: float | None
    recover_prompt: str | None
    max_steps: int | None
    max_tokens: int | None
    max_cost: float | None
    timeout: float | None
    exclude: Sequence[str] | None
    sandbox: Literal["docker", "bwrap"] | None
    image: str | None
    dockerfile: str | None
    setup: str | None
    setup_timeout: int | None
    install_changes: bool | None


def run(
    task: str,
    repo: str | os.PathLike[str] = ".",
    *,
    apply: bool = False,
    branch: str | None = None,
    server: str | None = None,
    on_event: Callable[[Event], object] | None = None,
    **options: Unpack[RunOptions],
) -> Result:
    """Do one run, and give its result however it ended. Raises a `ResolveError` only if it could not begin.

    Ctrl-C, or an exception from `on_event`, stops the run in good order and is then raised.
    """
    with suppress(RuntimeError):
        asyncio.get_running_loop()
        raise UsageError("`resolve.run` would block the running event loop", "Use `resolve.stream`, or a thread.")

    async def follow() -> Result:
        async with aclosing(stream(task, repo, apply=apply, branch=branch, server=server, **options)) as events:
            async for event in events:
                if on_event:
                    on_event(event)
        assert isinstance(event, RunFinished)
        return event.result

    return asyncio.run(follow())


async def stream(
    task: str,
    repo: str | os.PathLike[str] = ".",
    *,
    apply: bool = False,
    branch: str | None = None,
    server: str | None = None,
    **options: Unpack[RunOptions],
) -> AsyncGenerator[Event, None]:
    """Do one run, and give its events; the last is `run_finished`. Closing the stream early stops the run."""
    flags = {name: _plain(value) for name, value in options.items() if value is not None}
    task, folder = fix_surrogates(task).strip(), folder_of(os.fspath(repo), "`repo`")
    runs = await asyncio.to_thread(lambda: App().runs)
    request = RunRequest(task, folder, flags, source="The call", server=server)
    if answered := await asyncio.to_thread(answer_without_model, runs, request, _log.warning):
        for stored in answered.history:
            yield stored
        return
    from resolve.cleanup.clean import clean_after_run
    from resolve.runs.executor import Watcher

    executor = await asyncio.to_thread(start_run, runs, request, _log.warning)
    if branch is not None:
        executor.user_repository.check_branch(branch)
    loop, waiting = asyncio.get_running_loop(), asyncio.Queue[Event | None]()
    has_finished = False

    def on_delta(event: Event | None) -> None:
        nonlocal has_finished
        has_finished = has_finished or isinstance(event, RunFinished)
        loop.call_soon_threadsafe(waiting.put_nowait, event)

    work = asyncio.create_task(executor.execute(Watcher(on_delta, _log.info, _log.warning), Delivery(apply, branch)))
    work.add_done_callback(lambda _: on_delta(None))
    try:
        while event := await waiting.get():
            yield event
        work.result()
        await asyncio.to_thread(clean_after_run, executor)
    finally:
        if not (has_finished or work.cancelling()):  # a second cancellation would cut the clearing up short
            work.cancel()
        await asyncio.shield(asyncio.gather(work, return_exceptions=True))


def _plain(value: object) -> object:
    return os.fspath(value) if isinstance(value, os.PathLike) else value
