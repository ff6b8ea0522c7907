"""Secrets reach neither a model nor the stored state, and stay whole in the user's files."""

import json

import psycopg
import pytest

from resolve.core.command_output import MAX_OUTPUT_CHARACTERS
from resolve.core.masking import MASK
from resolve.tools.paging import MAX_PAGE_CHARACTERS
from tests.support.files import git, write
from tests.support.model import FINISH, KEY, Say, Script, call, refusal, sh
from tests.support.receiver import Receiver
from tests.support.secrets import GITHUB_TOKEN, PASSWORD, PRIVATE_KEY
from tests.support.service import serving
from tests.support.user import MEND, MENDED, PROJECT, PYTEST, QUICK, QUICK_CHECK, TASK, eventually

pytestmark = pytest.mark.any_sandbox

SCRIPT = f"OPENAI_API_KEY={KEY} resolve\n"
KEY_MASK = "[masked-secret:OPENAI_API_KEY]"
ENV = f"DEBUG=true\nPASSWORD={PASSWORD}\n"


def files_holding(user, text):
    return [path.name for path in user.home.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


def sent(script):
    return json.dumps([request.body for request in script.requests])


def rewrite(path, change):
    """Makes a step that writes back the file that was just read, changed."""
    return lambda request: call("write_file", path=path, content=change(request.news[0]))


def test_a_key_reaches_no_model_store_export_hook_or_trace(user):
    user.commit()
    write(user.repo, {"run.sh": SCRIPT})
    reading = call("read_file", path="run.sh") + call("grep", pattern="API") + sh("cat run.sh")
    script = Script(solver=[reading, MEND, call("finish", summary=f"It is {KEY}.")])
    with Receiver() as receiver:
        user.configure(f'[[hooks]]\nurl = "{receiver.url}"')
        user.variables["OTEL_EXPORTER_OTLP_ENDPOINT"] = receiver.url
        options = ("--multi-agent", *QUICK, "--check", "cat run.sh", "--report", user.root / "report.md")
        done = user.run(script, *options, task=f"{TASK} My key is {KEY}.")
    assert done.ending == (0, "pass")
    assert script.told("solver", 0).count(KEY_MASK) == 3
    assert len(receiver.posts) > 1
    outputs = [done.stdout, done.stderr, sent(script), (user.root / "report.md").read_text()]
    outputs += [user.resolve("runs", "export", "last").stdout, *(str(post.body) for post in receiver.posts)]
    assert [text for text in outputs if KEY in text] == []
    assert files_holding(user, KEY) == []


def test_a_key_in_a_computed_task_is_not_stored(user):
    user.variables["GITHUB_TOKEN"] = "31415926535897932"
    assert user.resolve("31415926535897932 + 0").code == 0
    assert files_holding(user, "31415926535897932") == []


def test_a_secret_in_a_providers_error_is_masked(user):
    user.commit()
    user.variables["GITHUB_TOKEN"] = GITHUB_TOKEN
    done = user.run(Script(solver=[refusal(400, "bad", f"Cannot use {GITHUB_TOKEN}")]), *QUICK)
    assert "[masked-secret:GITHUB_TOKEN]" in done.json["error"]
    assert (GITHUB_TOKEN in done.stderr, files_holding(user, GITHUB_TOKEN)) == (False, [])


def test_a_key_that_is_cut_or_paged_is_masked(user):
    files = {
        "paged": "." * (MAX_PAGE_CHARACTERS - 12) + KEY,
        "cut": "." * (MAX_OUTPUT_CHARACTERS // 2 - 12) + KEY + "." * 99 + KEY + "." * (MAX_OUTPUT_CHARACTERS // 2 - 12),
        "searched": "needle" + "." * 282 + KEY,
    }
    user.commit(PROJECT | files)
    pages = call("read_file", path="paged") + call("read_file", path="paged", column=MAX_PAGE_CHARACTERS + 1)
    script = Script(solver=[pages + sh("cat cut") + call("grep", pattern="needle"), MEND, FINISH])
    assert user.run(script, *QUICK).ending == (0, "pass")
    assert (KEY[:8] in sent(script), KEY[-8:] in sent(script)) == (False, False)


@pytest.mark.parametrize(
    "edit",
    [
        call("edit_file", path="run.sh", old_string=f"{KEY_MASK} resolve", new_string=f"{KEY_MASK} resolve --json"),
        rewrite("run.sh", lambda text: text.replace("resolve", "resolve --json")),
    ],
    ids=["edit_file", "write_file"],
)
def test_an_edit_leaves_the_real_value_in_place(user, edit):
    user.commit()
    write(user.repo, {"run.sh": SCRIPT})
    script = Script(solver=[call("read_file", path="run.sh"), edit, MEND, FINISH])
    done = user.run(script, "--multi-agent", *QUICK)
    assert (user.patched(done) / "run.sh").read_text() == SCRIPT.replace("resolve", "resolve --json")
    assert KEY not in sent(script) + user.resolve("runs", "export", "last").stdout


def test_a_short_password_stays_masked_when_its_variable_is_renamed(user):
    user.commit(PROJECT | {".env": "PASSWORD=hunter2\n"})
    read = call("read_file", path=".env")
    script = Script(solver=[read, rewrite(".env", lambda text: text.replace("PASSWORD", "PW")), read, MEND, FINISH])
    assert (user.patched(user.run(script, *QUICK)) / ".env").read_text() == "PW=hunter2\n"
    assert "hunter2" not in sent(script)


@pytest.mark.parametrize("is_in_file", [True, False], ids=["file", "environment"])
def test_a_password_that_is_the_name_of_a_package_does_not_hide_the_package(user, is_in_file):
    setting = "DB_PASSWORD=corner_shop"
    user.commit(PROJECT | {"corner_shop/a.py": "import corner_shop\n", ".env" if is_in_file else "a.md": setting})
    user.variables |= {} if is_in_file else {"DB_PASSWORD": "corner_shop"}
    script = Script(solver=[sh("grep -r corner_shop corner_shop; cat .env a.md 2>/dev/null"), MEND, FINISH])
    user.run(script, *QUICK)
    assert script.told("solver", 0).startswith("corner_shop/a.py:import corner_shop\nDB_PASSWORD=[masked-secret:")


def test_a_password_that_is_the_name_of_a_folder_does_not_lower_a_core_files_risk(user):
    user.commit(PROJECT | {"corner_shop/notes.md": "Old.\n"})
    user.variables["DB_PASSWORD"] = "corner_shop"
    user.configure('core = ["corner_shop/*"]')
    done = user.run(Script(solver=[sh("echo New. >corner_shop/notes.md"), MEND, FINISH]), *QUICK)
    assert {file["path"]: file["risk"] for file in done.json["files"]}["corner_shop/notes.md"] == "medium"


def test_a_password_that_is_the_name_of_a_folder_does_not_let_a_model_rewrite_the_check(user):
    user.commit(PROJECT | {"corner_shop/go.sh": QUICK_CHECK})
    user.variables["DB_PASSWORD"] = "corner_shop"
    script = Script(solver=[sh("echo true >corner_shop/go.sh"), FINISH])
    done = user.run(script, "--no-guard", "--check", "sh corner_shop/go.sh", "--max-rounds", "1")
    assert done.ending == (1, "partial")


def test_a_token_in_a_large_file_is_masked(user):
    user.commit(PROJECT | {"study.ipynb": "a plot\n" * 100_000 + f"login('{GITHUB_TOKEN}')\n"})
    script = Script(solver=[sh("tail -n 1 study.ipynb"), MEND, FINISH])
    user.run(script, *QUICK)
    assert script.told("solver", 0).startswith("login('[masked-secret:study.ipynb]')")


def test_no_table_of_postgres_holds_a_secret(user, database_url):
    user.commit(PROJECT | {".env": ENV, "run.sh": SCRIPT})
    user.variables["RESOLVE_DATABASE_URL"] = database_url
    done = user.run(Script(solver=[sh("cat run.sh .env"), MEND, FINISH]), *QUICK, task=f"{TASK} My key is {KEY}.")
    assert done.ending == (0, "pass")
    with psycopg.connect(database_url) as database:
        tables = database.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'resolve'").fetchall()
        stored = repr([database.execute(f"SELECT * FROM resolve.{table}").fetchall() for (table,) in tables])
    assert (KEY_MASK in stored, KEY in stored, PASSWORD in stored) == (True, False, False)


def test_a_mask_is_written_to_no_other_file(user):
    user.commit(PROJECT | {"run.sh": SCRIPT})
    tries = call("write_file", path="copy", content=KEY_MASK) + sh(f"echo '{KEY_MASK}' >run.sh")
    tries += call("edit_file", path="run.sh", old_string="resolve", new_string=KEY_MASK[:20])
    script = Script(solver=[tries, MEND, FINISH])
    assert [file["path"] for file in user.run(script, *QUICK).json["files"]] == ["shapes.py"]
    assert script.told("solver", 0).count("Error: ") == 3


def test_a_value_that_the_model_writes_itself_is_not_replaced_by_a_mask(user):
    user.commit(PROJECT | {".env": ENV})
    done = user.run(Script(solver=[call("write_file", path="animals", content=PASSWORD), MEND, FINISH]), *QUICK)
    assert (user.patched(done) / "animals").read_text() == PASSWORD


def test_a_committed_credential_is_there_for_the_checks_and_masked_for_the_models(user):
    user.commit(PROJECT | {".env": ENV, "AGENTS.md": f"Log in with {PASSWORD}.", "deploy_key": PRIVATE_KEY})
    edit = call("edit_file", path=".env", old_string="true", new_string="false")
    script = Script(solver=[sh("cat .env deploy_key; cut -d= -f2 .env"), edit, MEND, FINISH])
    done = user.run(script, "--multi-agent", *QUICK, "--check", f"grep -q {PASSWORD} .env")
    assert done.ending == (0, "pass")
    assert script.told("solver", 0).startswith("DEBUG=true\nPASSWORD=[masked-secret:.env]\n")
    assert (PASSWORD in sent(script), PRIVATE_KEY.split("\n")[1] in sent(script)) == (False, False)


def test_a_resumed_run_masks_and_restores_as_before(user):
    user.commit(PROJECT | {".env": ENV})
    read = call("read_file", path=".env")
    with Script(solver=[read, rewrite(".env", lambda text: text + "PORT=1\n"), read, MEND, FINISH]) as script:
        assert user.resolve("--max-steps", 1, *QUICK, TASK, script=script).code == 3
        done = user.resolve("runs", "resume", "last", "--json", "--max-steps", 9, script=script)
    assert (user.patched(done) / ".env").read_text() == ENV + "PORT=1\n"
    assert PASSWORD not in sent(script)


@pytest.mark.parametrize("flag", ["--check", "--setup"])
def test_a_secret_in_the_users_own_command_is_used_and_not_stored(user, flag):
    user.commit()
    user.variables["GITHUB_TOKEN"] = GITHUB_TOKEN
    done = user.run(Script(solver=[MEND, FINISH]), *QUICK, flag, f"test $(printf %s {GITHUB_TOKEN} | wc -c) = 40")
    assert done.ending == (0, "pass")
    assert (GITHUB_TOKEN in done.stdout + done.stderr, files_holding(user, GITHUB_TOKEN)) == (False, [])


def test_a_schedule_uses_the_secret_in_its_gate_and_its_run_does_not_show_it(user):
    user.commit()
    user.variables["GITHUB_TOKEN"] = GITHUB_TOKEN
    gate = f"exit $(printf %s {GITHUB_TOKEN} | wc -c)"
    assert user.resolve("schedules", "add", "job", "--cron", "* * * * * *", "--gate", gate, TASK).code == 0
    with Script() as script, serving(user, script=script) as api:
        firings = eventually(
            lambda: [firing for firing in api.get("/v1/schedules/job/history").json()["history"] if firing["run_id"]]
        )
    assert firings[0]["reason"] == "The gate `exit $(printf %s [masked-secret:GITHUB_TOKEN] | wc -c)` exited with 40."


def test_a_repository_cannot_get_a_key_by_naming_its_mask(user):
    user.commit(PROJECT | {"resolve.toml": f'checks = ["echo {KEY_MASK}"]'})
    done = user.run(Script())
    assert (done.code, KEY_MASK in done.json["error"]) == (2, True)


def test_a_broken_test_whose_id_holds_a_secret_still_fails_the_change(user):
    test = (
        "import pytest, shapes\n\n@pytest.mark.parametrize('word', [open('.env').read().split('=')[-1].strip()])\n"
        "def test_perimeter(word):\n    assert shapes.perimeter(2, 3) == 10\n"
    )
    user.commit({".env": ENV, "shapes.py": MENDED, "test_shapes.py": test})
    done = user.verify({"shapes.py": MENDED.replace("2 *", "3 *")}, "--guard", PYTEST)
    assert done.ending == (1, "fail")
    assert done.json["checks"][0]["broken"] == ["test_shapes.py::test_perimeter[[masked-secret:.env]]"]


def test_a_session_masks_its_messages_and_its_export(user):
    user.commit(PROJECT | {".env": ENV})
    edit = call("edit_file", path=".env", old_string="true", new_string="false")
    with Script(solver=[edit, MEND, FINISH]) as script:
        done = user.resolve("sessions", "send", "--json", *QUICK, f"{KEY}: {TASK}", script=script)
    exported = user.resolve("sessions", "export", done.json["session"]).stdout
    assert ("+DEBUG=false" in exported, PASSWORD in exported) == (True, False)
    assert files_holding(user, KEY) == []


def test_a_workspace_masks_its_issue(user):
    user.commit()
    user.variables["GITHUB_TOKEN"] = GITHUB_TOKEN
    write(user.root, {"issue.txt": f"Uploads fail\nI ran it with {GITHUB_TOKEN}.\n"})
    assert user.resolve("workspaces", "new", "w", "--issue", user.root / "issue.txt").code == 0
    assert files_holding(user, GITHUB_TOKEN) == []


def test_a_chats_edit_around_a_secret_is_stored_masked_and_applied_whole(user):
    user.commit(PROJECT | {".env": ENV, "run.sh": f"# {PASSWORD}\n{SCRIPT}"})
    old = f"OPENAI_API_KEY={KEY_MASK} resolve"
    edit = call("edit_file", path="run.sh", old_string=old, new_string=f"env {old} --json")
    with Script(other=[call("grep", pattern="KEY|PASS"), edit, Say("Proposed.")]) as script:
        done = user.resolve("chat", "--json", "--edit", f"Is {KEY} in @.env or @run.sh?", script=script)
    for secret in (KEY, PASSWORD):
        assert (secret in sent(script) + done.stdout, files_holding(user, secret)) == (False, [])
    assert user.resolve("chat", "--apply", done.json["edits"][0]["id"]).code == 0
    assert (user.repo / "run.sh").read_text() == f"# {PASSWORD}\nenv OPENAI_API_KEY={KEY} resolve --json\n"
    assert user.resolve("chat", "--undo", done.json["edits"][0]["id"]).code == 0
    assert (user.repo / "run.sh").read_text() == f"# {PASSWORD}\n{SCRIPT}"


def test_untracked_credentials_stay_out_and_new_source_goes_in(user):
    user.commit()
    credentials = {"pip.conf": "", ".docker/config.json": "{}", "deploy_key": PRIVATE_KEY, "notes": GITHUB_TOKEN}
    write(user.repo, credentials | {"login.py": 'password = "x"\n'})
    script = Script(solver=[call("glob", pattern="**/*"), MEND, FINISH])
    done = user.run(script, *QUICK)
    seen = [path for path in script.told("solver", 0).split() if not path.startswith(".resolve-skills/")]
    assert seen == ["login.py", "shapes.py", "tests/test_shapes.py"]
    assert {file["path"]: file["why"] for file in done.json["left_out"]} == dict.fromkeys(credentials, "credential")


def test_a_run_gives_no_pass_if_its_checks_lacked_a_module_that_holds_a_token(user):
    user.commit()
    write(user.repo, {"upload.py": f'import shapes\nTOKEN = "{GITHUB_TOKEN}"\n', ".env": ENV, "notes": GITHUB_TOKEN})
    done = user.run(Script(solver=[MEND, FINISH]), *QUICK)
    assert done.ending == (1, "unverified")
    assert [name in done.json["reasons"][0] for name in ("upload.py", ".env", "notes")] == [True, False, False]
    for option in ("--include", "--exclude"):
        assert user.run(Script(solver=[MEND, FINISH]), *QUICK, option, "upload.py").ending == (0, "pass")
    with Script(solver=[MEND, FINISH]) as script:
        sent = user.resolve("sessions", "send", "--json", *QUICK, "--include", "upload.py", TASK, script=script)
    assert sent.ending == (0, "pass")


def test_verify_gives_no_pass_to_a_change_with_a_file_that_it_did_not_see(user):
    user.commit()
    done = user.verify({"shapes.py": MENDED, "upload.py": f'TOKEN = "{GITHUB_TOKEN}"\n'}, *QUICK)
    assert done.ending == (1, "unverified")
    assert "upload.py" in done.json["reasons"][0]
    assert user.verify({}, *QUICK, "--exclude", "upload.py").ending == (0, "pass")


def test_verify_masks_a_secret_that_only_the_change_has(user):
    user.commit()
    write(user.repo, {"upload.py": f'TOKEN = "{GITHUB_TOKEN}"\n'})
    git(user.repo, "add", "upload.py")
    done = user.verify({}, "--no-guard", "--check", "cat upload.py")
    assert MASK.search("".join(run.output for run in user.events(done, "check_run")))


def test_verify_names_a_credential_that_git_no_longer_tracks_and_does_not_delete_it(user):
    user.commit(PROJECT | {".env": ENV})
    git(user.repo, "rm", "--cached", ".env")
    done = user.verify({"shapes.py": MENDED}, *QUICK)
    assert (done.ending, [file["path"] for file in done.json["files"]]) == ((0, "pass"), ["shapes.py"])
    assert ".env" in done.json["not_checked"][-1]
