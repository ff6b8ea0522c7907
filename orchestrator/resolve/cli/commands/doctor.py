"""`resolve doctor`."""

from argparse import ArgumentParser, Namespace

from resolve.cli.arguments import (
    add_json_flag,
    set_handler,
)
from resolve.cli.inputs import option_flags
from resolve.cli.io import print_json, show
from resolve.cli.run_flags import (
    add_option_flag,
)
from resolve.config.paths import folder_of
from resolve.doctor import examine


def define(parser: ArgumentParser) -> None:
    add_option_flag(parser, "--model")
    add_option_flag(parser, "--image")
    add_option_flag(parser, "--sandbox")
    add_json_flag(parser)
    set_handler(parser, doctor)


def doctor(arguments: Namespace) -> int:
    """Exits as a run would for the worst problem."""
    findings = []
    for finding in examine(folder_of("."), option_flags(arguments)):
        findings.append(finding)
        if not arguments.json:
            remedy = f"\n{'':18}{finding.remedy}" if finding.remedy else ""
            show(f"{finding.state:9}{finding.name:9}{finding.detail}{remedy}")
    code = max(finding.exit_code for finding in findings)
    if arguments.json:
        print_json({"ok": not code, "checks": [each.model_dump(exclude={"exit_code"}) for each in findings]})
    return code
