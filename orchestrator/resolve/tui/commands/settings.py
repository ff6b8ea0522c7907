"""Commands about how the next message is executed, what its roles are told, and how things are shown."""

import threading
from collections.abc import Sequence
from typing import get_args

from resolve.cleanup.clean import clean
from resolve.core.enums import AskLevel
from resolve.core.errors import ResolveError, UsageError
from resolve.core.mcp_settings import ServerStatus
from resolve.core.text import pluralize
from resolve.knowledge import memory
from resolve.knowledge.extensions import LEARNING_TOOLS
from resolve.reports.listings import skill_line
from resolve.tools.registry import TOOLS
from resolve.tui.cards import Card
from resolve.tui.commands.servers import check_servers
from resolve.tui.completion import Choice, Picker
from resolve.tui.controller import SessionController
from resolve.tui.state import View

VIEWS: tuple[View, ...] = get_args(View)
_BUILT_IN = tuple(name for name, tool in TOOLS.items() if tool.use)
SWITCHABLE_TOOLS = (*_BUILT_IN, *LEARNING_TOOLS)
APPROVALS: dict[AskLevel, str] = {
    "medium": "Changes of medium or high risk wait for you.",
    "high": "Only changes of high risk wait for you.",
    "never": "No change waits for you, unless one of your approval rules says so.",
}
_EXAMPLES = {
    "read_file": ("Explain @src/app.py", 'path="src/app.py"'),
    "list_dir": ("What is in docs?", 'path="docs"'),
    "glob": ("Which test files are there?", 'pattern="**/test_*.py"'),
    "grep": ("Who calls parse()?", 'pattern="parse\\(", glob="*.py"'),
    "shell": ("Run the tests", 'command="pytest -q"'),
    "write_file": ("Add a changelog", 'path="CHANGES.md", content="..."'),
    "edit_file": ("mean() rounds down; fix it", 'path="stats.py", old_string="//", new_string="/"'),
}


def set_model(controller: SessionController, name: str) -> None:
    if not (name or controller.server):
        threading.Thread(target=_pick_model, args=(controller,), daemon=True).start()
    options = controller.resolve_options(model=name) if name else controller.resolve_options()
    model = options.model or "the server's"
    own = [role for role in options.roles if options.model_of(role) != options.model]
    body = [(f"The {role} has its own: {options.model_of(role)}", "dim") for role in own]
    controller.tell(f"{'From the next message, the' if name else 'The'} model is {model}", body=body)


def set_approvals(controller: SessionController, level: str) -> None:
    if level and level not in APPROVALS:
        raise UsageError("/approvals takes medium, high or never")
    options = controller.resolve_options(ask=level) if level else controller.resolve_options()
    when = "This applies from the next message, or after Esc and /continue." if controller.state.doing else ""
    controller.tell(
        f"Approvals: {options.ask}. {APPROVALS[options.ask]}", body=[(when, "dim")] if level and when else []
    )
    if not level:
        controller.screen.pick(Picker("Ask for approval", "/approvals", [Choice(*each) for each in APPROVALS.items()]))


def set_checks(controller: SessionController, argument: str) -> None:
    """Changes the checks that were given as flags or added here. Those of the configuration always stay."""
    action, _, rest = argument.partition(" ")
    own, rest = list(controller.flags.get("checks") or ()), rest.strip()
    checks = controller.resolve_options().checks
    if action == "add" and rest:
        checks = controller.resolve_options(checks=[*dict.fromkeys([*own, rest])]).checks
    elif action == "clear" and not rest:
        checks = controller.resolve_options(checks=[]).checks
    elif action == "remove" and (check := {str(number): each for number, each in enumerate(checks, 1)}.get(rest)):
        if check not in own:
            raise UsageError("That check comes from the configuration", "Remove it from resolve.toml or config.toml.")
        checks = controller.resolve_options(checks=[each for each in own if each != check]).checks
    elif argument:
        raise UsageError("/checks does not take that", "Write /checks add COMMAND, /checks remove N or /checks clear.")
    if checks:
        rows = [(f"{number}. {check}", "") for number, check in enumerate(checks, 1)]
        controller.tell("From the next message, these commands must pass", "bold", rows)
    else:
        controller.tell("No check is set. /checks add COMMAND adds one that must pass.")


def set_multi_agent(controller: SessionController, word: str) -> None:
    if word not in ("", "on", "off"):
        raise UsageError("/pse takes on or off")
    options = controller.resolve_options(multi_agent=word == "on") if word else controller.resolve_options()
    if word == "off" and options.multi_agent:
        raise UsageError("/pse stays on, because --review-plan needs a planner")
    who = "a planner, a solver and an evaluator" if options.multi_agent else "the solver alone"
    controller.tell(f"/pse is {'on' if options.multi_agent else 'off'}: the next message goes to {who}.")


def set_tools(controller: SessionController, argument: str) -> None:
    off = set(controller.resolve_options().tools_off)
    if argument:
        switch, _, name = " ".join(argument.split()).partition(" ")
        if switch not in ("on", "off") or not (name in SWITCHABLE_TOOLS or name.startswith("mcp_")):
            raise UsageError("/tools takes on or off, then a tool", "/tools alone lists them.")
        requested = off | {name} if switch == "off" else off - {name}
        off = set(controller.resolve_options(tools_off=sorted(requested)).tools_off)

    def tell(title: str, names: Sequence[str]) -> None:
        if rows := [(f"off  {name}", "yellow") if name in off else (f"on   {name}", "") for name in names]:
            controller.tell(title, "bold", rows)

    def tell_mcp_tools(servers: list[ServerStatus]) -> None:
        tell("Of MCP servers", [tool.name for server in servers for tool in server.tools])

    tell("Tools of the next message", [*SWITCHABLE_TOOLS, *sorted(off.difference(SWITCHABLE_TOOLS))])
    if not (argument or controller.server):
        check_servers(controller, None, tell_mcp_tools)


def clean_sandboxes(controller: SessionController, word: str) -> None:
    if word not in ("", "clean"):
        raise UsageError("/sandbox takes only `clean`")
    if controller.server:
        raise UsageError("The sandboxes are the server's, which cleans them itself")
    cleaned = clean(controller.runs, controller.app.docker_sandboxes(), older_than=0, dry_run=not word)
    what = f"{pluralize(len(cleaned.containers), 'container')} and {pluralize(len(cleaned.folders), 'work folder')}"
    rows = [
        (f"{'Removed' if word else '/sandbox clean would remove'} {what} ({cleaned.freed_bytes / 1e6:.1f} MB).", "")
    ]
    rows += [(folder, "dim") for folder in cleaned.folders[:5]]
    rows.append(("Whatever a conversation or an unfinished run needs is always kept.", "dim"))
    controller.tell(f"The sandbox is {controller.state.options.sandbox}, with no network", "bold", rows)


def set_view(controller: SessionController, name: str) -> None:
    """Switches to that view, or with no name to the next one."""
    if name not in ("", *VIEWS):
        raise UsageError(f"The views are {', '.join(VIEWS)}")
    index = VIEWS.index(name) if name in VIEWS else VIEWS.index(controller.state.view) + 1
    controller.state.view = VIEWS[index % len(VIEWS)]


def show_examples(controller: SessionController, _: str) -> None:
    cards = []
    for name in _BUILT_IN:
        body = [(TOOLS[name].description, "dim")]
        if example := _EXAMPLES.get(name):
            body += [(f"You say:   {example[0]}", ""), (f"It calls:  {name}({example[1]})", "cyan")]
        cards.append(Card("note", f"\n{name}", "bold", body=body))
    controller.screen.page("You ask in plain words, and the model chooses its tools", cards)


def list_skills(controller: SessionController, word: str) -> None:
    """Lists the skills. Each message reads them again, so `reload` has nothing more to do."""
    if word not in ("", "reload"):
        raise UsageError("/skills takes only `reload`")
    catalogue = controller.app.skills_for(controller.repo)
    rows = [(skill_line(skill), "") for skill in catalogue.skills.values()]
    rows += [(problem, "yellow") for problem in catalogue.problems]
    if controller.server:
        rows.append(("On the server, its skills take the place of those outside this folder.", "dim"))
    controller.tell(f"The next message has {pluralize(len(catalogue.skills), 'skill')}", "bold", rows)


def remember(controller: SessionController, fact: str) -> None:
    if controller.server:
        raise UsageError("A server's runs are not told this machine's memory", "Put the fact in AGENTS.md instead.")
    if fact:
        memory.add_to_memory(fact)
        controller.tell("Remembered, for every run from now on.")
    elif text := memory.read_memory().strip():
        controller.tell("Every run is told", "bold", [(line, "") for line in text.split("\n")])
    else:
        controller.tell("Nothing is remembered yet. Add a fact with /remember FACT.")


def _pick_model(controller: SessionController) -> None:
    """Opens a picker of the provider's models. It asks over the network, so it needs a thread of its own."""
    provider = (controller.state.options.model or "").partition("/")[0]
    try:
        offer = controller.app.model_catalog(controller.repo).offer(provider or None)
    except ResolveError as error:
        controller.tell(f"The models cannot be listed. {error.cause}. /model PROVIDER/NAME chooses one.", "dim")
        return
    choices = [Choice(name, "in use" if name == controller.state.options.model else "") for name in offer.models]
    controller.screen.pick(Picker("Choose a model", "/model", sorted(choices, key=lambda choice: not choice.note)))
