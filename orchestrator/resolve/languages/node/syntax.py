"""Reads the imports and exports of JavaScript and TypeScript, as ES modules and as CommonJS."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from resolve.languages.syntax import CANNOT_TELL, PublicNames, Signature, TreeSitterSyntax, Use, folders_above
from resolve.languages.tree_sitter_parser import Grammar, SyntaxTree, parts_of

if TYPE_CHECKING:
    from tree_sitter import Node

_JAVASCRIPT = Grammar("tree_sitter_javascript")
_TYPESCRIPT = Grammar("tree_sitter_typescript", "language_typescript")
_GRAMMARS = {
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), _JAVASCRIPT),
    **dict.fromkeys((".ts", ".mts", ".cts"), _TYPESCRIPT),
    ".tsx": Grammar("tree_sitter_typescript", "language_tsx"),
}
_DECLARATION_HOLDERS = ("lexical_declaration", "variable_declaration", "ambient_declaration")
_PATTERN_NAMES = ("identifier", "shorthand_property_identifier_pattern")
_COMMONJS_EXPORT = re.compile(r"(?:module\.)?exports\.([\w$]+)")
_FORWARDING = re.compile(
    r"""(?:export\s*\*\s*from\s*|(?:exports\s*[=,]\s*|\.\.\.)require\(\s*)["'](\.[^"']*)["'](?!\)\s*[.(])"""
)
_UNSEEN_EXPORTS = re.compile(
    r"export\s*(type\s*)?[*=]|\bexports\s*(=\s*+(?!\{)|[,)\[]|=\s*\{(?s:.*)(\.\.\.|\]\s*:))|=\s*(module\.)?exports\b(?!\.)"
)
_PARSE_TYPESCRIPT = """try {
  const ts = require("typescript"), file = process.argv[1];
  const source = ts.createSourceFile(file, ts.sys.readFile(file), ts.ScriptTarget.Latest);
  for (const error of source.parseDiagnostics) {
    console.log(`${file}:${source.getLineAndCharacterOfPosition(error.start).line + 1}`);
    process.exitCode = 1;
  }
} catch { process.exitCode = 127; }"""

_Definitions = dict[str, Signature | None]


class JavaScriptSyntax(TreeSitterSyntax):
    endings = tuple(_GRAMMARS)
    removable_nodes = ("import_statement", "import_specifier")
    layout_nodes = ("let", "const", "type_annotation")

    @classmethod
    def grammar(cls, path: str) -> Grammar:
        return _GRAMMARS[f".{path.rpartition('.')[2]}"]

    @classmethod
    def parse_command(cls, path: str, text: str) -> str:
        if cls.grammar(path) is not _JAVASCRIPT:
            return f"node -e {shlex.quote(_PARSE_TYPESCRIPT)}"
        if re.search(r"@flow|import type |</\w|/>|(?m:^\s*@\w)", text):  # Node knows no types, markup or decorators.
            return CANNOT_TELL
        is_module = re.search(r"(?m)^(import|export)\b(?!\()", text)
        return "node --input-type=module --check <" if is_module else "node --check"

    @classmethod
    def debugger_lines(cls, path: str, text: str) -> list[int]:
        tree = cls._parse_strictly(path, text) if "debugger" in text else None
        nodes = tree.walk(tree.holder_of(rb"\bdebugger\b")) if tree else ()
        return [node.start_point[0] + 1 for node in nodes if node.type == "debugger_statement"]

    def bound_names(self, path: str, text: str) -> set[str] | None:
        names = None if _UNSEEN_EXPORTS.search(text) else self.public_names(path, text)
        return None if names is None else set(names) - {"default"}

    def uses(self, path: str, text: str) -> Iterator[Use]:
        tree = self._parse_strictly(path, text)
        for node in tree.walk(tree.holder_of(rb"\b(?:import|require|from)\b")) if tree else ():
            written, names = _taken(tree, node) if tree else ("", [])
            if written.startswith(".") and (module := self.first_existing(self._candidates(path, written))):
                yield from (Use(module, name, node.start_point[0] + 1, written) for name in ("", *names))

    def forwarded_modules(self, path: str, text: str) -> set[str]:
        return {self.first_existing(self._candidates(path, each)) for each in _FORWARDING.findall(text)} - {""}

    def still_offered(self, text: str, names: Collection[str]) -> set[str]:
        """Returns those that the file still mentions, if it exports in a way that cannot be followed."""
        is_unseen = "exports" in text and _UNSEEN_EXPORTS.search(text)
        return set(re.findall(r"[\w$]+", text)).intersection(names) if is_unseen else set()

    def is_incidental(self, path: str, name: str) -> bool:
        return name.startswith(("* from", "_"))

    def module_of(self, path: str) -> str:
        if path.endswith(self.endings):
            path = path.rpartition(".")[0].removesuffix(".d")
        return path.removesuffix("/index")

    def import_word(self, path: str) -> str:
        return "" if self.module_of(path) == "index" else super().import_word(path)

    def imports_in(self, path: str, tree: SyntaxTree) -> set[str]:
        specifiers = set(_specifiers(tree))
        return {self.first_existing(self._candidates(path, specifier)) for specifier in specifiers} - {""}

    def public_names_in(self, path: str, tree: SyntaxTree) -> PublicNames:
        defined: _Definitions = {}
        for statement in parts_of(tree.root):
            defined.update(_declared(tree, statement.child_by_field_name("declaration") or statement))
        names: PublicNames = {}
        for node in tree.walk(tree.holder_of(rb"\bexports?\b")):
            if node.type == "export_statement":
                names.update(_module_exports(tree, node, defined))
            elif node.type == "assignment_expression":
                names.update(_commonjs_exports(tree, node, defined))
        return names

    def _candidates(self, importer: str, specifier: str) -> Iterator[str]:
        """Yields the modules that an import could mean, the likeliest first."""
        if specifier.startswith("."):
            module = self.module_of(posixpath.normpath(posixpath.join(posixpath.dirname(importer), specifier)))
            yield "index" if module == "." else module
        elif "/" in specifier:  # the usual aliases of a project's own source
            for folder in folders_above(importer):
                for root in ("src", ""):
                    yield self.module_of(posixpath.join(folder, root, re.sub("^[@~#]/", "", specifier)))


def _specifiers(tree: SyntaxTree) -> Iterator[str]:
    """Yields the string of each `import`, `require` and `export ... from`."""
    for node in tree.walk(tree.holder_of(rb"\b(?:import|require|from)\b")):
        sources: list[Node] = []
        if node.type in ("import_statement", "import_require_clause", "export_statement"):
            sources = node.children_by_field_name("source")
        elif node.type == "call_expression":
            function = node.child_by_field_name("function")
            if function and not function.named_child_count and tree.text(function) in ("import", "require"):
                sources = parts_of(node.child_by_field_name("arguments"))[:1]
        yield from (tree.text(source)[1:-1] for source in sources if source.type == "string")


def _taken(tree: SyntaxTree, node: Node) -> tuple[str, list[str]]:
    """Returns the specifier of an import or of `const a = require()`, and the names that it picks."""
    if node.type in ("import_statement", "export_statement") and node.child_by_field_name("source"):
        specifiers = (each for each in tree.walk(lambda _: True, node) if each.type.endswith("port_specifier"))
        return tree.field(node, "source")[1:-1], [tree.field(each, "name") for each in specifiers]
    value = tree.field(node, "value") if node.type == "variable_declarator" else ""
    if not (required := re.fullmatch(r"""require\(["']([^"']+)["']\)(?:\.([\w$]+))?""", value)):
        return "", []
    parts = parts_of(node.child_by_field_name("name"))
    picked = [tree.field(part, "key") or tree.text(part) for part in parts]
    return required[1], [required[2]] if required[2] else picked


def _declared(tree: SyntaxTree, declaration: Node) -> Iterator[tuple[str, Signature | None]]:
    """Yields the names that a declaration binds."""
    for node in tree.walk(lambda node: node.type in _DECLARATION_HOLDERS, declaration):
        name = node.child_by_field_name("name")
        if name and name.type in ("object_pattern", "array_pattern"):
            yield from ((bound, None) for bound in _bound_names(tree, name))
        elif name:
            yield tree.text(name), _signature(node.child_by_field_name("value") or node)


def _bound_names(tree: SyntaxTree, pattern: Node) -> Iterator[str]:
    pending = [pattern]
    while pending:
        node = pending.pop()
        if node.type in _PATTERN_NAMES:
            yield tree.text(node)
        else:
            pending += node.children_by_field_name("left") or node.children_by_field_name("value") or parts_of(node)


def _module_exports(tree: SyntaxTree, export: Node, defined: _Definitions) -> Iterator[tuple[str, Signature | None]]:
    declaration, source = export.child_by_field_name("declaration"), tree.field(export, "source")[1:-1]
    if any(child.type == "default" for child in export.children):
        yield "default", _signature_of_value(tree, declaration or export.child_by_field_name("value"), defined)
        return
    if declaration:
        yield from _declared(tree, declaration)
        return
    for child in export.children:
        if child.type == "*":
            yield f"* from {source}", None
        elif child.type == "namespace_export":
            yield tree.text(child.children[-1]), None
        elif child.type == "export_clause":
            for specifier in parts_of(child):
                name = tree.field(specifier, "name")
                yield tree.field(specifier, "alias") or name, None if source else defined.get(name)


def _commonjs_exports(
    tree: SyntaxTree, assignment: Node, defined: _Definitions
) -> Iterator[tuple[str, Signature | None]]:
    target, value = tree.field(assignment, "left"), assignment.child_by_field_name("right")
    if single := _COMMONJS_EXPORT.fullmatch(target):
        yield single[1], _signature_of_value(tree, value, defined)
    elif target == "module.exports" and value and value.type == "object":
        for member in parts_of(value):
            if member.type == "shorthand_property_identifier":
                yield tree.text(member), defined.get(tree.text(member))
            elif member.type == "pair":
                name = tree.field(member, "key").strip("'\"")
                yield name, _signature_of_value(tree, member.child_by_field_name("value"), defined)
            elif member.type == "method_definition":
                yield tree.field(member, "name"), _signature(member)


def _signature_of_value(tree: SyntaxTree, value: Node | None, defined: _Definitions) -> Signature | None:
    if not value:
        return None
    return defined.get(tree.text(value)) if value.type == "identifier" else _signature(value)


def _signature(function: Node) -> Signature | None:
    """Returns None for what is no function.

    A caller may pass more than is taken, so only a parameter that is newly required, or gone, breaks one.
    """
    if function.child_by_field_name("parameter"):  # as in `a => 1`
        return Signature(("",), required=1)
    parameter_list = function.child_by_field_name("parameters")
    if not parameter_list:
        return None
    parameters = parts_of(parameter_list)
    named = [node for node in parameters if (node.child_by_field_name("pattern") or node).type != "rest_pattern"]
    required = [node for node in named if not _is_optional(node)]
    return Signature(("",) * len(named), len(required), takes_more=len(named) < len(parameters))


def _is_optional(parameter: Node) -> bool:
    return parameter.type in ("optional_parameter", "assignment_pattern") or bool(
        parameter.child_by_field_name("value")
    )
