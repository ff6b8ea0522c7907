"""Makes an empty git repository of our own, with no process started."""

import shutil
from pathlib import Path

from resolve.adapters.git.ignore import CACHE_FILES, CACHE_FOLDERS

_CONFIG = """\
[core]
repositoryformatversion = 0
compression = 1
bigFileThreshold = 16m
quotePath = false
checkStat = minimal
trustctime = false
protectNTFS = false
fsync = none
[fastimport]
unpackLimit = 0
[gc]
auto = 0
[user]
name = resolve
email = resolve@localhost
"""
# Bytes go in and out as they are, whatever the repository's own attributes say.
_ATTRIBUTES = "* -text -eol -filter -ident -working-tree-encoding !diff\n"


def create_repository(git_dir: Path) -> None:
    shutil.rmtree(git_dir, ignore_errors=True)
    for name in ("objects/info", "objects/pack", "refs/heads", "info"):
        (git_dir / name).mkdir(parents=True)
    (git_dir / "HEAD").write_text("ref: refs/heads/main\n")
    (git_dir / "config").write_text(_CONFIG)
    (git_dir / "info/attributes").write_text(_ATTRIBUTES)
    (git_dir / "info/exclude").write_text("".join(f"{name}\n" for name in CACHE_FOLDERS + CACHE_FILES))
