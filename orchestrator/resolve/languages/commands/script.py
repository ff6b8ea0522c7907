"""Reads the commands of a shell script, each with the folder and the variables that the script has given it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from resolve.languages.commands.command import UNKNOWN, WORKSPACE, Command, in_repository, in_sandbox
from resolve.languages.commands.conditions import Truth, both, decide, negate
from resolve.languages.commands.words import WordExpander
from resolve.languages.project import Location
from resolve.languages.shell import parse_bash
from resolve.languages.tree_sitter_parser import SyntaxTree, parts_of

if TYPE_CHECKING:
    from tree_sitter import Node

    from resolve.core.files import Files

_MAX_STATEMENTS = 2000
_MAX_DEPTH = 40
_MAX_WORDS = 500
_MAX_ROUNDS = 20
_MAX_CONDITION_WORDS = 50
_ASSIGNMENT = re.compile(r"(?s)([A-Za-z_]\w*)=(.*)")
_PATTERN = re.compile(r"[\w./{},-]*[*?][\w./{},*?-]*")
_CONDITION_PARTS = ("test_command", "binary_expression", "unary_expression")
_GIVEN_BY_CI = {"GITHUB_WORKSPACE": WORKSPACE, "CI_PROJECT_DIR": WORKSPACE, "RUNNER_OS": "Linux", "OSTYPE": "linux-gnu"}


def read_script(text: str, start: Command, files: Files) -> list[Command]:
    """Returns the commands of a script that begins at the location of `start`, with its words as the arguments."""
    shell = Shell(start, files)
    shell.run(text, start.location)
    return shell.commands


@dataclass
class _State:
    """What a subshell gets a copy of. A folder that cannot be known, or lies outside the repository, is `UNKNOWN`."""

    folder: str
    arguments: tuple[str, ...]
    values: dict[str, str]
    exported: set[str]
    earlier_folders: list[str] = field(default_factory=list)

    def copy(self) -> _State:
        return _State(self.folder, self.arguments, dict(self.values), set(self.exported), list(self.earlier_folders))


@dataclass(frozen=True)
class _Source:
    tree: SyntaxTree
    location: Location | None


class Shell:
    """Follows shell text, and collects its `commands`. It takes each command to succeed.

    Where a condition cannot be decided, every branch is followed, and what one sets ends with it. `handed_on` has the
    variables that were written to `$GITHUB_ENV`, for the later steps of a job.
    """

    def __init__(self, start: Command, files: Files) -> None:
        self.commands: list[Command] = []
        self.handed_on: dict[str, str] = {}
        self._files = files
        script = in_sandbox(start.location.path) if start.location else UNKNOWN
        values = {**_GIVEN_BY_CI, "CI": "true", "0": script, "BASH_SOURCE": script, **start.variables}
        self._state = _State(start.folder, start.words, values, set(start.variables))
        self._functions: dict[str, tuple[Node, _Source]] = {}
        self._statements = self._depth = 0

    def run(self, text: str, location: Location | None) -> None:
        """Follows text that begins at `location`. If it has a syntax error, each line is tried alone."""
        if tree := parse_bash(text):
            self._visit(tree.root, _Source(tree, location))
            return
        for number, line in enumerate(text.split("\n")[:_MAX_STATEMENTS]):
            if not line.endswith("\\") and (tree := parse_bash(line)):
                self._visit(tree.root, _Source(tree, _lower(location, number)))

    def _visit(self, node: Node, source: _Source) -> Truth:
        """Follows a statement, and tells whether it succeeds."""
        self._statements += 1
        if self._statements > _MAX_STATEMENTS or self._depth > _MAX_DEPTH:
            return None
        self._depth += 1
        first = len(self.commands)
        truth = self._follow(node, source)
        if _is_failure_ignored(node, source):
            self.commands[first:] = [replace(command, may_fail=True) for command in self.commands[first:]]
        self._depth -= 1
        return truth

    def _follow(self, node: Node, source: _Source) -> Truth:
        children = parts_of(node)
        match node.type:
            case "command":
                return self._command(node, source)
            case "test_command":
                return self._decide(self._condition_words(node, source)[1:-1])
            case "list":
                return self._list(node, source)
            case "negated_command":
                return negate(self._sequence(children, source))
            case "redirected_statement":
                return self._redirected(node, source)
            case "program" | "compound_statement" | "do_group" | "else_clause" | "variable_assignments":
                return self._sequence(children, source)
        self._follow_without_result(node, source)
        return None

    def _follow_without_result(self, node: Node, source: _Source) -> None:
        children = parts_of(node)
        match node.type:
            case "variable_assignment" | "declaration_command" | "unset_command":
                self._declare(node, source)
            case "subshell" | "pipeline" | "while_statement":
                self._apart(children, source)
            case "if_statement":
                self._if(node, [], source)
            case "case_statement":
                self._case(node, source)
            case "for_statement":
                self._for(node, source)
            case "function_definition":
                self._functions[source.tree.text(children[0])] = (children[-1], source)

    def _sequence(self, nodes: Sequence[Node], source: _Source) -> Truth:
        truth = None
        for node in nodes:
            truth = self._visit(node, source)
        return truth

    def _apart(self, nodes: Sequence[Node], source: _Source) -> None:
        """Follows statements whose changes of folder and variables do not last."""
        state, self._state = self._state, self._state.copy()
        self._sequence(nodes, source)
        self._state = state

    def _list(self, node: Node, source: _Source) -> Truth:
        left, right = parts_of(node)[0], parts_of(node)[-1]
        truth = self._visit(left, source)
        if any(child.type == "&&" for child in node.children):
            return truth if truth is False else both(truth, self._visit(right, source))
        if truth is False:
            return self._visit(right, source)
        if truth is None and left.type == "test_command":
            self._apart([right], source)
        return truth

    def _if(self, node: Node, later_clauses: list[Node], source: _Source) -> None:
        then = next((child.start_byte for child in node.children if child.type == "then"), node.end_byte)
        parts = parts_of(node)
        clauses = [part for part in parts if part.type in ("elif_clause", "else_clause")] + later_clauses
        body = [part for part in parts if part.start_byte > then and part not in clauses]
        truth = self._sequence([part for part in parts if part.start_byte < then], source)
        if truth:
            self._sequence(body, source)
            return
        if truth is None:
            self._apart(body, source)
        if clauses and clauses[0].type == "elif_clause" and len(clauses) < _MAX_ROUNDS:
            self._if(clauses[0], clauses[1:], source)
        else:
            self._sequence(clauses[-1:], source)

    def _case(self, node: Node, source: _Source) -> None:
        expander = self._expander(source)
        value = "".join(map(expander.text, node.children_by_field_name("value")))
        for item in (child for child in parts_of(node) if child.type == "case_item"):
            patterns = item.children_by_field_name("value")
            body = [part for part in parts_of(item) if part not in patterns]
            if UNKNOWN in value:
                self._apart(body, source)
            elif any(fnmatchcase(value, expander.text(pattern)) for pattern in patterns):
                self._sequence(body, source)
                return

    def _for(self, node: Node, source: _Source) -> None:
        values = self._words(node.children_by_field_name("value"), source)
        if len(values) > _MAX_ROUNDS:
            values[_MAX_ROUNDS:] = [UNKNOWN]  # One round stands for all the rest.
        for value in values:
            self._state.values[source.tree.field(node, "variable")] = value
            self._sequence(node.children_by_field_name("body"), source)

    def _redirected(self, node: Node, source: _Source) -> Truth:
        first = len(self.commands)
        truth = self._sequence(node.children_by_field_name("body"), source)
        if any("GITHUB_ENV" in source.tree.text(child) for child in node.children_by_field_name("redirect")):
            echoed = (" ".join(command.words[1:]) for command in self.commands[first:] if command.program == "echo")
            self.handed_on |= {found[1]: found[2] for found in map(_ASSIGNMENT.fullmatch, echoed) if found}
        return truth

    def _declare(self, node: Node, source: _Source) -> None:
        keyword = node.children[0].type
        for child in [node] if node.type == "variable_assignment" else parts_of(node):
            name = source.tree.text(child)
            if child.type == "variable_assignment":
                name, value = self._assignment(child, source)
                self._state.values[name] = value
            elif keyword == "unset":
                self._state.values.pop(name, None)
            elif quoted := _ASSIGNMENT.fullmatch(self._expander(source).text(child)):
                name, self._state.values[quoted[1]] = quoted[1], quoted[2]
            if keyword == "export":
                self._state.exported.add(name)

    def _assignment(self, node: Node, source: _Source) -> tuple[str, str]:
        name = source.tree.field(node, "name")
        value = "".join(map(self._expander(source).text, node.children_by_field_name("value")))
        return name, UNKNOWN if any(child.type == "+=" for child in node.children) else value

    def _command(self, node: Node, source: _Source) -> Truth:
        written = [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]
        words, state = self._words(written, source), self._state
        match words:
            case []:
                return True
            case ["true" | ":" | "false" as word, *_]:
                return word != "false"
            case ["test", *condition] | ["[", *condition, "]"]:
                return self._decide(condition)
            case ["cd" | "pushd" | "popd", *_]:
                self._change_folder(words)
            case ["shift", *_]:
                state.arguments = state.arguments[1:]
            case ["." | "source", path, *_] if (found := in_repository(state.folder, path)) in self._files.paths:
                self.run(self._files.text(found), Location(found))
            case [name, *arguments] if name in self._functions:
                earlier, state.arguments = state.arguments, tuple(arguments)
                self._visit(*self._functions[name])
                state.arguments = earlier
            case _:
                own = [
                    self._assignment(child, source) for child in node.children if child.type == "variable_assignment"
                ]
                variables = {name: value for name, value in state.values.items() if name in state.exported} | dict(own)
                patterns = frozenset(filter(_PATTERN.fullmatch, map(source.tree.text, written)))
                location = _lower(source.location, node.start_point[0])
                self.commands.append(Command(tuple(words), state.folder, variables, location, patterns))
        return None

    def _change_folder(self, words: Sequence[str]) -> None:
        state = self._state
        if words[0] == "popd" or words[-1] == "-":
            state.folder = state.earlier_folders.pop() if state.earlier_folders else state.folder
            return
        folder = in_repository(state.folder, words[-1]) if words[1:] else None
        state.earlier_folders.append(state.folder)
        state.folder = UNKNOWN if folder is None else folder

    def _decide(self, words: Sequence[str]) -> Truth:
        return decide(words, self._state.folder, self._files) if len(words) < _MAX_CONDITION_WORDS else None

    def _condition_words(self, node: Node, source: _Source) -> list[str]:
        expander = self._expander(source)
        nodes = source.tree.walk(lambda part: part.type in _CONDITION_PARTS, node)
        return [expander.text(part) for part in nodes if part.type not in _CONDITION_PARTS]

    def _words(self, nodes: Sequence[Node], source: _Source) -> list[str]:
        expander = self._expander(source)
        return [word for node in nodes[:_MAX_WORDS] for word in expander.words(node)][:_MAX_WORDS]

    def _expander(self, source: _Source) -> WordExpander:
        values = {**self._state.values, "PWD": in_sandbox(self._state.folder)}
        return WordExpander(source.tree, values, self._state.arguments)


def _is_failure_ignored(node: Node, source: _Source) -> bool:
    """Tells whether a statement is followed by `|| true`, or runs in the background with nothing to `wait` for it."""
    following = node.next_sibling
    if following and following.type == "||" and following.next_sibling:
        return source.tree.text(following.next_sibling) in ("true", ":")
    return bool(
        following and following.type == "&" and not re.search(r"\bwait +\S*\$", source.tree.text(source.tree.root))
    )


def _lower(location: Location | None, lines: int) -> Location | None:
    return location and replace(location, line=location.line + lines)
