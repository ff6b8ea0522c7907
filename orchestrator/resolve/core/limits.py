"""What one sandbox may use."""

from pydantic import ConfigDict, Field

from resolve.core.record import Record


class Limits(Record):
    model_config = ConfigDict(extra="forbid")

    memory_mb: int = Field(4096, ge=64, description="Memory, `/tmp` included.")
    cpus: float = Field(4, ge=0.1, description="Processor time, in cores.")
    processes: int = Field(1024, ge=16, description="Processes and threads.")
    tmp_mb: int = Field(2048, ge=1, description="The size of `/tmp`.")
