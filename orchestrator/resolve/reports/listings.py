"""Skills and learnings in words."""

from collections.abc import Iterator, Sequence

from resolve.core.learning import Learning
from resolve.core.mcp_server import ServerStatus
from resolve.core.text import cut, one_line, pluralize
from resolve.knowledge.skills import Skill

_NARROW, _WIDE = 74, 116


def skill_line(skill: Skill) -> str:
    return cut(f"{skill.name}: {skill.description}", _NARROW)


def skill_lines(skill: Skill, whole: bool = False) -> list[str]:
    about = skill.description if whole else cut(skill.description, _WIDE)
    triggers = [f"  Triggers: {', '.join(skill.triggers)}"] if skill.triggers else []
    return [f"{skill.name}  ({skill.path})", f"  {about}", *triggers]


def learning_line(learning: Learning) -> str:
    run = f", run {learning.run_id}: {learning.verdict or 'no verdict'}" if learning.run_id else ""
    return f"{learning.id}  {learning.kind:9}  {learning.text}  ({learning.author}{run})"


def server_lines(servers: Sequence[ServerStatus]) -> Iterator[str]:
    for server in servers:
        offer = f", {pluralize(len(server.tools), 'tool')} for {', '.join(server.roles) or 'no role'}"
        yield f"{server.name} ({one_line(server.target)}): {server.status}{offer * (server.status == 'connected')}"
        yield from (f"  {tool.name}{'' if tool.read_only else '  (medium risk)'}" for tool in server.tools)
        yield from (f"  {warning}" for warning in server.warnings)
