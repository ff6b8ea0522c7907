"""Starts Chromium, and drives it with Playwright."""

import os
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.support import programs
from tests.support.user import TOKEN, eventually


@contextmanager
def launched():
    """Starts Chromium and yields its address.

    Playwright's event loop would be in other tests' way, so each test connects to this one browser on its own.
    """
    program = programs.locate("chromium")
    assert program, "Chromium is missing. See docs/internals/testing.md."
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = [
            *("--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run"),
            *("--no-startup-window", "--disable-extensions", "--disable-component-update", "--no-proxy-server"),
            *("--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
            *("--remote-debugging-port=0", f"--user-data-dir={profile}"),
        ]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([program, *flags], process_group=0, **quiet) as process:
            try:
                port_file = Path(profile, "DevToolsActivePort")
                port, path = eventually(lambda: port_file.exists() and port_file.read_text().split())
                yield f"ws://127.0.0.1:{port}{path}"
            finally:
                os.killpg(process.pid, signal.SIGKILL)  # Debian's command is a script, and the browser its child


@contextmanager
def watched_page(address):
    """Yields a page, and fails afterwards if its console has an error.

    Chromium also logs HTTP errors, so a test that provokes one adds its status to `page.refusals`.
    """
    from playwright.sync_api import expect, sync_playwright  # slow to import, and every test process loads this file

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        context = playwright.chromium.connect_over_cdp(address).new_context(viewport={"width": 1280, "height": 800})
        errors = []
        context.set_default_timeout(60_000)
        context.on("console", lambda message: errors.append(message.text) if message.type == "error" else None)
        context.on("weberror", lambda event: errors.append(str(event.error)))
        page = context.new_page()
        page.refusals = set()
        try:
            yield page
        finally:
            context.close()
    unexpected = [error for error in errors if not any(f"status of {status}" in error for status in page.refusals)]
    assert not unexpected, unexpected


@contextmanager
def signed_in(page, api, path=None, token=TOKEN):
    """Signs in, and leaves the page before the server stops, since a failed request is an error in the console."""
    page.goto(f"{api.base_url}#token={token}")
    if path:
        page.goto(f"{api.base_url}#{path}")
    try:
        yield page
    finally:
        for open_page in page.context.pages:
            open_page.goto("about:blank")
