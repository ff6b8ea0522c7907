"""What the parts of the gate that gather evidence work with."""

from dataclasses import dataclass

from resolve.core.journal import Journal
from resolve.core.ports import CheckpointComposer, SandboxCopies
from resolve.gate.check_runner import CheckRunner
from resolve.projects.reading import Readings


@dataclass(frozen=True)
class GateServices:
    journal: Journal
    copies: SandboxCopies
    checkpoints: CheckpointComposer
    readings: Readings
    runner: CheckRunner
