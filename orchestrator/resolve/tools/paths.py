"""Keeps a tool's paths inside the workspace, and runs a script on one of them."""

import posixpath
import re
import shlex

from resolve.core.command_output import Output
from resolve.core.ports import KEEP_BYTES, Shell
from resolve.core.text import decode_escaped, encode_escaped
from resolve.core.tool import ToolError

_TIMEOUT_SECONDS = 60
# Only a link can lead out of the workspace, and the deepest one on the path decides.
_GUARD = """
near=$path
while [ "$near" != . ] && [ ! -L "$near" ]; do near=${near%/*}; done
[ "$near" = . ] || case $(readlink -f "$near")/ in
/workspace/*) ;;
/) echo "it is a link that leads nowhere"; exit 2 ;;
*) echo "it leads outside the workspace"; exit 2 ;;
esac
"""
_SHELL_ERROR_PREFIX = re.compile(r"^.*?: (line )?\d+: (\S+/command: )?", re.MULTILINE)
MUST_EXIST = '[ -e "$path" ] || { echo "no such file or folder"; exit 2; }\n'


def workspace_path(path: str) -> str:
    """Returns the path relative to the workspace. Raises a `ToolError` if it is outside."""
    absolute = posixpath.normpath(posixpath.join("/workspace", path))
    if "\0" in path or not f"{absolute}/".startswith("/workspace/"):
        raise ToolError(f"{path!r} is outside the workspace. Paths are relative to /workspace.")
    return posixpath.relpath(absolute, "/workspace")


def escape_name(name: bytes) -> str:
    """Returns a file name on one line, escaped in a form that every tool accepts."""
    return decode_escaped(name).replace("\n", "\\x0a")


async def run_on(
    shell: Shell, path: str, script: str, *, stdin: bytes = b"", keep: int = KEEP_BYTES, quick: bool = True
) -> Output:
    """Runs `script` with the path in `$path`, unless a link leads it out of the workspace.

    If the script exits with a code above 1, its output is raised as a `ToolError`.
    """
    name = "." if workspace_path(path) == "." else f"./{workspace_path(path)}"
    assignment = f"path={shlex.quote(name)}\n"
    raw = encode_escaped(name).replace(b"\\x0a", b"\n")
    if raw != name.encode():  # The model may have copied an escaped name from a listing.
        assignment += f'[ -e "$path" ] || path={shlex.quote(raw.decode("utf-8", "surrogateescape"))}\n'
    output = await shell.run(assignment + _GUARD + script, _TIMEOUT_SECONDS, stdin=stdin, keep=keep, quick=quick)
    if output.exit_code is None:
        raise ToolError(f"{path}: no answer in {_TIMEOUT_SECONDS} s.")
    if output.exit_code > 1:
        raise ToolError(f"{path}: {_SHELL_ERROR_PREFIX.sub('', output.text(1000)).strip()}")
    return output
