"""What each command really prints with `--json` is as `pins/json.yaml` has it."""

import json
import secrets
import shlex
from contextlib import ExitStack, closing

import pytest

from resolve import Result
from resolve.adapters.docker import engine
from tests.support.files import commit, write
from tests.support.model import Say, Script, call
from tests.support.user import MENDED, PROJECT, User
from tests.surface.batch import run_all
from tests.surface.grammar import parsers
from tests.surface.pinning import hold
from tests.surface.shapes import of_value
from tests.surface.state import STATES, named_runs, restore

RECORDS = {"Result": Result.model_fields.keys()}
STATE = STATES / "0.1.0/sqlite"
# These print a result, by the code that prints a run's.
AS_A_RUN = {"run", "continue", "demo", "verify", "review", "runs resume", "sessions send", "workspaces shell"}
# In this order. A label stands before a colon, where the command's own words are not enough.
TOUR = """\
(refused): runs show absent
runs list
runs show {waiting}
runs transcript {team}
runs diff {team}
runs export {team}
runs checkpoints {team}
runs say {waiting} Hurry.
runs approve {waiting} --ack
--review-plan "Plan it."
runs deny
runs rollback {error} 0
runs cancel {queued}
runs rm {cancelled}
verify --repo ../retested --sandbox docker
runs accept last tests/test_shapes.py::test_area
apply {team} shapes.py
undo {team}
sessions list
sessions show first
sessions open first
sessions diff
sessions export
sessions save copy
sessions accept
sessions undo
sessions rollback 1
sessions clear
sessions new
sessions rm copy
chat 'What is @shapes.py?' --edit
chat --list: chat --list
chat --show: chat --show last
chat --rename: chat --rename last Sums
chat --reject: chat --reject {edit}
chat --delete: chat --delete last
workspaces list
workspaces show notes
workspaces diff notes
workspaces set notes --max-steps 9
workspaces update notes
workspaces accept notes --branch notes
workspaces accept (to files): workspaces accept notes
workspaces undo notes
workspaces new spare
workspaces rm spare
schedules list
schedules history once
schedules add later --at 2999-01-01T00:00 Later.
schedules enable nightly
schedules disable nightly
schedules rm later
learnings list
learnings add Note.
learnings edit {learning} --kind decision
learnings rm {learning}
codegen list
codegen delete fibonacci
codegen clear
tokens add ci
tokens list
tokens rm ci
skills
skills show: skills show tidy
mcp add broken false
mcp list
mcp remove broken
eval ../evaluation/tasks.jsonl --out ../evaluation/results --max-rounds 1
init --repo ../evaluation/shapes
trust --repo ../greedy
hook install --repo ../retested --agent claude
models
doctor --model absent/model
images list
images build
clean --dry-run --all
"""


@pytest.fixture
def toolchain_on_engine():
    """Records an empty toolchain, so that `images list` has one to print whatever else the engine holds."""
    name = f"example-{secrets.token_hex(4)}"
    record = {"name": name, "package": "example", "version": "1", "specifier": "", "size_bytes": 0}
    source = f"resolve-toolchain-{name}-files"
    # The record comes first, because a volume of files that has none is removed as an unfinished install.
    labels = {
        f"resolve-toolchain-{name}": {"resolve.toolchain": json.dumps(record | {"source": source})},
        source: {"resolve.toolchain-files": name},
    }
    with ExitStack() as stack:
        api = stack.enter_context(closing(engine.connect()))
        for volume in labels:
            api.create_volume(volume, labels=labels[volume])
            stack.callback(api.remove_volume, volume)
        yield


@pytest.mark.needs("bubblewrap")
@pytest.mark.usefixtures("image", "toolchain_on_engine")
def test_every_command(tmp_path):
    answers, _ = restore(user := User(tmp_path), STATE)
    write(user.root, {"greedy/resolve.toml": "[limits]\nprocesses = 100000\n"})
    commit(user.root / "retested", {path: text.replace("== 6", "== 5") for path, text in PROJECT.items()})
    write(user.root / "retested", PROJECT | {"shapes.py": MENDED})
    names = named_runs(answers["runs list"]) | {
        "edit": answers["chat --show last"]["turns"][0]["edits"][0]["id"],
        "learning": answers["learnings list"]["learnings"][0]["id"],
    }
    commands = [name for name, parser in parsers() if "--json" in parser._option_string_actions]
    edit = call("edit_file", path="shapes.py", old_string="w + h\n", new_string="w * h\n")
    tour = {}
    for label, _, words in (line.rpartition(": ") for line in TOUR.format(**names).splitlines()):
        tour[label or max(filter(words.startswith, commands), key=len)] = [*shlex.split(words), "--json"]
    with Script(other=[edit, Say("See shapes.py:2, not shapes.py:70.")]) as script:
        told = dict(zip(tour, run_all(user, [*tour.values()], script), strict=True))
    failed = {label: done.stderr for label, done in told.items() if done.code in (2, 4)}
    assert failed.keys() == {"(refused)", "doctor"}, failed
    shape = {label: of_value(done.json, RECORDS) for label, done in told.items()}
    assert set(commands) - AS_A_RUN - shape.keys() == set(), "Add these to the tour."
    hold("json", {f"resolve {label}".strip(): printed for label, printed in shape.items()})
