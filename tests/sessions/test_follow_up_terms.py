"""A follow-up never gets weaker terms than it asks for."""

import pytest

from resolve.core import events
from resolve.core.errors import UsageError
from resolve.core.options import ApprovalRule, Options
from resolve.core.run import Run
from resolve.sessions.follow_up import options_to_keep, options_without_folder
from resolve.sessions.records import SessionHistory
from resolve.sessions.rollback import roll_back_session
from tests.support.files import commit, write


def run_of(task, **fields):
    return Run.fold([events.RunStarted(task=task, repo="project", options=Options(), **fields)])


@pytest.mark.parametrize("earlier", ["docs", "tests", "refactor"])
def test_edits_for_a_question_need_the_proof_of_a_fix_whatever_work_they_follow(earlier):
    run = run_of("How does area() work?", carried=events.CarriedWork(kind=earlier))
    assert (run.kind, run.kind_to_prove) == ("question", "fix")


@pytest.mark.parametrize("flags", [{"exclude": ["private/"]}, {"holdout": "hidden"}])
def test_files_that_were_fixed_by_an_upload_cannot_be_excluded_or_held_out_later(flags):
    run = run_of("Fix area().", origin="upload")
    with pytest.raises(UsageError, match="cannot change `holdout` or `exclude`"):
        options_without_folder(run, run.options, flags, "The command line")


def test_later_messages_add_their_restrictions_but_not_their_permissions(session, tmp_path):
    ask, allow = ApprovalRule(path="poem.txt", action="ask"), ApprovalRule(command="rm *", action="allow")
    session.send("zero", exclude=("before.txt",))
    first = session.send("one", exclude=("a.txt",))
    session.send("two", exclude=("b.txt", "a.txt"), rules=(ask, allow), include=(".env",), core=("c.txt",))
    write(tmp_path, {"hidden/test_it.py": "assert 1\n"})
    session.send("three", holdout=str(tmp_path / "hidden"))
    session.send("four")
    kept = options_to_keep(session.runs, session.runs.load(first.run_id), session.id)
    assert (kept.exclude, kept.rules, kept.include, kept.core) == (
        ("a.txt", "before.txt", "b.txt"),
        (ask,),
        (),
        ("c.txt",),
    )
    assert kept.holdout == str(tmp_path / "hidden")


@pytest.mark.parametrize(
    ("is_teammates", "given", "is_proven"),
    [
        (True, None, False),
        (True, "other", False),
        (True, "copy", True),
        (False, "other", False),
        (False, "edited", True),
    ],
)
def test_work_that_failed_held_out_tests_is_proven_only_by_those_tests(
    session, tmp_path, is_teammates, given, is_proven
):
    write(tmp_path, {"edited/test_it.py": "assert 1\n", "copy/test_it.py": "assert 1\n", "other/test_it.py": "\n"})
    first = session.sessions.send(session.id, "Fix it.", Options(holdout=str(tmp_path / "edited")))
    if is_teammates:  # A run with uploaded held-out tests has their checkpoint, and no folder.
        with session.runs.writing(first.run_id) as (journal, _):
            journal.record(events.Resumed(options=Options()))
    session.work(first.run_id, {"a.txt": "a\n"}, "fail")
    write(tmp_path, {"edited/test_it.py": "assert 2\n"})
    options = Options(holdout=given and str(tmp_path / given))
    session.work(session.sessions.send(session.id, "Fix it now.", options, is_follow_up=True).run_id, {"a.txt": "b\n"})
    doubts = session.sessions.changes(session.id).doubts
    assert ["--holdout" in doubt for doubt in doubts] == ([] if is_proven else [True])


@pytest.mark.parametrize("then", ["send", "command", "new holdout", "rollback", "clear", "snapshot", "first release"])
def test_what_a_message_hid_stays_hidden_until_a_new_conversation(session, then):
    commit(session.repo, {"held/test_it.py": "secret\n", "exam/test_it.py": "other secret\n"})
    first = session.send("one", exclude=("other.txt",), holdout=str(session.repo / "held"))
    sessions, records = session.sessions, session.runs.record_store
    if then == "rollback":
        roll_back_session(session.runs, session.id, first.run_id)
    elif then == "clear":
        sessions.clear(session.id)
    elif then == "snapshot":
        session.id = sessions.find(session.scope, sessions.save(session.id))
    elif then == "first release":
        SessionHistory.read(records, session.id).write(records, hidden=None)
    options = Options(holdout=str(session.repo / "exam") if then == "new holdout" else None)
    later = sessions.send(session.id, "two", options, by_hand=then == "command")
    assert [session.seen(later, path) for path in ("other.txt", "held/test_it.py")] == [None, None]
    session.id = sessions.store.create(session.scope).id
    assert session.seen(session.send("three"), "other.txt") == "other\n"


def test_a_message_without_the_holdout_neither_forgets_the_conversation_nor_takes_it_from_a_follow_up(session):
    commit(session.repo, {"held/test_it.py": "secret\n"})
    first = session.send("one", holdout=str(session.repo / "held"))
    second = session.runs.load(session.send("two").run_id)
    assert [run.run_id for run in second.start.earlier_runs if run.events] == [first.run_id]
    assert options_to_keep(session.runs, second, session.id).holdout == str(session.repo / "held")


@pytest.mark.parametrize("verdict", ["fail", None])
def test_a_question_that_changed_nothing_neither_adds_a_doubt_nor_removes_one(session, verdict):
    session.send("Fix it.", {"a.txt": "a\n"})
    session.send("Where is it?", verdict=verdict)
    assert session.sessions.changes(session.id).doubts == ()
    write(session.repo, {"mine.txt": "mine\n"})
    session.send("Why is it there?", verdict=verdict)
    assert ["resolve verify" in doubt for doubt in session.sessions.changes(session.id).doubts] == [True]
