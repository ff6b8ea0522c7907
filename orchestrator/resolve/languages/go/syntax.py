"""Reads the imports and exported names of Go, where a module in the sense of `Syntax` is a package's folder."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from resolve.languages.syntax import PublicNames, Signature, TreeSitterSyntax
from resolve.languages.tree_sitter_parser import Grammar, SyntaxTree, parts_of

if TYPE_CHECKING:
    from tree_sitter import Node

_GRAMMAR = Grammar("tree_sitter_go")
_IMPORT_HOLDERS = ("source_file", "ERROR", "import_declaration", "import_spec_list")
_DECLARATION_HOLDERS = ("source_file", "type_declaration", "const_declaration", "var_declaration", "var_spec_list")
_MEMBER_HOLDERS = ("struct_type", "field_declaration_list", "interface_type")


class GoSyntax(TreeSitterSyntax):
    endings = (".go",)
    removable_nodes = ("import_spec",)

    @classmethod
    def grammar(cls, path: str) -> Grammar:
        return _GRAMMAR

    @classmethod
    def parse_command(cls, path: str, text: str) -> str:
        return "gofmt >/dev/null"

    def module_of(self, path: str) -> str:
        return path if path.endswith("_test.go") else posixpath.dirname(path)

    def import_word(self, path: str) -> str:
        names = [name for name, folder in self._module_folders.items() if folder == self.module_of(path)]
        return posixpath.basename(names[0]) if names else super().import_word(path)

    def imports_in(self, path: str, tree: SyntaxTree) -> set[str]:
        nodes = tree.walk(lambda node: node.type in _IMPORT_HOLDERS)
        names = [tree.field(node, "path")[1:-1] for node in nodes if node.type == "import_spec"]
        return {
            posixpath.join(folder, name[len(module) + 1 :]).rstrip("/")
            for name in names
            for module, folder in self._module_folders.items()
            if f"{name}/".startswith(f"{module}/")
        }

    def public_names_in(self, path: str, tree: SyntaxTree) -> PublicNames:
        names: PublicNames = {}
        if "/internal/" in f"/{path}":
            return names
        for node in tree.walk(lambda node: node.type in _DECLARATION_HOLDERS):
            if node.type == "package_clause" and tree.compact(node) == "package main":
                return {}
            if node.type in ("function_declaration", "method_declaration"):
                parts = [*_receiver_type(tree, node), tree.field(node, "name")]
                if all(map(_is_exported, parts)):
                    names[".".join(parts)] = _signature(tree, node)
            elif node.type in ("type_spec", "type_alias", "const_spec", "var_spec"):
                names |= dict.fromkeys(_declared_names(tree, node))
        return names

    @cached_property
    def _module_folders(self) -> dict[str, str]:
        """The folder of each `go.mod`, by the name that it declares."""
        folders = {}
        for path in sorted(path for path in self.files.paths if posixpath.basename(path) == "go.mod"):
            if declaration := re.search(r'(?m)^module\s+"?([^\s"]+)', self.files.text(path)):
                folders[declaration[1]] = posixpath.dirname(path)
        return folders


def _is_exported(name: str) -> bool:
    return name[:1].isupper()


def _exported_names(tree: SyntaxTree, node: Node) -> list[str]:
    return list(filter(_is_exported, map(tree.text, node.children_by_field_name("name"))))


def _declared_names(tree: SyntaxTree, spec: Node) -> Iterator[str]:
    """Yields the exported names of a declaration, and the exported fields and methods of a type."""
    names, declared_type = _exported_names(tree, spec), spec.child_by_field_name("type")
    yield from names
    if spec.type != "type_spec" or not names or not declared_type:
        return
    for member in tree.walk(lambda node: node.type in _MEMBER_HOLDERS, declared_type):
        if member.type in ("field_declaration", "method_elem") and member.child_by_field_name("name"):
            yield from (f"{names[0]}.{name}" for name in _exported_names(tree, member))
        elif member.type in ("field_declaration", "type_elem"):  # an embedded type
            embedded = re.match(r"\*?(?:\w+\.)?(\w+)", tree.text(member))
            if embedded and _is_exported(embedded[1]):
                yield f"{names[0]}.{embedded[1]}"


def _receiver_type(tree: SyntaxTree, function: Node) -> list[str]:
    """Returns the name of a method's type in a list, which for a plain function is empty."""
    receivers = parts_of(function.child_by_field_name("receiver"))
    return re.findall(r"\w+", tree.field(receivers[0], "type"))[:1] if receivers else []


def _signature(tree: SyntaxTree, function: Node) -> Signature:
    parameters, results = (_types(tree, function.child_by_field_name(name)) for name in ("parameters", "result"))
    return Signature(fixed=f"{parameters} {results}")


def _types(tree: SyntaxTree, parameters: Node | None) -> list[tuple[str, int]]:
    """Returns each type of a list of parameters or results, with how many in a row have it, whatever their names."""
    if parameters and parameters.type != "parameter_list":
        return [(tree.compact(parameters), 1)]
    types: list[tuple[str, int]] = []
    for declaration in parts_of(parameters):
        dots = "..." if declaration.type == "variadic_parameter_declaration" else ""
        written = dots + tree.compact(declaration.child_by_field_name("type"))
        count = len(declaration.children_by_field_name("name")) or 1
        if types and types[-1][0] == written:
            count += types.pop()[1]
        types.append((written, count))
    return types
