"""Reads the imports and public items of Rust, with modules where Cargo expects them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from resolve.languages.manifests import read_toml, table_at
from resolve.languages.syntax import PublicNames, Signature, TreeSitterSyntax, folders_above
from resolve.languages.tree_sitter_parser import Grammar, SyntaxTree, parts_of

if TYPE_CHECKING:
    from tree_sitter import Node

GRAMMAR = Grammar("tree_sitter_rust")
_MAX_PATH_PARTS = 32
_MAX_NAME_LENGTH = 200
# A path from `crate` or `super`. It is read from the text, since a macro's body has tokens and no paths.
_RELATIVE_PATH = re.compile(rb"(?:crate|super)(?:::\w+){1,%d}" % _MAX_PATH_PARTS)
_FUNCTIONS = ("function_item", "function_signature_item")


class RustSyntax(TreeSitterSyntax):
    endings = (".rs",)
    removable_nodes = ("use_declaration",)

    @classmethod
    def grammar(cls, path: str) -> Grammar:
        return GRAMMAR

    @classmethod
    def parse_command(cls, path: str, text: str) -> str:
        # The edition is not known here, so a file that any recent one takes is valid.
        tool = "rustfmt --config-path /dev/null >/dev/null"
        loop = f'for edition in 2015 2021 2024; do {tool} --edition $edition <"$1" && return; done; return 1'
        return f"parse() {{ echo | {tool} || return 127; {loop}; }} && parse"

    def is_incidental(self, path: str, name: str) -> bool:
        """No other crate reaches a program's items, nor those that a private module's parent does not pass on."""
        folder, module = posixpath.split(self.module_of(path))
        parent = "".join(self.files.text(f"{folder}{end}") for end in (".rs", "/mod.rs", "/lib.rs", "/main.rs"))
        passes_on = rf"pub use [^;]*\b{re.escape(module)}::[^;]*(\*|\b{re.escape(name.partition('.')[0])}\b)"
        is_private = re.search(rf"(?m)^(pub\(\w+\) )?mod {re.escape(module)};", parent)
        return module == "main" or "/bin/" in path or bool(is_private and not re.search(passes_on, parent))

    def module_of(self, path: str) -> str:
        return re.sub(r"(/mod|(?<=src)/lib)?\.rs$", "", path)

    def import_word(self, path: str) -> str:
        crates = (name for name, root in self._crate_roots.items() if root == self.module_of(path))
        return next(crates, super().import_word(path))

    def imports_in(self, path: str, tree: SyntaxTree) -> set[str]:
        own = re.sub(r"/(main|lib)$", "", self.module_of(path))
        crate = next((folder for folder in folders_above(path) if posixpath.basename(folder) == "src"), own)
        roots = self._crate_roots | {"crate": crate, "self": own}
        return {self.first_existing(_candidates(used, roots)) for used in set(_used_paths(tree))} - {""}

    def public_names_in(self, path: str, tree: SyntaxTree) -> PublicNames:
        names: PublicNames = {}
        pending = [(item, "") for item in reversed(parts_of(tree.root))]
        while pending:
            item, owner = pending.pop()
            if item.type in ("impl_item", "mod_item", "foreign_mod_item"):
                inner_owner = _owner_prefix(tree, item) if item.type == "impl_item" else ""
                pending += [(inner, inner_owner) for inner in reversed(parts_of(item.child_by_field_name("body")))]
            if not any(child.type == "visibility_modifier" and tree.text(child) == "pub" for child in item.children):
                continue
            if item.type == "use_declaration":
                names |= {_imported_name(used, alias): None for used, alias in flatten_use(tree, item)}
            elif name := tree.field(item, "name"):
                names[owner + name] = _signature(tree, item) if item.type in _FUNCTIONS else None
        return names

    @cached_property
    def _crate_roots(self) -> dict[str, str]:
        """The source folder of each of the repository's crates, by the name that code uses for it."""
        roots = {}
        for path in sorted(path for path in self.files.paths if posixpath.basename(path) == "Cargo.toml"):
            if name := table_at(read_toml(self.files, path), "package").get("name"):
                roots[str(name).replace("-", "_")] = posixpath.join(posixpath.dirname(path), "src")
        return roots


def _candidates(used: tuple[str, ...], roots: dict[str, str]) -> Iterator[str]:
    """Yields the modules that a path could lead into, the innermost first."""
    first = used[0]
    names = used[1:] if first in roots else used
    steps = [".." if name == "super" else name for name in names if name not in ("self", "*")]
    fewest_steps = steps.count("..") if first in roots or first == "super" else 1
    for count in range(len(steps), fewest_steps - 1, -1):
        yield posixpath.normpath(posixpath.join(roots.get(first, roots["self"]), *steps[:count]))


def _used_paths(tree: SyntaxTree) -> Iterator[tuple[str, ...]]:
    holds_keyword = tree.holder_of(rb"\b(?:use|mod|crate|super)\b")
    path_end = 0
    for node in tree.walk(lambda node: node.type != "use_declaration" and holds_keyword(node)):
        if node.type == "use_declaration":
            yield from (used for used, _ in flatten_use(tree, node))
        elif node.type == "mod_item" and not node.child_by_field_name("body"):
            yield (tree.field(node, "name"),)
        elif node.type in ("crate", "super") and node.start_byte >= path_end:
            match = _RELATIVE_PATH.match(tree.source, node.start_byte)
            if match:
                path_end = match.end()
                yield tuple(match[0].decode().split("::"))


def flatten_use(tree: SyntaxTree, declaration: Node) -> Iterator[tuple[tuple[str, ...], str]]:
    """Yields each path of `use a::{b, c::{d, e as f}}`, with its alias or ""."""

    def extend(prefix: tuple[str, ...], node: Node | None) -> tuple[str, ...]:
        parts = [part.strip()[:_MAX_NAME_LENGTH] for part in tree.compact(node).split("::")]
        return (*prefix, *filter(None, parts))[-_MAX_PATH_PARTS:]

    pending: list[tuple[Node, tuple[str, ...]]] = [
        (node, ()) for node in declaration.children_by_field_name("argument")
    ]
    while pending:
        node, prefix = pending.pop()
        if node.type == "use_list":
            pending += [(child, prefix) for child in parts_of(node)]
        elif node.type == "scoped_use_list":
            prefix = extend(prefix, node.child_by_field_name("path"))
            pending += [(child, prefix) for child in node.children_by_field_name("list")]
        elif used := extend(prefix, node.child_by_field_name("path") if node.type == "use_as_clause" else node):
            yield used, tree.field(node, "alias")


def _imported_name(used: tuple[str, ...], alias: str) -> str:
    if alias or used[-1] not in ("*", "self"):
        return alias or used[-1]
    return "::".join(used[-2:]).removesuffix("::self")


def _owner_prefix(tree: SyntaxTree, implementation: Node) -> str:
    type_name = tree.field(implementation, "type").partition("<")[0].rpartition("::")[2]
    return f"{type_name.strip()[:_MAX_NAME_LENGTH]}."


def _signature(tree: SyntaxTree, function: Node) -> Signature:
    parameters = parts_of(function.child_by_field_name("parameters"))
    types = [tree.compact(node.child_by_field_name("type") or node).removeprefix("mut ") for node in parameters]
    return Signature(fixed=f"{types} {tree.compact(function.child_by_field_name('return_type'))}")
