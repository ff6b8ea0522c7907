"""Every command, and what a line of input means."""

import difflib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from resolve.core.errors import UsageError
from resolve.tui.cards import Card
from resolve.tui.commands import knowledge, servers, sessions, settings, work
from resolve.tui.controller import SessionController


@dataclass(frozen=True)
class Command:
    """`usage` is its name, then any arguments. `words` are offered as completions of those."""

    usage: str
    summary: str
    run: Callable[[SessionController, str], None]
    aliases: tuple[str, ...] = ()
    words: Sequence[str] = ()


def show_help(desk: SessionController, _: str) -> None:
    cards = [Card("note", "Keys", "bold", body=[(f"{key:22}  {meaning}", "") for key, meaning in KEYS.items()])]
    for title, commands in GROUPS.items():
        body = [(f"/{each.usage:21}  {each.summary}{_also(each)}", "") for each in commands]
        cards.append(Card("note", f"\n{title}", "bold", body=body))
    desk.surface.page("Help", cards)


KEYS = {
    "Enter, Ctrl-J": "send, or steer a run; a new line",
    "Up, Down": "earlier input",
    "Tab": "complete a /command or @file; else choose a card",
    "PageUp, PageDown": "scroll",
    "Ctrl-R, Ctrl-T": "show reasoning; change the view",
    "Ctrl-Y": "copy the last answer",
    "Esc, Ctrl-C": "stop the run; else clear the input; else quit",
}
GROUPS = {
    "The work": (
        Command("diff [FILE]", "read what is not yet accepted", work.diff),
        Command("accept", "put the changes on your files", work.accept),
        Command("undo", "take the last accept off them", work.undo),
        Command("rollback [N|mN|undo]", "list checkpoints, or go back to one", work.roll_back, words=("undo",)),
        Command("approve [ack]", "let what waits go on; or just y, or ack", work.approve, words=("ack",)),
        Command("deny [WHY]", "refuse it; or just n", work.deny),
        Command("plan [STEPS]", "edit the plan that waits", work.plan),
        Command("stop", "stop the run, and deny what waits", work.stop),
        Command("continue [WORDS]", "go on with a stopped run", work.carry_on),
        Command("cost", "what the session has spent", work.cost),
    ),
    "Sessions": (
        Command("list", "this repository's sessions", sessions.listing),
        Command("create [NAME]", "put this one away, and start another", sessions.create),
        Command("load INDEX|NAME|PATH", "open one", sessions.load, ("apply",)),
        Command("save [NAME|PATH]", "take a snapshot, even during a run", sessions.save),
        Command("clear", "forget the conversation, keep the files", sessions.clear),
        Command("rm INDEX|NAME", "remove one", sessions.remove),
        Command("export [PATH]", "write it as Markdown", sessions.export),
    ),
    "Settings": (
        Command("model [NAME]", "the model, from the next message", settings.model),
        Command("pse [on|off]", "planner, solver and evaluator", settings.pse, words=("on", "off")),
        Command("tools [on|off NAME]", "what the model may use", settings.tools, words=("on", "off", *settings.USABLE)),
        Command("mcp [ACTION]", "MCP servers: add, remove, reload", servers.mcp, words=servers.WORDS),
        Command("sandbox [clean]", "show or clean task workspaces", settings.sandbox, words=("clean",)),
        Command("skills [reload]", "the skills that the next message has", knowledge.skills, words=("reload",)),
        Command("remember [FACT]", "show or add to what every run is told", knowledge.remember),
        Command("view [NAME]", "timeline, console or minimal", settings.view, words=settings.VIEWS),
        Command("reasoning", "show or hide the model's reasoning", lambda desk, _: desk.surface.toggle("reasoning")),
        Command("reads", "show or hide reads and searches", lambda desk, _: desk.surface.toggle("read")),
        Command("examples", "how the tools are used", settings.examples),
        Command("help", "keys and commands", show_help),
        Command("quit", "leave; the session is saved", lambda desk, _: desk.surface.leave(), ("exit", "q")),
    ),
}
COMMANDS = {
    name: each for group in GROUPS.values() for each in group for name in (each.usage.split()[0], *each.aliases)
}
_COMMAND = re.compile(r"/([\w-]*)(?:\s+(.*))?", re.DOTALL)
_DENIAL = re.compile(r"no?(?:[\s,.:]+(.*))?", re.DOTALL | re.IGNORECASE)


def submit(desk: SessionController, text: str) -> None:
    """An answer is to the request that was on the screen when it was sent."""
    seen = desk.state.pending
    desk.do(partial(_obey, desk, _spelt_out(text, bool(seen), bool(desk.state.doing)), seen), busy="working")


def _obey(desk: SessionController, text: str, seen: object) -> None:
    if not text.lower().startswith("/rm "):
        desk.doomed = ""
    if not (found := _COMMAND.fullmatch(text)):
        return desk.send(text)
    name, argument = found[1].lower() or "help", (found[2] or "").strip()
    if not (command := COMMANDS.get(name)):
        near = difflib.get_close_matches(name, COMMANDS, n=1)
        raise UsageError(f"There is no command /{name[:40]}", f"Did you mean /{near[0]}?" if near else "See /help.")
    if argument and " " not in command.usage:
        raise UsageError(f"/{name} takes no argument")
    if name in ("approve", "deny", "plan") and desk.state.pending != seen:
        raise UsageError("What waits has changed since you typed that", "Look again.")
    return command.run(desk, argument)


def _spelt_out(text: str, is_asked: bool, is_running: bool) -> str:
    """A yes that comes too early or too late for a request must not steer the run."""
    if text.lower() in ("q", "exit", "quit"):
        return "/quit"
    if is_running and text.lower() in ("y", "yes", "ack"):
        return "/approve ack" if text.lower() == "ack" else "/approve"
    return f"/deny {denial[1] or ''}" if is_asked and (denial := _DENIAL.fullmatch(text)) else text


def _also(command: Command) -> str:
    return f" (also {', '.join(f'/{name}' for name in command.aliases)})" if command.aliases else ""
