"""Turns a chat into a change: starts a session whose first run is told the chat's questions and answers."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from resolve.chat.briefs import as_earlier_messages
from resolve.chat.records import Chat
from resolve.chat.subjects import subject_options
from resolve.core.errors import ResolveError
from resolve.core.options import Options
from resolve.runs.store import Runs
from resolve.sessions.earlier import hides_more
from resolve.sessions.files import discard_workspace
from resolve.sessions.options import with_real_holdout
from resolve.sessions.records import Scope, Session, SessionHistory
from resolve.sessions.store import SessionStore


def with_excluded_files(chat: Chat, flags: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the flags of a change, which also exclude all that the chat's questions were told to exclude."""
    exclude = list(dict.fromkeys([*chat.exclude, *flags.get("exclude", ())]))
    return {**flags, "exclude": exclude} if exclude else dict(flags)


@contextmanager
def session_from_chat(runs: Runs, chat: Chat, options: Options) -> Iterator[str]:
    """Yields the id of a new session in the chat's folder or workspace, for a first message with these options.

    If that message is refused, the session is removed again.
    """
    records, scope = runs.record_store, Scope(chat.subject.repo)
    asked_with = with_real_holdout(subject_options(runs, chat.subject, {"exclude": chat.exclude}))
    exchanges = as_earlier_messages(chat.turns, with_answers=not hides_more(options, asked_with))
    session = SessionStore(runs).create(scope)
    try:
        SessionHistory.read(records, session.id).write(records, from_chat=exchanges)
        yield session.id
    except ResolveError:
        if not SessionHistory.read(records, session.id).turns:
            records.remove(Session.kind, session.id)
            records.remove(SessionHistory.kind, session.id)
            if scope.folder:
                discard_workspace(runs, session.workspace, may_share_store=False)
        raise
