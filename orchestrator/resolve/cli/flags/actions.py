"""Ties a command, or each of its actions, to a handler: `module:function` under `cli/commands`."""

from argparse import ArgumentParser


def add_json_flag(parser: ArgumentParser, handler: str) -> None:
    _add_json(parser)
    parser.set_defaults(handler=handler)


class Actions:
    """The second words of a command. The action `NAME` is handled by `NAME_action` of `module`."""

    def __init__(self, parser: ArgumentParser, module: str) -> None:
        self._parsers = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
        self._module = module

    def add(self, name: str, summary: str, module: str | None = None) -> ArgumentParser:
        _add_json(action := self.add_bare(name, summary, module))
        return action

    def add_bare(self, name: str, summary: str, module: str | None = None) -> ArgumentParser:
        """Without `--json`."""
        action: ArgumentParser = self._parsers.add_parser(name, help=summary, description=summary)
        action.set_defaults(handler=f"{module or self._module}:{name}_action")
        return action


def _add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")
