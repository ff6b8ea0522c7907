"""A recipe: a folder with a Dockerfile, and the tag that its content gives it."""

import hashlib
import io
import re
import tarfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from resolve.core.errors import SandboxError

_BASE_ARGUMENT = re.compile(r"""^\s*ARG\s+BASE_IMAGE=["']?([^\s"']+)""", re.MULTILINE)


@dataclass(frozen=True)
class Recipe:
    """The files are read once, so that what is built is what the tag names."""

    name: str
    files: Mapping[str, bytes]

    @classmethod
    def read(cls, folder: Path) -> "Recipe":
        try:
            paths = sorted(path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
            return cls(folder.name, {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths})
        except OSError as error:
            raise SandboxError(f"Cannot read the recipe {folder.name}: {error}", "Reinstall resolve.") from error

    @property
    def tag(self) -> str:
        digest = hashlib.sha256()
        for path, content in self.files.items():
            digest.update(f"{path}\0{len(content)}\0".encode() + content)
        return f"resolve-{self.name}:{digest.hexdigest()[:12]}"

    @property
    def default_base(self) -> str | None:
        """The default of `ARG BASE_IMAGE`, if the Dockerfile has one."""
        match = _BASE_ARGUMENT.search(self.files["Dockerfile"].decode(errors="replace"))
        return match[1] if match else None

    def context(self, extra: Mapping[str, bytes]) -> io.BytesIO:
        """The build context, with `extra` laid over it. It is made in memory, because `extra` may hold credentials."""
        buffer = io.BytesIO()
        with tarfile.open(fileobj=buffer, mode="w") as archive:
            for path, content in {**self.files, **extra}.items():
                entry = tarfile.TarInfo(path)
                # Installers do not all keep file modes, so a script is known by its first line.
                entry.size, entry.mode = len(content), 0o755 if content.startswith(b"#!") else 0o644
                archive.addfile(entry, io.BytesIO(content))
        buffer.seek(0)
        return buffer
