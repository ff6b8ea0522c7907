"""Reads and checks what a run is given, so that a mistake is refused before anything is spent."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from resolve.cli.io import warn
from resolve.config.files import MAX_BYTES, decode_text, read_pictures, read_text
from resolve.config.load import Configuration
from resolve.core.errors import UsageError
from resolve.core.forge import ForgeAddress
from resolve.core.messages import Picture
from resolve.core.options import Options
from resolve.core.text import fix_surrogates


def read_task(arguments: Namespace) -> str:
    """Returns the task from the command line, from `--task-file`, or from stdin if it is `-`."""
    if len(arguments.task) > 1:
        raise UsageError(f"The task came as {len(arguments.task)} arguments", "Put it in quotes.")
    if arguments.task and arguments.task_file:
        raise UsageError("Both a task and --task-file were given", "Give only one of them.")
    if "-" in (arguments.task_file, *arguments.task):
        task = decode_text(sys.stdin.buffer.read(MAX_BYTES + 1) if sys.stdin else b"", "The task on stdin")
    elif arguments.task_file:
        task = read_text(Path(arguments.task_file))
    else:
        task = fix_surrogates("".join(arguments.task))
    if not task.strip():
        raise UsageError("The task is empty", 'Say what to do, as in: resolve "mean() rounds down; fix it"')
    return task.strip()


def forge_address(arguments: Namespace) -> ForgeAddress | None:
    """Returns the issue or pull request whose address is the task. Text from a file or stdin may be a stranger's."""
    return ForgeAddress.parse(arguments.task[0]) if len(arguments.task) == 1 and not arguments.task_file else None


def read_attachments(arguments: Namespace) -> tuple[Picture, ...]:
    """Returns the pictures that `--attach` names."""
    return read_pictures(map(Path, arguments.attach or ()))


def warn_if_untrusted(repo: Path) -> None:
    """Prints a warning if settings of the repository are ignored because they are not trusted."""
    if warning := Configuration.load(repo).warning:
        warn(warning)


def option_flags(arguments: Namespace) -> dict[str, Any]:
    """Returns the options of a run that the command line sets, by their keys."""
    given = {name: getattr(arguments, name, None) for name in Options.model_fields}
    return {name: _fix_text(value) for name, value in given.items() if value is not None}


def _fix_text(value: Any) -> Any:
    if isinstance(value, list):
        return [_fix_text(item) for item in value]
    return fix_surrogates(value) if isinstance(value, str) else value
