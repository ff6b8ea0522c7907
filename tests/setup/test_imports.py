"""Imports inside functions resolve. Other tests can miss a wrong one, since only some of those functions run."""

import ast
import importlib
import importlib.util
import pkgutil
from pathlib import Path

import pytest

import resolve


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
