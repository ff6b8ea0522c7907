"""`resolve chat`."""

import os
import sys
import termios
from argparse import SUPPRESS, ArgumentParser, Namespace

from resolve.app import App
from resolve.bootstrap.chat import wire_chats
from resolve.chat.chats import Chats, Decision
from resolve.chat.records import Chat, Edit, Question, QuestionAndAnswer, Subject
from resolve.cli.arguments import (
    add_json_flag,
    add_repo_flag,
    set_handler,
)
from resolve.cli.inputs import option_flags, read_task, warn_if_untrusted
from resolve.cli.io import print_json, say, show
from resolve.cli.run_flags import (
    add_option_flag,
)
from resolve.cli.signals import Interruption
from resolve.config.paths import folder_of
from resolve.core.errors import NotFoundError, UsageError
from resolve.core.record import Record
from resolve.core.text import fix_surrogates, one_line, pluralize
from resolve.reports.figures import spend

_DECISIONS: tuple[Decision, ...] = ("apply", "reject", "undo")
_MAX_CHARACTERS = 100_000


def define(parser: ArgumentParser) -> None:
    parser.usage = '%(prog)s [OPTIONS] "question, perhaps with @file"'
    parser.add_argument("task", nargs="*", help=SUPPRESS)
    parser.add_argument("--thread", metavar="ID", help="go on with that thread, or with the `last` here")
    add_option_flag(parser, "--edit")
    subject = parser.add_mutually_exclusive_group()
    add_repo_flag(subject)
    subject.add_argument("--workspace", metavar="NAME", help="ask about a lasting workspace")
    add_option_flag(parser, "--model")
    add_option_flag(parser, "--sandbox")
    add_option_flag(parser, "--exclude", help="files that the model never sees")
    add_json_flag(parser)
    instead = parser.add_argument_group("in place of a question").add_mutually_exclusive_group().add_argument
    instead("--list", action="store_true", help="list the threads here")
    instead("--show", metavar="ID", help="print a thread")
    instead("--rename", nargs=2, metavar=("ID", "TITLE"), help="give a thread another title")
    instead("--delete", metavar="ID", help="delete a thread")
    instead("--apply", metavar="EDIT", help="make a proposed edit, unless its file has changed")
    instead("--reject", metavar="EDIT", help="turn one down")
    instead("--undo", metavar="EDIT", help="take one back, unless its file has changed")
    parser.set_defaults(task_file=None)
    set_handler(parser, chat)


def chat(arguments: Namespace) -> int:
    chats = wire_chats(App().runs)
    others = [name for name in ("show", "rename", "delete", *_DECISIONS) if getattr(arguments, name) is not None]
    if not (others := others + ["list"] * arguments.list):
        return _ask(chats, arguments)
    if arguments.task:
        raise UsageError(f"There is both a question and --{others[0]}", "Give one of them.")
    record, text = _manage(chats, arguments)
    if arguments.json:
        print_json(record.model_dump(mode="json"))
    else:
        show(text)
    return 0


def _manage(chats: Chats, arguments: Namespace) -> tuple[Record, str]:
    for decision in _DECISIONS:
        if (given := getattr(arguments, decision)) is not None:
            return (edit := chats.decide(fix_surrogates(given), decision)), _heading(edit)
    if arguments.list:
        found = chats.listing(_subject(chats, arguments))
        rows = (
            f"{each.id}  {each.used.astimezone():%Y-%m-%d %H:%M}  {pluralize(each.questions, 'question'):13} "
            f"{one_line(each.title)}"
            for each in found.threads
        )
        return found, "\n".join(rows) or "There are no threads here."
    if arguments.rename:
        thread = chats.rename(_thread(chats, arguments, arguments.rename[0]).id, arguments.rename[1])
        return thread, f"{thread.id}  {thread.title}"
    if arguments.delete is not None:
        thread = chats.delete(_thread(chats, arguments, arguments.delete).id)
        return thread, f"Deleted {thread.id}  {thread.title}"
    thread = _thread(chats, arguments, arguments.show)
    turns = (f"> {each.question.text}\n\n{_told(each)}" for each in thread.turns)
    return thread, "\n\n".join([f"{thread.title} ({spend(thread.usage)})", *turns])


def _ask(chats: Chats, arguments: Namespace) -> int:
    if not "".join(arguments.task).strip():
        raise UsageError("There is no question", 'Ask one, as in: resolve chat "Where is the mean computed?"')
    if len(text := read_task(arguments)) > _MAX_CHARACTERS:
        raise UsageError(f"The question is over {_MAX_CHARACTERS:,} characters", "Put it in a file, and name that.")
    if arguments.thread is None:
        thread = chats.new(_subject(chats, arguments))
    else:
        thread = _thread(chats, arguments, arguments.thread)
    if folder := chats.subjects.folder(thread.subject):
        warn_if_untrusted(folder)
    asking = chats.ask(thread, Question(text=text), option_flags(arguments), lambda text: say(one_line(text)))
    interruption = Interruption()
    thread = interruption.run(asking)
    turn = thread.turns[-1]
    if arguments.json:
        print_json(_as_json(thread.id, turn))
    else:
        show(_told(turn))
        say(f"\n{spend(turn.usage)}. To go on: resolve chat --thread {thread.id}")
        for edit in turn.edits if turn.status == "done" else ():
            _offer(chats, edit)
    return 0 if turn.status == "done" else interruption.exit_code or 4


def _offer(chats: Chats, edit: Edit) -> None:
    reply = ""
    if os.isatty(0) and os.isatty(1):
        termios.tcflush(0, termios.TCIFLUSH)  # what was typed before the diff was there is no answer to it
        say(f"Apply the edit to {edit.path}? [y]es, [n]o, or Enter to decide later")
        reply = sys.stdin.readline().strip().lower()
    if reply in ("y", "yes", "n", "no"):
        say(_heading(chats.decide(edit.id, "apply" if reply[0] == "y" else "reject")))
    else:
        say(f"To change {edit.path}: resolve chat --apply {edit.id}")


def _subject(chats: Chats, arguments: Namespace) -> Subject:
    if arguments.workspace is None:
        return Subject(repo=fix_surrogates(str(folder_of(arguments.repo))))
    record = chats.subjects.workspaces.named(fix_surrogates(arguments.workspace))
    return Subject(repo=record.repo, workspace=record.id)


def _thread(chats: Chats, arguments: Namespace, name: str) -> Chat:
    if name != "last":
        return chats.show(fix_surrogates(name))
    if not (found := chats.listing(_subject(chats, arguments)).threads):
        raise NotFoundError("There is no thread here yet", "Ask a question without --thread.")
    return chats.show(found[0].id)


def _as_json(thread: str, turn: QuestionAndAnswer) -> dict[str, object]:
    sound = (each.model_dump(include={"path", "start", "end"}) for each in turn.citations if not each.fault)
    return {
        "thread": thread,
        "answer": turn.answer,
        "citations": list(sound),
        "broken_citations": [each.model_dump(include={"text", "fault"}) for each in turn.citations if each.fault],
        "attached": turn.question.files,
        **turn.model_dump(mode="json", include={"status", "error", "steps", "edits", "usage"}),
    }


def _told(turn: QuestionAndAnswer) -> str:
    broken = "\n".join(f"Points nowhere: {each.text} ({each.fault})" for each in turn.citations if each.fault)
    edits = (f"{_heading(each)}\n{each.diff}" for each in turn.edits)
    return "\n\n".join(filter(None, [turn.answer or turn.error or "No answer yet.", broken, *edits]))


def _heading(edit: Edit) -> str:
    return f"Edit {edit.id} to {edit.path}:{edit.line} is {edit.state}."
