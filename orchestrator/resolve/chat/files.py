"""The files that a chat may see."""

import os
from pathlib import Path

from resolve.core.ports import Checkpoints
from resolve.core.text import decode_escaped, encode_escaped
from resolve.core.text_files import MAX_FILE_BYTES, TextFiles, is_text
from resolve.core.tool import ToolError
from resolve.filesystem import remove_folder


class VisibleFiles(TextFiles[Checkpoints]):
    """The text files of a checkpoint, which a chat can also copy, and change in a new checkpoint."""

    def digest(self, path: str) -> str:
        """Returns a digest of a file's content, and of whether it is a link or executable."""
        return self.checkpoints.digest(self.checkpoint, [path])

    def with_text(self, path: str, text: str) -> "VisibleFiles":
        changed = self.checkpoints.compose(self.checkpoint, self.checkpoint, [], {path: text.encode()})
        return VisibleFiles(self.checkpoints, changed)

    def copy_to(self, folder: Path, owner: tuple[int, int]) -> None:
        """Writes the files to a folder, to be searched. One that `text` would refuse keeps its name, and is empty."""
        self.checkpoints.check_out(self.checkpoint, folder, owner)
        remove_folder(folder / ".git")
        for path in (Path(top, name) for top, _, names in os.walk(folder) for name in names):
            if not path.is_symlink() and (path.stat().st_size > MAX_FILE_BYTES or not is_text(path.read_bytes())):
                os.truncate(path, 0)


def follow_links(copy: Path, path: str) -> str:
    """Returns the path that `path` leads to in a copy of the files, after following every link."""
    top = Path(os.path.realpath(copy))
    real = Path(os.path.realpath(top / os.fsdecode(encode_escaped(path))))
    if not real.is_relative_to(top):
        raise ToolError(f"{path} leads outside the workspace.")
    return decode_escaped(bytes(real.relative_to(top)))
