"""Commands about how the next message is carried out, and how things are shown."""

from collections.abc import Sequence
from typing import get_args

from resolve.core.errors import UsageError
from resolve.core.text import pluralize
from resolve.knowledge.extensions import LEARNING_TOOLS
from resolve.tools.catalogue import TOOLS
from resolve.tui.cards import Card
from resolve.tui.commands.servers import survey
from resolve.tui.controller import SessionController
from resolve.tui.state import View

VIEWS: tuple[View, ...] = get_args(View)
_BUILT_IN = tuple(name for name, tool in TOOLS.items() if tool.use)
USABLE = (*_BUILT_IN, *LEARNING_TOOLS)
_EXAMPLES = {
    "read_file": ("Explain @src/app.py", 'path="src/app.py"'),
    "list_dir": ("What is in docs?", 'path="docs"'),
    "glob": ("Which test files are there?", 'pattern="**/test_*.py"'),
    "grep": ("Who calls parse()?", 'pattern="parse\\(", glob="*.py"'),
    "shell": ("Run the tests", 'command="pytest -q"'),
    "write_file": ("Add a changelog", 'path="CHANGES.md", content="..."'),
    "edit_file": ("mean() rounds down; fix it", 'path="stats.py", old_string="//", new_string="/"'),
}


def model(desk: SessionController, name: str) -> None:
    options = desk.settle(model=name) if name else desk.settle()
    own = [role for role in options.roles if options.model_of(role) != options.model]
    body = [(f"The {role} has its own: {options.model_of(role)}", "dim") for role in own]
    desk.tell(f"{'From the next message, the' if name else 'The'} model is {options.model}", body=body)


def pse(desk: SessionController, word: str) -> None:
    if word not in ("", "on", "off"):
        raise UsageError("/pse takes on or off")
    options = desk.settle(multi_agent=word == "on") if word else desk.settle()
    if word == "off" and options.multi_agent:
        raise UsageError("/pse stays on, because --review-plan needs a planner")
    who = "a planner, a solver and an evaluator" if options.multi_agent else "the solver alone"
    desk.tell(f"/pse is {'on' if options.multi_agent else 'off'}: the next message goes to {who}.")


def tools(desk: SessionController, argument: str) -> None:
    off = set(desk.settle().tools_off)
    if argument:
        switch, _, name = " ".join(argument.split()).partition(" ")
        if switch not in ("on", "off") or not (name in USABLE or name.startswith("mcp_")):
            raise UsageError("/tools takes on or off, then a tool", "/tools alone lists them.")
        off = set(desk.settle(tools_off=sorted(off | {name} if switch == "off" else off - {name})).tools_off)

    def tell(title: str, names: Sequence[str]) -> None:
        if rows := [(f"off  {name}", "yellow") if name in off else (f"on   {name}", "") for name in names]:
            desk.tell(title, "bold", rows)

    tell("Tools of the next message", [*USABLE, *sorted(off.difference(USABLE))])
    if not argument:
        survey(desk, None, lambda found: tell("Of MCP servers", [tool.name for each in found for tool in each.tools]))


def sandbox(desk: SessionController, word: str) -> None:
    if word not in ("", "clean"):
        raise UsageError("/sandbox takes only `clean`")
    cleaned, options = desk.bench.clean(not word), desk.state.options
    what = f"{pluralize(len(cleaned.containers), 'container')} and {pluralize(len(cleaned.folders), 'task workspace')}"
    rows = [
        (f"{'Removed' if word else '/sandbox clean would remove'} {what} ({cleaned.freed_bytes / 1e6:.1f} MB).", "")
    ]
    rows += [(folder, "dim") for folder in cleaned.folders[:5]]
    rows.append(("What sessions and unfinished runs need always stays.", "dim"))
    desk.tell(f"The sandbox is {options.sandbox}, with no network", "bold", rows)


def view(desk: SessionController, name: str) -> None:
    """With no name, the next."""
    if name not in ("", *VIEWS):
        raise UsageError(f"The views are {', '.join(VIEWS)}")
    desk.state.view = VIEWS[VIEWS.index(name) if name in VIEWS else (VIEWS.index(desk.state.view) + 1) % len(VIEWS)]


def examples(desk: SessionController, _: str) -> None:
    cards = []
    for name in _BUILT_IN:
        body = [(TOOLS[name].description, "dim")]
        if example := _EXAMPLES.get(name):
            body += [(f"You say:   {example[0]}", ""), (f"It calls:  {name}({example[1]})", "cyan")]
        cards.append(Card("note", f"\n{name}", "bold", body=body))
    desk.surface.page("You ask in plain words, and the model chooses its tools", cards)
