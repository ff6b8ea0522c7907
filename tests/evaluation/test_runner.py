"""Running the trials of an evaluation."""

import json

from tests.support.files import write
from tests.support.model import FINISH, Script
from tests.support.user import MEND, QUICK_CHECK, SHAPES, TASK


def test_an_edit_to_the_configuration_midway_does_not_change_later_trials(user):
    task = {"repo": "shapes", "statement": TASK, "hidden_tests": "hidden", "test_command": QUICK_CHECK}
    tasks = "".join(json.dumps(task | {"id": name}) + "\n" for name in ("first", "second"))
    write(user.repo, {"shapes/shapes.py": SHAPES, "hidden/test_hidden.py": "", "tasks.jsonl": tasks})

    def break_the_configuration(_):
        user.configure("This is no TOML.")
        return MEND

    with Script(solver=[break_the_configuration, FINISH]) as script:
        done = user.resolve("eval", "tasks.jsonl", "--max-rounds", 1, "--jobs", 1, "--json", script=script)
    assert [trial["status"] for trial in done.json["trials"]] == ["solved", "solved"], done.stderr
