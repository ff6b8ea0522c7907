"""A sandbox is closed however its user ends."""

import asyncio
from pathlib import Path

import pytest

from resolve.core.errors import SandboxError
from resolve.runs.scratch_sandbox import ShieldedStart, scratch_sandbox


class SlowEngine:
    """Starts a sandbox, which is the engine itself, only when it is told to."""

    def __init__(self, failures=0):
        self.is_starting, self.may_finish = asyncio.Event(), asyncio.Event()
        self.running, self.failures = 0, failures

    async def start(self, *_, **__):
        self.is_starting.set()
        await self.may_finish.wait()
        if self.failures:
            self.failures -= 1
            raise SandboxError("It did not start")
        self.running += 1
        return self

    async def close(self):
        self.running -= 1


def test_a_sandbox_whose_user_is_cancelled_as_it_starts_is_closed():
    async def use(engine):
        async with scratch_sandbox(engine, "image", Path(), owner="run", role="role", writable=False):
            pytest.fail("The block must not run")

    async def scenario():
        engine = SlowEngine()
        user = asyncio.create_task(use(engine))
        await engine.is_starting.wait()
        user.cancel()
        done, _ = await asyncio.wait([user], timeout=0.01)
        assert not done
        engine.may_finish.set()
        await asyncio.wait([user])
        assert (user.cancelled(), engine.running) == (True, 0)

    asyncio.run(scenario())


def test_a_failed_start_is_tried_again_after_close():
    async def scenario():
        engine = SlowEngine(failures=1)
        engine.may_finish.set()
        sandbox = ShieldedStart(engine.start)
        with pytest.raises(SandboxError):
            await sandbox.get()
        await sandbox.close()
        assert (await sandbox.get(), engine.running) == (engine, 1)

    asyncio.run(scenario())
