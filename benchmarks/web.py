"""How long a run of 50,000 events takes to open in Chromium.

    python -m benchmarks.web

Each time is by the page's own clock, from a click or from a reload, which fetches every file again, until the newest
event is drawn. The run was killed, so nothing has been kept of it but its log.
"""

import os
import tempfile
import time
from pathlib import Path

from benchmarks.figures import median_and_range
from resolve.app import App
from resolve.core import events
from tests.support.browser import launched, signed_in, watched_page
from tests.support.histories import started, turn
from tests.support.service import Api, serving
from tests.support.user import User

EVENTS, REPEATS, NEWEST = 50_000, 5, "The newest event"
WATCH = f"""
window.drawn = (since) => new Promise((done) => new MutationObserver(() => {{
  if (document.querySelector(".event:last-child")?.textContent.includes("{NEWEST}"))
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - since)));
}}).observe(document, {{ childList: true, subtree: true }}));
window.opened = drawn(0);
"""
CLICK = "document.querySelector('.run').click(), drawn(performance.now())"


def fill() -> None:
    with App().runs.writing("0" * 12, started()) as (journal, _):
        while journal.run.last.seq < EVENTS:
            journal.record(*turn(f"solver.{journal.run.last.seq}", "make test\n" * 30) * 100)
        journal.record(events.Note(text=NEWEST))


def settle(api: Api) -> None:
    """Waits out the replay that the page asks for once it has drawn, to learn the changed files."""
    api.result("last")
    time.sleep(1)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        user = User(Path(folder))
        os.environ["RESOLVE_HOME"] = str(user.home)
        fill()
        with (
            serving(user, "--jobs", "0") as api,
            launched() as chromium,
            watched_page(chromium) as page,
            signed_in(page, api, "/runs/last"),
        ):
            page.add_init_script(WATCH)
            times: dict[str, list[float]] = {"reload": [], "from the list": []}
            for _ in range(REPEATS):
                settle(api)
                page.reload()
                times["reload"].append(page.evaluate("opened"))
                page.keyboard.press("u")
                page.locator(".run").wait_for()
                settle(api)
                times["from the list"].append(page.evaluate(CLICK))
            lines = page.locator(".event").count()
    for name, each in times.items():
        print(f"{name}: {median_and_range(each, 0)} ms")
    print(f"{lines} lines in the page; load average {os.getloadavg()[0]:.0f}")


if __name__ == "__main__":
    main()
