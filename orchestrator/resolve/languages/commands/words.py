"""Expands the words of a shell command: its quotes, its variables and a few common substitutions."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from resolve.languages.commands.command import UNKNOWN, WORKSPACE
from resolve.languages.tree_sitter_parser import SyntaxTree, parts_of

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_WORD_LENGTH = 10_000
_MAX_DEPTH = 8
_EXPANSIONS = ("simple_expansion", "expansion", "command_substitution", "arithmetic_expansion", "process_substitution")
_REFERENCE = re.compile(r"\$(\w+|[@*])|\$\{(\w+|[@*])(?:\[[0@*]\])?(?:(:?)([-=+?])([^{}`]*))?\}")
_WHOLE_ARRAY = re.compile(r'"\$\{\w+\[@\]\}"')
_SET_BY_THE_MACHINE = re.compile(r"UNKNOWN|HOME|PATH|USER|SHELL|TMPDIR|RANDOM|(GITHUB|RUNNER|CI|CONDA|BASH)_\w+")
_KNOWN_OUTPUTS = {
    "uname": "Linux",
    "uname -s": "Linux",
    "nproc": "2",
    "git rev-parse --show-toplevel": WORKSPACE,
}


class WordExpander:
    """Expands words with these `values` of variables. `arguments` are those of the script."""

    def __init__(self, tree: SyntaxTree, values: Mapping[str, str], arguments: Sequence[str]) -> None:
        self._tree, self._values, self._arguments = tree, values, arguments

    def words(self, node: Node, depth: int = 0) -> list[str]:
        """Returns the words that one written word becomes."""
        written = self._tree.text(node).strip()
        if written.strip('"') in ("$@", "${@}") or written == "$*":
            return list(self._arguments)
        if _WHOLE_ARRAY.fullmatch(written):
            return self.text(node, depth).split()
        words = [""]
        for text, is_split in self._pieces(node, depth):
            first, *rest = re.split(r"\s+", text) if is_split else [text]
            words[-1] += first
            words += rest
        return [word[:MAX_WORD_LENGTH] for word in words if word] or ([""] if written[:1] in ('"', "'") else [])

    def text(self, node: Node, depth: int = 0) -> str:
        """Returns a word that is not split, as the value of an assignment is."""
        return "".join(text for text, _ in self._pieces(node, depth))[:MAX_WORD_LENGTH]

    def _pieces(self, node: Node, depth: int) -> Iterator[tuple[str, bool]]:
        """Yields each part of a word, and whether the shell would split it at spaces."""
        written = self._tree.text(node)
        if depth > _MAX_DEPTH:
            yield UNKNOWN, False
        elif node.type in ("command_name", "concatenation"):
            for child in node.children:
                yield from self._pieces(child, depth + 1)
        elif node.type == "array":
            yield " ".join(self.text(child, depth + 1) for child in parts_of(node)), False
        elif node.type in _EXPANSIONS:
            yield self._expand(node, depth), True
        elif node.type == "string":
            yield self._string(node, depth), False
        elif node.type in ("raw_string", "ansi_c_string"):
            yield written.removeprefix("$")[1:-1], False
        else:
            yield re.sub(r"(?s)\\(.)", r"\1", re.sub(r"^~(?=/|$)", UNKNOWN, written)), False

    def _string(self, node: Node, depth: int) -> str:
        pieces, position = [], node.start_byte + 1
        for child in node.named_children:
            if child.type in _EXPANSIONS:
                # The grammar counts the spaces before an expansion as part of it.
                written = self._tree.text(child)
                spaces = written[: len(written) - len(written.lstrip())]
                pieces += [_unescape(self._tree.between(position, child.start_byte)), spaces]
                pieces.append(self._expand(child, depth))
                position = child.end_byte
        return "".join([*pieces, _unescape(self._tree.between(position, node.end_byte - 1))])

    def _expand(self, node: Node, depth: int) -> str:
        if node.type == "command_substitution":
            return self._output(node, depth + 1)
        reference = _REFERENCE.fullmatch(self._tree.text(node).strip())
        return self._reference(reference) if reference else UNKNOWN

    def _reference(self, reference: re.Match[str]) -> str:
        name, colon, operator = reference[1] or reference[2], reference[3], reference[4]
        value = self._value(name)
        is_set = value is not None and (value != "" or not colon)
        other = _REFERENCE.sub(self._reference, reference[5] or "").strip("\"'")
        if operator == "+":
            return other if is_set else ""
        if operator in ("-", "=") and (not is_set or value == UNKNOWN):
            return other
        return value or ""

    def _value(self, name: str) -> str | None:
        if name in self._values:
            return self._values[name]
        if name in ("@", "*"):
            return " ".join(self._arguments) or None
        if re.fullmatch("[1-9]", name):
            return self._arguments[int(name) - 1] if int(name) <= len(self._arguments) else None
        return UNKNOWN if _SET_BY_THE_MACHINE.fullmatch(name) else None

    def _output(self, substitution: Node, depth: int) -> str:
        """Returns what a substitution prints, if it is one of those that scripts use for paths and versions."""
        folder, output = self._values["PWD"], UNKNOWN
        for node in self._tree.walk(lambda node: node.type != "command", substitution):
            if node.type == "||":
                break
            if node.type != "command":
                continue
            words = [word for child in parts_of(node) for word in self.words(child, depth + 1) if word != "--"]
            match words:
                case ["cd", *_, path]:
                    folder = posixpath.normpath(posixpath.join(folder, path))
                case ["echo", *printed]:
                    output = " ".join(printed)
                case ["tr", "-d", dropped]:
                    output = "".join(character for character in output if character not in dropped.replace(UNKNOWN, ""))
                case ["pwd", *_]:
                    output = folder
                case ["dirname", path]:
                    output = posixpath.dirname(path) or (UNKNOWN if UNKNOWN in path else ".")
                case ["which", program] | ["command", "-v", program]:
                    output = program
                case ["realpath" | "readlink", *_, path]:
                    output = posixpath.normpath(posixpath.join(folder, path))
                case _:
                    output = _KNOWN_OUTPUTS.get(" ".join(words), UNKNOWN)
        return output


def _unescape(text: str) -> str:
    return re.sub(r'\\([$`"\\])|\\\n', lambda escape: escape[1] or "", text)
