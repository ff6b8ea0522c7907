"""Finds the commands in shell text, for the approval rules and for the gate."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

from resolve.languages.shell_wrappers import inline_script, reads_script_from_input, unwrap
from resolve.languages.tree_sitter_parser import Grammar, SyntaxTree, parse_bytes, parts_of

if TYPE_CHECKING:
    from tree_sitter import Node

BASH = Grammar("tree_sitter_bash")
MAX_SHELL_CHARACTERS = 200_000
# After a syntax error, the grammar takes memory by the square of a pipeline's length, and cannot be interrupted.
MAX_PIPES = 1000
_MAX_SUBSTITUTION_DEPTH = 16
_MAX_SCRIPT_DEPTH = 4

_SUBSTITUTIONS = ("command_substitution", "process_substitution")
_SEQUENCES = ("list", "pipeline", "negated_command")
_REDIRECTS = ("file_redirect", "heredoc_redirect", "herestring_redirect")
_SIMPLE_STATEMENTS = (
    *("declaration_command", "unset_command", "test_command", "variable_assignment", "variable_assignments"),
)
_CONTROL_STATEMENTS = (
    *("for_statement", "c_style_for_statement", "while_statement", "if_statement", "case_statement"),
    "function_definition",
)
_PASSES_OUTPUT_ON = {"tee", "cat", "head", "tail"}

# The grammar's scanner passes characters to C functions that take only bytes, so it is given letters in their place.
_TO_ASCII = bytes(byte if 0 < byte < 128 else ord("g") + byte % 20 for byte in range(256))
_SUBSTITUTION_MARK = re.compile(r"(?s)\\.|(`|\$\()")
_SPLIT_WORD = re.compile(r"[^\s\\]\\\n\S")
_SUBSTITUTION = re.compile(r"\$\(([^()]*)\)")
_WRITES_FILE = re.compile(r"(?<![2>])>++\s*+(?!/dev/null)\S")
_COMMAND_AND_OPERATOR = re.compile(r"([^|&;()`]+)(\|(?!\|| *(?:tee|cat|head|tail)\b))?")


@dataclass(frozen=True)
class ShellCommand:
    """One simple command, or another thing that the shell does, such as an assignment or a loop.

    `text` is as written, with its variables and redirections. `words` are the program and its arguments without quotes,
    and empty if no program is run; a substitution stands in them as `$_`. `input_files` are those after `<`.
    If its `output_is_used` by another command or kept in a file, its own exit code is not what decides.
    `inner` is the script that it is given to run, as by `sh -c` or `eval`.
    """

    text: str
    words: tuple[str, ...] = ()
    input_files: tuple[str, ...] = ()
    output_is_used: bool = False
    inner: ShellScript | None = None

    @property
    def unwrapped(self) -> tuple[str, ...]:
        """The words of the command that is run in the end, behind wrappers such as `env` and `timeout`."""
        return unwrap(self.words)[-1]


@dataclass(frozen=True)
class ShellScript:
    """The commands of a text, in order.

    Unless it `is_complete`, they are a guess: the text has a syntax error, is over a limit, or runs something that is
    known only when it runs, as `$command` and `... | sh` do.
    """

    commands: tuple[ShellCommand, ...]
    is_complete: bool

    def all_commands(self) -> Iterator[ShellCommand]:
        """Yields its commands, and those of the scripts that they are given."""
        for command in self.commands:
            yield command
            if command.inner:
                yield from command.inner.all_commands()


def parse_shell(text: str, depth: int = 0) -> ShellScript:
    """Returns the commands of any text. Where the whole cannot be parsed, each line is tried alone."""
    if script := _parse_exactly(text, depth):
        return script
    lines = text.replace("\\\n", "").split("\n")
    commands: list[ShellCommand] = []
    for line in lines:
        script = _parse_exactly(line, depth) if line != text and len(text) <= MAX_SHELL_CHARACTERS else None
        commands += script.commands if script else _guess_commands(line)
    return ShellScript(tuple(commands), is_complete=False)


def parse_bash(text: str) -> SyntaxTree | None:
    """Returns the tree of the text, or None if it has a syntax error or is over a limit."""
    if len(text) > MAX_SHELL_CHARACTERS or text.count("|") > MAX_PIPES:
        return None
    source = text.encode(errors="surrogatepass") + b"\n"
    root = parse_bytes(BASH, source.translate(_TO_ASCII))
    return SyntaxTree(source, root) if root and not root.has_error else None


def _parse_exactly(text: str, depth: int) -> ShellScript | None:
    tree = None if depth > _MAX_SCRIPT_DEPTH or _SPLIT_WORD.search(text) else parse_bash(text)
    try:
        return _CommandFinder(tree, depth).find() if tree else None
    except _Misparsed:
        return None


def _guess_commands(line: str) -> Iterator[ShellCommand]:
    """Cuts a line that does not parse at each operator, with no regard to quotes."""
    line = re.sub(r"[\"'\\]", "", line)
    for substitution in _SUBSTITUTION.findall(line):
        yield from (replace(command, output_is_used=True) for command in _guess_commands(substitution))
    for text, operator in _COMMAND_AND_OPERATOR.findall(_SUBSTITUTION.sub("$_", line)):
        words = re.findall(r"[^\s<>]+", text)
        if words:
            output_is_used = operator == "|" or bool(_WRITES_FILE.search(text))
            yield ShellCommand(" ".join(text.split()), tuple(words), output_is_used=output_is_used)


class _Misparsed(Exception):
    """The grammar reported no error, but its tree is not what the shell would run, or is too deep."""


@dataclass(frozen=True)
class _Context:
    """What the nodes above a node say of it. `redirects` and `is_piped` pass only to the last of a sequence."""

    redirects: tuple[Node, ...] = ()
    is_piped: bool = False
    substitutions: int = 0


class _CommandFinder:
    def __init__(self, tree: SyntaxTree, depth: int) -> None:
        self._tree, self._depth = tree, depth
        self._commands: list[ShellCommand] = []
        self._is_complete = True

    def find(self) -> ShellScript:
        pending = [(self._tree.root, _Context())]
        while pending:
            node, context = pending.pop()
            self._check(node, context)
            pending += reversed(self._visit(node, context))
        return ShellScript(tuple(self._commands), self._is_complete)

    def _visit(self, node: Node, context: _Context) -> list[tuple[Node, _Context]]:
        """Records what the node does, and returns the nodes to visit within it."""
        children = parts_of(node)
        plain = _Context(substitutions=context.substitutions + (node.type in _SUBSTITUTIONS))
        if node.type == "redirected_statement":
            return self._visit_redirected(node, context, plain)
        if node.type in _SEQUENCES and children:
            piped = [node.type == "pipeline" and self._uses_input(reader) for reader in children[1:]]
            earlier = [replace(plain, is_piped=is_piped) for is_piped in piped]
            return list(zip(children, [*earlier, context], strict=True))
        if node.type == "heredoc_redirect" and self._is_literal(node):
            children = [child for child in children if child.type != "heredoc_body"]
        self._record(node, context)
        if node.type == "command" or node.type in _SIMPLE_STATEMENTS:
            # These assignments are part of the statement, but may hold substitutions.
            children = [
                part
                for child in children
                for part in (parts_of(child) if child.type == "variable_assignment" else [child])
            ]
        return [(child, plain) for child in children]

    def _visit_redirected(self, node: Node, context: _Context, plain: _Context) -> list[tuple[Node, _Context]]:
        body = node.child_by_field_name("body")
        redirects = [child for child in parts_of(node) if child != body]
        for_body = replace(context, redirects=(*redirects, *context.redirects))
        visits = [(redirect, plain) for redirect in redirects]
        if body:
            return [(body, for_body), *visits]
        self._record(node, for_body)
        return visits

    def _record(self, node: Node, context: _Context) -> None:
        if node.type == "command":
            self._record_command(node, context)
            return
        if node.type in _SIMPLE_STATEMENTS:
            self._commands.append(ShellCommand(" ".join(self._tree.text(node).split())))
        elif node.type in _CONTROL_STATEMENTS or (node.type == "compound_statement" and node.children[0].type == "(("):
            self._commands.append(ShellCommand(self._tree.text(node.children[0])))
        elif node.type == "heredoc_body":
            self._commands.append(ShellCommand("<<"))
        if redirections := self._written(context.redirects):
            self._commands.append(ShellCommand(redirections))

    def _record_command(self, node: Node, context: _Context) -> None:
        redirects = [*(child for child in node.children if child.type in _REDIRECTS), *context.redirects]
        word_nodes = [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]
        for redirect in redirects:  # the grammar puts the arguments that follow a redirection into it
            word_nodes += redirect.children_by_field_name("destination")[1:] + redirect.children_by_field_name(
                "argument"
            )
        words = tuple(map(self._unquote, word_nodes))
        targets = [self._file_target(redirect) for redirect in redirects if redirect.type == "file_redirect"]
        writes_file = any(operator in (">", ">>", "1>", "&>") and path != "/dev/null" for operator, path in targets)
        # The grammar puts the rest of a pipeline into the here-document before it.
        pipes = [child for redirect in redirects for child in redirect.children if child.type == "pipeline"]
        is_piped = context.is_piped or any(self._uses_input(reader) for pipe in pipes for reader in parts_of(pipe)[:1])
        command = ShellCommand(
            text=" ".join(f"{self._tree.text(node)} {self._written(context.redirects)}".split()),
            words=words,
            input_files=tuple(path for operator, path in targets if operator == "<"),
            output_is_used=bool(context.substitutions or is_piped or writes_file),
            inner=self._inner_script(words, redirects),
        )
        self._commands.append(command)
        if any(redirect.type == "heredoc_redirect" and self._is_literal(redirect) for redirect in redirects):
            self._commands.append(ShellCommand("<<"))

    def _inner_script(self, words: tuple[str, ...], redirects: Sequence[Node]) -> ShellScript | None:
        """Parses the script that a command is given, and notes if what the command runs cannot be known."""
        words = unwrap(words)[-1]
        is_still_wrapped = len(unwrap(words)) > 1
        if is_still_wrapped or (words and re.search(r"[$*?]", posixpath.basename(words[0]))):
            self._is_complete = False
        text = inline_script(words)
        if text is None and reads_script_from_input(words):
            text = self._inline_input(redirects)
            self._is_complete &= text is not None
        if text is None:
            return None
        script = parse_shell(text, self._depth + 1)
        self._is_complete &= script.is_complete
        return script

    def _inline_input(self, redirects: Sequence[Node]) -> str | None:
        """Returns the text of the last here-document or here-string."""
        for redirect in reversed(redirects):
            if redirect.type == "herestring_redirect":
                return self._unquote(redirect.children[-1])
            for child in redirect.children:
                if child.type == "heredoc_body":
                    return self._tree.text(child)
        return None

    def _check(self, node: Node, context: _Context) -> None:
        """Raises `_Misparsed` for the known cases in which the grammar overlooks a command."""
        if context.substitutions > _MAX_SUBSTITUTION_DEPTH:
            raise _Misparsed
        if node.type in ("command", "file_redirect", "declaration_command", "unset_command"):
            gaps = (self._tree.between(left.end_byte, right.start_byte) for left, right in pairwise(node.children))
            if any("\n" in gap.replace("\\\n", "") for gap in gaps):
                raise _Misparsed
        elif node.type == "command_substitution":
            if node.children[0].type != "$(" and "\\`" in self._tree.text(node):
                raise _Misparsed
        elif node.type in ("word", "regex", "extglob_pattern", "string_content", "heredoc_body"):
            text = self._literal_text(node)
            if any(_SUBSTITUTION_MARK.findall(text)) or (node.type == "word" and "\n" in text):
                raise _Misparsed

    def _literal_text(self, node: Node) -> str:
        """Returns a node's text, without the expansions that the grammar found in it."""
        pieces, position = [], node.start_byte
        for child in node.named_children:
            if child.type != "heredoc_content":
                pieces.append(self._tree.between(position, child.start_byte))
                position = child.end_byte
        return " ".join([*pieces, self._tree.between(position, node.end_byte)])

    def _is_literal(self, heredoc: Node) -> bool:
        """Tells whether a here-document's delimiter is quoted, so that nothing in its body is expanded."""
        starts = (self._tree.text(child) for child in heredoc.children if child.type == "heredoc_start")
        return any(re.search(r"[\"'\\]", start) for start in starts)

    def _uses_input(self, reader: Node) -> bool:
        """Tells whether the next stage of a pipeline does more than pass its input on."""
        command = reader.child_by_field_name("body") if reader.type == "redirected_statement" else reader
        return not command or self._tree.field(command, "name") not in _PASSES_OUTPUT_ON

    def _file_target(self, redirect: Node) -> tuple[str, str]:
        """Returns a redirection's operator, such as `2>`, and its file."""
        target = redirect.child_by_field_name("destination")
        if not target:
            return "", ""
        return self._tree.between(redirect.start_byte, target.start_byte).strip(), self._unquote(target)

    def _written(self, redirects: Sequence[Node]) -> str:
        """Returns the redirections as written, without here-documents' bodies and those such as `2>&1`."""
        texts = []
        for redirect in redirects:
            if redirect.type == "heredoc_redirect":
                texts += [
                    "<<",
                    *(self._tree.text(child) for child in redirect.children if child.type == "file_redirect"),
                ]
            else:
                texts.append(self._tree.text(redirect))
        return " ".join(re.sub(r"(?<!\d)\d*>&\d", "", " ".join(texts)).split())

    def _unquote(self, word: Node) -> str:
        """Returns a word as the program would get it, if nothing in it were expanded."""
        pieces = []
        for node in self._tree.walk(lambda node: node.type in ("command_name", "concatenation"), word):
            if node.type in _SUBSTITUTIONS:
                pieces.append("$_")
            elif node.type == "string":
                pieces.append(self._unquote_string(node))
            elif node.type == "raw_string":
                pieces.append(self._tree.text(node)[1:-1])
            elif node.type == "ansi_c_string":
                pieces.append(self._tree.text(node)[2:-1].replace("\\n", "\n").replace("\\t", "\t"))
            elif node.type not in ("command_name", "concatenation"):
                pieces.append(re.sub(r"(?s)\\(.)", r"\1", self._tree.text(node)))
        return "".join(pieces)

    def _unquote_string(self, string: Node) -> str:
        pieces, position = [], string.start_byte
        for child in string.named_children:
            if child.type in _SUBSTITUTIONS:
                # The grammar counts the spaces before a substitution as part of it.
                spaces = re.match(r"\s*", self._tree.text(child))
                pieces += [self._tree.between(position, child.start_byte), spaces[0] if spaces else "", "$_"]
                position = child.end_byte
        pieces.append(self._tree.between(position, string.end_byte))
        return re.sub(r'\\([$`"\\])|\\\n', lambda escape: escape[1] or "", "".join(pieces)[1:-1])
