"""Formats the lists of skills, learnings and MCP servers that the command line and the workbench share."""

from collections.abc import Iterator, Sequence

from resolve.core.learning import Learning
from resolve.core.mcp_settings import ServerStatus
from resolve.core.text import cut, one_line, pluralize
from resolve.knowledge.skills import Skill

_MAX_SKILL_LINE_WIDTH = 74
_MAX_SKILL_DESCRIPTION_WIDTH = 116


def skill_line(skill: Skill) -> str:
    """Returns a skill's name and the start of its description, to fit a narrow terminal."""
    return cut(f"{skill.name}: {skill.description}", _MAX_SKILL_LINE_WIDTH)


def skill_lines(skill: Skill, whole: bool = False) -> list[str]:
    """Returns a skill's name, path, description and triggers. A long description is cut unless `whole` is set."""
    description = skill.description if whole else cut(skill.description, _MAX_SKILL_DESCRIPTION_WIDTH)
    lines = [f"{skill.name}  ({skill.path})", f"  {description}"]
    if skill.triggers:
        lines.append(f"  Triggers: {', '.join(skill.triggers)}")
    return lines


def learning_line(learning: Learning) -> str:
    """Returns a learning with its author, and the verdict of the run that it came from, if any."""
    source: str = learning.author
    if learning.run_id:
        source += f", run {learning.run_id}: {learning.verdict or 'no verdict'}"
    return f"{learning.id}  {learning.kind:9}  {learning.text}  ({source})"


def server_lines(servers: Sequence[ServerStatus]) -> Iterator[str]:
    """Yields each MCP server's status, followed by its tools and its warnings."""
    for server in servers:
        heading = f"{server.name} ({one_line(server.target)}): {server.status}"
        if server.status == "connected":
            heading += f", {pluralize(len(server.tools), 'tool')} for {', '.join(server.roles) or 'no role'}"
        yield heading
        for tool in server.tools:
            yield f"  {tool.name}" if tool.read_only else f"  {tool.name}  (medium risk)"
        for warning in server.warnings:
            yield f"  {warning}"
