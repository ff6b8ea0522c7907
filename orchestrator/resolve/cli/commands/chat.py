"""`resolve chat`: asks questions about the code, and manages the threads and their edits."""

import os
import sys
import termios
from argparse import SUPPRESS, ArgumentParser, Namespace

from resolve.app import App
from resolve.chat.records import (
    MAX_QUESTION_CHARACTERS,
    Chat,
    ChatExchange,
    ChatQuestion,
    ChatSubject,
    ChatSummary,
    ProposedEdit,
)
from resolve.chat.service import Chats, EditDecision
from resolve.chat.subjects import subject_folder, subject_of_workspace
from resolve.cleanup.erase import erase_chat
from resolve.cli.arguments import add_json_flag, add_repo_flag, set_handler
from resolve.cli.inputs import option_flags, read_task, warn_if_untrusted
from resolve.cli.io import print_json, say, show
from resolve.cli.run_flags import add_option_flag
from resolve.cli.signals import Interruption
from resolve.config.paths import existing_folder
from resolve.core.errors import UsageError
from resolve.core.record import Record
from resolve.core.text import fix_surrogates, one_line, pluralize
from resolve.reports.formatting import format_spend
from resolve.sessions.store import SessionStore

_DECISIONS: tuple[EditDecision, ...] = ("apply", "reject", "undo")


def define(parser: ArgumentParser) -> None:
    parser.usage = '%(prog)s [OPTIONS] "question, perhaps with @file"'
    parser.add_argument("task", nargs="*", help=SUPPRESS)
    parser.add_argument("--thread", metavar="ID", help="continue that thread; `last` is the most recent one here")
    add_option_flag(parser, "--edit")
    subject = parser.add_mutually_exclusive_group()
    add_repo_flag(subject)
    subject.add_argument("--workspace", metavar="NAME", help="ask about a workspace")
    add_option_flag(parser, "--model")
    add_option_flag(parser, "--sandbox")
    add_option_flag(parser, "--exclude", help="files that the model never sees")
    add_json_flag(parser)
    instead = parser.add_argument_group("in place of a question").add_mutually_exclusive_group().add_argument
    instead("--list", action="store_true", help="list the threads here")
    instead("--show", metavar="ID", help="print a thread")
    instead("--rename", nargs=2, metavar=("ID", "TITLE"), help="give a thread another title")
    instead("--delete", metavar="ID", help="delete a thread")
    instead("--apply", metavar="EDIT", help="apply a proposed edit")
    instead("--reject", metavar="EDIT", help="reject a proposed edit")
    instead("--undo", metavar="EDIT", help="undo an applied edit")
    parser.set_defaults(task_file=None)
    set_handler(parser, chat)


def chat(arguments: Namespace) -> int:
    chats = Chats(App().runs)
    actions = [name for name in ("show", "rename", "delete", *_DECISIONS) if getattr(arguments, name) is not None]
    if arguments.list:
        actions.append("list")
    if not actions:
        return _ask(chats, arguments)
    if arguments.task:
        raise UsageError(f"Both a question and --{actions[0]} were given", "Give only one of them.")
    record, text = _manage(chats, arguments)
    if arguments.json:
        print_json(record.model_dump(mode="json"))
    else:
        show(text)
    return 0


def _manage(chats: Chats, arguments: Namespace) -> tuple[Record, str]:
    """Does what a flag asks for in place of a question. Returns the outcome as a record and as text."""
    for decision in _DECISIONS:
        edit_id = getattr(arguments, decision)
        if edit_id is not None:
            edit = chats.decide(fix_surrogates(edit_id), decision)
            return edit, _describe_edit(edit)
    if arguments.list:
        listing = chats.store.listing(_find_subject(chats, arguments))
        return listing, "\n".join(map(_format_row, listing.threads)) or "There are no threads here."
    if arguments.rename:
        name, title = arguments.rename
        thread = chats.store.rename(_find_thread(chats, arguments, name).id, title)
        return thread, f"{thread.id}  {thread.title}"
    if arguments.delete is not None:
        thread = erase_chat(chats.runs, _find_thread(chats, arguments, arguments.delete).id)
        return thread, f"Deleted {thread.id}  {thread.title}"
    thread = _find_thread(chats, arguments, arguments.show)
    exchanges = (f"{_format_question(exchange)}\n\n{_format_answer(exchange)}" for exchange in thread.turns)
    return thread, "\n\n".join([f"{thread.title} ({format_spend(thread.usage)})", *exchanges])


def _ask(chats: Chats, arguments: Namespace) -> int:
    if not "".join(arguments.task).strip():
        raise UsageError("There is no question", 'Ask one, as in: resolve chat "Where is the mean computed?"')
    text = read_task(arguments)
    if len(text) > MAX_QUESTION_CHARACTERS:
        cause = f"The question is over {MAX_QUESTION_CHARACTERS:,} characters"
        raise UsageError(cause, "Put it in a file, and name that.")
    if arguments.thread is None:
        thread = chats.store.new(_find_subject(chats, arguments))
    else:
        thread = _find_thread(chats, arguments, arguments.thread)
    if folder := subject_folder(chats.runs, thread.subject):
        warn_if_untrusted(folder)
    asking = chats.ask(thread, ChatQuestion(text=text), option_flags(arguments), lambda line: say(one_line(line)))
    interruption = Interruption()
    thread = interruption.run(asking)
    exchange = thread.turns[-1]
    if arguments.json:
        print_json(_as_json(thread.id, exchange))
    else:
        show(_format_answer(exchange))
        say(f"\n{format_spend(exchange.usage)}. To ask more: resolve chat --thread {thread.id}")
        say(f'To make a change with tests and a verdict: resolve continue --thread {thread.id} "what to do"')
        if exchange.status == "done":
            for edit in exchange.edits:
                _offer_edit(chats, edit)
    return 0 if exchange.status == "done" else interruption.exit_code or 4


def _offer_edit(chats: Chats, edit: ProposedEdit) -> None:
    reply = ""
    if os.isatty(0) and os.isatty(1):
        termios.tcflush(0, termios.TCIFLUSH)  # What was typed before the diff appeared is no answer to it.
        say(f"Apply the edit to {edit.path}? [y]es, [n]o, or Enter to decide later")
        reply = sys.stdin.readline().strip().lower()
    if reply in ("y", "yes", "n", "no"):
        say(_describe_edit(chats.decide(edit.id, "apply" if reply[0] == "y" else "reject")))
    else:
        say(f"To change {edit.path}: resolve chat --apply {edit.id}")


def _find_subject(chats: Chats, arguments: Namespace) -> ChatSubject:
    if arguments.workspace is None:
        return ChatSubject.of_folder(existing_folder(arguments.repo))
    return subject_of_workspace(SessionStore(chats.runs).find_workspace(fix_surrogates(arguments.workspace)))


def _find_thread(chats: Chats, arguments: Namespace, name: str) -> Chat:
    return chats.store.find(_find_subject(chats, arguments), fix_surrogates(name))


def _as_json(thread_id: str, exchange: ChatExchange) -> dict[str, object]:
    sound = [citation for citation in exchange.citations if not citation.fault]
    broken = [citation for citation in exchange.citations if citation.fault]
    return {
        "thread": thread_id,
        "answer": exchange.answer,
        "citations": [citation.model_dump(include={"path", "start", "end"}) for citation in sound],
        "broken_citations": [citation.model_dump(include={"text", "fault"}) for citation in broken],
        "attached": exchange.question.files,
        **exchange.model_dump(mode="json", include={"status", "error", "steps", "edits", "usage"}),
    }


def _format_row(row: ChatSummary) -> str:
    used = f"{row.used.astimezone():%Y-%m-%d %H:%M}"
    return f"{row.id}  {used}  {pluralize(row.questions, 'question'):13} {one_line(row.title)}"


def _format_question(exchange: ChatExchange) -> str:
    return f"{exchange.asked_by or ''}> {exchange.question.text}"


def _format_answer(exchange: ChatExchange) -> str:
    broken = [citation for citation in exchange.citations if citation.fault]
    warnings = "\n".join(f"Broken citation: {citation.text} ({citation.fault})" for citation in broken)
    edits = (f"{_describe_edit(edit)}\n{edit.diff}" for edit in exchange.edits)
    return "\n\n".join(filter(None, [exchange.answer or exchange.error or "No answer yet.", warnings, *edits]))


def _describe_edit(edit: ProposedEdit) -> str:
    return f"Edit {edit.id} to {edit.path}:{edit.line} is {edit.state}."
