"""`resolve images …`."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from resolve.app import App
from resolve.cli.arguments import (
    Actions,
)
from resolve.cli.io import print_json, say, show


def define(parser: ArgumentParser) -> None:
    actions = Actions(parser)
    actions.add("list", "the bundled images, and which are built", list_action)
    build = actions.add("build", "build one, unless it is there", build_action)
    build.add_argument("recipe", nargs="?", default="python", metavar="RECIPE", help="(python)")
    build.add_argument("--base-image", metavar="NAME", help="a Debian-based image to build on")


def list_action(arguments: Namespace) -> int:
    images = App().docker_sandboxes().images
    known = images.list()
    if arguments.json:
        print_json({"default": images.tag(), "images": [asdict(each) for each in known]})
        return 0
    for each in known:
        state = f"{each.size_bytes / 1e6:.0f} MB" if each.size_bytes else "not built"
        show(f"{each.recipe:10}{each.name:32}{state}{' (default)' * (each.name == images.tag())}")
    return 0


def build_action(arguments: Namespace) -> int:
    name = App().docker_sandboxes().images.build(arguments.recipe, say, arguments.base_image)
    if arguments.json:
        print_json({"recipe": arguments.recipe, "name": name})
    else:
        show(name)
    return 0
