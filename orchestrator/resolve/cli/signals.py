"""Lets a signal stop a run cleanly."""

import asyncio
import os
import signal
from collections.abc import Awaitable
from typing import TypeVar

T = TypeVar("T")


class Interruption:
    """Cancels work at the first signal. A second one ends the process, whose containers then stop by themselves."""

    def __init__(self) -> None:
        self.exit_code = 0

    def run(self, work: Awaitable[T]) -> T:
        """Runs `work` in a new event loop. A signal raises `CancelledError` in it, and sets `exit_code`."""
        return asyncio.run(self._run(work))

    async def _run(self, work: Awaitable[T]) -> T:
        task = asyncio.current_task()
        assert task
        numbers = [signal.SIGINT, signal.SIGTERM]
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # `nohup` has it ignored.
            numbers.append(signal.SIGHUP)
        for number in numbers:
            asyncio.get_running_loop().add_signal_handler(number, self._stop, task, number)
        return await work

    def _stop(self, task: "asyncio.Task[object]", number: int) -> None:
        if self.exit_code:
            if os.isatty(2):
                os.write(2, b"\x1b[?25h\n")  # The live view hid the cursor.
            os._exit(self.exit_code)
        self.exit_code = 128 + number
        task.cancel()
