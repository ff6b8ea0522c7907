"""`resolve doctor`: tries what a run needs, and says how to fix what fails."""

from argparse import ArgumentParser, Namespace

from resolve.cli.arguments import add_json_flag, set_handler
from resolve.cli.inputs import option_flags
from resolve.cli.io import print_json, show
from resolve.cli.place import add_place_flags, chosen_server
from resolve.cli.run_flags import add_option_flag
from resolve.config.paths import existing_folder
from resolve.doctor import diagnose


def define(parser: ArgumentParser) -> None:
    add_option_flag(parser, "--model")
    add_option_flag(parser, "--fallback-model")
    add_option_flag(parser, "--image")
    add_option_flag(parser, "--sandbox")
    add_place_flags(parser, "check this server and your token, in place of a sandbox and a model")
    add_json_flag(parser)
    set_handler(parser, doctor)


def doctor(arguments: Namespace) -> int:
    """Prints each diagnosis, and returns the exit code that a run would have for the worst problem."""
    diagnoses = []
    for diagnosis in diagnose(existing_folder("."), option_flags(arguments), chosen_server(arguments)):
        diagnoses.append(diagnosis)
        if not arguments.json:
            remedy = f"\n{'':18}{diagnosis.remedy}" if diagnosis.remedy else ""
            show(f"{diagnosis.state:9}{diagnosis.name:9}{diagnosis.detail}{remedy}")
    code = max(diagnosis.exit_code for diagnosis in diagnoses)
    if arguments.json:
        print_json({"ok": not code, "checks": [diagnosis.model_dump(exclude={"exit_code"}) for diagnosis in diagnoses]})
    return code
