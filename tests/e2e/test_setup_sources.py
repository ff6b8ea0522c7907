"""Online set-up reads only the user's own files. Earlier work in a session or a workspace counts as a patch."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.files import write
from tests.support.model import FINISH, Say, Script, call, sh
from tests.support.user import PROJECT, TASK

SESSION, WORKSPACE = ("sessions", "send"), ("--workspace", "w")
# Each set-up leaves a record of whose files it saw: in the folder, and in git.
SETUP = ("--setup", "cat author.txt >$HOME/seen; git show HEAD:author.txt >>$HOME/seen; ls >$HOME/listed")
EARLIER_WORK = [
    call("write_file", path="author.txt", content="model\n"),
    call("write_file", path="requirements.txt", content="./absent\n"),
    FINISH,
]


@pytest.fixture(autouse=True)
def project(user):
    user.commit(PROJECT | {"author.txt": "user\n", "private.txt": "private\n"})
    yield
    user.resolve("clean", "--all")


def send(user, command, steps, *flags):
    with Script(solver=steps) as script:
        done = user.resolve(*command, "--json", "--no-guard", "--max-rounds", "1", *flags, TASK, script=script)
    return done, script


def seen_by_setup(user, command, *flags):
    _, script = send(user, command, [sh("echo seen: $(cat ~/seen)"), Say("Done.")], *SETUP, *flags)
    return script.told("solver", 0)


def test_a_sessions_earlier_work_is_not_in_the_setup(user):
    send(user, SESSION, EARLIER_WORK)
    assert "seen: user user" in seen_by_setup(user, SESSION)


def test_a_workspaces_setup_has_neither_earlier_work_nor_excluded_files(user):
    user.resolve("workspaces", "new", "w")
    send(user, WORKSPACE, EARLIER_WORK)
    steps = [sh("echo $(cat ~/seen ~/listed)"), Say("Done.")]
    _, script = send(user, WORKSPACE, steps, *SETUP, "--exclude", "private.txt")
    assert "user user author.txt shapes.py tests" in script.told("solver", 0)


@pytest.mark.thorough
def test_the_work_in_an_imported_session_is_not_in_the_setup(user):
    send(user, SESSION, EARLIER_WORK)
    user.resolve("sessions", "save", saved := str(user.root / "saved.zip"))
    user.resolve("sessions", "rm", "0")
    assert "seen: user user" in seen_by_setup(user, (*SESSION, "--session", saved))


@pytest.mark.thorough
def test_the_users_own_later_edits_are_in_the_setup(user):
    send(user, SESSION, EARLIER_WORK[1:])
    write(user.repo, {"author.txt": "edited\n"})
    assert "seen: edited edited" in seen_by_setup(user, SESSION)


@pytest.mark.thorough
def test_earlier_work_is_set_up_when_asked(user):
    send(user, SESSION, EARLIER_WORK)
    assert "seen: model model" in seen_by_setup(user, SESSION, "--install-changes")


@pytest.mark.thorough
def test_earlier_work_that_changes_no_input_never_fills_the_cache_of_the_users_files(user):
    send(user, SESSION, [call("write_file", path="extra.txt", content="model\n"), FINISH])
    _, script = send(user, SESSION, [sh("cat ~/listed"), Say("Done.")], *SETUP, "--install-changes")
    assert ("shapes.py" in script.told("solver", 0), "extra.txt" in script.told("solver", 0)) == (True, False)


def test_a_devcontainer_of_earlier_work_is_not_built(user):
    files = {".devcontainer.json": '{"build": {"dockerfile": "Dockerfile"}}', "Dockerfile": "FROM scratch\n"}
    first, _ = send(user, SESSION, [*(call("write_file", path=p, content=text) for p, text in files.items()), FINISH])
    second, _ = send(user, SESSION, [Say("Done.")])
    assert (second.json["warnings"], "Building" in second.stderr) == ([], False)
    assert user.events(second, "prepared")[-1].image == user.events(first, "prepared")[-1].image


@pytest.mark.any_sandbox
def test_a_stored_message_that_does_not_name_the_users_files_is_resumed_with_no_setup(user):
    send(user, SESSION, EARLIER_WORK)
    send(user, SESSION, [sh("true")], "--max-steps", "1")
    as_first_release = "json_set(json_remove(body, '$.users_files'), '$.image', '')"
    with closing(sqlite3.connect(user.home / "resolve.db")) as database, database:
        database.execute(f"UPDATE events SET body = {as_first_release} WHERE json_extract(body, '$.type') = 'prepared'")
    with Script(solver=[sh("true"), Say("Done.")]) as script:
        resumed = user.resolve("runs", "resume", "--json", "--max-steps", "5", script=script)
    assert resumed.json["warnings"] == ["This message continues without a set-up. Send it again to run the set-up."]
    assert "Setting up" not in resumed.stderr


@pytest.mark.any_sandbox
@pytest.mark.parametrize("steps", [[sh("echo '# more' >>shapes.py"), FINISH], [Say("Done.")]], ids=["edit", "answer"])
def test_the_gate_says_that_earlier_dependencies_were_not_installed(user, steps):
    send(user, SESSION, EARLIER_WORK)
    done, _ = send(user, SESSION, steps)
    assert "Nothing was installed from the changed requirements.txt" in " ".join(done.json["not_checked"])
