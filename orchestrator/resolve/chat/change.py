"""Turns a chat into a change: starts a conversation whose first run is told the chat's questions and answers."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from resolve.chat.briefs import as_earlier_messages
from resolve.chat.records import Chat
from resolve.chat.subjects import subject_options
from resolve.core.errors import ResolveError
from resolve.core.options import Options
from resolve.core.people import Person
from resolve.runs.allowed_roots import AllowedRoots
from resolve.runs.store import Runs
from resolve.sessions.earlier import hides_more
from resolve.sessions.files import discard_workspace
from resolve.sessions.messages import send_message
from resolve.sessions.options import with_real_holdout
from resolve.sessions.records import Scope, Session, SessionHistory, SessionMessage
from resolve.sessions.store import SessionStore


def with_excluded_files(chat: Chat, flags: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the flags of a change, which also exclude all that the chat's questions were told to exclude."""
    exclude = list(dict.fromkeys([*chat.exclude, *flags.get("exclude", ())]))
    return {**flags, "exclude": exclude} if exclude else dict(flags)


def start_change(
    runs: Runs,
    chat: Chat,
    task: str,
    options: Options,
    *,
    run_id: str,
    queue: bool = False,
    roots: AllowedRoots | None = None,
    person: Person | None = None,
) -> SessionMessage:
    """Starts a conversation about the chat's folder or workspace, and stores its first run as `Sessions.send` does.

    If the message is refused, no conversation is left behind.
    """
    asked_with = with_real_holdout(subject_options(runs, chat.subject, {"exclude": chat.exclude}))
    may_quote_hidden = hides_more(options, asked_with)
    earlier = as_earlier_messages(chat.turns, with_answers=not may_quote_hidden)
    with _new_session(runs, Scope(chat.subject.repo)) as session_id:
        return send_message(
            runs,
            session_id,
            task,
            options,
            run_id=run_id,
            queue=queue,
            trigger=None,
            by_hand=False,
            roots=roots,
            pictures=(),
            person=person,
            from_chat=earlier,
        )


@contextmanager
def _new_session(runs: Runs, scope: Scope) -> Iterator[str]:
    """Yields the id of a new session, and removes the session again if its first message is refused."""
    session = SessionStore(runs).create(scope)
    try:
        yield session.id
    except ResolveError:
        runs.record_store.remove(Session.kind, session.id)
        runs.record_store.remove(SessionHistory.kind, session.id)
        if scope.folder:
            discard_workspace(runs, session.workspace, may_share_store=False)
        raise
