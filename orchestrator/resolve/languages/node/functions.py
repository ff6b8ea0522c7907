"""Finds the functions and values of JavaScript and TypeScript."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from resolve.languages.functions import TreeSitterOutliner
from resolve.languages.node.syntax import JavaScriptSyntax
from resolve.languages.tree_sitter_parser import Grammar, SyntaxTree

if TYPE_CHECKING:
    from tree_sitter import Node

_TYPES = ("type_annotation", "type_arguments", "type_parameters", "interface_declaration", "type_alias_declaration")
_LOGGING = re.compile(r"(console\.(debug|warn)|(this\.)?log(ger)?\.\w+|debug)\(")
_IMPORT = re.compile(r"(await )?(require|import)\(")
_BUILD_SETTINGS = re.compile(r"(.*/)?[^/]+\.(config|d)\.\w+")


class NodeOutliner(TreeSitterOutliner):
    function_nodes = (
        *("function_declaration", "function_expression", "arrow_function", "method_definition"),
        *("generator_function", "generator_function_declaration"),
    )
    value_nodes = ("variable_declarator",)
    naming_fields = ("name", "left", "key", "property", "function")
    crash_statement = 'if (Date.now()) throw new Error("reached");'

    def grammar(self, path: str) -> Grammar:
        return JavaScriptSyntax.grammar(path)

    def is_exempt(self, path: str) -> bool:
        return bool(_BUILD_SETTINGS.fullmatch(path))

    def dummy_statement(self, tree: SyntaxTree, function: Node) -> str:
        return 'if (Date.now()) return JSON.parse("null");'  # of the type `any`, which suits every function

    def is_never_tested(self, tree: SyntaxTree, node: Node) -> bool:
        if node.type == "variable_declarator":
            return bool(_IMPORT.match(tree.field(node, "value")))
        return node.type in _TYPES or (node.type == "expression_statement" and bool(_LOGGING.match(tree.text(node))))
