"""Lists a volume's files from inside its sandbox. Only the lines that changed cross the connection."""

import hashlib
import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass

from resolve.adapters.git.untrusted_tree import MAX_DEPTH, MAX_PATH_BYTES, is_stable
from resolve.adapters.runner.launch import RUNNER_DIR
from resolve.core.ports import Shell

REQUIRED_PROGRAMS = ("chmod", "find", "grep", "readlink", "rm", "sed", "sha256sum", "sort", "stat", "uniq")
SCRIPT_TIMEOUT = 600
# An image's PATH may begin with a folder that a model can write to.
PRELUDE = f"PATH=/usr/bin:/bin:$PATH; export TMPDIR={RUNNER_DIR}; at={RUNNER_DIR}/volume\n"

_MAX_BYTES = 256 << 20
# No path holds two slashes in a row, so `//` can end one and `//n` can stand for a line feed.
_LINE = re.compile(rb"([0-9a-f]{1,8}) (\d{1,20}) (\d{1,20}) (\d{1,20}) \S+ [\d:]+\.(\d{9})\S*(?: [-+]\d+)? \./(.*)//")
_LIST_SCRIPT = r"""
rm -f $at.now $at.raw $at.errors $at.new && : >$at.now && stat -c '%Z %z' $at.now && chmod u+rx . || exit
find . -mindepth 1 -maxdepth {depth} -name .git -prune -o {skipped} \
    \( -type d ! -perm -500 -exec chmod u+rx {{}} \; -o -type f ! -perm -400 -exec chmod u+r {{}} \; -o -name '*' \) \
    -exec stat -c '%f %i %s %Z %z %n//' {{}} + -path '{too_long}' -prune >$at.raw 2>$at.errors ||
    {{ [ -s $at.errors ] && {{ grep -qv 'No such file' $at.errors; [ $? = 1 ]; }}; }} || exit
sed -e :a -e '\,//$,!{{N;s,\n,//n,;ba' -e '}}' $at.raw >$at.new && sort -u -o $at.new $at.new &&
    sha256sum <$at.new && sort -m $at.old $at.new | uniq -u && cat $at.new >$at.old
"""


@dataclass(frozen=True, slots=True)
class FileStatus:
    """A file's status in a volume. `changed` is its ctime in nanoseconds, which no process in a sandbox can set."""

    mode: int
    inode: int
    size: int
    changed: int


class VolumeListing:
    """The files of a volume.

    The sandbox keeps the previous listing where a model can reach it, so each answer is checked against a checksum.
    """

    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._lines: dict[bytes, tuple[bytes, FileStatus]] = {}
        self.entries: dict[bytes, FileStatus] = {}  # each folder comes before what it holds
        self._taken_at = 0

    async def refresh(self, skipped: Iterable[bytes], except_names: Iterable[bytes]) -> bool:
        """Updates `entries`, and returns False if that failed.

        In the `skipped` folders, only `except_names` are listed.
        """
        exceptions = "".join(f" ! -name {shell_quote(name)}" for name in except_names)
        script = _LIST_SCRIPT.format(
            depth=MAX_DEPTH + 2,
            too_long="?" * (MAX_PATH_BYTES + 3) + "*",
            skipped="".join(f"-path {_contents_glob(folder)}{exceptions} -prune -o " for folder in skipped),
        )
        reset = "" if self._lines else "rm -f $at.old; : >$at.old"
        output = await self._shell.run(PRELUDE + reset + script, SCRIPT_TIMEOUT, keep=_MAX_BYTES, quick=True)
        if output.exit_code == 0 and not output.skipped and self._apply_answer(output.data):
            return True
        self._lines = {}
        return False

    def is_stable(self, status: FileStatus) -> bool:
        """Tells whether a file had changed long enough before the listing for its status to be trusted."""
        return is_stable(status.changed, self._taken_at)

    def _apply_answer(self, answer: bytes) -> bool:
        """Applies the lines that were added or removed, and tells whether the result matches the checksum."""
        head = re.match(rb"(\d{1,20}) \S+ [\d:]+\.(\d{9}).*\n(\w{64}) .*\n", answer)
        if not head:
            return False
        for line in answer[head.end() :].split(b"\n")[:-1]:
            if not self._lines.pop(line, None):
                found = _LINE.fullmatch(line)
                if not found:
                    return False
                status = FileStatus(int(found[1], 16), int(found[2]), int(found[3]), int(found[4] + found[5]))
                self._lines[line] = found[6].replace(b"//n", b"\n"), status
        self._taken_at = int(head[1] + head[2])
        self.entries = dict(sorted(self._lines.values(), key=lambda entry: entry[0]))
        return hashlib.sha256(b"\n".join([*sorted(self._lines), b""])).hexdigest().encode() == head[3]


def shell_quote(text: bytes) -> str:
    return shlex.quote(text.decode(errors="surrogateescape"))


def _contents_glob(folder: bytes) -> str:
    return shell_quote(b"./%s/*" % re.sub(rb"[][*?\\]", rb"\\\g<0>", folder))
