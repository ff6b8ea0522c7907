"""Decides where skills are searched for, and in what order.

A repository's own skills are read from a checkpoint, so no link among them can lead to a file of the host.
"""

import os
import posixpath
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from resolve.config.paths import bundled, config_folder
from resolve.core.ports import CheckpointReader
from resolve.core.text import decode_escaped
from resolve.knowledge.skills import MAX_DEPTH, MAX_FILE_BYTES, Catalogue, SkillSource, is_skill_file, load_skills

REPOSITORY_FOLDERS = (".resolve/skills", ".agents/skills", ".claude/skills")
_FOLDERS_OF_OTHER_AGENTS = ("~/.agents/skills", "~/.claude/skills")
_MAX_LINK_BYTES = 1024


def find_skills(in_repository: Sequence[SkillSource], open_folder: Callable[[Path], SkillSource]) -> Catalogue:
    """Loads the skills of `RESOLVE_SKILLS_DIR`, the repository, the user and other agents, and then the bundled ones.

    `RESOLVE_HOME` stands for all that is the user's, so if it is set, the folders of other agents are not read.
    """
    chosen = [_absolute(name) for name in os.environ.get("RESOLVE_SKILLS_DIR", "").split(os.pathsep) if name]
    shared = () if os.environ.get("RESOLVE_HOME") else map(_absolute, _FOLDERS_OF_OTHER_AGENTS)
    later = [config_folder() / "skills", *shared, bundled("skills")]
    catalogue = load_skills([*map(open_folder, chosen), *in_repository, *map(open_folder, later)])
    for folder in chosen:
        if not os.path.isdir(folder):
            catalogue.problems.append(f"RESOLVE_SKILLS_DIR names {open_folder(folder).name}, which is not a folder.")
    return catalogue


def sources_in(checkpoints: CheckpointReader, checkpoint: str, workdir: str = "") -> list[SkillSource]:
    """Returns the skill folders in `workdir` and at the top of a checkpoint, and those that their links lead to."""
    paths = checkpoints.paths(checkpoint)
    folders = [posixpath.join(top, folder) for top in dict.fromkeys([workdir, ""]) for folder in REPOSITORY_FOLDERS]
    links = [path for path in paths if path in folders or posixpath.dirname(path) in folders]
    # The content of a link is its target.
    targets = checkpoints.read_small([(checkpoint, path) for path in links], _MAX_LINK_BYTES)
    names = []
    for folder in folders:
        names.append(folder)
        for link, target in zip(links, targets, strict=True):
            if target and f"{link}/".startswith(f"{folder}/"):
                names.append(posixpath.normpath(posixpath.join(posixpath.dirname(link), decode_escaped(target))))
    already_searched = tuple(f"{folder}/" for folder in folders)
    return [
        _CheckpointFolder(checkpoints, checkpoint, name, paths)
        for name in dict.fromkeys(names)
        if not name.startswith(already_searched)
    ]


class _CheckpointFolder:
    """The folder `name` of a checkpoint, as a `SkillSource`. `paths` are all of the checkpoint's."""

    def __init__(self, checkpoints: CheckpointReader, checkpoint: str, name: str, paths: Sequence[str]) -> None:
        self.name = name
        self._checkpoints = checkpoints
        self._checkpoint = checkpoint
        prefix = f"{name}/"
        self._paths = sorted(path.removeprefix(prefix) for path in paths if path.startswith(prefix))

    def skill_files(self) -> list[str]:
        found = [
            path for path in self._paths if is_skill_file(posixpath.basename(path)) and path.count("/") <= MAX_DEPTH
        ]
        skill_folders = {_folder_of(path) for path in found}
        return [path for path in found if skill_folders.isdisjoint(_parents_of(_folder_of(path)))]

    def other_files(self, head: str) -> list[str]:
        folder = _folder_of(head)
        start = end = bisect_left(self._paths, folder)
        while end < len(self._paths) and self._paths[end].startswith(folder):
            end += 1
        return [path for path in self._paths[start:end] if path != head]

    def read(self, paths: Sequence[str]) -> list[bytes | None]:
        files = [(self._checkpoint, f"{self.name}/{path}") for path in paths]
        return self._checkpoints.read_small(files, MAX_FILE_BYTES)


def _folder_of(path: str) -> str:
    """Returns the path's folder with its final slash, or an empty string at the top."""
    return path[: path.rfind("/") + 1]


def _parents_of(folder: str) -> Iterator[str]:
    while folder:
        folder = _folder_of(folder[:-1])
        yield folder


def _absolute(name: str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(name)))
