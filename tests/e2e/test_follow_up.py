"""Any run can be followed up, and its work is taken and taken back in the same way."""

import re
import shlex

import pytest

from tests.support.files import commit, git, write
from tests.support.model import FINISH, Say, Script, call, sh
from tests.support.service import on_another_machine, serving, signed_in
from tests.support.user import MEND, MENDED, PROJECT, QUICK, QUICK_CHECK, SHAPES, TASK

pytestmark = pytest.mark.any_sandbox
ONCE = (*QUICK, "--max-rounds", 1)
WRONG = call("edit_file", path="shapes.py", old_string="return w + h", new_string="return w - h")
RIGHT = call("edit_file", path="shapes.py", old_string="return w - h", new_string="return w * h")
SWAP = call("edit_file", path="shapes.py", old_string="return w * h", new_string="return h * w")
NOTE = call("write_file", path="README.md", content="The area is a product.\n")
TYPO = "Fix the typo in README.md"


def titled(title):
    return call("finish", title=title, summary=f"About {title}.")


def say(user, steps, *arguments):
    with Script(solver=steps) as script:
        return user.resolve(*arguments, "--json", script=script)


def advised(text, command):
    """Returns the arguments of a command that the text advises."""
    return shlex.split(re.search(f"`resolve ({command}[^`]*)`", text)[1])


def shapes(user):
    return (user.repo / "shapes.py").read_text()


def test_a_failed_try_is_mended_into_a_pass_for_the_whole_change_and_no_sooner(user):
    user.commit()
    first = say(user, [WRONG, FINISH], *ONCE, "--accept", "shapes.py", TASK)
    assert first.ending == (1, "fail")
    easier = say(user, [NOTE, FINISH], "continue", "--apply", TYPO)
    assert (easier.ending, easier.json["kind"], shapes(user)) == ((1, "fail"), "fix", SHAPES)
    options = user.events(easier, "run_started")[0].options
    assert (options.checks, options.accept) == ((QUICK_CHECK,), ())

    mended = say(user, [RIGHT, FINISH], "continue", "--run", first.json["run_id"], "--apply", "Multiply; fix it.")
    assert (mended.ending, mended.json["proof"], mended.json["warnings"]) == ((0, "pass"), "red_to_green", [])
    assert {file["path"] for file in mended.json["files"]} == {"README.md", "shapes.py"}
    assert (mended.json["applied"], shapes(user)) == (True, MENDED)

    assert user.resolve("undo", "last").code == 0
    shown = user.resolve("runs", "show", "--json").json
    assert (shapes(user), shown["applied"], shown["seconds"]) == (SHAPES, False, mended.json["seconds"])
    assert user.resolve("apply", "--json").json["warning"] is None
    assert (user.resolve("undo", first.json["run_id"]).code, shapes(user)) == (0, SHAPES)


def test_a_message_that_passes_on_unproven_work_delivers_nothing(user):
    user.commit()
    assert say(user, [WRONG, FINISH], "sessions", "send", *ONCE, TASK).ending == (1, "fail")
    held = say(user, [RIGHT, FINISH], "sessions", "send", *ONCE, "--apply", "Multiply; fix it.")
    assert (held.ending, shapes(user)) == ((1, "pass"), SHAPES)
    assert "`fail`" in held.json["error"]
    assert "resolve continue" in held.json["error"]
    assert say(user, [FINISH], "continue", "--branch", "done", "Check that it is fixed.").ending == (0, "pass")
    assert git(user.repo, "show", "done:shapes.py") == MENDED
    assert say(user, [FINISH], "continue", "Also fix perimeter().").ending == (1, "unverified")


def test_a_follow_up_proves_neither_a_check_that_it_dropped_nor_a_request_that_it_ignored(user):
    user.commit()
    strict = "test -f README.md"
    assert say(user, [MEND, FINISH], *ONCE, "--check", strict, TASK).ending == (1, "fail")
    held = say(user, [FINISH], "continue", "--check", QUICK_CHECK, "--apply", "Check that it is fixed.")
    assert (held.code, "Give those again" in held.json["error"], shapes(user)) == (1, True, SHAPES)
    whole = say(user, [NOTE, FINISH], "continue", "--check", QUICK_CHECK, "--check", strict, TYPO)
    assert whole.ending == (0, "pass")
    write(user.repo, {"notes.txt": "Unrelated.\n"})
    assert say(user, [FINISH], "continue", "Also fix perimeter().").ending == (1, "unverified")


def test_a_follow_up_of_an_old_run_keeps_what_later_messages_hid(user):
    user.commit(PROJECT | {"private.txt": "Lisbon\n"})
    first = say(user, [MEND, FINISH], *ONCE, TASK).json["run_id"]
    assert say(user, [FINISH], "continue", "--exclude", "private.txt", "Is it slow?").ending == (0, "answered")
    with Script(solver=[sh("cat *.txt"), FINISH]) as script:
        last = user.resolve("continue", "--run", first, "--json", "Is it wrong?", script=script)
        assert "Lisbon" not in script.of("solver")[-1].text
        with serving(user, script=script) as api:
            sent = api.post(f"/v1/runs/{first}/follow-up", json={"task": "Is it right?"})
            assert sent.status_code == 202, sent.text
            api.outcome(sent.json()["run_id"])
            over_http = api.events(sent.json()["run_id"])[0]["options"]
    for options in (user.events(last, "run_started")[0].options.model_dump(mode="json"), over_http):
        assert (options["exclude"], options["checks"]) == (["private.txt"], [QUICK_CHECK])


@pytest.mark.parametrize("is_cleaned", [False, True])
def test_a_run_that_was_cancelled_during_an_approval_is_followed_up_without_that_step(user, is_cleaned):
    user.commit()
    waiting = say(user, [MEND, sh("rm tests/test_shapes.py"), FINISH], *ONCE, "--ask", "high", TASK).json
    assert "waiting for a decision" in user.resolve("continue", TYPO).stderr
    assert user.resolve("runs", "cancel", waiting["run_id"]).code == 0
    if is_cleaned:
        assert user.resolve("clean", "--all").code == 0
    followed = say(user, [NOTE, FINISH], "continue", "--apply", TYPO)
    assert followed.ending == (0, "pass"), followed.json
    assert git(user.repo, "status", "--porcelain").split() == ["M", "shapes.py", "??", "README.md"]


def test_a_saved_patch_never_brings_back_a_step_that_was_not_approved(user):
    user.commit()
    remove, extend = sh("rm tests/test_shapes.py"), sh("echo '# More.' >> tests/test_shapes.py")
    mixed, apart = (
        say(user, [approved, remove, FINISH], *ONCE, "--ask", "high", TASK).json["run_id"]
        for approved in (extend, MEND)
    )
    for run_id in (mixed, apart):
        assert user.resolve("runs", "cancel", run_id).code == 0
    assert user.resolve("clean", "--all").code == 0
    assert "step that was not approved" in user.resolve("continue", "--run", mixed, TYPO).stderr
    for run_id in (mixed, apart):
        assert user.resolve("runs", "deny", run_id).code == 0
    assert "step that was not approved" in user.resolve("apply", mixed).stderr
    assert user.resolve("apply", apart).code == 0
    assert git(user.repo, "status", "--porcelain").split() == ["M", "shapes.py"]


def test_a_verification_that_found_no_change_is_not_the_last_run(user):
    user.commit()
    assert user.resolve("verify").code == 2
    assert "There has been no run" in user.resolve("apply").stderr
    first = say(user, [MEND, FINISH], *ONCE, TASK).json["run_id"]
    assert user.resolve("verify").code == user.resolve("verify").code == 2
    assert user.resolve("apply", "--branch", "work", "--json").json["run_id"] == first
    assert say(user, [NOTE, FINISH], "continue", TYPO).json["session"] == first
    assert "only the run's own patch" in user.resolve("apply", first).stderr


def test_an_applied_run_in_a_subfolder_is_followed_up_after_a_clean_and_comes_off_in_order(user):
    user.commit({f"lib/{path}": text for path, text in PROJECT.items()})
    file = user.repo / "lib/shapes.py"
    assert (
        say(
            user,
            [call("edit_file", path="lib/shapes.py", old_string="return w + h", new_string="return w * h"), FINISH],
            "--repo",
            "lib",
            *ONCE,
            TASK,
        ).code
        == 0
    )
    assert user.resolve("clean", "--all").code == 0
    assert say(user, [call("finish", summary="It multiplies.")], "continue", "How does area() work?").ending == (
        0,
        "answered",
    )
    assert user.resolve("apply", user.resolve("runs", "list", "--json").json["runs"][1]["run_id"]).code == 0
    note = call("write_file", path="lib/README.md", content="Notes.\n")
    followed = say(user, [note, FINISH], "continue", "--apply", TYPO)
    assert (followed.ending, file.read_text()) == ((0, "pass"), MENDED), followed.json
    assert [change["path"] for change in followed.json["files"]] == ["lib/README.md"]
    assert user.resolve("undo").code == user.resolve("sessions", "undo", "--repo", "lib").code == 0
    assert git(user.repo, "status", "--porcelain") == ""


def test_a_verification_is_followed_up_with_its_checks(user):
    user.commit()
    assert user.verify({"shapes.py": SHAPES.replace("w + h\n", "w - h\n", 1)}, *QUICK).code == 1
    followed = say(user, [RIGHT, FINISH], "continue", "--apply", TASK)
    assert (followed.ending, shapes(user)) == ((0, "pass"), MENDED)
    (warning,) = followed.json["warnings"]
    assert "not your own change" in warning
    assert user.resolve(*advised(warning, "verify"), "--json").json["proof"] == "red_to_green"


def test_the_advice_follows_a_conversation_through_its_branch_a_failure_and_its_undos(user):
    user.commit()
    first = say(user, [MEND, FINISH], *ONCE, "--branch", "fix", TASK).json["run_id"]
    second = say(user, [NOTE, FINISH], "continue", "--branch", "fix", TYPO).json["run_id"]
    assert git(user.repo, "diff", "--name-only", "fix~", "fix").split() == ["README.md"]
    assert git(user.repo, "show", "fix:shapes.py") == MENDED
    assert say(user, [sh("echo broken > shapes.py"), FINISH], "continue", TASK).ending == (1, "fail")
    refused = user.resolve("apply", second)
    assert (refused.code, shapes(user)) == (2, SHAPES)
    assert user.resolve(*advised(refused.stderr, "sessions rollback")).code == 0
    assert user.resolve("apply", "--json").json["run_id"] == second

    assert f"resolve undo {first}" in user.resolve("runs", "show", first).stdout
    assert "Already applied" in user.resolve("apply", first).stderr
    assert f"also removed the later work of run {second}" in user.resolve("undo", first).stderr
    assert user.resolve("apply", first).code == user.resolve("apply", second).code == 0
    assert "Run `resolve undo` first" in user.resolve("undo", first).stderr
    assert user.resolve("undo").code == user.resolve("undo", first).code == 0
    assert git(user.repo, "status", "--porcelain") == ""


def test_a_question_is_answered_whatever_checks_it_keeps_for_the_next_message(user):
    user.commit()
    assert say(user, [WRONG, FINISH], *ONCE, "--require-proof", TASK).ending == (1, "fail")
    for question in ("Where is area() defined?", "And perimeter()"):
        with Script(solver=[Say("At `shapes.py:1`.")], classifier=[Say("question")]) as script:
            answered = user.resolve("continue", "--json", question, script=script)
        assert (answered.ending, len(answered.json["citations"])) == ((0, "answered"), 1)
    options = user.events(answered, "run_started")[0].options
    assert (options.checks, options.require_proof) == ((QUICK_CHECK,), True)
    assert say(user, [FINISH], "continue", "--check", "false", "Where is area() defined?").ending == (1, "fail")


@pytest.mark.parametrize("hosted", ["github"], indirect=True)
def test_a_follow_up_updates_the_pull_request_with_the_work_that_was_applied_before(user, hosted):
    user.commit()
    git(user.repo, "remote", "add", "origin", hosted.git_url)
    hosted.push(user.repo, "main", force=True)
    user.variables |= hosted.variables
    assert say(user, [MEND, titled("Multiply")], *ONCE, "--apply", "--pr", TASK).code == 0
    followed = say(user, [NOTE, titled("Explain")], "continue", "--pr", TYPO)
    assert followed.code == 0, followed.stderr
    [opened] = hosted.pull_requests()
    assert (opened.url, opened.title, opened.is_draft) == (followed.json["pull_request"], "Multiply", False)
    assert "About Explain." in opened.body
    assert git(user.repo, "diff", "--name-only", "main", opened.head_branch).split() == ["README.md", "shapes.py"]


def test_a_workspace_is_accepted_to_its_branch_again_and_keeps_the_commits_of_others(user):
    user.commit()
    assert user.resolve("workspaces", "new", "w").code == 0
    assert say(user, [MEND, titled("Multiply")], "--workspace", "w", *ONCE, "--branch", "work", TASK).code == 0
    assert git(user.repo, "log", "-1", "--format=%B", "work").startswith("Multiply\n\nAbout Multiply.\n")
    assert "already has" in user.resolve("workspaces", "accept", "w", "--branch", "work").stderr

    assert say(user, [NOTE, titled("Explain")], "continue", TYPO).ending == (0, "pass")
    git(user.repo, "switch", "-q", "work")
    commit(user.repo, {"shapes.py": MENDED.replace("w * h", "w * h  # Mine.")})
    assert "checked out" in user.resolve("apply", "--branch", "work").stderr
    git(user.repo, "switch", "-q", "main")
    assert "differs from the files" in user.resolve("apply", "--branch", "work").stderr
    assert git(user.repo, "show", "--name-only", "--format=%s", "work").split() == ["Explain", "README.md"]

    say(user, [SWAP, FINISH], "continue", "Swap the sides.")
    assert "both changed shapes.py" in user.resolve("workspaces", "accept", "w", "--branch", "work").stderr
    assert "# Mine." in git(user.repo, "show", "work:shapes.py")


def test_a_servers_run_is_followed_up_from_a_checkout_and_over_http(user):
    user.commit()
    write(user.repo, {"draft.txt": "Not pushed.\n"})
    machine, teammate = on_another_machine(user, "server"), on_another_machine(user, "teammate")
    git(user.root, "clone", "-q", user.repo, teammate.repo / "clone")
    edits = [WRONG, RIGHT, RIGHT]
    with Script(solver=[lambda _: edits.pop(0), FINISH]) as script, serving(machine, script=script) as api:
        there = ("--server", str(api.base_url))
        first = user.resolve(*there, "--json", *ONCE, TASK).json["run_id"]
        assert "--server" in user.resolve("continue", "Multiply.").stderr
        mended = user.resolve("continue", *there, "--json", "--apply", "Multiply; fix it.")
        assert (mended.ending, mended.json["applied"], shapes(user)) == ((0, "pass"), True, MENDED), mended.stderr
        assert (user.resolve("undo").code, shapes(user)) == (0, SHAPES)

        url, message = f"/v1/runs/{first}/follow-up", {"task": "Multiply; fix it."}
        with signed_in(machine, api, "bob", "submit") as bob:
            assert bob.post(url, json=message).status_code == 403
        sent = api.post(url, json=message)
        assert sent.status_code == 202, sent.text
        run_id = sent.json()["run_id"]
        assert api.outcome(run_id)["verdict"] == "pass"
        assert len(api.get(f"/v1/sessions/{sent.json()['result']['session']}").json()["turns"]) == 2
        taken = teammate.resolve("apply", run_id, *there, "--repo", "clone", "--branch", "theirs")
    assert "unpushed work by the run's author in draft.txt" in taken.stderr
    assert git(teammate.repo / "clone", "show", "theirs:shapes.py") == MENDED


def test_a_client_follows_up_within_the_ceilings_and_takes_the_work(user):
    user.commit()
    edits = [WRONG, RIGHT]
    with Script(solver=[lambda _: edits.pop(0), FINISH]) as script, serving(user, script=script) as api:
        api.outcome(first := api.submit(max_rounds=1, max_steps=999))
        with signed_in(user, api, "ada", "approve") as ada:
            url = f"/v1/runs/{first}/follow-up"
            assert ada.post(url, json={"task": TASK, "max_steps": 999}).status_code == 403
            sent = ada.post(url, json={"task": TASK})
            assert sent.status_code == 202, sent.text
            run_id = sent.json()["run_id"]
            assert api.outcome(run_id)["verdict"] == "pass"
            assert api.events(run_id)[0]["options"]["max_steps"] == 200
            run = f"/v1/runs/{run_id}"
            assert ada.get(f"{run}/delivery").json()["can_apply"]
            assert (ada.post(f"{run}/apply").json()["warning"], shapes(user)) == (None, MENDED)
            offered = ada.get(f"{run}/delivery").json()
            assert (offered["can_apply"], offered["can_undo"]) == (False, True)
            assert (ada.post(f"{run}/undo").json()["files"], shapes(user)) == (["shapes.py"], SHAPES)
