"""`resolve images`: lists and builds the bundled sandbox images."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from resolve.app import App
from resolve.cli.arguments import Actions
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
        print_json({"default": images.tag(), "images": [asdict(image) for image in known]})
        return 0
    for image in known:
        state = f"{image.size_bytes / 1e6:.0f} MB" if image.size_bytes else "not built"
        mark = " (default)" if image.name == images.tag() else ""
        show(f"{image.recipe:10}{image.name:32}{state}{mark}")
    return 0


def build_action(arguments: Namespace) -> int:
    name = App().docker_sandboxes().images.build(arguments.recipe, say, arguments.base_image)
    if arguments.json:
        print_json({"recipe": arguments.recipe, "name": name})
    else:
        show(name)
    return 0
