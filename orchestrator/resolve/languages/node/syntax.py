"""Reads the imports and exports of JavaScript and TypeScript, as ES modules and as CommonJS."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from resolve.languages.syntax import PublicNames, Signature, TreeSitterSyntax, folders_above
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

_Definitions = dict[str, Signature | None]


class JavaScriptSyntax(TreeSitterSyntax):
    endings = tuple(_GRAMMARS)

    @classmethod
    def grammar(cls, path: str) -> Grammar:
        return _GRAMMARS[f".{path.rpartition('.')[2]}"]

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
