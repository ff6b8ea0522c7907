"""The grammar of `resolve eval`. A flag that is not given stays None, so that the configuration can speak."""

import argparse

from resolve.cli.flags.options import add_work_flags
from resolve.cli.flags.values import positive


def define_eval(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s TASKS [OPTIONS]"
    add = parser.add_argument
    add("tasks", metavar="TASKS", help="a JSONL or JSON file of tasks, or of SWE-bench records")
    add("--jobs", type=positive, default=2, metavar="N", help="tasks at a time (2)")
    add("--out", metavar="DIR", help="where results go, and are resumed from (./NAME-results)")
    add("--repos", metavar="DIR", help="a folder of clones, for SWE-bench records")
    add("--json", action="store_true", help="print the scores as JSON")
    _add_flags_of_each_run(parser)
    parser.set_defaults(handler="eval:evaluate")


def _add_flags_of_each_run(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("options of each run")
    add, add_roles = group.add_argument, group.add_mutually_exclusive_group().add_argument
    add_roles("--compare", action="store_true", help="run each task twice: one agent, and three roles")
    add_roles("--multi-agent", action="store_true", default=None, help="add a planner and an evaluator to the solver")
    add_roles("--no-multi-agent", dest="multi_agent", action="store_false", default=None, help="the solver alone")
    add("--model", metavar="P/NAME", help="such as anthropic/claude-sonnet-5-5 (RESOLVE_MODEL)")
    add("--image", metavar="NAME", help="the image of each task that names none")
    add_work_flags(add)
    add("--check-timeout", type=positive, metavar="S", help="seconds for one check, or for the hidden tests (900)")
