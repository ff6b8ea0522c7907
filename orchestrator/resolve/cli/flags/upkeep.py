"""The grammar of the commands that set an installation up and look after it."""

from argparse import ArgumentParser

from resolve.cli.flags.actions import Actions, add_json_flag
from resolve.cli.flags.options import SANDBOXES, add_repo_flag
from resolve.cli.flags.values import duration


def define_init(parser: ArgumentParser) -> None:
    add_repo_flag(parser.add_argument)
    add_json_flag(parser, "init:init")


def define_doctor(parser: ArgumentParser) -> None:
    parser.add_argument("--model", metavar="P/NAME")
    parser.add_argument("--image", metavar="NAME")
    parser.add_argument("--sandbox", choices=SANDBOXES)
    add_json_flag(parser, "doctor:doctor")


def define_trust(parser: ArgumentParser) -> None:
    add_repo_flag(parser.add_argument)
    parser.add_argument("--revoke", action="store_true", help="take the trust back")
    add_json_flag(parser, "trust:trust")


def define_models(parser: ArgumentParser) -> None:
    parser.add_argument("provider", nargs="?", metavar="PROVIDER", help="such as ollama (that of your model)")
    add_json_flag(parser, "models:models")


def define_images(parser: ArgumentParser) -> None:
    actions = Actions(parser, "images")
    actions.add("list", "the bundled images, and which are built")
    build = actions.add("build", "build one, unless it is there").add_argument
    build("recipe", nargs="?", default="python", metavar="RECIPE", help="(python)")
    build("--base-image", metavar="NAME", help="a Debian-based image to build on")


def define_clean(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--dry-run", action="store_true", help="say what would go, and remove nothing")
    add("--older-than", type=duration, default=0, metavar="AGE", help="such as 12h or 7d")
    add("--all", action="store_true", help="also set-ups, and the files of sessions and unfinished runs")
    add_json_flag(parser, "clean:clean")
