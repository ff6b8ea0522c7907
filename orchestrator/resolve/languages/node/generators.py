"""Finds the commands with which an install generates code into `node_modules`, from files that a patch may change."""

import re

from resolve.languages.manifests import table_at
from resolve.languages.node.commands import is_install, publishes, tool_purpose
from resolve.languages.node.own_tests import own_tests_of
from resolve.languages.node.packages import Package, Packages, once_per_package
from resolve.languages.node.scripts import Part

_INSTALL_HOOKS = ("preinstall", "install", "postinstall", "prepare")
_PRISMA = ("prisma", "generate")
_GENERATORS = (_PRISMA, ("zenstack", "generate"))
_PRISMA_SCHEMAS = ("prisma/schema.prisma", "schema.prisma")
# These change what is installed and make nothing from the source. Some of them fail the second time.
_FILE_TOOLS = ("rm", "rimraf", "del", "mv", "ln", "chmod", "patch", "git")
_INSTALLED_PROGRAM = re.compile(r"(^|\bnode +)(\.\.?/){0,9}node_modules/")
_SCRIPT_FILE = re.compile(r"(?<![\w./-])[\w./-]{1,200}\.(?:[cm]?[jt]s|sh|py)\b")
_USES_A_NETWORK = re.compile(
    r"""(?i)download|\b(curl|wget|axios)\b|\bfetch\(|["'](node:)?https?["']|\b(npm|pnpm|yarn)\W+(i|install|add)\b"""
)


@once_per_package
def generator_commands(package: Package, packages: Packages) -> list[str]:
    """Returns the commands that bring the package's generated code up to date, without a network.

    A package manager runs its hooks at every install, so they are written to be run again.
    """
    tests = own_tests_of(package, packages)
    links = {part.text: part for hook in _INSTALL_HOOKS for part in tests.parts(hook)}
    parts = [part for part in links.values() if _generates(part, package, packages)]
    commands = [part.command for part in parts]
    calls_prisma = any(words[:2] == _PRISMA for part in parts for words in part.calls)
    return commands if calls_prisma or not _has_prisma_client(package, packages) else [" ".join(_PRISMA), *commands]


def _has_prisma_client(package: Package, packages: Packages) -> bool:
    """Tells whether it has a schema where Prisma looks for one. The client generates itself as it is installed."""
    users = (package, packages.installer_of(package))
    if not {"prisma", "@prisma/client"} <= {name for user in users for name, _ in user.dependencies}:
        return False
    has_schema = not packages.files.paths.isdisjoint(map(package.path, _PRISMA_SCHEMAS))
    is_split = bool(packages.files.paths_under(package.path("prisma/schema")))
    return has_schema or is_split or "schema" in table_at(package.manifest, "prisma")


def _generates(part: Part, package: Package, packages: Packages) -> bool:
    """Tells whether a link of a hook calls a known generator, or it or a script that it runs names `node_modules`."""
    if any(is_install(words) or publishes(words) for words in part.calls):
        return False
    if any(words[:2] in _GENERATORS for words in part.calls):
        return True
    if all(words[0] in _FILE_TOOLS for words in part.calls):
        return False
    # The settings of a tool such as a bundler name `node_modules` only to leave it out.
    scripts = _SCRIPT_FILE.findall(part.text) if not any(map(tool_purpose, part.calls)) else []
    named = set(map(package.path, scripts)) & packages.files.paths
    text = "\n".join([_INSTALLED_PROGRAM.sub("", part.text), *map(packages.files.text, named)])
    return "node_modules" in text and not _USES_A_NETWORK.search(text)
