"""Runs a solver's turn with real HTTP and SQLite, and no sandbox."""

import asyncio

from resolve.adapters.store.event_log import SqlStore
from resolve.adapters.store.sqlite import SqliteDatabase
from resolve.agent.budget import Budget
from resolve.agent.loop import Turn
from resolve.agent.supervisor import Supervisor
from resolve.core import events
from resolve.core.journal import Journal
from resolve.core.options import Options
from resolve.core.role import Role
from resolve.core.run import Run
from resolve.core.tool import Arguments, Tool
from resolve.tools.registry import TOOLS


class Echo(Arguments):
    text: str
    times: int = 1


async def echo(_, arguments):
    return events.ToolResult(output=arguments.text * arguments.times)


class Solver:
    """A solver whose every `take` continues from what is stored, as a resumed run does."""

    def __init__(self, folder):
        self._store = SqlStore(SqliteDatabase(folder / "db"))
        start = events.RunStarted(task="", repo="", options=Options())
        opening = events.Message(speaker="system", text="Work."), events.Message(speaker="user", text="The task.")
        journal = Journal.begin(self._store, "r", start, lambda _: None)
        journal.record(events.Prepared(base="c", prefix="", commit=None, image="", left_out=()))
        journal.record(events.TurnStarted(job="j", checkpoint="c"), *opening, role="solver", conversation="s")

    @property
    def events(self):
        return self._store.events("r")

    @property
    def spend(self):
        return Run.fold(self.events).spend

    def take(self, *models, **options):
        journal = Journal(self._store, Run.fold(self.events), lambda _: None)
        journal.record(events.Resumed(options=Options(**options)))
        return asyncio.run(_turn(journal, models))


async def _turn(journal, models):
    tools = {"echo": Tool("echo", "", Echo, echo), "finish": TOOLS["finish"]}
    role = Role(name="solver", prompt="", tools=tuple(tools), access="read")
    try:
        turn = Turn(
            log=journal,
            role=role,
            conversation=journal.run.conversations["s"],
            models=models,
            tools=tools,
            sandbox_copy=None,
            checkpoints=None,
            budget=Budget(journal.run.options, lambda: journal.run.spend),
            supervisor=Supervisor(journal.run, None, None),
        )
        return await turn.take()
    finally:
        await asyncio.gather(*(model.close() for model in models))


def in_order(*replies):
    """Returns a script that gives the replies in order, even when compaction changes the conversation's length."""
    waiting = iter(replies)
    return [lambda _: next(waiting)]
