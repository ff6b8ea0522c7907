"""Finding and naming sessions."""

from pathlib import Path

import pytest

from resolve.cleanup.erase import erase_session
from resolve.core.errors import NotFoundError, StorageError, UsageError
from resolve.sessions.records import Scope


def test_sessions_are_found_by_index_or_name(session, tmp_path):
    sessions, scope = session.sessions, session.scope
    named = sessions.store.create(scope, "fix login").id
    sessions.store.create(Scope.of_folder(tmp_path), "fix login")
    assert [sessions.find(scope, address) for address in ("last", "0", "fix login", "1")] == [
        named,
        named,
        named,
        session.id,
    ]
    sessions.open(scope, "1")
    assert [summary.id for summary in sessions.store.listing(scope)] == [session.id, named]
    with pytest.raises(NotFoundError):
        sessions.find(scope, "9")


def test_a_snapshot_gets_a_name_that_is_not_taken(session):
    assert [session.sessions.save(session.id) for _ in range(2)] == ["saved", "saved-2"]


def test_a_name_that_is_taken_or_ambiguous_is_refused(session):
    sessions, scope = session.sessions, session.scope
    sessions.store.create(scope, "fix login")
    for name in ("fix login", "7", "last", "a/b", "", "\x1b[2J", "name\n"):
        with pytest.raises(UsageError):
            sessions.store.create(scope, name)


@pytest.mark.parametrize("kind", ["thread", "workspace"])
def test_a_damaged_session_can_be_removed(session, kind):
    (record,) = session.runs.record_store.all(kind)
    session.runs.record_store.put(kind, record.key, "{", record.version)
    with pytest.raises(StorageError, match="sessions rm"):
        session.sessions.store.last(session.scope)
    erase_session(session.runs, session.id)
    assert session.sessions.store.last(session.scope).id != session.id


@pytest.mark.parametrize(
    ("scope", "key", "folder", "workspace_name"),
    [
        (Scope.of_workspace("new-orm"), "workspace:new-orm", None, "new-orm"),
        (Scope.of_folder(Path("/src/workspace:x")), "/src/workspace:x", Path("/src/workspace:x"), None),
    ],
)
def test_a_scope_is_stored_as_text_and_read_back(scope, key, folder, workspace_name):
    assert (scope.key, Scope(key).folder, Scope(key).workspace_name) == (key, folder, workspace_name)
