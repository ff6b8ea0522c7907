"""Where skills are sought, and in what order."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from resolve.config.paths import bundled, config_folder
from resolve.knowledge.skills import Catalogue, Place, catalogue

_OF_OTHER_AGENTS = ("~/.agents/skills", "~/.claude/skills")


def find_skills(in_repository: Sequence[Place], open_folder: Callable[[Path], Place]) -> Catalogue:
    """`RESOLVE_HOME` stands for all that is the user's, so with it the folders of other agents are not read."""
    chosen = [_absolute(each) for each in os.environ.get("RESOLVE_SKILLS_DIR", "").split(os.pathsep) if each]
    shared = () if os.environ.get("RESOLVE_HOME") else map(_absolute, _OF_OTHER_AGENTS)
    later = [config_folder() / "skills", *shared, bundled("skills")]
    found = catalogue([*map(open_folder, chosen), *in_repository, *map(open_folder, later)])
    missing = (open_folder(each).name for each in chosen if not os.path.isdir(each))
    found.problems += [f"RESOLVE_SKILLS_DIR names {name}, which is not a folder." for name in missing]
    return found


def _absolute(name: str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(name)))
