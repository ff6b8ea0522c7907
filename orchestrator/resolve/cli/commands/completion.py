"""`resolve completion`: prints a shell's completion script, which shtab generates from the parsers."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter

from resolve.cli.arguments import set_handler
from resolve.cli.command_table import COMMANDS
from resolve.cli.parsers import actions_of, define_command, main_parser

_INSTALLATION = """\
To turn completion on, run the command for your shell, and open a new shell.
Run it again after you upgrade resolve.

  # bash, with the package bash-completion
  mkdir -p ~/.local/share/bash-completion/completions
  resolve completion bash > ~/.local/share/bash-completion/completions/resolve

  # zsh, with fpath+=~/.zfunc before compinit in ~/.zshrc
  mkdir -p ~/.zfunc
  resolve completion zsh > ~/.zfunc/_resolve

  # fish
  mkdir -p ~/.config/fish/completions
  resolve completion fish > ~/.config/fish/completions/resolve.fish
"""


def define(parser: ArgumentParser) -> None:
    parser.epilog, parser.formatter_class = _INSTALLATION, RawDescriptionHelpFormatter
    parser.add_argument("shell", choices=("bash", "zsh", "fish"), help="the shell that you use")
    set_handler(parser, completion)


def completion(arguments: Namespace) -> int:
    import shtab

    print(shtab.complete(_whole_parser(), arguments.shell))
    return 0


def _whole_parser() -> ArgumentParser:
    """Returns one parser that has the flags of `resolve` and every command."""
    root = main_parser()
    for task in root._get_positional_actions():  # A shell would take a command's name for the task.
        root._remove_action(task)
    commands = root.add_subparsers(parser_class=ArgumentParser)
    for name, summary in COMMANDS.items():
        define_command(name, commands.add_parser(name, help=summary, description=summary))
    for topic in commands.choices["help"]._get_positional_actions():
        topic.choices = ["commands", *COMMANDS]
    _mark_paths(root)
    return root


def _mark_paths(parser: ArgumentParser) -> None:
    """Tells shtab which arguments are files or folders."""
    import shtab

    kinds: dict[object, object] = {"FILE": shtab.FILE, "TASKS": shtab.FILE, "DIR": shtab.DIR, "PATH": shtab.DIR}
    for action in parser._actions:
        if action.metavar in kinds:
            vars(action)["complete"] = kinds[action.metavar]
    for action_parser in actions_of(parser).values():
        _mark_paths(action_parser)
