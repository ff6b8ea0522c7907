"""The flags of a run. One that is not given stays None, so that the configuration can speak."""

import argparse
from collections.abc import Callable
from typing import Any

from resolve.cli.arguments import FlagGroup, parse_count, parse_dollars, parse_duration, parse_positive

Add = Callable[..., Any]
SANDBOXES = ("docker", "bwrap")
_KINDS = ("fix", "feature", "refactor", "docs", "tests", "question")
_ASKING = ("never", "high", "medium")
_ON: dict[str, Any] = {"action": "store_true", "default": None}
_OFF: dict[str, Any] = {"action": "store_false", "default": None}


def add_run_flags(parser: argparse.ArgumentParser, *, with_models: bool = True) -> FlagGroup:
    """Returns the way to add a less common option. Without models, their flags are still taken, but not shown."""
    titles = ("main options", "the gate", "output", "the sandbox", "more options")
    main, gate, output, sandbox, more = map(parser.add_argument_group, titles)

    def for_models(add: Add) -> Add:
        return add if with_models else lambda *flags, **settings: add(*flags, **settings | {"help": argparse.SUPPRESS})

    main.add_argument("--check", dest="checks", action="append", metavar="CMD", help="a command that must pass")
    _add_main_flags(for_models(main.add_argument))
    _add_gate_flags(gate.add_argument)
    _add_output_flags(output.add_argument, output.add_mutually_exclusive_group().add_argument)
    _add_sandbox_flags(sandbox.add_argument)
    _add_supervision_flags(for_models(more.add_argument))
    _add_work_flags(for_models(more.add_argument))
    for_models(more.add_argument)("--no-multi-agent", dest="multi_agent", **_OFF, help="the solver alone")
    return more


def add_unattended_run_flags(parser: argparse.ArgumentParser) -> None:
    """For runs that start later, with nobody there: all but where the result goes."""
    add = parser.add_argument_group("options of its runs").add_argument
    add("--check", dest="checks", action="append", metavar="CMD", help="a command that must pass")
    add("--multi-agent", **_ON, help="add a planner and an evaluator to the solver")
    add("--model", metavar="P/NAME")
    for add_flags in (_add_gate_flags, _add_sandbox_flags, _add_supervision_flags, _add_work_flags):
        add_flags(add)


def add_resume_flags(parser: argparse.ArgumentParser) -> None:
    """What can change once a run has begun: where its result goes, and what it may spend."""
    _add_model_and_delivery_flags(parser.add_argument)
    parser.add_argument("--ask", choices=_ASKING, help="from now on, the lowest risk that waits for you")
    _add_spending_flags(parser.add_argument)
    _add_output_flags(parser.add_argument, parser.add_mutually_exclusive_group().add_argument)


def _add_main_flags(add: Add) -> None:
    add("--multi-agent", **_ON, help="add a planner and an evaluator to the solver")
    _add_model_and_delivery_flags(add)


def _add_model_and_delivery_flags(add: Add) -> None:
    add("--model", metavar="P/NAME", help="such as anthropic/claude-sonnet-5-5 (RESOLVE_MODEL)")
    add("--apply", action="store_true", help="on a pass, change your files")
    add("--branch", metavar="NAME", help="on a pass, commit to a new branch")


def _add_gate_flags(add: Add) -> None:
    add("--guard", dest="guards", action="append", metavar="CMD", help="must get no worse (the detected test suite)")
    add("--no-guard", dest="detect_guard", **_OFF, help="do not run the detected suite")
    add("--holdout", metavar="DIR", help="tests to lay over the tree, unseen by any model")
    add("--kind", choices=_KINDS, metavar="KIND", help=", ".join(_KINDS))
    add("--require-proof", **_ON, help="pass only what a test shows red, then green")
    add("--allow-test-changes", **_ON, help="the task is meant to change existing tests")
    add("--check-timeout", type=parse_positive, metavar="S", help="seconds for one check (900)")


def _add_supervision_flags(add: Add) -> None:
    add("--ask", choices=_ASKING, help="the lowest risk that waits for you (never)")
    add("--review-plan", **_ON, help="approve, edit or refuse the plan first")
    add(
        "--auto-continue", type=parse_count, metavar="N", help="grant the rounds anew up to N times, while it gains (0)"
    )
    add("--judge", **_ON, help="let a model decide that")


def _add_sandbox_flags(add: Add) -> None:
    add("--setup", metavar="CMD", help="installs dependencies, once and online; or auto, or none (auto)")
    add("--image", metavar="NAME", help="the image that tools and checks run in (by language)")
    add("--dockerfile", metavar="FILE", help="build that image from a file of the repository")
    add("--install-changes", **_ON, help="install from manifests that the patch changes, online")
    add("--sandbox", choices=SANDBOXES, help="bwrap needs no engine (docker)")
    add("--exclude", action="append", metavar="GLOB", help="files that never enter the sandbox")


def _add_output_flags(add: Add, add_format: Add) -> None:
    add_format("--json", action="store_true", help="print the result as JSON")
    add_format("--events", action="store_true", help="print each event as a line of JSON")
    add("--patch", metavar="FILE", help="write the patch there")
    add("--report", metavar="FILE", help="write Markdown for a pull request")
    add("--junit", metavar="FILE", help="write JUnit XML")
    add("--quiet", action="store_true", help="show no progress")
    add("--verbose", action="store_true", help="show the log instead of progress")


def _add_work_flags(add: Add) -> None:
    add("--attempts", type=parse_positive, metavar="N", help="independent attempts, side by side (1)")
    add("--max-rounds", type=parse_positive, metavar="N", help="solve-and-judge rounds (3)")
    _add_spending_flags(add)


def _add_spending_flags(add: Add) -> None:
    add("--max-steps", type=parse_positive, metavar="N", help="model calls, over all roles (200)")
    add("--max-tokens", type=parse_positive, metavar="N", help="tokens, over all roles")
    add("--max-cost", type=parse_dollars, metavar="USD", help="dollars, over all roles")
    add("--timeout", type=parse_duration, metavar="TIME", help="seconds, or such as 30m")
    add("--fallback-model", metavar="P/NAME", help="takes over when a model fails for good")
    for role in ("planner", "solver", "evaluator"):
        add(f"--{role}-model", metavar="P/NAME", help=f"the {role}'s own model")


def add_work_flags(group: FlagGroup) -> None:
    _add_work_flags(group.add_argument)


def add_option_flag(group: FlagGroup, name: str, help: str | None = None) -> None:
    """Adds one flag of a run, with another help text if one is given."""
    found: dict[str, dict[str, Any]] = {"--edit": {"dest": "chat_edit", "action": argparse.BooleanOptionalAction}}
    found["--no-multi-agent"] = {"dest": "multi_agent", **_OFF, "help": "the solver alone"}
    for add_flags in (_add_main_flags, _add_gate_flags, _add_sandbox_flags):
        add_flags(lambda flag, **settings: found.update({flag: settings}))
    if help:
        found[name]["help"] = help
    group.add_argument(name, **found[name])
