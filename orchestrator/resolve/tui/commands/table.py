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

    @property
    def name(self) -> str:
        return self.usage.split()[0]


def show_help(controller: SessionController, _: str) -> None:
    cards = [Card("note", "Keys", "bold", body=[(f"{key:22}  {meaning}", "") for key, meaning in KEYS.items()])]
    for title, commands in GROUPS.items():
        body = [(f"/{command.usage:21}  {command.summary}{_alias_note(command)}", "") for command in commands]
        cards.append(Card("note", f"\n{title}", "bold", body=body))
    controller.screen.page("Help", cards)


KEYS = {
    "Enter, Ctrl-J": "send the message, or steer a run; start a new line",
    "y, n": "approve or deny a request",
    "Up, Down": "move in a list, or recall earlier input",
    "Tab": "complete a /command or an @file; with no input, choose a card",
    "@FILE, !COMMAND": "send a file to the model; run a command in the sandbox",
    "Ctrl-V": "attach the picture in the clipboard",
    "PageUp, PageDown": "scroll",
    "Ctrl-R, Ctrl-T": "show the model's reasoning; change the view",
    "Ctrl-Y": "copy the last answer",
    "Esc, Ctrl-C": "close a list, stop the run, clear the input, or else quit",
}
GROUPS = {
    "The work": (
        SlashCommand("diff [FILE]", "show the changes that you have not accepted", work.show_diff),
        SlashCommand("accept", "write the changes to your files", work.accept),
        SlashCommand("signoff [ID|all]", "list the open sign-offs, or accept them", work.sign_off, words=("all",)),
        SlashCommand("undo", "take the last accept off your files", work.undo),
        SlashCommand("rollback [N|mN|undo]", "go back to a checkpoint or a message", work.roll_back, words=("undo",)),
        SlashCommand("approve [ack]", "approve the request that is waiting", work.approve, words=("ack",)),
        SlashCommand("deny [WHY]", "deny the request, and tell the model why", work.deny),
        SlashCommand("plan [STEPS]", "edit the plan that is waiting", work.edit_plan),
        SlashCommand("stop", "stop the run, and deny any request", work.stop),
        SlashCommand("continue [WORDS]", "continue a run that was stopped", work.resume),
        SlashCommand("cost", "show the spend and the size of the context", work.show_cost),
    ),
    "Conversations": (
        SlashCommand("list", "list this folder's conversations", sessions.list_sessions),
        SlashCommand("create [NAME]", "start a new conversation", sessions.create),
        SlashCommand("load [WHICH]", "open a conversation, an archive or a run", sessions.load, ("apply",)),
        SlashCommand("save [NAME|PATH]", "save a copy of this one, even during a run", sessions.save),
        SlashCommand("clear", "forget the messages, and keep the changes", sessions.clear),
        SlashCommand("rm INDEX|NAME", "delete a conversation", sessions.remove),
        SlashCommand("export [PATH]", "write the conversation as Markdown", sessions.export),
    ),
    "Settings": (
        SlashCommand("model [NAME]", "choose the model", settings.set_model),
        SlashCommand(
            "approvals [LEVEL]",
            "choose which risks wait for you",
            settings.set_approvals,
            words=tuple(settings.APPROVALS),
        ),
        SlashCommand(
            "checks [ACTION]",
            "list, add or remove the commands that must pass",
            settings.set_checks,
            words=("add", "remove", "clear"),
        ),
        SlashCommand(
            "pse [on|off]", "use a planner, a solver and an evaluator", settings.set_multi_agent, words=("on", "off")
        ),
        SlashCommand(
            "tools [on|off NAME]",
            "choose the tools that the model may use",
            settings.set_tools,
            words=("on", "off", *settings.SWITCHABLE_TOOLS),
        ),
        SlashCommand("mcp [ACTION]", "list, add or remove MCP servers", servers.mcp, words=servers.WORDS),
        SlashCommand(
            "sandbox [clean]", "show or remove what old runs left behind", settings.clean_sandboxes, words=("clean",)
        ),
        SlashCommand(
            "skills [reload]", "list the skills that the model can use", settings.list_skills, words=("reload",)
        ),
        SlashCommand("remember [FACT]", "show or add to what every run is told", settings.remember),
        SlashCommand(
            "view [NAME]", "switch to the timeline, console or minimal view", settings.set_view, words=settings.VIEWS
        ),
        SlashCommand(
            "reasoning",
            "show or hide the model's reasoning",
            lambda controller, _: controller.screen.toggle("reasoning"),
        ),
        SlashCommand(
            "reads", "show or hide reads and searches", lambda controller, _: controller.screen.toggle("read")
        ),
        SlashCommand("examples", "show how the model uses its tools", settings.show_examples),
        SlashCommand("help", "list the keys and commands", show_help),
        SlashCommand(
            "quit", "leave; the conversation is saved", lambda controller, _: controller.screen.leave(), ("exit", "q")
        ),
    ),
}
COMMANDS = {
    name: command for group in GROUPS.values() for command in group for name in (command.name, *command.aliases)
}
# Words that the command line or other tools use for something that has another name here.
_OTHER_NAMES = {
    "resume": "/continue continues a stopped run, and /load opens another conversation.",
    "cancel": "/stop stops the run.",
    "new": "/create starts a new conversation.",
    "clean": "/sandbox clean removes what old runs left behind. /clear forgets this conversation's messages.",
    "checkpoints": "/rollback lists the checkpoints.",
    "compact": "The context is compacted when it fills up. /clear empties it.",
    "permissions": "/approvals chooses which risks wait for you.",
    "context": "/cost shows the size of the context.",
    **dict.fromkeys(("sessions", "runs"), "/load lists the conversations and runs, and opens one."),
    **dict.fromkeys(("say", "send", "run", "chat", "ask"), "Type the message itself, with no command."),
    **dict.fromkeys(("reject", "revert", "discard"), "/rollback discards work, and /undo takes back an accept."),
    **dict.fromkeys(
        ("pr", "commit", "branch"),
        "In a shell, `resolve apply --branch NAME` commits the work, and `--pr` opens a pull request.",
    ),
    **{name: f"Run `resolve {name}` in a shell." for name in ("verify", "review", "init", "doctor", "trust")},
}
_COMMAND = re.compile(r"/([\w-]*)(?:\s+(.*))?", re.DOTALL)
_WITHOUT_ARGUMENT = {
    "accept": "It writes all of this conversation's changes to your files. To accept a sign-off, use /signoff ID.",
    "undo": "It takes back the last accept. To go back to a checkpoint or a message, use /rollback.",
}
_DENIAL = re.compile(r"no?(?:[\s,.:]+(.*))?", re.DOTALL | re.IGNORECASE)


def submit(controller: SessionController, text: str, request: ApprovalRequest | None = None) -> None:
    """Queues a line of input. An answer counts only for the request that was on the screen when it was sent."""
    request = request or controller.state.pending
    text = _expand_shorthand(text, is_asked=bool(request), is_running=bool(controller.state.doing))
    controller.enqueue(partial(_run_input, controller, text, request), busy="working")


def _run_input(controller: SessionController, text: str, request: ApprovalRequest | None) -> None:
    if not text.lower().startswith("/rm "):
        controller.removal_to_confirm = ""
    if text.startswith("!"):
        return controller.run_shell(text[1:].strip())
    match = _COMMAND.fullmatch(text)
    if not match:
        return controller.send(text)
    name, argument = match[1].lower() or "help", (match[2] or "").strip()
    command = COMMANDS.get(name)
    if not command:
        similar = difflib.get_close_matches(name, COMMANDS, n=1)
        remedy = _OTHER_NAMES.get(name) or (f"Did you mean /{similar[0]}?" if similar else "/help lists the commands.")
        raise UsageError(f"There is no command /{name[:40]}", remedy)
    if name == "apply" and not argument:
        return sessions.explain_apply(controller)
    if argument and " " not in command.usage:
        raise UsageError(f"/{name} takes no argument", _WITHOUT_ARGUMENT.get(name, ""))
    if name in ("approve", "deny", "plan") and controller.state.pending != request:
        raise UsageError("The request has changed since you typed that", "Read the new one, and answer again.")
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
