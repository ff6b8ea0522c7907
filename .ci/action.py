"""Runs resolve once as the main step of `action.yml`, and hands the runner its outputs and summary."""

import json
import os
import secrets
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from resolve.core.escaping import for_log
from resolve.reports.markup import fenced

# GitHub drops a step's whole summary if it is over 1 MiB.
MAX_SUMMARY_BYTES = 1_000_000
FILES = {"patch": "change.patch", "report": "report.md", "junit": "junit.xml", "result": "result.json"}
VERDICT_CODES = (0, 1, 3)


class InputError(Exception):
    pass


def main() -> int:
    folder = Path(tempfile.mkdtemp(prefix="resolve-", dir=os.environ["RUNNER_TEMP"]))
    files = {name: folder / file for name, file in FILES.items()}
    try:
        requires_pass = read_boolean("require-pass")
        code = run(build_arguments(folder, files), state_folder(folder), files["result"])
    except InputError as error:
        requires_pass, code = True, 2
        files["result"].write_text(json.dumps({"run_id": None, "status": "error", "error": str(error), "exit_code": 2}))
    result = read_result(files["result"], code)
    verdict = result.get("verdict")
    facts = {"verdict": verdict, "proof": result.get("proof"), "exit-code": str(code), "run-id": result.get("run_id")}
    set_outputs(facts | {name: str(path) if has_content(path) else None for name, path in files.items()})
    problem = result.get("error") or f"resolve ended with exit code {code}. See the log."
    append("GITHUB_STEP_SUMMARY", build_summary(files["report"], problem))
    if not verdict or code not in VERDICT_CODES:
        annotate(problem)
        return code or 4
    if requires_pass and (code or verdict == "answered"):
        annotate(" ".join([f"The verdict is {verdict}.", *result["reasons"]]))
        return code or 1
    return 0


def read_input(name: str) -> str:
    return os.environ.get(f"INPUT_{name.upper().replace('-', '_')}", "").strip()


def read_lines(name: str) -> list[str]:
    return [line.strip() for line in read_input(name).split("\n") if line.strip()]


def read_boolean(name: str) -> bool:
    if read_input(name).lower() not in ("true", "false"):
        raise InputError(f"The input `{name}` is {read_input(name)!r}. Make it true or false.")
    return read_input(name).lower() == "true"


def build_arguments(folder: Path, files: dict[str, Path]) -> list[str]:
    """Returns the arguments. Values are joined to flags, and the task is in a file, so none passes for an option."""
    if bool(read_input("task")) == bool(read_input("base")):
        raise InputError("The action needs exactly one of the inputs `task` and `base`. Give a task, or a commit.")
    if read_input("base"):
        mode = ["verify", f"--base={read_input('base')}"]
    else:
        task = folder / "task.txt"
        task.write_bytes(os.fsencode(read_input("task")))
        mode = ["run", f"--task-file={task}"]
    model = [f"--model={read_input('model')}"] if read_input("model") and read_input("task") else []
    checks = [f"--check={check}" for check in read_lines("checks")]
    if read_input("fail-on"):
        mode.append(f"--fail-on={read_input('fail-on')}")
    outputs = [f"--{name}={files[name]}" for name in ("patch", "report", "junit")]
    return [*mode, *model, *checks, *read_lines("options"), f"--repo={read_input('path') or '.'}", "--json", *outputs]


def state_folder(folder: Path) -> Path:
    """Returns the folder for resolve's state, which must be outside the checkout.

    Inside, it would become part of the change, and a pull request could bring its own `config.toml`.
    """
    home = Path(os.environ.get("RESOLVE_HOME") or folder / "state").expanduser().resolve()
    checkouts = (os.environ["GITHUB_WORKSPACE"], read_input("path"))
    if any(home.is_relative_to(Path(checkout).resolve()) for checkout in checkouts):
        raise InputError("RESOLVE_HOME is inside the checkout. Unset it, or name a folder under RUNNER_TEMP.")
    return home


def run(arguments: list[str], home: Path, result: Path) -> int:
    command = [sys.executable, "-I", "-m", "resolve", *arguments]
    environment = os.environ | {"RESOLVE_HOME": str(home)}
    with result.open("wb") as stdout, commands_stopped():
        # The runner reads its two streams in no fixed order, so progress must share the one that has the markers.
        process = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=stdout, stderr=sys.stdout)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda received, _: process.send_signal(received))
        code = process.wait()
    return 128 - code if code < 0 else code


@contextmanager
def commands_stopped() -> Iterator[None]:
    """Stops the runner from obeying workflow commands that a task, a model or a test puts in the log."""
    token = secrets.token_hex(16)
    print(f"::stop-commands::{token}", flush=True)
    try:
        yield
    finally:
        print(f"\n::{token}::", flush=True)


def read_result(path: Path, code: int) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except ValueError:
        result = {"run_id": None, "status": "error", "error": None, "exit_code": code}
        path.write_text(json.dumps(result))
        return result


def has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def set_outputs(outputs: dict[str, str | None]) -> None:
    end = secrets.token_hex(16)
    append("GITHUB_OUTPUT", "".join(f"{name}<<{end}\n{value or ''}\n{end}\n" for name, value in outputs.items()))


def build_summary(report: Path, problem: str) -> str:
    """Returns the report, or else the problem. It is cut between lines, because half a line can undo an escape."""
    if has_content(report):
        text = report.read_bytes()
    else:
        text = f"## resolve gave no verdict\n\n{fenced(problem)}\n".encode(errors="replace")
    if len(text) > MAX_SUMMARY_BYTES:
        note = b"This report is cut short. The `report` output has all of it.\n\n"
        text = note + text[:MAX_SUMMARY_BYTES].rpartition(b"\n")[0] + b"\n"
    return text.decode(errors="replace")


def annotate(message: str) -> None:
    escaped = for_log(message[:2000]).replace("%", "%25").replace("\n", "%0A")
    sys.stdout.buffer.write(f"::error title=resolve::{escaped}\n".encode(errors="replace"))


def append(variable: str, text: str) -> None:
    with open(os.environ[variable], "a", encoding="utf-8", errors="replace") as file:
        file.write(text)


if __name__ == "__main__":
    sys.exit(main())
