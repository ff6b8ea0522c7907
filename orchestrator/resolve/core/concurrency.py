"""Runs long blocking work so that it cannot hold up a Ctrl-C, and stops tasks."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")


def in_daemon_thread(work: Callable[[], T]) -> "asyncio.Future[T]":
    """Runs `work` as `asyncio.to_thread` does, except that the process can exit without waiting for it."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(outcome)


async def cancel_and_wait(task: "asyncio.Task[Any]") -> None:
    """Cancels a task, and waits until it has ended, however it ends."""
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)
