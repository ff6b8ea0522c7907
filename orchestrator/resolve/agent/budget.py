"""One budget for all roles."""

from collections.abc import Iterator
from contextlib import contextmanager

from resolve.core.run import Run


class Budget:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._under_way = 0

    def exhausted(self) -> str | None:
        """Why no further model call may start, if none may."""
        most = self._run.options.max_steps
        if self._run.spend.model_calls + self._under_way >= most:
            return f"The budget of {most} model calls ran out; raise --max-steps."
        return None

    @contextmanager
    def calling(self) -> Iterator[None]:
        """Counts a call from its start, so that turns side by side cannot overspend together."""
        self._under_way += 1
        try:
            yield
        finally:
            self._under_way -= 1
