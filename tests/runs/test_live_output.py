"""A running command's output: when it arrives, how much of it, and what it must never hold."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.app import App
from resolve.core.journal import LiveOutput
from resolve.core.masking import MASK, Masker, Secret
from resolve.languages.progress import ProgressCounter
from resolve.runs.executor import Watcher
from resolve.runs.live_output import MAX_PIECE_BYTES, OutputStream, WatchedShell
from resolve.runs.start import RunRequest, start_run
from tests.support.files import write
from tests.support.model import FINISH, KEY, Script, sh
from tests.support.secrets import GITHUB_TOKEN, PASSWORD, PRIVATE_KEY
from tests.support.strategies import jumbles, splittings
from tests.support.user import MEND, PYTEST, TASK

SECRETS = [Secret("T", GITHUB_TOKEN), Secret("P", PASSWORD), Secret("K", PRIVATE_KEY), Secret("W", "otter", "pw=")]
PARTS = [GITHUB_TOKEN, GITHUB_TOKEN[:20], GITHUB_TOKEN[-20:], f"{GITHUB_TOKEN[:9]}...{GITHUB_TOKEN[-9:]}"]
PARTS += [PASSWORD, PRIVATE_KEY, "pw=otter", "purple", "é", "\n", " "]


def streamed(pieces, flushes=True):
    """Returns the text that is shown of these pieces of output."""
    shown = []

    async def feed():
        stream = OutputStream(LiveOutput("solver", "cat", ""), Masker(SECRETS), shown.append)
        for piece in pieces:
            stream.add(piece)
            if flushes:
                stream.flush()
        stream.flush(is_last=True)

    asyncio.run(feed())
    return "".join(piece.text for piece in shown)


@given(jumbles(*(f"{part} " for part in PARTS), "x", most=6), st.data())
def test_output_is_masked_as_a_whole_however_it_is_split(text, data):
    assert streamed(data.draw(splittings(text.encode()))) == Masker(SECRETS).text(text)


@pytest.mark.parametrize("extra", range(0, len(GITHUB_TOKEN), 7))
def test_a_flood_keeps_its_end_and_cuts_no_secret_open(extra):
    shown = streamed([f"{GITHUB_TOKEN} ".encode() * 500] * 10 + [b"!" * extra + b"end"], flushes=False)
    assert shown.endswith("end")
    assert " bytes cut ...]" in shown
    assert not any(GITHUB_TOKEN[start : start + 4] in MASK.sub("", shown) for start in range(len(GITHUB_TOKEN) - 3))


def test_output_arrives_while_the_command_runs_and_a_flood_is_thinned(box):
    pieces = []

    def on_output(piece):
        pieces.append(piece)
        if piece.text == "go on?":
            box.put({"answer": ""})

    script = "printf 'go on?'; until [ -e answer ]; do sleep 0.01; done; yes | head -c 20000000; echo over"
    output = box.wait(WatchedShell(on_output, Masker(), box.sandbox, "solver", script).run(script, 60))
    assert output.exit_code == 0
    assert max(len(piece.text) for piece in pieces) < MAX_PIECE_BYTES + 100
    assert "".join(piece.text for piece in pieces).endswith("y\nover\n")
    assert [piece.is_last for piece in pieces] == [False] * (len(pieces) - 1) + [True]


@pytest.mark.parametrize(
    ("command", "pieces", "counts"),
    [
        ("pytest -q", ["..", "F", "s   [ 50%]\n.", ". [100%]\n", "E\nFAILED a.py::b - c\n"], [2, 3, 5, 6, 6]),
        ("pytest", ["collected 3\n", "a.py \x1b[32m.\x1b[0m", ".x [100%]\n"], [None, 1, 3]),
        ("tox", ["a.py::b PASSED [ 50%]\n", "[gw0] [100%] FAILED a.py::c\n"], [1, 2]),
        ("make", ["test_a (m.C) ... ok\n", "test a::b ... ok\n", "--- PASS: TestA (0.00s)\n"], [1, 2, 3]),
        ("./download", ["...", "..\n"], [None, None]),
    ],
)
def test_finished_tests_are_counted(command, pieces, counts):
    counter = ProgressCounter(command)
    assert [counter.add(piece) or counter.tests_done for piece in pieces] == counts


@pytest.mark.any_sandbox
def test_a_watcher_sees_set_up_commands_and_checks_but_no_held_out_test(user, monkeypatch):
    user.commit()
    user.commit({"notes.txt": f"{KEY}\n"})
    hidden = "from shapes import area\n\n\ndef test_unseen():\n    assert area(4, 5) == 20\n"
    write(user.root / "hidden", {"tests/test_unseen.py": hidden})
    flags = {"checks": [f"{PYTEST} -rA"], "detect_guard": False, "holdout": str(user.root / "hidden")}
    pieces, progress = [], []
    with Script(solver=[sh("cat notes.txt"), MEND, FINISH]) as script:
        for name, value in user.environment(script).items():
            monkeypatch.setenv(name, value)
        executor = start_run(App().runs, RunRequest(TASK, user.repo, flags | {"setup": "true"}), print)
        result = asyncio.run(executor.execute(Watcher(lambda _: None, progress.append, print, on_output=pieces.append)))
    assert result.verdict == "pass"
    assert any(line.startswith("Setting up") for line in progress)
    assert MASK.fullmatch("".join(piece.text for piece in pieces if piece.role == "solver").strip())
    assert {piece.tree: piece.tests_done for piece in pieces if piece.role == "gate"} == {"base": 2, "patched": 2}
    assert "unseen" not in "".join(piece.text for piece in pieces)
