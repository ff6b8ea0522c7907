"""Copies of sessions, and archives."""

import io
import json
import zipfile

import pytest

from resolve.core import events
from resolve.core.errors import ConflictError, NotFoundError, UsageError
from resolve.sessions.snapshots import export_session, import_session
from tests.sessions.drivers import poem
from tests.support.files import write


@pytest.mark.parametrize("target", ["copy", "./copy.zip"])
def test_an_edit_that_waits_is_shown_and_is_in_no_snapshot(session, target, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session.ask(session.send("one", {"a.txt": "a\n"}, verdict=None).run_id, {"b.txt": "b\n"})
    assert session.changed == ["a.txt", "b.txt"]
    copy = session.sessions.find(session.scope, session.sessions.save(session.id, target))
    assert [file.path for file in session.sessions.accept(copy).files] == ["a.txt"]


def test_a_file_opens_elsewhere_and_is_not_believed(session, new_session, tmp_path):
    message = session.send("one", {"poem.txt": poem(l0="ours")}, sandbox="bwrap")
    with session.runs.writing(message.run_id) as (journal, _):
        journal.record(*(events.Note(text=f"note {number}") for number in range(1100)))
    path = session.sessions.save(session.id, str(tmp_path / "work.session"))
    with pytest.raises(ConflictError, match="not a saved conversation"):
        session.sessions.save(session.id, str(session.repo / "poem.txt"))

    there = new_session("there")
    assert there.sessions.find(there.scope, path) != there.sessions.store.last(there.scope).id
    there.id = there.sessions.open(there.scope, path).id
    assert there.sessions.find(there.scope, path) == there.id
    (foreign,) = there.sessions.store.show(there.id).turns
    assert [event.seq for event in there.sessions.store.events(foreign, 490, 520)] == list(range(491, 1011))
    assert [event.text for event in there.sessions.store.events(foreign, foreign.events - 2)] == [
        "note 1098",
        "note 1099",
    ]
    with pytest.raises(NotFoundError):
        there.runs.find("last")
    assert "+ours" in there.sessions.markdown(there.id)
    write(there.repo, {"poem.txt": poem(l8="theirs")})
    there.send("two")
    assert "imported from a file" in there.sessions.accept(there.id).warning
    assert there.read("poem.txt") == poem(l0="ours", l8="theirs")


@pytest.mark.parametrize(
    ("member", "content", "words"),
    [
        ("session.json", json.dumps({"format": 2}), "format 2"),
        ("session.json", "[]", "damaged"),
        ("session.json", '{"format": Infinity}', "damaged"),
        ("events/0.jsonl", '{"type": "other"}', "damaged"),
        ("head", None, "damaged"),
        ("head", json.dumps({"tree": "0" * 40}) + "\nPACK", "cannot be opened"),
        ("origin", "nonsense", "cannot be opened"),
    ],
)
def test_a_bad_file_is_refused_and_leaves_nothing(session, member, content, words):
    session.send("one", {"a": "text\n"})
    with zipfile.ZipFile(io.BytesIO(export_session(session.runs, session.id))) as good:
        members = {name: good.read(name) for name in good.namelist()} | {member: content}
    with zipfile.ZipFile(data := io.BytesIO(), "w") as bad:
        for name in filter(members.get, members):
            bad.writestr(name, members[name])
    folders = set(session.runs.home.work().iterdir())
    with pytest.raises(UsageError, match=words):
        import_session(session.runs, session.scope, data.getvalue())
    assert (len(session.sessions.store.listing(None)), set(session.runs.home.work().iterdir())) == (1, folders)
