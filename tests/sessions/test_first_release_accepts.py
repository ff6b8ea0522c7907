"""Accepts that release 0.1.0 made have no delivery in the log, and can be undone all the same."""

from resolve.sessions.records import Acceptance, Workspace
from tests.sessions.test_sessions import POEM, Desk, poem
from tests.sessions.test_workspaces import Place
from tests.support.files import write


def test_a_sessions_accept(tmp_path, monkeypatch, own_environment):
    desk = Desk(tmp_path, monkeypatch)
    desk.say("one", {"poem.txt": poem(l0="ours")})
    desk.sessions.clear(desk.id)
    record = Workspace.read(desk.runs.record_store, desk.sessions.show(desk.id).workspace)
    origin, head = record.state.origin, record.state.head
    done = Acceptance(id="abc", before=origin, after=head, origin=origin, head=head, doubts={})
    record.write(desk.runs.record_store, state=record.state.model_copy(update={"origin": head, "accepted": (done,)}))
    write(desk.repo, {"poem.txt": poem(l0="ours", l8="later")})

    desk.sessions.undo(desk.id)
    assert (desk.read("poem.txt"), desk.changed) == (poem(l8="later"), ["poem.txt"])


def test_a_workspaces_accept(tmp_path, monkeypatch, own_environment):
    monkeypatch.setenv("RESOLVE_HOME", str(tmp_path / "home"))
    place = Place(tmp_path).make()
    place.say("one", {"poem.txt": poem(l0="first")})
    place.all.clear(place.id)
    state = place.it.state
    (place.runs.home.work(state.store) / "poems.accepted").write_text(f"{state.origin} {state.head}")
    write(place.repo, {"poem.txt": poem(l0="first")})

    place.say("two", {"poem.txt": poem(l0="second")})
    place.all.deliver(place.it)
    texts = [place.read("poem.txt")]
    for _ in range(2):
        place.all.undo_accept(place.it.id)
        texts.append(place.read("poem.txt"))
    assert texts == [poem(l0="second"), poem(l0="first"), POEM]
