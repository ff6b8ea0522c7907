"""The grammar of `resolve skills`, `learnings` and `codegen`."""

from argparse import ArgumentParser

from resolve.cli.flags.actions import Actions, add_json_flag
from resolve.cli.flags.options import add_repo_flag

_KINDS = ("pattern", "gotcha", "decision", "error-fix")


def define_skills(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [list | show NAME] [--repo PATH] [--json]"
    parser.add_argument("action", nargs="?", choices=("list", "show"), default="list", help="(list)")
    parser.add_argument("name", nargs="?", metavar="NAME", help="the skill to show")
    add_repo_flag(parser.add_argument)
    add_json_flag(parser, "skills:skills")


def define_learnings(parser: ArgumentParser) -> None:
    add = Actions(parser, "learnings").add
    listing, adding = add("list", "the project's, the most trusted first"), add("add", "write one")
    listing.add_argument("--all", action="store_true", help="those of every project")
    adding.add_argument("text", metavar="TEXT")
    adding.add_argument("--kind", choices=_KINDS, default="pattern", help="(pattern)")
    for each in (listing, adding):
        add_repo_flag(each.add_argument)
    edit = add("edit", "change one, and make it your own")
    edit.add_argument("id", metavar="ID")
    edit.add_argument("text", nargs="?", metavar="TEXT")
    edit.add_argument("--kind", choices=_KINDS)
    add("rm", "delete some").add_argument("ids", nargs="+", metavar="ID")


def define_codegen(parser: ArgumentParser) -> None:
    add = Actions(parser, "codegen").add
    add("list", "the detectors, and the runs that they came from; --json has their code")
    add("delete", "delete some").add_argument("names", nargs="+", metavar="NAME")
    add("clear", "delete them all")
