"""Takes the step from its inputs to its exit code."""

import os
import signal
import subprocess
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from resolve.app import App
from resolve.core.errors import ResolveError, UsageError
from resolve.core.result import Result
from resolve.core.run import Run
from resolve.github_action.event import Event, NothingToDoError, project_url
from resolve.github_action.inputs import read_boolean, read_input
from resolve.github_action.jobs import command_for_event, command_for_inputs, require_fitting_event
from resolve.github_action.outcome import FILES, report
from resolve.github_action.runner import annotate, commands_stopped, set_outputs
from resolve.runs.deliver import branch_start


def main() -> int:
    folder = Path(tempfile.mkdtemp(prefix="resolve-", dir=os.environ["RUNNER_TEMP"]))
    app, result_file = App(), folder / FILES["result"]
    try:
        requires_pass = read_boolean("require-pass")
        _set_environment()
        command = _choose_command(app, folder)
    except NothingToDoError as reason:
        annotate("notice", str(reason))
        return 0
    except ResolveError as error:
        return _report_error(error, folder)
    _restore_cache(app)
    outputs = [f"--{name}={folder / file}" for name, file in FILES.items() if name != "result"]
    code = _run([*command, "--json", *outputs], result_file)
    result = _read_result(result_file, code)
    try:
        run = _load_run(app, result)
    except ResolveError as error:
        return _report_error(error, Path(tempfile.mkdtemp(dir=folder)))  # The run's files are about another commit.
    return report(result, code, run, folder, requires_pass)


def _report_error(error: ResolveError, folder: Path) -> int:
    result = Result(run_id=None, status="error", error=str(error), exit_code=error.exit_code)
    (folder / FILES["result"]).write_text(result.model_dump_json())
    return report(result, error.exit_code, None, folder, requires_pass=True)


def _set_environment() -> None:
    """Keeps the state outside the checkout, where it would join the change and a pull request could configure it."""
    default = Path(os.environ["RUNNER_TEMP"], "resolve-state")
    home = Path(os.environ.get("RESOLVE_HOME") or default).expanduser().resolve()
    if any(home.is_relative_to(Path(each).resolve()) for each in (os.environ["GITHUB_WORKSPACE"], read_input("path"))):
        raise UsageError("RESOLVE_HOME is inside the checkout", "Unset it, or name a folder under RUNNER_TEMP.")
    os.environ["RESOLVE_HOME"] = str(home)
    if token := read_input("token"):
        os.environ |= dict.fromkeys(("GH_TOKEN", "GITHUB_TOKEN"), token)


def _choose_command(app: App, folder: Path) -> list[str]:
    if sum(bool(read_input(name)) for name in ("job", "task", "base")) != 1:
        raise UsageError("The action needs exactly one of the inputs `job`, `task` and `base`", "Give one.")
    if not (job := read_input("job")):
        return command_for_inputs(folder)
    require_fitting_event(job, event := Event.read())
    with closing(app.forge(project_url())) as forge:
        if job != "cache":
            return command_for_event(job, event, forge, folder)
        from resolve.github_action.cache import fill_cache

        _restore_cache(app)
        set_outputs({"images": fill_cache(app.runs, forge, _cache_folder())})
        raise NothingToDoError("The cache is filled.")


def _cache_folder() -> Path:
    return Path(os.environ["RUNNER_TEMP"], "resolve-cache")


def _restore_cache(app: App) -> None:
    if not _cache_folder().is_dir():
        return
    from resolve.github_action.cache import restore_cache

    try:
        restore_cache(app.runs, _cache_folder())
    except (ResolveError, OSError, ValueError, LookupError) as error:
        annotate("warning", f"The job continues without some of the cache. {error}")


def _run(arguments: list[str], result_file: Path) -> int:
    command = [sys.executable, "-I", "-m", "resolve", *arguments]
    with result_file.open("wb") as stdout, commands_stopped():
        # The runner reads its two streams in no fixed order, so progress must share the one that has the markers.
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=stdout, stderr=sys.stdout)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda received, _: process.send_signal(received))
        code = process.wait()
    return 128 - code if code < 0 else code


def _read_result(path: Path, code: int) -> Result:
    try:
        return Result.model_validate_json(path.read_bytes())
    except ValueError:
        result = Result(run_id=None, status="error", exit_code=code)
        path.write_text(result.model_dump_json())
        return result


def _load_run(app: App, result: Result) -> Run | None:
    """Returns the run behind a verdict. Raises if a check's verdict is not about the event's commit."""
    if not (result.run_id and result.verdict):
        return None
    if read_input("job") and (event := Event.read()).name == "pull_request":
        # The branch can move before it is fetched, and GitHub's copy of a fork's branch can lag behind.
        run = app.runs.load(result.run_id)
        event.require_head(branch_start(run).commit)
        return run
    with suppress(ResolveError):  # A run on a server may not be stored here.
        return app.runs.load(result.run_id)
    return None
