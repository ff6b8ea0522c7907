"""What a volume holds, learned from inside its sandbox. Only the lines that changed cross the connection."""

import hashlib
import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass

from resolve.adapters.git.walk import MAX_DEPTH, MAX_PATH_BYTES
from resolve.adapters.runner.launch import RUNNER_DIR
from resolve.core.ports import Shell

PROGRAMS = ("chmod", "find", "grep", "readlink", "rm", "sed", "sha256sum", "sort", "stat", "uniq")
SECONDS = 600
# An image's PATH may begin with a folder that a model can write to.
PRELUDE = f"PATH=/usr/bin:/bin:$PATH; export TMPDIR={RUNNER_DIR}; at={RUNNER_DIR}/volume\n"

_MAX_BYTES = 256 << 20
# No path holds two slashes in a row, so `//` can end one and `//n` can stand for a line feed.
_LINE = re.compile(rb"([0-9a-f]{1,8}) (\d{1,20}) (\d{1,20}) (\d{1,20}) \S+ [\d:]+\.(\d{9})\S*(?: [-+]\d+)? \./(.*)//")
_LIST = r"""
rm -f $at.now $at.raw $at.errors $at.new && : >$at.now && stat -c '%Z %z' $at.now && chmod u+rx . || exit
find . -mindepth 1 -maxdepth {depth} -name .git -prune -o {passed_over} \
    \( -type d ! -perm -500 -exec chmod u+rx {{}} \; -o -type f ! -perm -400 -exec chmod u+r {{}} \; -o -name '*' \) \
    -exec stat -c '%f %i %s %Z %z %n//' {{}} + -path '{too_long}' -prune >$at.raw 2>$at.errors ||
    {{ [ -s $at.errors ] && {{ grep -qv 'No such file' $at.errors; [ $? = 1 ]; }}; }} || exit
sed -e :a -e '\,//$,!{{N;s,\n,//n,;ba' -e '}}' $at.raw >$at.new && sort -u -o $at.new $at.new &&
    sha256sum <$at.new && sort -m $at.old $at.new | uniq -u && cat $at.new >$at.old
"""


@dataclass(frozen=True, slots=True)
class Status:
    """No process in a sandbox can set `changed`, the file's ctime in nanoseconds."""

    mode: int
    inode: int
    size: int
    changed: int


class Listing:
    """The sandbox keeps the last listing too, where a model can reach it, so each answer is held to a checksum."""

    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._lines: dict[bytes, tuple[bytes, Status]] = {}
        self.entries: dict[bytes, Status] = {}  # each folder comes before what it holds
        self._taken_at = 0

    async def refresh(self, passed_over: Iterable[bytes], but_for: Iterable[bytes]) -> bool:
        """False if it failed. Of the folders `passed_over`, only the files named in `but_for` are listed."""
        spared = "".join(f" ! -name {quoted(name)}" for name in but_for)
        script = _LIST.format(
            depth=MAX_DEPTH + 2,
            too_long="?" * (MAX_PATH_BYTES + 3) + "*",
            passed_over="".join(f"-path {_beneath(folder)}{spared} -prune -o " for folder in passed_over),
        )
        afresh = "" if self._lines else "rm -f $at.old; : >$at.old"
        output = await self._shell.run(PRELUDE + afresh + script, SECONDS, keep=_MAX_BYTES, quick=True)
        if output.exit_code == 0 and not output.skipped and self._take(output.data):
            return True
        self._lines = {}
        return False

    def is_settled(self, status: Status) -> bool:
        """A file written within one tick of the file system's clock may change again unseen."""
        return status.changed < self._taken_at - (20_000_000 if status.changed % 10**9 else 2 * 10**9)

    def _take(self, answer: bytes) -> bool:
        head = re.match(rb"(\d{1,20}) \S+ [\d:]+\.(\d{9}).*\n(\w{64}) .*\n", answer)
        if not head:
            return False
        for line in answer[head.end() :].split(b"\n")[:-1]:
            if not self._lines.pop(line, None):
                if not (found := _LINE.fullmatch(line)):
                    return False
                status = Status(int(found[1], 16), int(found[2]), int(found[3]), int(found[4] + found[5]))
                self._lines[line] = found[6].replace(b"//n", b"\n"), status
        self._taken_at = int(head[1] + head[2])
        self.entries = dict(sorted(self._lines.values(), key=lambda entry: entry[0]))
        return hashlib.sha256(b"\n".join([*sorted(self._lines), b""])).hexdigest().encode() == head[3]


def quoted(text: bytes) -> str:
    return shlex.quote(text.decode(errors="surrogateescape"))


def _beneath(folder: bytes) -> str:
    return quoted(b"./%s/*" % re.sub(rb"[][*?\\]", rb"\\\g<0>", folder))
