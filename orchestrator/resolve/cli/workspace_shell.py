"""Joins the user's own terminal to one in a sandbox."""

import asyncio
import os
import signal
import termios
import tty
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from resolve.cli.io import say
from resolve.core.ports import Terminal
from resolve.core.result import Result
from resolve.runs.executor import LocalExecutor
from resolve.sessions.terminal import run_terminal


def run_shell(executor: LocalExecutor) -> Result:
    """Runs a terminal's run on this process's terminal, until the shell ends or the terminal is hung up."""
    return asyncio.run(_run_shell(executor))


async def _run_shell(executor: LocalExecutor) -> Result:
    term = os.environ.get("TERM") or "xterm"
    work = asyncio.ensure_future(run_terminal(executor, _relay, term, _terminal_size(), say))
    # A hang-up often comes as several signals, and none may cut the last checkpoint short.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, lambda: work.cancelling() or work.cancel())
    return await work


async def _relay(terminal: Terminal) -> None:
    resized = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGWINCH, resized.set)
    resized.set()  # The size may have changed during the set-up, which can take minutes.

    async def follow_size() -> None:
        while await resized.wait():
            resized.clear()
            await terminal.resize(*_terminal_size())

    with _raw_mode():
        loops = (_forward_keys(terminal), _forward_output(terminal), follow_size())
        tasks = [asyncio.ensure_future(loop) for loop in loops]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


async def _forward_keys(terminal: Terminal) -> None:
    loop = asyncio.get_running_loop()
    while True:
        pressed = asyncio.Event()
        loop.add_reader(0, pressed.set)
        try:
            await pressed.wait()
        finally:
            loop.remove_reader(0)
        keys = os.read(0, 1 << 12)
        if not keys:
            return
        await terminal.write(keys)


async def _forward_output(terminal: Terminal) -> None:
    """Writes the output from a thread, so that a screen that has stalled holds up no checkpoint."""
    while data := await terminal.read():
        while data:
            written = await asyncio.to_thread(os.write, 1, data)
            data = data[written:]


def _terminal_size() -> tuple[int, int]:
    with suppress(OSError):
        size = os.get_terminal_size(1)
        if size.columns and size.lines:
            return size.columns, size.lines
    return 80, 24


@contextmanager
def _raw_mode() -> Iterator[None]:
    before = termios.tcgetattr(0)
    tty.setraw(0, termios.TCSANOW)
    try:
        yield
    finally:
        with suppress(termios.error):  # This fails after a hang-up.
            termios.tcsetattr(0, termios.TCSANOW, before)
