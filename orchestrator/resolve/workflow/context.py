"""What the nodes work with. The graph's own state holds ids only."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Mapping, Sequence
from dataclasses import dataclass, field

from resolve.agent.budget import Budget
from resolve.agent.supervisor import Assess, Supervisor
from resolve.core import events
from resolve.core.enums import Phase
from resolve.core.extension import Extension
from resolve.core.journal import Journal
from resolve.core.ports import Checkpoints, Model, SandboxCopies
from resolve.core.role import Role
from resolve.core.run import Run
from resolve.gate.gate import Gate


@dataclass(frozen=True)
class Context:
    """`prepared` ends when the base and a sandbox are there. That work begins before the graph is imported.

    `settled` is set when an attempt passes. `floors` keep two attempts from speaking in one conversation at once.
    """

    journal: Journal
    roles: Mapping[str, Role]
    models: Mapping[str, Model]
    workspaces: SandboxCopies
    checkpoints: Checkpoints
    gate: Gate
    budget: Budget
    supervisor: Supervisor
    assess: Assess
    extensions: Sequence[Extension]
    prepared: Awaitable[None]
    settled: asyncio.Event = field(default_factory=asyncio.Event)
    floors: defaultdict[str, asyncio.Lock] = field(default_factory=lambda: defaultdict(asyncio.Lock))

    @property
    def run(self) -> Run:
        return self.journal.run

    def enter(self, phase: Phase, role: str) -> None:
        if self.run.phase != phase:
            self.journal.record(events.PhaseChanged(phase=phase), role=role)
