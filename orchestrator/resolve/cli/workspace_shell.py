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
from resolve.sessions.terminal import attend


def sit_at(executor: LocalExecutor) -> Result:
    return asyncio.run(_sit_at(executor))


async def _sit_at(executor: LocalExecutor) -> Result:
    """A hang-up often comes as several signals, and none may cut the last checkpoint short."""
    work = asyncio.ensure_future(attend(executor, _relay, os.environ.get("TERM") or "xterm", _size(), say))
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, lambda: work.cancelling() or work.cancel())
    return await work


async def _relay(terminal: Terminal) -> None:
    resized = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGWINCH, resized.set)
    resized.set()  # a set-up may have taken minutes

    async def follow_size() -> None:
        while await resized.wait():
            resized.clear()
            await terminal.resize(*_size())

    with _raw():
        parts = [asyncio.ensure_future(each) for each in (_keys(terminal), _output(terminal), follow_size())]
        try:
            await asyncio.wait(parts, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for part in parts:
                part.cancel()
            await asyncio.gather(*parts, return_exceptions=True)


async def _keys(terminal: Terminal) -> None:
    loop = asyncio.get_running_loop()
    while True:
        loop.add_reader(0, (pressed := asyncio.Event()).set)
        try:
            await pressed.wait()
        finally:
            loop.remove_reader(0)
        if not (keys := os.read(0, 1 << 12)):
            return
        await terminal.write(keys)


async def _output(terminal: Terminal) -> None:
    """From a thread, so that a screen that has stalled holds up no checkpoint."""
    while data := await terminal.read():
        while data:
            data = data[await asyncio.to_thread(os.write, 1, data) :]


def _size() -> tuple[int, int]:
    with suppress(OSError):
        if all(size := os.get_terminal_size(1)):
            return size.columns, size.lines
    return 80, 24


@contextmanager
def _raw() -> Iterator[None]:
    before = termios.tcgetattr(0)
    tty.setraw(0, termios.TCSANOW)
    try:
        yield
    finally:
        with suppress(termios.error):  # after a hang-up
            termios.tcsetattr(0, termios.TCSANOW, before)
