"""`resolve skills`: lists or shows the skills that a run in a folder has."""

from argparse import ArgumentParser, Namespace

from resolve.app import App
from resolve.cli.arguments import add_json_flag, add_repo_flag, set_handler
from resolve.cli.io import print_json, say, show
from resolve.config.paths import existing_folder
from resolve.core.errors import NotFoundError, UsageError
from resolve.knowledge.skills import Skill
from resolve.reports.listings import skill_lines


def define(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [list] [OPTIONS]\n       %(prog)s show NAME [OPTIONS]"
    parser.add_argument(
        "action",
        nargs="?",
        choices=("list", "show"),
        default="list",
        help="list the skills, or show one (default: list)",
    )
    parser.add_argument("name", nargs="?", metavar="NAME", help="the skill to show")
    add_repo_flag(parser)
    add_json_flag(parser)
    set_handler(parser, skills)


def skills(arguments: Namespace) -> int:
    if (arguments.action == "show") != bool(arguments.name):
        raise UsageError("`show` needs a skill's name, and `list` does not take one", "Use `resolve skills show NAME`.")
    found = App().skills_for(existing_folder(arguments.repo))
    for problem in found.problems:
        say(problem)
    if arguments.name:
        skill = found.skills.get(arguments.name.lower())
        if not skill:
            raise NotFoundError(f"There is no skill {arguments.name!r}", "See `resolve skills`.")
        if arguments.json:
            print_json(_as_json(skill) | {"body": skill.body})
        else:
            show("\n".join([*skill_lines(skill, whole=True), "", skill.body]))
    elif arguments.json:
        print_json({"skills": [_as_json(skill) for skill in found.skills.values()], "problems": found.problems})
    else:
        show("\n".join(line for skill in found.skills.values() for line in skill_lines(skill)))
    return 0


def _as_json(skill: Skill) -> dict[str, object]:
    return {"name": skill.name, "description": skill.description, "triggers": skill.triggers, "path": skill.path}
