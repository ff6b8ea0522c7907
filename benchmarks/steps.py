"""What one step costs beyond its command and its model, on a small repository.

    python -m benchmarks.steps

The model answers at once. A step's cost is the time from the model's reply to the next request, less
what the command takes when `bash` runs it in the same image with nothing around it.
"""

import json
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from tests.support.model import FINISH, Request, Say, Script, call, sh
from tests.support.user import User

STEPS = 100
WORKLOADS: dict[str, tuple[Callable[[int], Say], bool]] = {
    "shell, no change": (lambda n: sh(f"echo {n}"), True),
    "shell, one file changed": (lambda n: sh(f"echo {n} > count.txt"), True),
    "read_file": (lambda n: call("read_file", path="count.txt", limit=n + 1), False),
    "edit_file": (lambda n: call("edit_file", path="count.txt", old_string=f"<{n}>", new_string=f"<{n + 1}>"), False),
}


def step_times(user: User, reply: Callable[[int], Say]) -> list[float]:
    gaps: list[float] = []

    def answer(request: Request) -> Say:
        gaps.append(request.waited)
        return reply(request.position) if request.position < STEPS else FINISH

    user.run(Script(solver=[answer]), "--quiet", "--max-rounds", "1")
    return gaps[1:]


def bare_command_time(user: User) -> float:
    image = json.loads(user.resolve("images", "list", "--json").stdout)["default"]
    loop = (
        f"a=$(date +%s%N); for n in $(seq {STEPS}); do bash -c 'echo 1' >/dev/null; done; echo $(($(date +%s%N) - a))"
    )
    nanoseconds = subprocess.check_output(["docker", "run", "--rm", "--network=none", image, "sh", "-c", loop])
    return int(nanoseconds) / STEPS / 1e9


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        user = User(Path(folder))
        user.commit({f"src/module_{n}.py": f"VALUE = {n}\n" for n in range(30)} | {"count.txt": "<0>\n"})
        user.resolve("images", "build")
        command = bare_command_time(user)
        print(f"{'step':28}{'median ms':>10}{'95th ms':>10}   (a bare command: {command * 1000:.1f} ms)")
        for name, (reply, has_command) in WORKLOADS.items():
            costs = [1000 * (gap - command * has_command) for gap in step_times(user, reply)]
            print(f"{name:28}{statistics.median(costs):10.1f}{statistics.quantiles(costs, n=20)[-1]:10.1f}")


if __name__ == "__main__":
    main()
