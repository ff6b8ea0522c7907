"""Python, by `ast`."""

import ast
import posixpath
import re
import sys
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache
from itertools import takewhile

from resolve.changes.languages.language import Language, Signature, Surface, folders_above

# Passes over strings and comments. Parsing only the imports is ten times quicker, and works in a broken file.
_IMPORT = re.compile(
    r'''"""(?:[^"\\]++|\\.|"(?!""))*+(?:""")?|\'\'\'(?:[^'\\]++|\\.|'(?!\'\'))*+(?:\'\'\')?'''
    r"""|"(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|#[^\n]*+"""
    r"|[\n;:][ \t]*+((?:from[ .][\w. \t]*?(?:\\\n\s*)?\b)?import\b"
    r"(?:[ \t]*\((?:[^)#]++|#[^\n]*+)*+\)|(?:[^\n;#\\]++|\\\n)*+)|from \.+ import\b(?: *\([^)]*\)|[^\n;#]*))",
    re.DOTALL,
)
_Function = ast.FunctionDef | ast.AsyncFunctionDef


class Python(Language):
    endings = (".py", ".pyi")

    @staticmethod
    def parses(text: str) -> bool:
        return _parsed(text) is not None

    def unit(self, path: str) -> str:
        return path.rpartition(".")[0].removesuffix("/__init__")

    def imports(self, path: str, text: str) -> set[str]:
        found = set()
        last = text.rfind("import")  # mostly near the top
        matches = takewhile(lambda each: each.start() <= last, _IMPORT.finditer("\n" + text))
        for node in filter(None, (_statement(each[1]) for each in matches if each[1])):
            for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                if isinstance(node, ast.ImportFrom):
                    module = (node.module or "").replace(".", "/")
                    names = [posixpath.join(module, alias.name), module]
                    roots = list(folders_above(path))[node.level - 1 : node.level] if node.level else None
                else:
                    names, roots = [alias.name.replace(".", "/")], None
                roots = self._roots(path, names[0].partition("/")[0]) if roots is None else roots
                units = (posixpath.join(root, name).rstrip("/") for root in roots for name in names)
                found.add(next((unit for unit in units if unit in self._units), ""))
        return found - {""}

    def _roots(self, importer: str, top: str) -> list[str]:
        """Where `import top` may look: beside a script, at the top, and wherever a package of that name lies."""
        near = [each for each in folders_above(importer) if not each or each not in self._packages]
        return near if top in sys.stdlib_module_names else near + self._installed.get(top, [])

    @cached_property
    def _units(self) -> set[str]:
        return {self.unit(path) for path in self.files.paths if path.endswith(self.endings)}

    @cached_property
    def _packages(self) -> set[str]:
        return {path.removesuffix("/__init__.py") for path in self.files.paths if path.endswith("/__init__.py")}

    @cached_property
    def _installed(self) -> dict[str, list[str]]:
        roots = defaultdict(set)
        for root, _, name in (package.rpartition("/") for package in self._packages):
            if root not in self._packages:
                roots[name].add(root)
        for found in filter(None, map(re.compile(r"((?:.*?/)??(?:src|lib))/([^/]+)").match, self._units)):
            if found[1] not in self._packages:
                roots[found[2]].add(found[1])
        return {name: sorted(each, key=lambda root: (len(root), root)) for name, each in roots.items()}

    def surface(self, path: str, text: str) -> Surface | None:
        if not (module := _parsed(text)):
            return None
        names = dict(_defined(module.body, with_imports=path.endswith("__init__.py")))
        if (listed := _listed(module)) is not None:
            names = dict.fromkeys(listed) | {name: names[name] for name in names if name.partition(".")[0] in listed}
        else:
            names = {name: each for name, each in names.items() if not name.startswith("_")}
        if not any(re.match("_(?!_)", part) for part in self.unit(path).split("/")):
            return names
        above = (posixpath.join(folder, "__init__.py") for folder in folders_above(path) if "/_" not in f"/{folder}")
        package = self.files.text(next(above))  # a private module is public as far as its package passes it on
        words, is_whole = set(re.findall(r"\w+", package)), f"{self.word(path)} import *" in package
        return {name: each for name, each in names.items() if is_whole or name.partition(".")[0] in words}

    def still_offered(self, text: str, names: Collection[str]) -> set[str]:
        """By importing them, or as members of a class that inherits them from another in the file."""
        if not (names and (module := _parsed(text))):
            return set()
        listed, nodes = _listed(module), list(_flat(module.body))
        aliases = [each for node in nodes if isinstance(node, ast.ImportFrom) for each in node.names]
        offered = {each.asname or each.name for each in aliases}
        classes = {node.name: node for node in nodes if isinstance(node, ast.ClassDef)}
        for owner, node in classes.items():
            for base in filter(None, (classes.get(getattr(each, "id", "")) for each in node.bases)):
                offered.update(f"{owner}.{member}" for member, _ in _defined(base.body))
        locks = {name: name.partition(".")[0] for name in names}
        return {
            name for name, owner in locks.items() if {name, owner} & offered and (listed is None or owner in listed)
        }


@lru_cache(maxsize=4)
def _parsed(text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


@lru_cache(maxsize=4096)
def _statement(text: str) -> ast.stmt | None:
    module = _parsed(text)
    return module.body[0] if module and module.body else None


def _flat(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """With what stands under `if` and `try`, but not what only a script runs."""
    waiting = body[::-1]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Try):
            waiting += [*(line for each in node.handlers for line in each.body), *node.orelse, *node.body][::-1]
        elif not isinstance(node, ast.If):
            yield node
        elif not (isinstance(node.test, ast.Compare) and getattr(node.test.left, "id", "") == "__name__"):
            waiting += [*node.orelse, *node.body][::-1]


def _assigned(node: ast.stmt) -> list[str]:
    targets = node.targets if isinstance(node, ast.Assign) else []
    targets = [node.target] if isinstance(node, ast.AnnAssign | ast.AugAssign) else targets
    parts = [part for target in targets for part in getattr(target, "elts", [target])]
    return [part.id for part in parts if isinstance(part, ast.Name)]


def _listed(module: ast.Module) -> set[str] | None:
    """What `__all__` names, if there is one."""
    nodes = [node for node in _flat(module.body) if "__all__" in _assigned(node)]
    values = [each.value for node in nodes for each in ast.walk(node) if isinstance(each, ast.Constant)]
    return {value for value in values if isinstance(value, str)} if nodes else None


def _defined(body: list[ast.stmt], with_imports: bool = False) -> Iterator[tuple[str, Signature | None]]:
    for node in _flat(body):
        if isinstance(node, _Function):
            yield node.name, _signature(node)
        elif isinstance(node, ast.ClassDef):
            yield node.name, None
            members = _defined(node.body)
            yield from ((f"{node.name}.{name}", each) for name, each in members if not re.match(r"_(?!_\w+__$)", name))
        elif isinstance(node, ast.ImportFrom) and with_imports:
            if node.level or (node.module or "").partition(".")[0] not in sys.stdlib_module_names:
                yield from ((each.asname or each.name, None) for each in node.names)
        else:
            yield from ((name, None) for name in _assigned(node))


def _signature(function: _Function) -> Signature:
    given = function.args
    named = ["" if each.arg in ("self", "cls") else each.arg for each in given.args]
    positional = ("",) * len(given.posonlyargs) + tuple(named)
    defaults = zip(given.kwonlyargs, given.kw_defaults, strict=True)
    is_property = any(getattr(each, "id", "").endswith("property") for each in function.decorator_list)
    if is_property or any(getattr(each, "attr", "") in ("setter", "deleter") for each in function.decorator_list):
        return Signature(fixed="property")
    return Signature(
        positional=positional,
        required=len(positional) - len(given.defaults),
        keywords=frozenset([*filter(None, named), *(each.arg for each in given.kwonlyargs)]),
        required_keywords=frozenset(each.arg for each, default in defaults if default is None),
        takes_more=bool(given.vararg),
        takes_any_keyword=bool(given.kwarg),
        fixed="async" * isinstance(function, ast.AsyncFunctionDef),
    )
