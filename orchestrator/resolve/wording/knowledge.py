"""Skills and learnings in words."""

from resolve.core.learning import Learning
from resolve.core.text import cut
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
