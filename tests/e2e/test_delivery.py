"""Every command that puts a change on the user's files or on a branch, as a user runs it."""

import pytest

from tests.support.files import git, state_of, write
from tests.support.model import FINISH, Say, Script, call, sh
from tests.support.user import MEND, MENDED, PROJECT, QUICK, SHAPES, TASK

pytestmark = pytest.mark.any_sandbox

NOTES = "# note\n" * 8


def a_run(user):
    assert user.run(Script(solver=[MEND, FINISH]), *QUICK).code == 0
    return "apply", "last"


def a_session(user):
    with Script(solver=[MEND, FINISH]) as script:
        assert user.resolve("sessions", "send", *QUICK, TASK, script=script).code == 0
    return "sessions", "accept"


def a_workspace(user):
    assert user.resolve("workspaces", "new", "w").code == 0
    assert user.run(Script(solver=[MEND, FINISH]), *QUICK, "--workspace", "w").code == 0
    return "workspaces", "accept", "w"


def a_chat(user):
    with Script(other=[MEND, Say("Proposed.")]) as script:
        [edit] = user.resolve("chat", "--json", "--edit", "Fix it.", script=script).json["edits"]
    return "chat", "--apply", edit["id"]


@pytest.fixture(params=[a_run, a_session, a_workspace, a_chat])
def deliver(user, request):
    """The command that puts the waiting fix on the user's files."""
    user.commit()
    return request.param(user)


def shapes(user):
    return (user.repo / "shapes.py").read_text()


def test_it_merges_with_what_the_user_did_meanwhile(user, deliver):
    write(user.repo, {"shapes.py": NOTES + SHAPES})
    done = user.resolve(*deliver)
    assert (done.code, shapes(user)) == (0, NOTES + MENDED)
    assert ("`resolve verify" in done.stderr) == (deliver[0] != "chat")  # a chat's edit was never proven


def test_it_says_nothing_about_proof_if_the_files_are_as_they_were(user, deliver):
    assert "proven" not in user.resolve(*deliver).stderr


def test_a_conflict_names_its_line_and_changes_nothing(user, deliver):
    write(user.repo, {"shapes.py": NOTES + SHAPES.replace("return w + h", "return h + w")})
    before, done = state_of(user.repo), user.resolve(*deliver)
    assert done.code == (4 if deliver[0] == "apply" else 2)
    assert "shapes.py (line 10)" in done.stderr
    assert state_of(user.repo) == before


@pytest.mark.parametrize("name", [(), ("last",)], ids=["bare", "last"])
def test_undo_finds_it_and_keeps_later_edits(user, deliver, name):
    user.resolve(*deliver)
    write(user.repo, {"shapes.py": MENDED + NOTES})
    assert user.resolve("undo", *name, "--json").json["files"] == ["shapes.py"]
    assert shapes(user) == SHAPES + NOTES
    assert user.resolve("undo", *name).code == 2
    assert (user.resolve(*deliver).code, shapes(user)) == (0, MENDED + NOTES)


def test_it_can_be_undone_after_everything_was_cleaned_away(user, deliver):
    before = state_of(user.repo)
    user.resolve(*deliver)
    user.resolve("clean", "--all")
    assert (user.resolve("undo").code, state_of(user.repo)) == (0, before)


def test_a_workspaces_accepts_come_off_one_at_a_time(user):
    user.commit()
    accept = a_workspace(user)
    first_run = user.resolve("runs", "show", "--json").json["run_id"]
    user.resolve(*accept)
    user.run(Script(solver=[sh("echo '# more' >>shapes.py"), FINISH]), *QUICK, "--workspace", "w")
    user.resolve(*accept)
    assert "workspaces undo w" in user.resolve("undo", first_run).stderr
    assert (user.resolve("workspaces", "undo", "w").code, shapes(user)) == (0, MENDED)
    assert (user.resolve("undo", first_run).code, shapes(user)) == (0, SHAPES)
    assert "no applied work to undo" in user.resolve("workspaces", "undo", "w").stderr


@pytest.mark.parametrize(("name", "options"), [("prod.cfg", ("--exclude", "prod.cfg")), (".env", ())])
def test_a_file_that_was_kept_from_the_sandbox_is_not_in_the_patch(user, name, options):
    user.commit(PROJECT | {"prod.cfg": "url=real\n"})
    write(user.repo, {name: "url=real\n"})
    script = Script(solver=[MEND, sh(f"echo url=dummy >{name}"), FINISH])
    done = user.run(script, *QUICK, *options, "--apply", "--branch", "fix")
    assert (done.code, [file["path"] for file in done.json["files"]]) == (0, ["shapes.py"])
    assert (user.repo / name).read_text() == "url=real\n"
    assert git(user.repo, "diff", "--name-only", "main", "fix") == "shapes.py\n"


@pytest.mark.parametrize("command", [(), ("sessions", "send")], ids=["run", "session"])
def test_the_advice_on_verifying_keeps_excluded_files_out(user, command):
    user.commit(PROJECT | {"prod.cfg": "url=real\n"})
    with Script(solver=[MEND, FINISH]) as script:
        user.resolve(*command, *QUICK, "--exclude", "*.cfg", TASK, script=script)
    write(user.repo, {"notes.txt": "mine\n"})
    assert "--exclude '*.cfg'" in user.resolve(*(("sessions", "accept") if command else ("apply", "last"))).stderr


def test_a_workspaces_run_does_not_report_an_excluded_file_as_added(user):
    user.commit(PROJECT | {"prod.cfg": "url=real\n"})
    user.resolve("workspaces", "new", "w")
    script = Script(solver=[MEND, sh("echo url=dummy >prod.cfg"), FINISH])
    done = user.run(script, *QUICK, "--exclude", "prod.cfg", "--workspace", "w")
    assert [file["path"] for file in done.json["files"]] == ["shapes.py"]


def test_the_result_names_the_uncommitted_work_that_its_branch_lacks(user):
    user.commit()
    write(user.repo, {"notes.txt": "mine\n"})
    done = user.run(Script(solver=[MEND, FINISH]), *QUICK, "--branch", "fix")
    assert "notes.txt" in " ".join(done.json["warnings"])
    assert git(user.repo, "diff", "--name-only", "main", "fix") == "shapes.py\n"


def test_a_result_keeps_its_branch_through_a_rollback_and_its_undoing(user):
    user.commit()
    user.run(Script(solver=[MEND, FINISH]), *QUICK, "--branch", "fix")
    results = [user.resolve("runs", "rollback", "last", to, "--json").json for to in ("0", "undo")]
    assert [result["branch"] for result in results] == ["fix", "fix"]


def test_the_solvers_words_steer_nothing_from_the_commit_message(user):
    user.commit()
    finish = call("finish", summary="Done [skip ci]. \x1b]0;title\x07")
    user.run(Script(solver=[MEND, finish]), *QUICK, "--branch", "fix")
    message = git(user.repo, "log", "-1", "--format=%B", "fix")
    assert "Done" in message
    assert [text for text in ("\x1b", "[skip ci]") if text in message] == []
