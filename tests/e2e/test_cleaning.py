"""`resolve clean` spares the work of a database that it is not looking at."""

from pathlib import Path

import pytest

from tests.support.model import FINISH, Script
from tests.support.user import MEND, QUICK, TASK

pytestmark = pytest.mark.any_sandbox


def test_patches_outlast_a_database_that_was_moved_aside(user):
    user.commit()
    patch = Path(user.run(Script(solver=[MEND, FINISH]), *QUICK).json["patch"])
    for file in user.home.glob("resolve.db*"):
        file.unlink()
    assert user.resolve("clean").code == 0
    assert "w * h" in patch.read_text()


def test_a_session_in_sqlite_outlasts_cleaning_with_postgres(user, database_url):
    user.commit()
    with Script(solver=[MEND, FINISH]) as script:
        user.resolve("sessions", "send", *QUICK, TASK, script=script)
    user.variables["RESOLVE_DATABASE_URL"] = database_url
    assert user.resolve("clean").code == 0
    del user.variables["RESOLVE_DATABASE_URL"]
    assert "w * h" in user.resolve("sessions", "diff").stdout
