"""What a hook is told."""

import re
from dataclasses import dataclass

from resolve.core.events import RunFinished
from resolve.core.hook import Moment
from resolve.core.text import cut

_MOST_OF_TASK = 120
# Chat services read <…> as a mention or a link, and a zero-width space stops them from reading the rest as one.
_DEFUSED = {"<": "\u2039", ">": "\u203a", "@": "@\u200b", "](": "]\u200b(", "://": ":\u200b//"}


@dataclass(frozen=True)
class Notice:
    ending: RunFinished

    @property
    def moment(self) -> Moment:
        return "waiting" if self.ending.result.status == "waiting" else "finished"

    @property
    def id(self) -> str:
        """A run can end more than once, if it is resumed."""
        return f"{self.ending.run_id}-{self.ending.seq}"

    @property
    def text(self) -> str:
        """One line that mentions nobody and links to nothing."""
        result = self.ending.result
        outcome = result.verdict if result.status == "done" else result.status
        task = "".join(each if each.isprintable() else " " for each in result.task.strip().partition("\n")[0][:500])
        task = re.sub("|".join(map(re.escape, _DEFUSED)), lambda found: _DEFUSED[found[0]], cut(task, _MOST_OF_TASK))
        return f"resolve run {result.run_id}, {outcome}: {task}"

    @property
    def variables(self) -> dict[str, str]:
        result = self.ending.result
        return {
            "RESOLVE_EVENT": self.moment,
            "RESOLVE_RUN_ID": result.run_id or "",
            "RESOLVE_STATUS": result.status,
            "RESOLVE_VERDICT": result.verdict or "",
            "RESOLVE_REPO": result.repo,
            "RESOLVE_PATCH": result.patch or "",
            "RESOLVE_TEXT": self.text,
        }
