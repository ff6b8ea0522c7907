"""Reduces a Python module to what the usual fixes for a linter or a type checker leave unchanged."""

import ast
from collections import Counter
from collections.abc import Callable

_TYPING_MODULES = ("typing", "typing_extensions", "collections.abc", "__future__")
_PLAIN_DECORATORS = ("property", "staticmethod", "classmethod")


def essence(module: ast.Module, is_blamed: Callable[[str], bool]) -> object:
    """Changes the tree. An unused import or variable is left out only if its name `is_blamed` by the check."""
    mentions = _mentions(module)
    _Tidier(lambda name: mentions[name] == 1 and is_blamed(name)).visit(module)
    in_code, imports = _mentions(module), {}
    for node in module.body:
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            name, source = alias.asname or alias.name.partition(".")[0], getattr(node, "module", None)
            is_idle = mentions[name] or is_blamed(name) or source in _TYPING_MODULES
            if in_code[name] or not is_idle:
                imports[alias.asname or alias.name] = source, getattr(node, "level", 0), alias.name
    return imports, [ast.dump(node) for node in module.body if not isinstance(node, ast.Import | ast.ImportFrom)]


def _mentions(module: ast.Module) -> Counter[str]:
    names = (node.id for node in ast.walk(module) if isinstance(node, ast.Name))
    return Counter([*names, *(node.name or "" for node in ast.walk(module) if isinstance(node, ast.ExceptHandler))])


class _Tidier(ast.NodeTransformer):
    """Annotations stay where a library may read them: in a class's body, and on a decorated function."""

    def __init__(self, is_unused: Callable[[str], bool]) -> None:
        self._is_unused = is_unused

    def visit(self, node: ast.AST) -> ast.AST | None:
        match self.generic_visit(node):
            case ast.Pass() | ast.Expr(ast.Constant()):
                return None
            case ast.JoinedStr([ast.Constant() as text]):
                return text
            case ast.Compare(_, [ast.Eq() | ast.NotEq() as operator], [ast.Constant(None)]) as comparison:
                comparison.ops = [ast.Is() if isinstance(operator, ast.Eq) else ast.IsNot()]
            case ast.UnaryOp(ast.Not(), ast.Compare(left, [ast.In() | ast.Is() as operator], right)):
                return ast.Compare(left, [ast.NotIn() if isinstance(operator, ast.In) else ast.IsNot()], right)
            case ast.ExceptHandler(kind, name, body) if not kind or not name or self._is_unused(name):
                return ast.ExceptHandler(kind or ast.Name("Exception", ast.Load()), None, body)
            case ast.Assign([ast.Name(name)], value) if self._is_unused(name):
                return None if isinstance(value, ast.Constant) else ast.Expr(value)
            case ast.FunctionDef() | ast.AsyncFunctionDef() as function:
                self._drop_annotations(function)
        return node

    @staticmethod
    def _drop_annotations(function: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        if all(ast.unparse(decorator) in _PLAIN_DECORATORS for decorator in function.decorator_list):
            function.returns = None
            for argument in ast.walk(function.args):
                if isinstance(argument, ast.arg):
                    argument.annotation = None
        function.body = [
            ast.Assign([node.target], node.value) if isinstance(node, ast.AnnAssign) and node.value else node
            for node in function.body
        ]
