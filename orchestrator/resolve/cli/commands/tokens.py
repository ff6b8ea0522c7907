"""`resolve tokens`: adds, lists and removes the named tokens of the HTTP API."""

import getpass
import os
from argparse import ArgumentParser, Namespace
from typing import get_args

from resolve.app import App
from resolve.cli.arguments import Actions
from resolve.cli.io import print_json, say, show
from resolve.core.enums import AccessScope
from resolve.runs.tokens import Tokens


def define(parser: ArgumentParser) -> None:
    actions = Actions(parser)
    adding = actions.add("add", "create a token, and show it once", add_action)
    adding.add_argument("name", metavar="NAME", help="the person or program that will use it")
    meaning = "what the token may do; each scope includes the ones before it (default: submit)"
    adding.add_argument("--scope", choices=get_args(AccessScope), default="submit", help=meaning)
    meaning = "limit the token to this folder, or to git URLs that match this pattern (can be repeated)"
    adding.add_argument("--repo", action="append", default=[], metavar="REPO", help=meaning)
    actions.add("list", "list the tokens", list_action)
    actions.add("rm", "remove a token, which stops working at once", rm_action).add_argument(
        "name", metavar="NAME", help="the token's name"
    )


def add_action(arguments: Namespace) -> int:
    runs, name, scope = App().runs, arguments.name, arguments.scope
    token = Tokens(runs.record_store).add(name, scope, arguments.repo)
    runs.audit.add(_local_user(), "add_token", f"{name} ({scope})")
    if arguments.json:
        print_json({"name": name, "scope": scope, "token": token})
    else:
        say(f"This is the token of {name}, with the scope {scope}. Copy it now, because it cannot be shown again.")
        show(token)
    return 0


def list_action(arguments: Namespace) -> int:
    tokens = Tokens(App().runs.record_store).all()
    if arguments.json:
        print_json({"tokens": [token.model_dump(mode="json") for token in tokens]})
    elif tokens:
        width = max(len("NAME"), *(len(token.name) for token in tokens)) + 2
        show(f"{'NAME':{width}}{'SCOPE':9}{'CREATED':12}REPOSITORIES")
        for token in tokens:
            repos = ", ".join(token.repos) or "all"
            show(f"{token.name:{width}}{token.scope:9}{token.created.astimezone():%Y-%m-%d}  {repos}")
    else:
        say("There are no named tokens. Create one with `resolve tokens add NAME`.")
    return 0


def rm_action(arguments: Namespace) -> int:
    runs = App().runs
    Tokens(runs.record_store).remove(arguments.name)
    runs.audit.add(_local_user(), "remove_token", arguments.name)
    say(f"Removed the token of {arguments.name}.")
    if arguments.json:
        print_json({"removed": [arguments.name]})
    return 0


def _local_user() -> str:
    try:
        return f"{getpass.getuser()} (command line)"
    except (KeyError, OSError):  # A container's user may have no name.
        return f"uid {os.getuid()} (command line)"
