"""Builds a project's wheel with its own backend, and finds the modules, data files and entry points that it lacks."""

import ast
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from resolve.core.files import Files
from resolve.core.text import one_line
from resolve.languages.dependencies import DependencyChange, Fault, RunOffline
from resolve.languages.file_endings import is_compiled_source
from resolve.languages.manifests import table_at
from resolve.languages.project import Location, in_folder
from resolve.languages.python.checks.needs import package_name
from resolve.languages.python.dependencies.imports import is_product_code, is_product_file, required_imports
from resolve.languages.python.install.description import compiles_a_module
from resolve.languages.python.install.folder import PythonFolder

WHEELS = '"$RESOLVE_PROJECT_DIR/wheels"'
_BUILD_FAILED = "The build failed:"
_BUILD = f"""find . -name '*.egg-info' -prune -exec rm -rf {{}} +
SETUPTOOLS_SCM_PRETEND_VERSION=1 PDM_BUILD_SCM_VERSION=1 python3 -I -m pip wheel --no-deps --no-index \\
    --find-links {WHEELS} --wheel-dir /tmp/built . >/tmp/build.log 2>&1 ||
    {{ echo "{_BUILD_FAILED}"; grep -i 'error:' /tmp/build.log | head -n 2; exit 0; }}
python3 -I -m zipfile -e /tmp/built/*.whl /tmp/wheel && cd /tmp/wheel &&
find . -type f | cut -c3- && echo && {{ cat ./*.dist-info/entry_points.txt 2>/dev/null || true; }}"""
_SETTINGS = (
    *("build-system", "project.scripts", "project.gui-scripts", "project.entry-points", "tool.setuptools", "tool.flit"),
    *("tool.hatch.build", "tool.pdm.build", "tool.uv.build-backend", "tool.poetry.scripts", "tool.poetry.plugins"),
)
_LEGACY_SETTING = re.compile(
    r"(?s)\b(?:packages|py_modules|package_dir|package_data|exclude|include)\s*=\s*(?:[\[({].*?[\])}]|.*?\n(?![ \t]))"
)
_FINDS_OWN_FILES = re.compile(r"__file__|resources|pkgutil")
_FILE_NAME = re.compile(r"""["'/]([\w.-]+)(?=["'])""")
_ENTRY_POINT = re.compile(r"""(?m)= *["']?([A-Za-z_][\w.]*) *: *(\w+)""")


async def package_faults(change: DependencyChange, paths: Sequence[str], run: RunOffline) -> list[Fault]:
    old, new = (PythonFolder(files, change.project.root) for files in (change.base, change.head))
    if not (old.is_package and new.is_package) or compiles_a_module(new) or not _may_change_package(old, new, paths):
        return []

    script, names = in_folder(new.root, _BUILD), {each.name for each in change.new}
    listing = await run(new.files, script) or ""
    faults = list(_faults(new, listing, names))
    if listing.startswith(_BUILD_FAILED) and _build_tools(old) == _build_tools(new):
        message = f"The package no longer builds. {one_line(listing.removeprefix(_BUILD_FAILED), 300)}".strip()
        faults = [Fault(message, "Fix the packaging settings.", Location(new.path(new.manifest)))]
    before = await run(old.files, script) or "" if faults else ""
    if listing.startswith(_BUILD_FAILED) and (not before or before.startswith(_BUILD_FAILED)):
        return []
    known = {fault.message for fault in _faults(old, before, names)}
    return list({fault.message: fault for fault in faults if fault.message not in known}.values())


def _build_tools(folder: PythonFolder) -> object:
    """A build with other tools may fail only because they want a network."""
    return table_at(folder.pyproject, "build-system"), "setup_requires" in folder.legacy_setup


def _may_change_package(old: PythonFolder, new: PythonFolder, paths: Sequence[str]) -> bool:
    if _settings(old) != _settings(new):
        return True
    newly_named = {
        name
        for path in filter(is_product_code, paths)
        for name in _named_files(new.files, path) - _named_files(old.files, path)
    }
    own_files = new.files.paths_under(new.root)
    data = (path for path in own_files if path not in old.files.paths or posixpath.basename(path) in newly_named)
    if not _packs_what_git_tracks(new) and any(_readers_of(new.files, path) for path in data):
        return True
    for path in (path for path in paths if is_product_code(path) and path.startswith(new.path(""))):
        # A backend takes all the modules of a package, or none.
        is_in_old_package = posixpath.join(posixpath.dirname(path), "__init__.py") in old.files.paths
        if path not in old.files.paths and not is_in_old_package:
            return True
        for module, name in _entry_points(new):
            if f"/{path}".endswith(tuple(f"/{file}" for file in _files_of(module))) and _lacks(new.files, path, name):
                return True
    return False


def _settings(folder: PythonFolder) -> object:
    tables = [table_at(folder.pyproject, *keys.split(".")) for keys in _SETTINGS]
    of_poetry = [folder.tool("poetry").get(key) for key in ("packages", "include", "exclude")]
    readme = folder.project.get("readme")
    about = readme, folder.has(str(readme)), folder.project.get("license"), folder.project.get("dynamic")
    legacy = _LEGACY_SETTING.findall(folder.legacy_setup), folder.text("MANIFEST.in")
    return tables, about, of_poetry, legacy, _entry_points(folder)


def _packs_what_git_tracks(folder: PythonFolder) -> bool:
    """A patch's new files are untracked in the sandbox, so such build tools would leave its data out."""
    return bool(re.search(r"(?i)setuptools[-_](scm|git)|pbr", str(_build_tools(folder))))


def _readers_of(files: Files, path: str) -> list[str]:
    """Returns the modules that name a data file in a string, if that file lies in a package of theirs."""
    if path.endswith((".py", ".pyi")) or is_compiled_source(path) or not is_product_file(path):
        return []
    name = posixpath.basename(path)
    packages = [f"{parent}/" for parent in PurePosixPath(path).parents if f"{parent}/__init__.py" in files.paths]
    if not packages:
        return []
    modules = (each for each in files.files_mentioning(name) if is_product_code(each) and each.startswith(packages[-1]))
    return [module for module in modules if name in _named_files(files, module)]


def _named_files(files: Files, module: str) -> set[str]:
    """Returns the file names in the strings of a module that looks for files of its own package."""
    text = files.text(module)
    return set(_FILE_NAME.findall(text)) if _FINDS_OWN_FILES.search(text) else set()


def _entry_points(folder: PythonFolder) -> list[tuple[str, str]]:
    return _ENTRY_POINT.findall(folder.text("pyproject.toml") + folder.legacy_setup)


def _faults(folder: PythonFolder, listing: str, dependencies: set[str]) -> Iterator[Fault]:
    names, _, entry_points = listing.partition("\n\n")
    files, shipped, manifest = folder.files, set(names.split("\n")), folder.path(folder.manifest)
    sources = _sources_of(shipped, folder)
    for name, path in sources.items():
        top = path.removesuffix(name)
        for node in required_imports(files.text(path)) if is_product_code(path) else ():
            for file in (file for module in _imported(node, name) for file in _files_of(module)):
                if top + file in files.paths and file not in shipped:
                    message = f"The built package lacks {top + file}, which {path} imports."
                    yield Fault(
                        message, f"Add it to the packaging settings in {manifest}.", Location(path, node.lineno)
                    )
    if not _packs_what_git_tracks(folder):
        yield from _missing_data(folder, shipped, sources)
    for module, name in _ENTRY_POINT.findall(entry_points):
        own = [file for file in _files_of(module) if file in shipped]
        is_elsewhere = any(package_name(module.partition(".")[0]) in dependency for dependency in dependencies)
        if any(file in sources and _lacks(files, sources[file], name) for file in own) or not (own or is_elsewhere):
            message = f"The built package lacks its entry point `{module}:{name}`."
            yield Fault(message, f"Correct it in {manifest}, or ship what it names.", Location(manifest))


def _missing_data(folder: PythonFolder, shipped: set[str], sources: Mapping[str, str]) -> Iterator[Fault]:
    for name, source in sources.items():
        if name.count("/") != 1 or not name.endswith("/__init__.py"):
            continue
        for path in folder.files.paths_under(posixpath.dirname(source)):
            if path.removeprefix(source.removesuffix(name)) in shipped:
                continue
            if readers := sorted(set(_readers_of(folder.files, path)).intersection(sources.values())):
                remedy = f"Add it to the package's data in {folder.path(folder.manifest)}."
                yield Fault(f"The built package lacks {path}, which its code names.", remedy, Location(readers[0]))


def _sources_of(shipped: set[str], folder: PythonFolder) -> dict[str, str]:
    """Maps each module of the wheel to the file of the repository that it most likely came from."""
    sources: dict[str, str] = {}
    for path in sorted(folder.files.paths_under(folder.root), key=len):
        parts = path.split("/")
        name = next((name for start in range(len(parts)) if (name := "/".join(parts[start:])) in shipped), "")
        if name.endswith(".py"):
            sources.setdefault(name, path)
    return sources


def _imported(node: ast.Import | ast.ImportFrom, importer: str) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    parts = [*(importer.split("/")[: -node.level] if node.level else ()), *filter(None, [node.module])]
    return [".".join(parts), *(".".join([*parts, alias.name]) for alias in node.names)]


def _files_of(module: str) -> tuple[str, str]:
    return module.replace(".", "/") + ".py", module.replace(".", "/") + "/__init__.py"


def _lacks(files: Files, path: str, name: str) -> bool:
    text = re.sub(r"""["']__main__["']""", "", files.text(path))
    return not re.search(rf"\b{name}\b|import \*|__getattr__", text)
