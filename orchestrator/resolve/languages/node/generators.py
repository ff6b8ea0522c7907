"""Finds the files from which an install generates code into `node_modules`, which no sandbox can write to again."""

import posixpath
import re
from collections.abc import Iterator

from resolve.languages.node.commands import tool_purpose
from resolve.languages.node.packages import Package, Packages
from resolve.languages.node.scripts import Part, script_parts
from resolve.languages.node.syntax import JavaScriptSyntax
from resolve.languages.project_folders import path_from

_INSTALL_HOOKS = ("preinstall", "install", "postinstall", "prepare")
_SCHEMA_ENDINGS = (".prisma", ".zmodel")
_PRISMA_CLIENT = re.compile(r"""\{[^{}]{0,2000}?provider\s*=\s*["']prisma-client-js["'][^{}]{0,2000}""")
_OUTPUT_ELSEWHERE = re.compile(r"(?m)^[ \t]*output\s*=(?!.*node_modules)")
_COPY_TOOLS = ("cp", "ncp", "cpx", "cpy", "copyfiles", "shx", "rsync")
_INSTALLED_PROGRAM = re.compile(r"""(?m)(^|\bnode +|\b(exec|spawn)\w{0,9}\(["'`])(\.\.?/){0,9}node_modules/""")
# A comment, and a glob or a regular expression with which a build leaves the folder out.
_MERE_MENTION = re.compile(r"(?m)^[ \t]*(//|#|/?\*+ ).*|node_modules/\*\*|[ (\[]/node_modules/(?![\w@])")
_MAKES_A_LINK = re.compile(r"symlink|\bln +-")
_PATH = re.compile(r"[\w@./-]+")
_QUOTED = re.compile(r"""["'`]([^\s"'`]{1,300})["'`]""")
_SCRIPT_ENDINGS = (*JavaScriptSyntax.endings, ".sh", ".py")


def generator_sources(package: Package, packages: Packages) -> list[str]:
    """Returns the files, and the folders with their slash, that the install of a package and its members reads."""
    users = [package, *packages.members_of(package)]
    links = [
        (part, user) for user in users for hook in _INSTALL_HOOKS for part in script_parts(hook, user, packages, "npm")
    ]
    sources = {path for part, user in links for path in _sources_of(part, user, packages)}
    # Prisma's client generates itself as it is installed.
    if any(name == "@prisma/client" for user in users for name, _ in user.dependencies):
        sources.update(_prisma_schemas(package, packages))
    # A changed manifest is reported as such.
    return sorted(path for path in sources if posixpath.basename(path) != "package.json")


def _prisma_schemas(package: Package, packages: Packages) -> Iterator[str]:
    paths = [path for path in packages.files.paths_under(package.root) if path.endswith(_SCHEMA_ENDINGS)]
    clients = (client for path in paths for client in _PRISMA_CLIENT.findall(packages.files.text(path)))
    if not all(map(_OUTPUT_ELSEWHERE.search, clients)):
        yield from (f"{posixpath.dirname(path)}/" if "/schema/" in path else path for path in paths)


def _sources_of(part: Part, package: Package, packages: Packages) -> Iterator[str]:
    """Yields what a link of a hook names, and what the scripts that it runs name, if either names `node_modules`."""
    if all(words[0] in _COPY_TOOLS and "node_modules" not in words[-1] for words in part.calls):
        return
    named = [path for word in _PATH.findall(part.text) for path in _existing(package.path(word), package, packages)]
    # The settings of a tool such as a bundler name `node_modules` only to leave it out.
    scripts = [] if any(map(tool_purpose, part.calls)) else [path for path in named if path.endswith(_SCRIPT_ENDINGS)]
    text = "\n".join([part.text, *map(packages.files.text, scripts)])
    text = _MERE_MENTION.sub("", _INSTALLED_PROGRAM.sub("", text))
    if "node_modules" in text and not _MAKES_A_LINK.search(text):
        yield from named
        yield from (path for script in scripts for path in _named_in(script, package, packages))


def _named_in(script: str, package: Package, packages: Packages) -> Iterator[str]:
    text = packages.files.text(script)
    quoted = " ".join(_QUOTED.findall(text)) if not script.endswith(".sh") else text
    for word in set(_PATH.findall(quoted)):
        for folder in {package.root, posixpath.dirname(script)}:
            path = path_from(folder, word.lstrip("/"))
            if "/" in word:
                yield from (found for each in (path, f"{path}.js") for found in _existing(each, package, packages))
            elif _existing(path, package, packages):
                # A bare word such as `src` may be a part of a path inside `node_modules`.
                within = {path, *packages.files.paths_under(path)} & packages.files.paths
                yield from (each for each in within if not each.endswith(JavaScriptSyntax.endings))


def _existing(path: str, package: Package, packages: Packages) -> list[str]:
    """Returns the path if it is a file, or with its slash if it is a folder that does not hold the whole package."""
    if path in packages.files.paths:
        return [path]
    is_folder = path and not f"{package.root}/".startswith(f"{path}/") and packages.files.paths_under(path)
    return [f"{path}/"] if is_folder else []
