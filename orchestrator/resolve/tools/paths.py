"""Runs a script on one path of the workspace."""

import posixpath
import re
import shlex

from resolve.core.output import Output
from resolve.core.ports import KEEP_BYTES, Shell
from resolve.core.text import decode_escaped, encode_escaped
from resolve.core.tool import ToolError

_SECONDS = 60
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
_SHELLS_PREFIX = re.compile(r"^.*?: (line )?\d+: (\S+/command: )?", re.MULTILINE)
MUST_EXIST = '[ -e "$path" ] || { echo "no such file or folder"; exit 2; }\n'


def relative(path: str) -> str:
    whole = posixpath.normpath(posixpath.join("/workspace", path))
    if "\0" in path or not f"{whole}/".startswith("/workspace/"):
        raise ToolError(f"{path!r} is outside the workspace. Paths are relative to /workspace.")
    return posixpath.relpath(whole, "/workspace")


def shown(name: bytes) -> str:
    """A name on one line, in a form that every tool takes back."""
    return decode_escaped(name).replace("\n", "\\x0a")


async def run_on(
    shell: Shell, path: str, script: str, *, stdin: bytes = b"", keep: int = KEEP_BYTES, quick: bool = True
) -> Output:
    """`script` finds the path in `$path`. If it exits above 1, what it printed is the model's error."""
    name = "." if relative(path) == "." else f"./{relative(path)}"
    setting = f"path={shlex.quote(name)}\n"
    if (raw := encode_escaped(name).replace(b"\\x0a", b"\n")) != name.encode():  # it may be as `shown` gave it
        setting += f'[ -e "$path" ] || path={shlex.quote(raw.decode("utf-8", "surrogateescape"))}\n'
    output = await shell.run(setting + _GUARD + script, _SECONDS, stdin=stdin, keep=keep, quick=quick)
    if output.exit_code is None:
        raise ToolError(f"{path}: no answer in {_SECONDS} s.")
    if output.exit_code > 1:
        raise ToolError(f"{path}: {_SHELLS_PREFIX.sub('', output.text(1000)).strip()}")
    return output
