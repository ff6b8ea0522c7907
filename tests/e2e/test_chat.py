"""`resolve chat`, and its routes."""

import os

import pytest

from tests.support.model import Say, Script, call, refusal, sh
from tests.support.service import serving
from tests.support.user import MEND, MENDED, PROJECT, SHAPES

pytestmark = pytest.mark.any_sandbox


def ask(user, steps, *arguments):
    with Script(other=steps) as script:
        return user.resolve("chat", "--json", *arguments, script=script), script


def test_it_reads_only_what_it_may_and_its_citations_are_checked(user):
    user.commit(PROJECT | {".gitignore": "ignored.txt\n", "private/key.txt": "needle\n", "wide.txt": "é" * 100_000})
    unseen = {"ignored.txt": b"needle", ".env": b"needle", "old.txt": b"needle \xe9", "big.txt": b"needle\n" * 200_000}
    for name, data in unseen.items():
        (user.repo / name).write_bytes(data)
    (user.root / "outside.txt").write_text("needle")
    (user.repo / "out").symlink_to(user.root / "outside.txt")
    reads = sum((call("read_file", path=name) for name in [*unseen, "private/key.txt", "out", "../x"]), Say())
    searches = call("grep", pattern="needle|def area") + sh("rm shapes.py") + MEND + call("read_file", path="wide.txt")
    steps = [reads, searches, Say("See `shapes.py:1-2`, not shapes.py:70.")]
    done, script = ask(user, steps, "--exclude", "private", "What does @shapes.py do, with @property?")

    assert done.json["citations"] == [{"path": "shapes.py", "start": 1, "end": 2}]
    assert done.json["broken_citations"] == [{"text": "shapes.py:70", "fault": "shapes.py has 6 lines."}]
    assert [step["is_error"] for step in done.json["steps"]] == [True] * 7 + [False, True, True, False]
    assert "2\t    return w + h" in script.requests[0].text
    assert "needle" not in script.requests[-1].text
    found, *_, wide = script.requests[-1].news
    assert found == "shapes.py:1:def area(w, h):"
    assert 60_000 < len(wide.encode()) <= 64 << 10
    assert (user.repo / "shapes.py").read_text() == SHAPES
    assert ask(user, [reads, Say("No.")], "--thread", "last", "Again?")[0].json["steps"][4]["is_error"]
    assert not os.listdir(user.home / "work")
    assert user.resolve("runs", "list", "--json").json["runs"] == []


def test_the_eighth_step_is_an_answer_and_a_thread_goes_on(user):
    user.commit()
    look = call("read_file", path="shapes.py")
    first, script = ask(user, [lambda request: look if request.body.get("tools") else Say("It adds.")], "What is it?")
    assert (first.json["answer"], first.json["usage"]["model_calls"]) == ("It adds.", 8)
    assert "return w + h" in script.requests[-1].text

    failed, script = ask(user, [refusal(400, "bad", "No.")], "--thread", "last", "And why?")
    assert failed.code == 4
    assert "User: What is it?\nYou: It adds." in script.requests[0].text
    assert "return w + h" not in script.requests[0].text
    kept = user.resolve("chat", "--json", "--rename", first.json["thread"], "Sums").json
    assert (kept["title"], [exchange["status"] for exchange in kept["turns"]]) == ("Sums", ["done", "error"])
    assert len(kept["turns"][0]["steps"]) == 7


def test_an_edit_waits_keeps_the_files_form_and_is_refused_after_a_conflicting_change(user):
    user.commit()
    file = user.repo / "shapes.py"
    file.write_bytes(before := SHAPES.replace("\n", "\r\n").encode("utf-8-sig"))
    file.chmod(0o750)
    (user.repo / "link.py").symlink_to("shapes.py")
    others = (call("edit_file", path=path, old_string="shapes", new_string="x") for path in ("link.py", "new.py"))
    done, _ = ask(user, [sum(others, MEND), Say("Proposed.")], "--edit", "Mend it.")
    [edit] = done.json["edits"]
    assert file.read_bytes() == before
    assert user.resolve("chat", "--apply", edit["id"]).code == 0
    after = MENDED.replace("\n", "\r\n").encode("utf-8-sig")
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (after, 0o750)

    with serving(user, "--jobs", "0", "--root", user.repo / "tests") as api:
        assert api.post(f"/v1/chat/edits/{edit['id']}/undo").status_code == 403
        assert api.get(f"/v1/chat/threads/{done.json['thread']}").status_code == 403
        assert api.get("/v1/chat/file", params={"repo": "..", "path": "shapes.py"}).status_code == 403
    file.write_bytes(after.replace(b"w * h", b"h * w"))
    assert "shapes.py (line 2)" in user.resolve("chat", "--undo", edit["id"]).stderr
    file.write_bytes(after)
    assert user.resolve("chat", "--undo", edit["id"]).code == 0
    assert file.read_bytes() == before
    user.configure('exclude = ["shapes.py"]')
    assert "excluded" in user.resolve("chat", "--apply", edit["id"]).stderr
    assert file.read_bytes() == before


def test_an_edit_in_a_workspace_changes_only_the_workspace(user):
    user.commit()
    with Script(other=[MEND, Say("Proposed.")]) as script, serving(user, "--jobs", "0", script=script) as api:
        api.post("/v1/workspaces", json={"name": "w", "settings": {"chat_edit": True}}).raise_for_status()
        thread = api.post("/v1/chat/threads", json={"workspace": "w"}).json()["id"]
        [turn] = api.post(f"/v1/chat/threads/{thread}/questions", json={"text": "Mend it."}).json()["turns"]
        edit = f"/v1/chat/edits/{turn['edits'][0]['id']}"
        assert api.post(f"{edit}/apply").json()["state"] == "applied"
        assert api.get("/v1/chat/file", params={"workspace": "w", "path": "shapes.py"}).json()["text"] == MENDED
        assert "has not been checked" in str(api.get("/v1/workspaces/w").json()["changes"])
        assert (user.repo / "shapes.py").read_text() == SHAPES
        assert api.post(f"{edit}/reject").status_code == 409
        assert api.post(f"{edit}/undo").json()["state"] == "undone"
        assert api.get("/v1/workspaces/w").json()["changes"]["files"] == []
        assert "resolve_chat_model_calls 2.0" in api.get("/metrics").text
        api.delete(f"/v1/chat/threads/{thread}").raise_for_status()
        assert api.get("/v1/chat/threads", params={"workspace": "w"}).json()["threads"] == []
