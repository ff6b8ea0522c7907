"""`resolve images`: lists and builds the sandbox image and its toolchains."""

import asyncio
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import asdict

from resolve.app import App
from resolve.cli.arguments import Actions
from resolve.cli.io import print_json, say, show
from resolve.config.load import load_config
from resolve.core.errors import UsageError
from resolve.core.toolchains import ToolchainRequest
from resolve.environments.spec import toolchains_named_by
from resolve.environments.toolchains import IN_DEFAULT_IMAGE, is_provided, request_for
from resolve.runs.store import new_run_id


def define(parser: ArgumentParser) -> None:
    actions = Actions(parser)
    actions.add("list", "list the sandbox images and the installed toolchains", list_action)
    build = actions.add("build", "build the sandbox image, unless it already exists", build_action)
    build.add_argument(
        "recipe",
        nargs="?",
        default="python",
        metavar="RECIPE",
        help="a language whose toolchain is installed too (default: python)",
    )
    build.add_argument("--base-image", metavar="NAME", help="build on this Debian-based image")


def list_action(arguments: Namespace) -> int:
    sandboxes = App().docker_sandboxes()
    images, toolchains = sandboxes.images, sandboxes.toolchains.installed()
    known = images.list()
    if arguments.json:
        print_json({"default": images.tag(), "images": [*map(asdict, known)], "toolchains": [*map(asdict, toolchains)]})
        return 0
    for image in known:
        state = f"{image.size_bytes / 1e6:.0f} MB" if image.size_bytes else "not built"
        mark = " (default)" if image.name == images.tag() else ""
        show(f"{image.recipe:14}{image.name:32}{state}{mark}")
    for toolchain in toolchains:
        version = f"{toolchain.version} (for {toolchain.specifier or 'any version'})"
        show(f"{toolchain.package:13} {version:31} {toolchain.size_bytes / 1e6:.0f} MB")
    return 0


def build_action(arguments: Namespace) -> int:
    app, named = App(), toolchains_named_by(arguments.recipe)
    requests = [request_for(toolchain) for toolchain in named or () if not is_provided(toolchain, IN_DEFAULT_IMAGE)]
    if requests and arguments.base_image:
        remedy = "Run `resolve images build --base-image NAME`, which changes the image that all languages use."
        raise UsageError(f"There is no separate image for {arguments.recipe}", remedy)
    recipe = arguments.recipe if named is None else "python"
    name = app.docker_sandboxes().images.build(recipe, say, arguments.base_image)
    if requests:
        asyncio.run(_install(app, requests))
        name = arguments.recipe
    if arguments.json:
        print_json({"recipe": arguments.recipe, "name": name})
    else:
        show(name)
    return 0


async def _install(app: App, requests: Sequence[ToolchainRequest]) -> None:
    sandboxes, owner, seconds = app.docker_setup_sandboxes(), f"images-{new_run_id()}", load_config().setup_timeout
    with app.runs.scratch_work_folder(owner):
        for request in requests:
            await sandboxes.toolchain(request, app.home.work(owner) / request.name, owner, seconds, say)
