"""Reads the test files of JavaScript and TypeScript."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from resolve.languages.node.syntax import JavaScriptSyntax
from resolve.languages.tree_sitter_parser import Grammar, SyntaxTree, is_string, parts_of
from resolve.languages.written_tests import Code, Import, Part, TreeSitterPartReader

if TYPE_CHECKING:
    from tree_sitter import Node

_GROUP = re.compile(r"(test\.)?[xf]?(describe|suite|context)\b")
_HOOK = re.compile(r"(test\.)?((before|after)(Each|All)?|setup|teardown)$|(jest|vi)\.(mock|doMock|useFakeTimers)$")
_TEST = re.compile(r"[xf]?(it|test|specify)\b")
_IMPORT = re.compile(r"""import\b(?!\()|["']use strict|(const|let|var)\s[^=]*=\s*(require|await import)\(""")
_REQUIRED = re.compile(r"""(?:require|await import)\(\s*["']([^"']+)["']\s*\)(?:\.([\w$]+))?""")
_SPELLING_OF_MODULE = re.compile(r"^node:|(/index)?(\.[cm]?[jt]sx?)?$")


class JavaScriptPartReader(TreeSitterPartReader):
    skip = re.compile(r"\b(this|t|ctx|context) \.(skip|todo)\b")
    certain_tests = tuple(f".{word}{ending}" for word in ("test", "spec") for ending in JavaScriptSyntax.endings)
    roles = {
        "statement_block": "block",
        "array": "table",
        **dict.fromkeys(("arrow_function", "function_expression", "function_declaration"), "function"),
    }
    target_fields = {
        **dict.fromkeys(("assignment_expression", "augmented_assignment_expression", "for_in_statement"), "left"),
        "variable_declarator": "name",
    }
    wrappers = (
        *TreeSitterPartReader.wrappers,
        *("formal_parameters", "required_parameter", "lexical_declaration", "variable_declaration"),
    )
    noise = ("const", "let", "var", "function", "=>", "async", "type_annotation")

    def grammar(self, path: str) -> Grammar:
        return JavaScriptSyntax.grammar(path)

    def code_of(self, tree: SyntaxTree, node: Node, without: Node | None = None) -> Code:
        code = super().code_of(tree, node, without)
        is_bare_parameter = node.parent and node == node.parent.child_by_field_name("parameter")
        return code.as_target() if is_bare_parameter else code

    def imports_in(self, path: str, tree: SyntaxTree) -> Iterator[Import]:
        for node in tree.walk(tree.holder_of(rb"\b(?:import|require)\b")):
            if node.type == "import_statement":
                module = _module_words(path, tree.field(node, "source")[1:-1])
                yield from _imported(tree, node, module)
            elif node.type == "variable_declarator" and (required := _REQUIRED.match(tree.field(node, "value"))):
                module = (*_module_words(path, required[1]), *filter(None, [required[2]]))
                yield from _imported(tree, node.named_children[0], module)

    def parts_in(self, tree: SyntaxTree, parent: Node, scope: tuple[str, ...]) -> Iterator[Part]:
        for statement in parts_of(parent):
            node = statement.child_by_field_name("declaration") or statement
            while node.type in ("expression_statement", "await_expression"):
                node = parts_of(node)[0]
            if node.type == "call_expression":
                yield from self._parts_of_call(tree, node, scope)
            elif node.type != "empty_statement" and not _IMPORT.match(tree.text(node)):
                for each in parts_of(node) if node.type in self.wrappers else [node]:
                    yield self._definition(tree, each, scope)

    def _definition(self, tree: SyntaxTree, node: Node, scope: tuple[str, ...]) -> Part:
        own_name, code, line = node.child_by_field_name("name"), self.code_of(tree, node), node.start_point.row + 1
        if own_name and own_name.type.endswith("identifier"):
            return Part("helper", scope, tree.text(own_name), line, code, frozenset({tree.text(own_name)}))
        return Part("statement", scope, "", line, code, frozenset(code.labels("target", "mutated")))

    def _parts_of_call(self, tree: SyntaxTree, call: Node, scope: tuple[str, ...]) -> Iterator[Part]:
        function, arguments = call.named_children[0], parts_of(call.child_by_field_name("arguments"))
        callee, line = tree.text(function), call.start_point.row + 1
        if _HOOK.match(callee):
            yield Part("hook", scope, callee, line, self.code_of(tree, call))
        elif len(arguments) < 2 or not (_GROUP.match(callee) or _TEST.match(callee)):
            yield self._definition(tree, call, scope)
        else:
            title = tree.text(arguments[0])[1:-1] if is_string(arguments[0]) else tree.text(arguments[0])
            body = arguments[-1].child_by_field_name("body") if _GROUP.match(callee) else None
            modifiers = self._modifiers(tree, function)
            code = Code("call", (modifiers, *(self.code_of(tree, each) for each in arguments[1:])))
            if body and body.type == "statement_block":
                yield Part("helper", scope, title, line, code._replace(children=code.children[:-1]))
                yield from self.parts_in(tree, body, (*scope, title))
            else:
                is_expected_to_fail = bool(modifiers.labels("name") & {".failing", ".fails"})
                yield Part("test", scope, title, line, code, is_expected_to_fail=is_expected_to_fail)

    def _modifiers(self, tree: SyntaxTree, function: Node) -> Code:
        """Returns what follows `it` or `describe`, as a block. A `.skip` there may go, and may not come."""
        code = self.code_of(tree, function)
        if re.fullmatch(r"x\w+|\w+\.(skip|todo|failing|fails)", tree.text(function)):
            return Code("modifiers", (Code("this .skip", (code,)),), "block")
        return Code("modifiers", (Code("exit", (code,)),) if code.children else (), "block")


def _module_words(importer: str, specifier: str) -> tuple[str, ...]:
    if specifier.startswith("."):
        specifier = posixpath.normpath(posixpath.join(posixpath.dirname(importer), specifier))
    return tuple(word for word in _SPELLING_OF_MODULE.sub("", specifier).split("/") if word != ".")


def _imported(tree: SyntaxTree, names: Node, module: tuple[str, ...]) -> Iterator[Import]:
    """Yields the names that an import, or the pattern before a `require`, takes from the module."""
    for node in tree.walk(lambda node: node.type not in ("import_specifier", "pair_pattern"), names):
        line = node.start_point.row + 1
        if node.type == "identifier":
            yield Import(tree.text(node), module, line)
        elif node.type in ("import_specifier", "pair_pattern", "shorthand_property_identifier_pattern"):
            spelled = parts_of(node) or [node]
            yield Import(tree.text(spelled[-1]), (*module, tree.text(spelled[0])), line)
