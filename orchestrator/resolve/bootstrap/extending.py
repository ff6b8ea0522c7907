"""What the user and the repository add to a run. What is not asked for is not imported."""

from pathlib import Path

from resolve.bootstrap.skills import find_skills
from resolve.config.load import UserConfig
from resolve.core.extension import Extension
from resolve.knowledge.extensions import LearningsExtension, MemoryExtension, SkillsExtension
from resolve.knowledge.learnings import Learnings
from resolve.knowledge.memory import recall
from resolve.runs.store import Runs


def extensions(runs: Runs, config: UserConfig, repo: Path) -> list[Extension]:
    found: list[Extension] = [
        MemoryExtension(recall),
        SkillsExtension(find_skills),
        LearningsExtension(Learnings(runs)),
    ]
    if config.mcp_servers:
        from resolve.bootstrap.mcp_servers import mcp_tools

        found.append(mcp_tools(config.mcp_servers, repo))
    return found
