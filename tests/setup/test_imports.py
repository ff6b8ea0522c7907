"""Checks what other tests can miss: imports inside functions that none of them runs, and undeclared packages."""

import ast
import importlib.metadata
import importlib.util
import pkgutil
import re
import sys
import tomllib
from pathlib import Path

import pytest

import resolve

PACKAGE = Path(resolve.__file__).parent
PYPROJECT = Path(__file__).parents[2] / "pyproject.toml"
RUN_IN_A_SANDBOX = (
    PACKAGE / "data",
    PACKAGE / "languages/python/probe",
    PACKAGE / "languages/python/dependencies/download.py",
    PACKAGE / "adapters/runner/conda_installer.py",
)


def imports_inside_functions(source):
    functions = [
        node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    ]
    return {
        node for function in functions for node in ast.walk(function) if isinstance(node, ast.Import | ast.ImportFrom)
    }


def unresolved_imports(source, package):
    """Executes each import that stands inside a function, and returns those that fail."""
    failures = []
    for node in imports_inside_functions(source):
        try:
            exec(ast.unparse(node), {"__package__": package})
        except ImportError as error:
            failures.append(f"line {node.lineno}: {error}")
    return failures


def test_every_import_inside_a_function_resolves():
    failures = []
    for module in pkgutil.walk_packages(resolve.__path__, "resolve."):
        spec = importlib.util.find_spec(module.name)
        source = Path(spec.origin).read_text()
        failures += [f"{module.name}, {failure}" for failure in unresolved_imports(source, spec.parent)]
    assert failures == []


@pytest.mark.parametrize(
    "statement", ["import resolve.absent", "from resolve.core import absent", "from . import absent"]
)
def test_a_wrong_import_is_noticed(statement):
    assert unresolved_imports(f"class A:\n    async def method(self):\n        {statement}", "resolve.core")


def third_party_modules():
    modules = set()
    for file in PACKAGE.rglob("*.py"):
        if any(map(file.is_relative_to, RUN_IN_A_SANDBOX)):
            continue
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                modules.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module)
    return {name for name in modules if name.partition(".")[0] not in {"resolve", *sys.stdlib_module_names}}


def test_every_imported_package_is_a_declared_dependency():
    """It compares files, because several distributions can share a name such as `opentelemetry`."""
    declared_files = set()
    for requirement in tomllib.loads(PYPROJECT.read_text())["project"]["dependencies"]:
        files = importlib.metadata.files(re.match(r"[\w.-]+", requirement)[0])
        declared_files.update(str(file.locate()) for file in files)
    assert {
        name for name in third_party_modules() if importlib.util.find_spec(name).origin not in declared_files
    } == set()
