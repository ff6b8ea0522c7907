"""Holds the dependencies of the graph's nodes. The graph's own state holds only ids."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from resolve.agent.budget import Budget
from resolve.agent.supervisor import Assess, Supervisor
from resolve.core import events
from resolve.core.enums import Phase
from resolve.core.extension import Extension
from resolve.core.files import Files
from resolve.core.journal import Journal
from resolve.core.ports import CheckpointComposer, Model, SandboxCopies
from resolve.core.role import Role
from resolve.core.run import Run
from resolve.core.storage import EventStore
from resolve.knowledge.guidance import Guidance

if TYPE_CHECKING:
    from resolve.gate.gate import Gate


@dataclass(frozen=True, kw_only=True)
class Context:
    """Everything that the nodes of one run work with.

    `prepared` completes when the base and a sandbox are ready. That work starts before the graph is imported.
    `attempt_passed` is set when one attempt passes, which stops the others. `conversation_locks` keep two attempts from
    using one conversation at the same time. `store` has the logs of a session's earlier runs.
    """

    journal: Journal
    store: EventStore
    roles: Mapping[str, Role]
    models: Mapping[str, Model]
    sandbox_copies: SandboxCopies
    checkpoints: CheckpointComposer
    gate: "Gate"
    budget: Budget
    supervisor: Supervisor
    assess: Assess
    extensions: Sequence[Extension]
    prepared: Awaitable[None]
    attempt_passed: asyncio.Event = field(default_factory=asyncio.Event)
    conversation_locks: defaultdict[str, asyncio.Lock] = field(default_factory=lambda: defaultdict(asyncio.Lock))

    @property
    def run(self) -> Run:
        return self.journal.run

    @cached_property
    def guidance(self) -> Guidance:
        """The guidance as it was when the run began, so that a patch cannot rewrite what its evaluator is told."""
        prepared = self.run.newest(events.Prepared)
        sources = filter(None, [self.run.base, prepared.ignored_guidance if prepared else None])
        return Guidance(*(Files(self.checkpoints, checkpoint) for checkpoint in sources))

    def enter_phase(self, phase: Phase, role: str) -> None:
        if self.run.phase != phase:
            self.journal.record(events.PhaseChanged(phase=phase), role=role)
