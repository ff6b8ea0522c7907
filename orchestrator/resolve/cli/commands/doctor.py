"""`resolve doctor`."""

from argparse import Namespace

from resolve.cli.inputs import folder_of, option_flags
from resolve.cli.io import print_json, show
from resolve.doctor import examine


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
