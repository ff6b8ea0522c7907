"""The program's own costs beside mini-swe-agent's. Exits 1 if a ratio is over its target. It needs Linux.

    python -m benchmarks.overhead --mini PATH

Both agents run the same commands in the same image, for a model that answers at once. They take turns, and each
figure is a median. Memory is that of the agent's own process.
"""

import argparse
import compileall
import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import resolve
from benchmarks import mini
from benchmarks.billing import billed_strictly, prompt_of
from benchmarks.figures import median_and_range
from benchmarks.growth import peak_memory
from tests.support.model import FINISH, Raw, Request, Say, Script, call, delta, sh, stream
from tests.support.user import MENDED, PYTEST, TASK, User

MEND = "sed -i 's/return w + h/return w * h/' shapes.py"
WORKLOADS = {
    "30 steps": [f"echo {n}" for n in range(28)] + [MEND, PYTEST],
    "200 steps": [f"echo {n}" for n in range(200)] + [MEND],
    "long outputs": [f"seq {n * 10_000} 9999999 | head -c 20000" for n in range(1, 51)] + [MEND],
    "200 MB of output": ["head -c 200000000 /dev/zero | tr '\\0' y", MEND],
}


class TimedScript(Script):
    """Notes when each request comes, counts four bytes as a token, and streams only if it is asked to."""

    def __init__(self, **steps: Any) -> None:
        super().__init__(**steps)
        self.arrivals: list[float] = []

    def answer(self, body: dict, headers: dict, waited: float) -> Raw:
        self.arrivals.append(time.monotonic())
        self._tokens = int(headers.get("Content-Length") or headers["content-length"]) // 4
        return super().answer(body, headers, waited)

    def streamed(self, reply: Say, stem: str, body: dict) -> Raw:
        calls = [
            {"index": n, "id": f"{stem}_{n}", "type": "function", "function": {"name": name, "arguments": arguments}}
            for n, (name, arguments) in enumerate(reply.calls)
        ]
        message = {"role": "assistant", "content": reply.text, "tool_calls": calls}
        finish = "tool_calls" if calls else "stop"
        usage = {"prompt_tokens": self._tokens, "completion_tokens": 10, "total_tokens": self._tokens + 10}
        if body.get("stream"):
            return stream(delta(**message), delta(finish), {"choices": [], "usage": usage}, "[DONE]")
        choice = {"index": 0, "message": message, "finish_reason": finish}
        return Raw(200, json.dumps({"id": stem, "model": "scripted", "choices": [choice], "usage": usage}).encode())


def in_order(*replies: Say) -> list[Callable[[Request], Say]]:
    """Returns a role's script that keeps its place even if the agent shortens the conversation."""
    remaining = iter(replies)
    return [lambda _: next(remaining, replies[-1])]


@dataclass(frozen=True)
class Run:
    seconds_to_first_request: float
    seconds: float
    step_ms: float
    memory_mb: float
    requests: list[Request]

    @property
    def billed_kb(self) -> float:
        return sum(billed_strictly([prompt_of(request.body) for request in self.requests])) / 1e3


@dataclass(frozen=True)
class Figure:
    name: str
    workload: str
    attribute: str
    target: float

    def values(self, runs: dict[str, list[Run]]) -> list[float]:
        return [getattr(run, self.attribute) for run in runs[self.workload]]


FIGURES = (
    Figure("Time to the first model request, s", "30 steps", "seconds_to_first_request", 0.28),
    Figure("A 30-step task, start to exit, s", "30 steps", "seconds", 0.33),
    Figure("One step, ms", "200 steps", "step_ms", 0.09),
    Figure("Peak memory, MB", "200 steps", "memory_mb", 0.31),
    Figure("Billed input over 50 long outputs, kB", "long outputs", "billed_kb", 0.6),
    Figure("Peak memory with 200 MB of output, MB", "200 MB of output", "memory_mb", 0.12),
)


def measure(user: User, command: list[str], script: TimedScript, working_role: str) -> Run:
    log, memory = user.root / "output.log", 0.0
    with script, log.open("wb") as output:
        environment, began = user.environment(script), time.monotonic()
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        with subprocess.Popen(command, cwd=user.repo, env=environment, **streams) as process:
            while process.poll() is None:
                memory = peak_memory(process.pid) or memory
                time.sleep(0.02)
        seconds = time.monotonic() - began
    if process.returncode:
        sys.exit(f"{log.read_text(errors='replace')[-2000:]}\nThe agent exited with {process.returncode}.")
    steps = [at for at, request in zip(script.arrivals, script.requests, strict=True) if request.role == working_role]
    step_ms = 1000 * (steps[-1] - steps[0]) / (len(steps) - 1)
    return Run(script.arrivals[0] - began, seconds, step_ms, memory, script.requests)


def measure_resolve(user: User, commands: Sequence[str], image: str) -> Run:
    script = TimedScript(solver=in_order(*map(sh, commands), FINISH), other=[Say("Nothing to add.")])
    options = ["--multi-agent", "--image", image, "--check", PYTEST, "--max-steps", "1000"]
    return measure(user, [*user.program, *options, TASK], script, "solver")


def measure_mini(user: User, commands: Sequence[str], image: str, program: str) -> Run:
    script = TimedScript(other=in_order(*(call("bash", command=each) for each in [*commands, mini.SUBMIT])))
    agent = mini.Mini(program=program, image=image, repo=user.repo, owner=(os.getuid(), os.getgid()), folder=user.home)
    user.variables = agent.variables
    with agent.command(TASK, "openai/scripted", script.url) as command:
        run = measure(user, command, script, "other")
    assert (user.repo / "shapes.py").read_text() == MENDED, "mini-swe-agent's commands did not run"
    return run


def new_user(parent: str) -> User:
    user = User(Path(tempfile.mkdtemp(dir=parent)))
    user.fresh = True
    user.commit()
    return user


def print_table(ours: dict[str, list[Run]], theirs: dict[str, list[Run]]) -> bool:
    """Returns whether every target is met."""
    print(f"{'':40}{'resolve':>32}{'mini':>32}{'ratio':>8}{'target':>8}")
    met = []
    for figure in FIGURES:
        our, their = figure.values(ours), figure.values(theirs)
        ratio = statistics.median(our) / statistics.median(their)
        met.append(ratio <= figure.target)
        remark = "" if met[-1] else "  missed"
        both = f"{median_and_range(our):>32}{median_and_range(their):>32}"
        print(f"{figure.name:40}{both}{ratio:8.2f}{figure.target:8.2f}{remark}")
    return all(met)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--mini", required=True, type=mini.find_program, metavar="PATH", help=mini.HELP)
    parser.add_argument("--runs", type=int, choices=range(1, 16), default=3, metavar="N", help="runs of each (3)")
    arguments = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the container is removed
    compileall.compile_dir(Path(resolve.__file__).parent, quiet=2)  # pip has done this for mini-swe-agent
    ours: dict[str, list[Run]] = {name: [] for name in WORKLOADS}
    theirs: dict[str, list[Run]] = {name: [] for name in WORKLOADS}
    with tempfile.TemporaryDirectory() as folder:
        user = new_user(folder)
        user.resolve("images", "build")
        image = user.resolve("images", "list", "--json").json["default"]
        for _ in range(arguments.runs):
            for name, commands in WORKLOADS.items():
                print(f"Measuring: {name}", file=sys.stderr)
                ours[name].append(measure_resolve(new_user(folder), commands, image))
                theirs[name].append(measure_mini(new_user(folder), commands, image, arguments.mini))
    return 0 if print_table(ours, theirs) else 1


if __name__ == "__main__":
    sys.exit(main())
