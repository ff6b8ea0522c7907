"""Sets how large a repository, a file and a patch may be."""

from dataclasses import dataclass

MAX_FILE_BYTES = 256 << 20


@dataclass(frozen=True)
class Quota:
    """A limit on the number of files and on their total size in bytes."""

    files: int
    size: int

    def share(self, files: int, size: int) -> float:
        """Returns the fraction of the quota that these amounts use. Above 1, the quota is exceeded."""
        return max(files / self.files, size / self.size)

    def __str__(self) -> str:
        return f"{self.files:,} files and {format_size(self.size)}"


REPOSITORY_QUOTA = Quota(500_000, 8 << 30)
PATCH_QUOTA = Quota(20_000, 512 << 20)


def format_size(size: int) -> str:
    """Formats a number of bytes in the largest unit that fits, such as `1.5 MiB`."""
    for unit, unit_bytes in (("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)):
        if size >= unit_bytes:
            return f"{round(size / unit_bytes, 1):,g} {unit}"
    return f"{size:,} bytes"
