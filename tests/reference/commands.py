"""The body of `commands.md`, from the parsers."""

import argparse
import re

from resolve.cli.arguments import as_sentence
from resolve.cli.command_table import GROUPS
from resolve.cli.parsers import actions_of, command_parser, main_flags_parser
from tests.reference.markdown import as_code, table

MOST_REPEATED = 5  # If a command shares more options than this with `resolve run`, they are only named.


def shown_arguments(parser):
    hidden = argparse._HelpAction | argparse._SubParsersAction
    return [action for action in parser._actions if action.help != argparse.SUPPRESS and not isinstance(action, hidden)]


def value_of(action):
    if isinstance(action.metavar, tuple):
        return " ".join(action.metavar)
    name = action.metavar or "|".join(action.choices or ()) or action.dest.upper()
    return {"?": f"[{name}]", "*": f"[{name} ...]", "+": f"{name} ..."}.get(action.nargs, name)


def name_of(action):
    value = [] if action.nargs == 0 else [value_of(action)]
    return as_code(" ".join([flag, *value]) for flag in action.option_strings) or as_code(value)


def meaning_of(action):
    """Returns the help as a sentence, with flags and patterns as code, so that Markdown leaves them alone."""
    words = r'(`[^`]*`)|(--[a-z][a-z-]*|\$\{?[A-Z_]+\}?|"[^"]*\*[^"]*")'
    return as_sentence(re.sub(words, lambda found: found[1] or f"`{found[2]}`", (action.help or "") % vars(action)))


def usage_of(parser):
    if parser.usage:
        return parser.usage % {"prog": parser.prog}
    arguments = shown_arguments(parser)
    words = [value_of(action) for action in arguments if not action.option_strings]
    return " ".join([parser.prog, *words, *["[OPTIONS]"] * any(action.option_strings for action in arguments)])


def epilog_of(parser):
    """Returns the text below the options. Each indented paragraph is a comment, and then commands for a shell."""
    prose, *examples = (parser.epilog or "").strip().split("\n\n  # ")
    items = [f"- {label}: `{' && '.join(lines)}`" for label, *lines in (text.split("\n  ") for text in examples)]
    return [" ".join(prose.split()), "\n".join(items)]


def describe(parser, level, options_of_run=()):
    rows = {action: (name_of(action), meaning_of(action)) for action in shown_arguments(parser)}
    shared = [action for action, row in rows.items() if row in options_of_run]
    shared = shared if len(shared) > MOST_REPEATED else []
    own = [row for action, row in rows.items() if action not in shared]
    names = as_code(action.option_strings[0] for action in shared)
    parts = [
        f"{'#' * level} {parser.prog}",
        parser.description,
        ""
        if actions_of(parser)
        else f"Usage: {' or '.join(f'`{line.strip()}`' for line in usage_of(parser).splitlines())}",
        own and table(("Argument", "Meaning"), own),
        shared and f"It also takes these options of [`resolve run`](#resolve-run): {names}.",
        *epilog_of(parser),
        *(describe(action, level + 1, options_of_run) for action in actions_of(parser).values()),
    ]
    return "\n\n".join(filter(None, parts))


def commands_reference():
    of_run = {(name_of(action), meaning_of(action)) for action in shown_arguments(command_parser("run"))}
    index = [(title, ", ".join(f"[`{name}`](#resolve-{name})" for name in names)) for title, names in GROUPS.items()]
    parts = [table(("Purpose", "Commands"), index), describe(main_flags_parser(), 2)]
    for title, names in GROUPS.items():
        parts += [
            f"## {title}",
            *(describe(command_parser(name), 3, () if name == "run" else of_run) for name in names),
        ]
    return "\n\n".join(parts)
