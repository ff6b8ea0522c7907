"""What the commands share that begin with someone's change, in the working tree or in a pull request."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from resolve.cli.arguments import add_repo_flag
from resolve.cli.foreground import execute_in_foreground
from resolve.cli.inputs import option_flags
from resolve.cli.io import warn
from resolve.cli.outputs import OutputFiles
from resolve.cli.run_flags import add_run_flags, wants_delivery
from resolve.config.paths import existing_folder, repository_around
from resolve.core.enums import Job
from resolve.core.errors import UsageError
from resolve.core.forge import ForgeAddress
from resolve.core.globs import literal_pattern
from resolve.runs.store import Runs

_REVIEW_FLAGS = ("--model", "--fallback-model", "--max-cost", "--max-steps", "--max-tokens", "--timeout")


def add_change_flags(parser: ArgumentParser, *, with_models: bool) -> None:
    parser.add_argument(
        "--base", default="HEAD", metavar="REF", help="compare your files with this branch or commit (default: HEAD)"
    )
    more = add_run_flags(parser, with_models=False, shown=_REVIEW_FLAGS if with_models else ())
    add_repo_flag(more)
    more.add_argument("--no-comment", dest="comment", action="store_false", help="do not comment on the pull request")


def refuse_delivery(arguments: Namespace) -> None:
    if wants_delivery(arguments):
        raise UsageError(
            "This command only checks a change, so it has no patch to deliver", "Leave out --apply, --branch and --pr."
        )


def flags_without_outputs(runs: Runs, repo: Path, arguments: Namespace) -> dict[str, Any]:
    """Returns the options' flags, which also exclude what an earlier run left in the files that this one will write."""
    flags, top = option_flags(arguments), repository_around(repo)
    existing = (path.parent.resolve() / path.name for path in OutputFiles(arguments).paths if path.is_file())
    names = [os.path.relpath(path, repo) for path in existing if top and path.is_relative_to(top)]
    stale = [f"./{literal_pattern(name)}" for name in names if runs.backends.committed_file(repo, "HEAD", name) is None]
    return flags | {"exclude": [*flags.get("exclude", ()), *stale]} if stale else flags


def execute_on_pull_request(runs: Runs, address: ForgeAddress, job: Job, arguments: Namespace) -> int:
    """Executes a run on the pull request in this terminal, and returns the exit code."""
    from resolve.pull_requests.checkout import start_on_pull_request

    if not address.is_pull_request:
        raise UsageError(f"{address.url} is an issue", "Give the address of a pull request.")
    for flag in ("base", "apply", "branch", "server", "attach"):
        if getattr(arguments, flag, None) not in (None, False, "HEAD"):
            raise UsageError(f"--{flag} cannot be combined with the address of a pull request", "Leave it out.")
    repo, flags = existing_folder(arguments.repo), option_flags(arguments)
    writes = {"pushes": arguments.pr, "comments": getattr(arguments, "comment", True)}
    with start_on_pull_request(runs, address, job, repo, flags, warn, **writes) as executor:
        return execute_in_foreground(runs, executor, arguments)
