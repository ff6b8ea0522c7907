"""Tries each stated limit at its size and just beyond, and input that has no end. Exits 1 if one is not kept.

    python -m benchmarks.limits [--heavy] [--seconds N] [WORD ...]

Each trial starts the real program on bubblewrap, with a scripted model, under a cap on memory and time. The peak is
that of its largest process. A traceback fails a trial, and so does a cap that is hit. Needs Linux.
"""

import argparse
import json
import os
import random
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import tomlkit

from tests.support.files import write
from tests.support.formats import AnthropicScript
from tests.support.mcp_mock import table
from tests.support.model import FINISH, KEY, Raw, Request, Say, Script, call, delta, sh, stream
from tests.support.service import JOB, serving
from tests.support.user import MEND, QUICK, Done, User

KIB, MIB, GIB = 1 << 10, 1 << 20, 1 << 30
MEMORY_CAP = 2 * GIB  # of each process's data. Not of its address space, which threads reserve and never use.
# A small parent, because a process starts with the peak of the one that it was forked from.
CAPPED = """
import os, resource, signal, sys
peaks, memory, seconds, *command = sys.argv[1:]
if not (child := os.fork()):
    resource.setrlimit(resource.RLIMIT_DATA, (int(memory), int(memory)))
    os.execv(command[0], command)
signal.signal(signal.SIGINT, lambda *_: os.kill(child, signal.SIGINT))
signal.signal(signal.SIGALRM, lambda *_: os.kill(child, signal.SIGKILL))
signal.alarm(int(seconds))
_, status, usage = os.wait4(child, 0)
code = os.waitstatus_to_exitcode(status)
with open(peaks, "a") as file:
    print(usage.ru_maxrss, code, file=file)
sys.exit(code)
"""

Attempt = Callable[[User, int], bool]
"""Whether input of that size was taken whole. It asserts that input which was not met the end that the docs state."""


class Trial(NamedTuple):
    name: str
    attempt: Attempt
    size: int
    is_within: bool
    is_heavy: bool = False


TRIALS: list[Trial] = []


def limit(name: str, most: int, step: int = 1, heavy: tuple[bool, ...] = ()) -> Callable[[Attempt], Attempt]:
    """`heavy` holds True if the trial within the limit takes minutes, and False if the one beyond it does."""

    def add(attempt: Attempt) -> Attempt:
        for size, is_within in ((most, True), (most + step, False)):
            TRIALS.append(Trial(name, attempt, size, is_within, is_within in heavy))
        return attempt

    return add


def flood(name: str, size: int) -> Callable[[Attempt], Attempt]:
    def add(attempt: Attempt) -> Attempt:
        TRIALS.append(Trial(name, attempt, size, is_within=False))
        return attempt

    return add


def is_taken(done: Done, *refusal: str, code: int = 2) -> bool:
    is_refused = done.code == code and all(each in done.stderr + done.stdout for each in refusal)
    assert not done.code or is_refused, f"{done.stderr} Exit code {done.code}."
    return not done.code


def mend(user: User, *steps: Say, options: tuple[str, ...] = ()) -> tuple[Done, Script]:
    script = Script(solver=[*steps, MEND, FINISH])
    return user.run(script, *QUICK, *options), script


def told(user: User, step: Say) -> str:
    done, script = mend(user, step)
    assert is_taken(done)
    return script.told("solver", 0)


def is_prompted(user: User, text: str) -> bool:
    done, script = mend(user)
    assert is_taken(done)
    return text in script.requests[0].text


def is_in_patch(user: User, command: str) -> bool:
    done, _ = mend(user, sh(command, timeout=600), options=("--max-rounds", "1"))
    assert done.ending == ((1, "unverified") if done.json["left_out"] else (0, "pass")), done.stderr
    assert all(each["why"] == "too large" for each in done.json["left_out"])
    assert (len(done.json["files"]) == 1) == bool(done.json["left_out"])
    return not done.json["left_out"]


def sparse(path: Path, size: int) -> None:
    path.touch()
    os.truncate(path, size)


# What a user gives


@limit("task file, bytes", MIB)
def task_file(user: User, size: int) -> bool:
    write(user.root, {"task": "Mend it. ".ljust(size, "x")})
    with Script(solver=[MEND, FINISH]) as script:
        return is_taken(user.resolve(*QUICK, "--task-file", user.root / "task", script=script), "over 1 MiB")


@limit("configuration file, bytes", MIB)
def configuration(user: User, size: int) -> bool:
    write(user.repo, {"resolve.toml": "#" * size})
    return is_taken(user.resolve("1 + 1"), "over 1 MiB")


@limit("attempts", 16)
def attempts(user: User, size: int) -> bool:
    return is_taken(mend(user, options=("--attempts", str(size)))[0], "16")


@limit("--max-steps 3, model calls", 3)
def steps(user: User, size: int) -> bool:
    done, script = mend(user, *(sh(f"echo {n}") for n in range(size - 2)), options=("--max-steps", "3"))
    assert len(script.requests) == 3
    return is_taken(done, "blocked", code=3)


@limit("hook's timeout, seconds", 600)
def hook(user: User, size: int) -> bool:
    user.configure(f'[[hooks]]\ncommand = "true"\ntimeout = {size}')
    return is_taken(user.resolve("1 + 1"), "600")


@limit("fast path: task, characters", 500)
def question(user: User, size: int) -> bool:
    return is_taken(user.resolve("1 + ".ljust(size, "1")), "model")


@limit("fast path: number, bits", 10_000)
def number(user: User, size: int) -> bool:
    return is_taken(user.resolve(f"2 ** {size - 1}"), "model")


@limit("learning, characters", 500)
def learning(user: User, size: int) -> bool:
    return is_taken(user.resolve("learnings", "add", "--kind", "gotcha", "x" * size), "500")


@limit("MEMORY.md, characters", 8000)
def memory(user: User, size: int) -> bool:
    write(user.home, {"MEMORY.md": "x" * size})
    return is_prompted(user, "x" * size)


@limit("AGENTS.md, characters", 16_000)
def guidance(user: User, size: int) -> bool:
    user.commit({"AGENTS.md": "x" * size})
    return is_prompted(user, "x" * size)


@limit("issue, characters", 60_000)
def issue(user: User, size: int) -> bool:
    write(user.root, {"issue": (text := "Title\n".ljust(size, "x"))})
    assert is_taken(user.resolve("workspaces", "new", "w", "--issue", user.root / "issue"))
    return is_taken(done := user.resolve("workspaces", "show", "w", "--json")) and text[6:] in done.stdout


@limit("MCP tools of a role", 100)
def mcp_tools(user: User, size: int) -> bool:
    user.configure(tomlkit.dumps({"mcp_servers": {"s": table(tools=[f"t{n}" for n in range(size)])}}))
    done, script = mend(user)
    offered = sum(each["function"]["name"].startswith("mcp_s_") for each in script.requests[0].body["tools"])
    assert is_taken(done)
    assert offered == 100
    return "left out" not in done.stderr


# Skills


def are_copied(user: User, sizes: dict[str, int]) -> bool:
    """`sizes` are those of the files beside each `SKILL.md`."""
    heads = {f"{name.partition('/')[0]}/SKILL.md": "---\ndescription: A skill\n---\n" for name in sizes}
    write(folder := user.root / "skills", heads | {name: "x" * size for name, size in sizes.items()})
    user.variables["RESOLVE_SKILLS_DIR"] = str(folder)
    done, script = mend(user, sh("find .resolve-skills -name 'part*' | wc -l"))
    is_whole = int(script.told("solver", 0)) == len(sizes)
    assert is_taken(done)
    assert is_whole != ("lacks files" in done.stderr)
    return is_whole


@limit("skill: file, bytes", 2 * MIB)
def skill_file(user: User, size: int) -> bool:
    return are_copied(user, {"a/part": size})


@limit("skill: files", 500)
def skill_files(user: User, size: int) -> bool:
    return are_copied(user, {f"a/part{n}": 1 for n in range(size)})


@limit("skill: bytes", 10 * MIB)
def skill(user: User, size: int) -> bool:
    return are_copied(user, {f"a/part{n}": MIB for n in range(10)} | {"a/part": size - 10 * MIB})


@limit("skill: all, MiB", 49, step=2)
def skills(user: User, size: int) -> bool:
    return are_copied(user, {f"s{n // 10}/part{n}": MIB for n in range(size)})


# Repositories and patches


@limit("user's file, bytes", 256 * MIB)
def users_file(user: User, size: int) -> bool:
    sparse(user.repo / "large", size)
    return is_taken(mend(user)[0], "256 MiB", "--exclude")


@limit("repository, MiB", 8191, step=2, heavy=(True,))
def repository_bytes(user: User, size: int) -> bool:
    for start in range(0, size, 256):
        sparse(user.repo / f"large{start}", min(size - start, 256) * MIB)
    return is_taken(mend(user)[0], "8 GiB", "--exclude")


@limit("repository, files", 500_000, heavy=(True, False))
def repository_files(user: User, size: int) -> bool:
    for n in range(size - 2):
        (folder := user.repo / f"d{n // 1000}").mkdir(exist_ok=True)
        (folder / str(n)).touch()
    return is_taken(mend(user)[0], "500,000 files", "--exclude")


@limit("model's file, bytes", 256 * MIB)
def models_file(user: User, size: int) -> bool:
    return is_in_patch(user, f"truncate -s {size} large")


@limit("patch, new files", 20_000, heavy=(True,))
def patch_files(user: User, size: int) -> bool:
    return is_in_patch(user, f"mkdir made && cd made && seq {size} | xargs touch")


@limit("patch, MiB", 510, step=3, heavy=(True,))
def patch_bytes(user: User, size: int) -> bool:
    return is_in_patch(user, f"mkdir made && cd made && truncate -s {size // 3}M a b c")


@flood("model's file of text, bytes that no diff shows", 100 * MIB)
def models_text(user: User, size: int) -> bool:
    done, script = mend(user, sh(f"yes 'a line of some forty characters, or so' | head -c {size} >large"))
    return not is_taken(done) or len(script.requests[-1].text) > MIB


# Tools and the sandbox


@limit("shell: output, characters", 8000)
def output(user: User, size: int) -> bool:
    return "cut ...]" not in told(user, sh(f"head -c {size} /dev/zero | tr '\\0' x"))


@flood("shell: output with no end, seconds", 2)
def endless_output(user: User, size: int) -> bool:
    said = told(user, sh("cat /dev/zero", timeout=size))
    return len(said) > 8200 or "Timed out" not in said


@limit("read_file: bytes", 32 * MIB)
def read_bytes(user: User, size: int) -> bool:
    write(user.repo, {"large": b"caf\xe9\n" * (size // 5) + b"\n" * (size % 5)})
    said = told(user, call("read_file", path="large"))
    assert "café" in said or "32 MiB" in said, said[:200]
    return "café" in said


@limit("read_file: lines", 2000)
def read_lines(user: User, size: int) -> bool:
    write(user.repo, {"long": "x\n" * (size - 1) + "last\n"})
    return "last" in told(user, call("read_file", path="long"))


@limit("read_file: characters", 59_900, step=200)
def read_characters(user: User, size: int) -> bool:
    write(user.repo, {"wide": "x" * size})
    return "x" * size in told(user, call("read_file", path="wide"))


@flood("grep: matches", 1_000_000)
def matches(user: User, size: int) -> bool:
    write(user.repo, {"long": "needle\n" * size})
    return not 7000 < len(told(user, call("grep", pattern="needle"))) < 8300


@limit("tmp_mb = 8, bytes", 8 * MIB)
def scratch(user: User, size: int) -> bool:
    user.configure("[limits]\ntmp_mb = 8")
    return "No space" not in told(user, sh(f"head -c {size} /dev/zero >/tmp/x"))


@limit("memory_mb = 128, MiB", 110, step=20)
def sandbox_memory(user: User, size: int) -> bool:
    user.configure("[limits]\nmemory_mb = 128")
    return "Exit code" not in told(user, sh(f"dd if=/dev/zero of=/dev/null bs={size}M count=1"))


@limit("processes = 40", 25, step=16)
def processes(user: User, size: int) -> bool:
    user.configure("[limits]\nprocesses = 40")
    return "all began" in told(
        user, sh(f"sh -c 'trap wait EXIT; for n in $(seq {size}); do sleep 1 & done; echo all began'")
    )


# Chat


def chat(user: User, reply: Say | Callable[[Request], Say], question: str = "What is it?") -> tuple[Done, Script]:
    with Script(other=[reply, Say("That.")] if isinstance(reply, Say) else [reply]) as script:
        return user.resolve("chat", "--json", "-", script=script, stdin=question.encode()), script


@limit("chat: question, characters", 100_000)
def chat_question(user: User, size: int) -> bool:
    return is_taken(chat(user, Say("That."), question="x" * size)[0], "100,000")


@limit("chat: file, bytes", MIB)
def chat_file(user: User, size: int) -> bool:
    write(user.repo, {"large": "漢字漢字漢\n".encode() * (size // 16) + b"\n" * (size % 16)})
    done, script = chat(user, call("read_file", path="large"))
    assert is_taken(done)
    assert len(script.told("other", 0).encode()) <= 64 * KIB
    return not done.json["steps"][0]["is_error"]


@limit("chat: model calls", 8)
def chat_calls(user: User, size: int) -> bool:
    replies = iter([*(call("read_file", path="shapes.py", offset=n) for n in range(size - 1)), Say("That.")])
    done, script = chat(user, lambda _: next(replies))
    assert ["tools" in each.body for each in script.requests] == [True] * 7 + [False]
    return is_taken(done, "8 steps", code=4)


# The server


def is_queued(user: User, refusal: int, *bodies: str) -> bool:
    with Script() as script, serving(user, "--jobs", "0", script=script) as api:
        *earlier, last = (
            api.post("/v1/runs", content=each, headers={"Content-Type": "application/json"}).status_code
            for each in bodies
        )
    assert {*earlier} <= {202}
    assert last in (202, refusal), last
    return last == 202


@limit("server: body, bytes", 128 * MIB)
def body(user: User, size: int) -> bool:
    return is_queued(user, 413, json.dumps(JOB).ljust(size))


@limit("server: task, characters", 1_000_000)
def task(user: User, size: int) -> bool:
    return is_queued(user, 422, json.dumps(JOB | {"task": "x" * size}))


@limit("server: number", 2**53 - 1, step=2)
def large_number(user: User, size: int) -> bool:
    return is_queued(user, 422, json.dumps(JOB | {"max_tokens": size}))


@limit("server: waiting runs", 200, heavy=(True, False))
def queue(user: User, size: int) -> bool:
    return is_queued(user, 429, *[json.dumps(JOB)] * size)


@limit("server: upload, MiB", 95, step=2, heavy=(True,))
def upload(user: User, size: int) -> bool:
    write(user.repo, {"noise": random.Random(1).randbytes(size * MIB)})
    with Script(solver=[MEND, FINISH]) as script, serving(user, script=script) as api:
        return is_taken(user.resolve("--server", api.base_url, *QUICK, "Mend it.", script=script), "when packed")


# A model server that misbehaves


def is_believed(user: User, reply: Raw) -> bool:
    return is_taken(mend(user, reply)[0], "The model server", code=4)


@flood("reply: a line with no end, MiB", 3000)
def endless_line(user: User, size: int) -> bool:
    return is_believed(user, Raw(200, [b"data: ", *[b"x" * MIB] * size], {"Content-Type": "text/event-stream"}))


@flood("reply: a body with no end, MiB", 3000)
def endless_body(user: User, size: int) -> bool:
    return is_believed(user, Raw(200, [b" " * MIB] * size))


@flood("reply: nested lists", 100_000)
def nested_reply(user: User, size: int) -> bool:
    return is_believed(user, stream("[" * size))


@flood("reply: nested reasoning", 300)
def nested_reasoning(user: User, size: int) -> bool:
    details = [{"type": "other", "data": json.loads("[" * size + "]" * size)}]
    return is_believed(user, stream(delta("stop", content="Hm.", reasoning_details=details)))


@flood("reply: a number in a call that JSON cannot hold, digits", 999)
def infinite_argument(user: User, size: int) -> bool:
    """The call is refused, and the run goes on."""
    odd = Say(calls=[("read_file", f'{{"path": "shapes.py", "limit": 1e{size}}}')])
    with AnthropicScript(solver=[odd, MEND, FINISH]) as script:
        user.variables |= {"ANTHROPIC_BASE_URL": script.url, "ANTHROPIC_API_KEY": KEY}
        return not is_taken(user.resolve("--model", "anthropic/scripted", *QUICK, "Mend it."))


def execute(trial: Trial, seconds: int | None) -> bool:
    """Prints its row, and gives whether the limit was kept."""
    seconds = seconds or (280 if trial.is_heavy else 60)
    with tempfile.TemporaryDirectory() as folder:
        user, peaks = User(Path(folder)), Path(folder, "peaks")
        user.program = [sys.executable, "-S", "-c", CAPPED, str(peaks), str(MEMORY_CAP), str(seconds), *user.program]
        user.configure('sandbox = "bwrap"')
        user.commit()
        peaks.touch()
        began, fault = time.monotonic(), ""
        try:
            is_whole = trial.attempt(user, trial.size)
            fault = "" if is_whole == trial.is_within else "taken" if is_whole else "not taken"
        except Exception as error:
            fault = f"{type(error).__name__}: {str(error).strip()[-200:]!r}"
        took, ends = time.monotonic() - began, [[*map(int, each.split())] for each in peaks.read_text().splitlines()]
    if any(code < 0 for _, code in ends):
        fault = "killed, as at the cap on time"
    outcome = f"FAILED, {fault}" if fault else "taken" if trial.is_within else "held"
    peak = max((kibibytes for kibibytes, _ in ends), default=0) // KIB
    print(f"| {trial.name} | {trial.size:,} | {outcome} | {took:.1f} | {peak} |", flush=True)
    return not fault


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("words", nargs="*", help="only the limits whose names hold one of these")
    parser.add_argument("--heavy", action="store_true", help="also the trials that take minutes, or 20 GB of disk")
    parser.add_argument("--seconds", type=int, help="the cap on a trial's time; default: 60, and 280 for a heavy one")
    arguments = parser.parse_args()
    named = [each for each in TRIALS if any(word in each.name for word in arguments.words or [""])]
    if not (chosen := [each for each in named if arguments.heavy or not each.is_heavy]):
        parser.error("no trial is chosen")
    print("| Limit | Size | Outcome | Seconds | Peak, MiB |\n|---|--:|---|--:|--:|")
    kept = [execute(each, arguments.seconds) for each in chosen]
    print(f"\n{len(kept)} trials, {kept.count(False)} failed, {len(named) - len(chosen)} heavy ones left out")
    return not all(kept)


if __name__ == "__main__":
    sys.exit(main())
