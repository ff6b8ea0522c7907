"""Says in the window's title what the workbench is doing, and decides when to ring the bell."""

from resolve.core.text import one_line
from resolve.tui.state import WorkbenchState

SAVE_TITLE, RESTORE_TITLE = "\x1b[22;2t", "\x1b[23;2t"
_BELL = "\a"


class Window:
    """Remembers what the terminal was last told."""

    def __init__(self) -> None:
        self._title, self._review, self._was_working = "", "", False

    def update(self, state: WorkbenchState) -> str:
        """Returns what to write to the terminal. The bell rings at a new request, and when a run ends by itself."""
        request, result = state.pending, state.result
        has_ended = self._was_working and not state.doing and result and result.status in ("done", "error")
        is_new_request = request and request.review != self._review
        self._review, self._was_working = request.review if request else "", bool(state.doing)
        text = _BELL if (has_ended or is_new_request) and not state.is_watching else ""
        if (title := _title(state)) != self._title:
            self._title = title
            text += f"\x1b]2;{title}\x1b\\"
        return text


def _title(state: WorkbenchState) -> str:
    result, status = state.result, ""
    if state.pending:
        status = "Needs your approval"
    elif state.doing or state.shell:
        status = "Working"
    elif result:
        status = (result.verdict or ("error" if result.status == "error" else "stopped")).capitalize()
    return " · ".join(filter(None, [status, one_line(state.place, 60), "resolve"]))
