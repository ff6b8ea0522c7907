"""Lists the slash commands, and decides what a line of input means."""

import difflib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from resolve.core.approvals import ApprovalRequest
from resolve.core.errors import UsageError
from resolve.tui.cards import Card
from resolve.tui.commands import servers, sessions, settings, work
from resolve.tui.controller import SessionController


@dataclass(frozen=True)
class SlashCommand:
    """A command. `usage` is its name and then any arguments, and `words` are offered as completions of those."""

    usage: str
    summary: str
    run: Callable[[SessionController, str], None]
    aliases: tuple[str, ...] = ()
    words: Sequence[str] = ()


def show_help(controller: SessionController, _: str) -> None:
    cards = [Card("note", "Keys", "bold", body=[(f"{key:22}  {meaning}", "") for key, meaning in KEYS.items()])]
    for title, commands in GROUPS.items():
        body = [(f"/{command.usage:21}  {command.summary}{_alias_note(command)}", "") for command in commands]
        cards.append(Card("note", f"\n{title}", "bold", body=body))
    controller.screen.page("Help", cards)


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
        SlashCommand("diff [FILE]", "read what is not yet accepted", work.show_diff),
        SlashCommand("accept", "put the changes on your files", work.accept),
        SlashCommand("signoff [ID|all]", "list the open sign-offs, or accept them", work.sign_off, words=("all",)),
        SlashCommand("undo", "take the last accept off them", work.undo),
        SlashCommand("rollback [N|mN|undo]", "list checkpoints, or go back to one", work.roll_back, words=("undo",)),
        SlashCommand("approve [ack]", "let what waits go on; or just y, or ack", work.approve, words=("ack",)),
        SlashCommand("deny [WHY]", "refuse it; or just n", work.deny),
        SlashCommand("plan [STEPS]", "edit the plan that waits", work.edit_plan),
        SlashCommand("stop", "stop the run, and deny what waits", work.stop),
        SlashCommand("continue [WORDS]", "go on with a stopped run", work.resume),
        SlashCommand("cost", "what the session has spent", work.show_cost),
    ),
    "Sessions": (
        SlashCommand("list", "this repository's sessions", sessions.list_sessions),
        SlashCommand("create [NAME]", "put this one away, and start another", sessions.create),
        SlashCommand("load INDEX|NAME|PATH", "open one", sessions.load, ("apply",)),
        SlashCommand("save [NAME|PATH]", "take a snapshot, even during a run", sessions.save),
        SlashCommand("clear", "forget the conversation, keep the files", sessions.clear),
        SlashCommand("rm INDEX|NAME", "remove one", sessions.remove),
        SlashCommand("export [PATH]", "write it as Markdown", sessions.export),
    ),
    "Settings": (
        SlashCommand("model [NAME]", "the model, from the next message", settings.set_model),
        SlashCommand("pse [on|off]", "planner, solver and evaluator", settings.set_multi_agent, words=("on", "off")),
        SlashCommand(
            "tools [on|off NAME]",
            "what the model may use",
            settings.set_tools,
            words=("on", "off", *settings.SWITCHABLE_TOOLS),
        ),
        SlashCommand("mcp [ACTION]", "MCP servers: add, remove, reload", servers.mcp, words=servers.WORDS),
        SlashCommand("sandbox [clean]", "show or clean task workspaces", settings.clean_sandboxes, words=("clean",)),
        SlashCommand(
            "skills [reload]", "the skills that the next message has", settings.list_skills, words=("reload",)
        ),
        SlashCommand("remember [FACT]", "show or add to what every run is told", settings.remember),
        SlashCommand("view [NAME]", "timeline, console or minimal", settings.set_view, words=settings.VIEWS),
        SlashCommand(
            "reasoning",
            "show or hide the model's reasoning",
            lambda controller, _: controller.screen.toggle("reasoning"),
        ),
        SlashCommand(
            "reads", "show or hide reads and searches", lambda controller, _: controller.screen.toggle("read")
        ),
        SlashCommand("examples", "how the tools are used", settings.show_examples),
        SlashCommand("help", "keys and commands", show_help),
        SlashCommand(
            "quit", "leave; the session is saved", lambda controller, _: controller.screen.leave(), ("exit", "q")
        ),
    ),
}
COMMANDS = {
    name: command
    for group in GROUPS.values()
    for command in group
    for name in (command.usage.split()[0], *command.aliases)
}
_COMMAND = re.compile(r"/([\w-]*)(?:\s+(.*))?", re.DOTALL)
_DENIAL = re.compile(r"no?(?:[\s,.:]+(.*))?", re.DOTALL | re.IGNORECASE)


def submit(controller: SessionController, text: str) -> None:
    """Queues a line of input. An answer counts only for the request that was on the screen when it was sent."""
    request = controller.state.pending
    text = _expand_shorthand(text, is_asked=bool(request), is_running=bool(controller.state.doing))
    controller.enqueue(partial(_run_input, controller, text, request), busy="working")


def _run_input(controller: SessionController, text: str, request: ApprovalRequest | None) -> None:
    if not text.lower().startswith("/rm "):
        controller.removal_to_confirm = ""
    match = _COMMAND.fullmatch(text)
    if not match:
        return controller.send(text)
    name, argument = match[1].lower() or "help", (match[2] or "").strip()
    command = COMMANDS.get(name)
    if not command:
        similar = difflib.get_close_matches(name, COMMANDS, n=1)
        raise UsageError(
            f"There is no command /{name[:40]}", f"Did you mean /{similar[0]}?" if similar else "See /help."
        )
    if argument and " " not in command.usage:
        raise UsageError(f"/{name} takes no argument")
    if name in ("approve", "deny", "plan") and controller.state.pending != request:
        raise UsageError("What waits has changed since you typed that", "Look again.")
    return command.run(controller, argument)


def _expand_shorthand(text: str, is_asked: bool, is_running: bool) -> str:
    """Turns words such as `y`, `n` and `q` into commands.

    A yes is a command throughout a run, so that one which is too early or too late for a request does not steer it.
    """
    if text.lower() in ("q", "exit", "quit"):
        return "/quit"
    if is_running and text.lower() in ("y", "yes", "ack"):
        return "/approve ack" if text.lower() == "ack" else "/approve"
    denial = _DENIAL.fullmatch(text)
    return f"/deny {denial[1] or ''}" if is_asked and denial else text


def _alias_note(command: SlashCommand) -> str:
    return f" (also {', '.join(f'/{name}' for name in command.aliases)})" if command.aliases else ""
