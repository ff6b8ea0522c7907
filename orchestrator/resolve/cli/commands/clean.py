"""`resolve clean`: removes the containers and folders that runs left behind."""

from argparse import ArgumentParser, Namespace

from resolve.app import App
from resolve.cleanup import clean as cleaning
from resolve.cleanup.purge import purge_now
from resolve.cli.arguments import add_json_flag, parse_duration, set_handler
from resolve.cli.io import print_json, say, show
from resolve.core.text import pluralize


def define(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--dry-run", action="store_true", help="show what would be removed, without removing it")
    add(
        "--older-than",
        type=parse_duration,
        default=0,
        metavar="AGE",
        help="remove only what is older than this, such as 12h or 7d",
    )
    add(
        "--all",
        action="store_true",
        help="also remove installed dependencies, and the files of conversations and unfinished runs",
    )
    add(
        "--toolchains",
        action="store_true",
        help="also remove the toolchains and system packages that every RESOLVE_HOME shares",
    )
    add_json_flag(parser)
    set_handler(parser, clean)


def clean(arguments: Namespace) -> int:
    app = App()
    runs = app.runs
    cleaned = cleaning.clean(
        runs,
        runs.backends.docker_sandboxes(),
        older_than=arguments.older_than,
        everything=arguments.all,
        dry_run=arguments.dry_run,
    )
    if not (arguments.dry_run or purge_now(runs, "full")):
        say("The database's files were not rewritten, because another program holds a table. Try again after it ends.")
    shared = app.docker_sandboxes().forget_shared(arguments.dry_run) if arguments.toolchains else []
    if arguments.json:
        print_json(cleaned.model_dump() | {"toolchains": shared})
        return 0
    what = f"{pluralize(len(cleaned.containers), 'container')} and {pluralize(len(cleaned.folders), 'work folder')}"
    verb = "Would remove" if cleaned.dry_run else "Removed"
    show(f"{verb} {what} ({cleaned.freed_bytes / 1e6:.1f} MB).")
    if cleaned.images:
        show(f"{verb} {pluralize(len(cleaned.images), 'image')} of set-ups and evaluations too.")
    if shared:
        show(f"{verb} {', '.join(shared)} too.")
    if cleaned.unswept:
        show(f"Containers were not checked. {cleaned.unswept}.")
    if cleaned.kept:
        show(f"Kept the checkpoints of {pluralize(len(cleaned.kept), 'unfinished run')}; --all removes them too.")
    return 0
