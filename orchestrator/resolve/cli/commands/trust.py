"""`resolve trust`: allows the settings of a repository's `resolve.toml` that need trust."""

import json
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from typing import Any

from resolve.cli.arguments import add_json_flag, add_repo_flag, set_handler
from resolve.cli.io import print_json, show
from resolve.config.load import TrustGrant, grant_trust
from resolve.config.paths import existing_folder
from resolve.config.trust import save_trust
from resolve.core.text import fix_surrogates


def define(parser: ArgumentParser) -> None:
    add_repo_flag(parser)
    parser.add_argument("--revoke", action="store_true", help="take the trust back")
    add_json_flag(parser)
    set_handler(parser, trust)


def trust(arguments: Namespace) -> int:
    repo = existing_folder(arguments.repo)
    if arguments.revoke:
        save_trust(repo, None)
    grant = TrustGrant() if arguments.revoke else grant_trust(repo)
    if arguments.json:
        print_json(
            {"repo": fix_surrogates(str(repo)), "trusted": not arguments.revoke, **grant.model_dump(mode="json")}
        )
    elif arguments.revoke:
        show(f"{repo} is not trusted.")
    else:
        if grant.settings:
            heading = f"Runs in {repo} now obey these settings of its resolve.toml:"
            sent = (f"  ${key.variable} is sent to {json.dumps(key.url)}" for key in grant.keys)
            show("\n".join([heading, *_setting_lines(grant.settings), *sent]))
        else:
            show(f"Nothing in {repo / 'resolve.toml'} needs trust.")
        show("The repository's own `setup` command may now read the logins of your package indexes and proxies.")
        show("This holds until a setting that is trusted changes, or until `resolve trust --revoke`.")
    return 0


def _setting_lines(table: Mapping[str, Any], prefix: str = "  ") -> Iterator[str]:
    """Yields one line for each value, even if the value or its key holds a line break."""
    for key, value in table.items():
        name = prefix + (key if re.fullmatch(r"[\w-]+", key, re.ASCII) else json.dumps(key))
        if value and isinstance(value, dict):
            yield from _setting_lines(value, f"{name}.")
        else:
            yield f"{name} = {json.dumps(value)}"
