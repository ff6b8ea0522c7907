"""The grammar of `resolve mcp`."""

from argparse import ArgumentParser

from resolve.cli.flags.actions import Actions
from resolve.cli.flags.options import add_repo_flag


def define_mcp(parser: ArgumentParser) -> None:
    add = (actions := Actions(parser, "mcp")).add
    add_repo_flag(add("list", "connect to each server, and show its status and tools").add_argument)
    adding = add("add", "put a server in config.toml, and try it")
    adding.usage = "%(prog)s NAME [OPTIONS] (URL | -- COMMAND [ARG ...])"
    flag = adding.add_argument
    flag("name", metavar="NAME")
    flag("target", nargs="+", metavar="URL | COMMAND", help="streamable HTTP, or a program that speaks on stdio")
    flag("--env", action="append", default=[], metavar="NAME[=VALUE]", help="with no value, yours is passed on")
    flag("--cwd", metavar="PATH", help="where the program starts (your home folder)")
    flag("--header", action="append", default=[], metavar="'NAME: VALUE'", help="write a secret as ${VARIABLE}")
    flag("--role", action="append", choices=("planner", "solver", "evaluator"), help="who gets its tools (solver)")
    add("remove", "take a server out of config.toml").add_argument("name", metavar="NAME")
    serving = actions.add_bare("serve", "let another agent use resolve, over stdio", "mcp_serve")
    serving.add_argument("--root", action="append", metavar="DIR", help="a folder that it may work under (this one)")
