"""`resolve trust`: allows the settings of a repository's `resolve.toml` that need trust, and its `.mcp.json`."""

import json
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from typing import Any

from resolve.cli.arguments import add_json_flag, add_repo_flag, set_handler
from resolve.cli.io import print_json, show, warn
from resolve.config.load import TrustGrant, grant_trust, revoke_trust
from resolve.config.mcp_json_trust import McpJsonGrant
from resolve.config.paths import existing_folder
from resolve.core.text import fix_surrogates


def define(parser: ArgumentParser) -> None:
    add_repo_flag(parser)
    parser.add_argument("--revoke", action="store_true", help="stop trusting the repository")
    add_json_flag(parser)
    set_handler(parser, trust)


def trust(arguments: Namespace) -> int:
    repo = existing_folder(arguments.repo)
    if arguments.revoke:
        revoke_trust(repo)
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
        if grant.mcp_json:
            _show_mcp_json(grant.mcp_json)
        show("The repository's own `setup` command may now read the logins of your package indexes and proxies.")
        show("This lasts until a trusted setting changes, or until you run `resolve trust --revoke`.")
    return 0


def _show_mcp_json(grant: McpJsonGrant) -> None:
    if grant.servers:
        heading = f"Runs now start these MCP servers of {grant.path}, outside the sandbox:"
        scripts = (f"  {json.dumps(script)} is trusted as it is now" for script in grant.scripts)
        show("\n".join([heading, *_setting_lines(grant.servers), *scripts]))
    for warning in grant.warnings:
        warn(warning)


def _setting_lines(table: Mapping[str, Any], prefix: str = "  ") -> Iterator[str]:
    """Yields one line for each value, even if the value or its key holds a line break."""
    for key, value in table.items():
        name = prefix + (key if re.fullmatch(r"[\w-]+", key, re.ASCII) else json.dumps(key))
        if value and isinstance(value, dict):
            yield from _setting_lines(value, f"{name}.")
        else:
            yield f"{name} = {json.dumps(value)}"
