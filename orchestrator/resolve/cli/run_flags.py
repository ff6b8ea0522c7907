"""The flags of a run. One that is not given stays None, so that the configuration can speak."""

import argparse

Group = argparse._ArgumentGroup
_KINDS = ("fix", "feature", "refactor", "docs", "tests", "question")


def add_run_flags(parser: argparse.ArgumentParser) -> Group:
    """Returns the group of less common options."""
    main = parser.add_argument_group("main options").add_argument
    main("--multi-agent", action="store_true", default=None, help="add a planner and an evaluator to the solver")
    main("--check", dest="checks", action="append", metavar="CMD", help="a command that must pass; repeatable")
    main("--model", metavar="P/NAME", help="such as openai/gpt-5 (RESOLVE_MODEL)")
    main("--apply", action="store_true", help="on a pass, change your files")
    main("--branch", metavar="NAME", help="on a pass, commit to a new branch")

    output = parser.add_argument_group("output")
    formats = output.add_mutually_exclusive_group().add_argument
    formats("--json", action="store_true", help="print the result as JSON")
    formats("--events", action="store_true", help="print each event as a line of JSON")
    output.add_argument("--patch", metavar="FILE", help="write the patch there")
    output.add_argument("--quiet", action="store_true", help="show no progress")
    output.add_argument("--verbose", action="store_true", help="show the log instead of progress")

    more = parser.add_argument_group("more options")
    more.add_argument("--kind", choices=_KINDS, metavar="KIND", help=", ".join(_KINDS))
    more.add_argument("--image", metavar="NAME", help="the image that tools and checks run in")
    more.add_argument("--max-rounds", type=positive, metavar="N", help="solve-and-judge rounds (3)")
    more.add_argument("--max-steps", type=positive, metavar="N", help="model calls, over all roles (200)")
    more.add_argument("--check-timeout", type=positive, metavar="S", help="seconds for one check (900)")
    more.add_argument("--no-multi-agent", dest="multi_agent", action="store_false", default=None, help="solver alone")
    for role in ("planner", "solver", "evaluator"):
        more.add_argument(f"--{role}-model", metavar="P/NAME", help=f"the {role}'s own model")
    return more


def add_task_flags(parser: argparse.ArgumentParser, more: Group) -> None:
    parser.add_argument("task", nargs="*", help=argparse.SUPPRESS)
    more.add_argument("--repo", default=".", metavar="PATH", help="the folder to work on (the current one)")
    more.add_argument("--task-file", metavar="FILE", help="read the task there; a task of - reads stdin")


def positive(text: str) -> int:
    if not (text.isascii() and text.isdigit() and 0 < int(text) < 10**9):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)
