"""Adds the flags of a run to a parser: those of the option table, and those that say where the result goes.

An option whose flag is not given stays None, so that the configuration files can set it.
"""

from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Collection
from typing import Any

from resolve.cli.arguments import FlagGroup, parse_count, parse_dollars, parse_duration, parse_positive
from resolve.core.errors import UsageError
from resolve.core.option_table import OPTIONS, FlagSet, FlagValue

_FLAGS = {flag.name: (option, flag) for option in OPTIONS.values() for flag in option.flags}
_ARGPARSE_SETTINGS: dict[FlagValue, dict[str, Any]] = {
    "on": {"action": "store_true"},
    "off": {"action": "store_false"},
    "on_or_off": {"action": BooleanOptionalAction},
    "text": {},
    "list": {"action": "append"},
    "positive": {"type": parse_positive},
    "count": {"type": parse_count},
    "dollars": {"type": parse_dollars},
    "duration": {"type": parse_duration},
}
DRAFT_HELP = "with --pr, open a draft pull request, even if the run does not pass"
_HELP_ON_RESUME = {"ask": "from now on, wait for your approval of changes of this risk or higher"}


def add_run_flags(parser: ArgumentParser, *, with_models: bool = True, shown: Collection[str] = ()) -> FlagGroup:
    """Adds the flags of a run that starts now, and returns the group for less common flags.

    Without models, the flags that concern them are still accepted, but the help has only those that are `shown`.
    """
    titles = ("main options", "checks and proof", "output", "sandbox", "other options")
    main, gate, output, sandbox, more = map(parser.add_argument_group, titles)
    model_help = None if with_models else SUPPRESS
    _add_flag_sets(main, "checks")
    _add_flag_sets(main, "main", help=model_help, shown=shown)
    _add_delivery_flags(main, more, help=model_help)
    _add_flag_sets(gate, "gate")
    _add_output_flags(output)
    _add_flag_sets(sandbox, "sandbox")
    _add_flag_sets(more, "supervision", "work", help=model_help, shown=shown)
    add_option_flag(more, "--no-multi-agent", help=model_help)
    return more


def add_attach_flag(group: FlagGroup) -> None:
    """Adds `--attach`. It is part of the task and not an option, so no configuration file can name a file to send."""
    group.add_argument(
        "--attach", action="append", metavar="FILE", help="send this picture with the task (can be repeated)"
    )


def add_unattended_run_flags(parser: ArgumentParser) -> None:
    """Adds the flags of runs that start later with nobody there, and so none that say where the result goes."""
    group = parser.add_argument_group("options for each run")
    _add_flag_sets(group, "checks", "main", "gate", "sandbox", "supervision", "work")


def add_resume_flags(parser: ArgumentParser) -> None:
    """Adds the flags for what can change once a run has begun."""
    for name, (option, _) in _FLAGS.items():
        if option.is_resumable:
            add_option_flag(parser, name, help=_HELP_ON_RESUME.get(option.key))
    _add_delivery_flags(parser, parser)
    _add_output_flags(parser)


def add_report_flags(group: FlagGroup) -> None:
    group.add_argument("--report", metavar="FILE", help="write a Markdown report to this file")
    group.add_argument("--junit", metavar="FILE", help="write the results to this file as JUnit XML")
    group.add_argument("--sarif", metavar="FILE", help="write the findings to this file as SARIF")


def wants_delivery(arguments: Namespace) -> bool:
    return bool(arguments.apply or arguments.branch or arguments.pr)


def refuse_lone_draft(arguments: Namespace) -> None:
    if arguments.draft and not arguments.pr:
        raise UsageError("--draft only applies to a pull request", "Add --pr.")


def add_work_flags(group: FlagGroup) -> None:
    """Adds the flags for the budget, the attempts, and the roles' own models."""
    _add_flag_sets(group, "work")


def add_option_flag(group: FlagGroup, name: str, help: str | None = None) -> None:
    """Adds one flag of the option table, such as `--model`. `help` replaces the table's text."""
    option, flag = _FLAGS[name]
    settings = dict(_ARGPARSE_SETTINGS[flag.value])
    if flag.metavar:
        settings["metavar"] = flag.metavar
    if flag.choices:
        settings["choices"] = flag.choices
    group.add_argument(name, dest=option.key, default=None, help=help or flag.help, **settings)


def _add_flag_sets(group: FlagGroup, *flag_sets: FlagSet, help: str | None = None, shown: Collection[str] = ()) -> None:
    for flag_set in flag_sets:
        for name, (_, flag) in _FLAGS.items():
            if flag.flag_set == flag_set:
                add_option_flag(group, name, None if name in shown else help)


def _add_delivery_flags(main: FlagGroup, more: FlagGroup, help: str | None = None) -> None:
    main.add_argument("--apply", action="store_true", help=help or "if the run passes, apply the patch to your files")
    main.add_argument("--branch", metavar="NAME", help=help or "if the run passes, commit the patch to a new branch")
    main.add_argument(
        "--pr", action="store_true", help=help or "if the run passes, push a branch and open a pull request"
    )
    more.add_argument("--draft", action="store_true", help=help or DRAFT_HELP)


def _add_output_flags(group: FlagGroup) -> None:
    formats = group.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="print the result as JSON")
    formats.add_argument("--events", action="store_true", help="print each event as a line of JSON")
    group.add_argument("--patch", metavar="FILE", help="write the patch to this file")
    add_report_flags(group)
    group.add_argument("--quiet", action="store_true", help="do not show progress")
    group.add_argument("--verbose", action="store_true", help="show the detailed log instead of progress")
