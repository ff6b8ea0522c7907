"""Where skills are sought, and in what order."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from resolve.adapters.git.checkpoints import GitCheckpoints
from resolve.adapters.skill_folders import SkillFolder
from resolve.config.load import resolve_options
from resolve.config.paths import bundled, config_folder, state_folder
from resolve.knowledge.repository import FOLDERS, places_in
from resolve.knowledge.skills import Catalogue, Place, catalogue

_OF_OTHER_AGENTS = ("~/.agents/skills", "~/.claude/skills")


def find_skills(in_repository: Sequence[Place]) -> Catalogue:
    """`RESOLVE_HOME` stands for all that is the user's, so with it the folders of other agents are not read."""
    chosen = [_absolute(each) for each in os.environ.get("RESOLVE_SKILLS_DIR", "").split(os.pathsep) if each]
    shared = () if os.environ.get("RESOLVE_HOME") else map(_absolute, _OF_OTHER_AGENTS)
    later = [config_folder() / "skills", *shared, bundled("skills")]
    found = catalogue([*map(SkillFolder, chosen), *in_repository, *map(SkillFolder, later)])
    missing = (SkillFolder(each).name for each in chosen if not os.path.isdir(each))
    found.problems += [f"RESOLVE_SKILLS_DIR names {name}, which is not a folder." for name in missing]
    return found


def skills_for(repo: Path) -> Catalogue:
    """As a run there would find them now. Files beside the repository's `SKILL.md` cannot be read from the result."""
    if not any(os.path.lexists(repo / each) for each in FOLDERS):
        return find_skills([])
    with tempfile.TemporaryDirectory(prefix="resolve-skills-") as scratch:
        checkpoints = GitCheckpoints(Path(scratch), resolve_options(repo, {}).exclude)
        base, _ = checkpoints.take_base(repo, [state_folder(), Path(scratch)])
        return find_skills(places_in(checkpoints, base.checkpoint))


def _absolute(name: str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(name)))
