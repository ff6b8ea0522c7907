"""`resolve clean`."""

from argparse import Namespace

from resolve.bootstrap.sandboxes import open_sandboxes
from resolve.bootstrap.storage import open_runs
from resolve.cli.terminal import print_json, show
from resolve.core.text import counted
from resolve.service import cleaning


def clean(arguments: Namespace) -> int:
    runs = open_runs()
    cleaned = cleaning.clean(
        runs,
        open_sandboxes(runs.home),
        older_than=arguments.older_than,
        everything=arguments.all,
        dry_run=arguments.dry_run,
    )
    if not arguments.dry_run:
        runs.store.purge()
    if arguments.json:
        print_json(cleaned.model_dump())
        return 0
    what = f"{counted(len(cleaned.containers), 'container')} and {counted(len(cleaned.folders), 'work folder')}"
    show(f"{'Would remove' if cleaned.dry_run else 'Removed'} {what} ({cleaned.freed_bytes / 1e6:.1f} MB).")
    if cleaned.images:
        show(f"Also {counted(len(cleaned.images), 'image')} of set-ups and evaluations.")
    if cleaned.unswept:
        show(f"Looked for no containers. {cleaned.unswept}.")
    if cleaned.kept:
        show(f"Kept the checkpoints of {counted(len(cleaned.kept), 'unfinished run')}; --all removes them too.")
    return 0
