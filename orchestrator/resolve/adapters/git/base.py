"""The tree that a run began from, with its place in the user's repository and the ignore rules in force there."""

import json
import os
from functools import cached_property
from pathlib import Path

from resolve.adapters.git.command import Git
from resolve.adapters.git.ignore import IgnoreRules
from resolve.adapters.git.trees import Tree
from resolve.core.text import decode_escaped, encode_escaped


class Base:
    """Kept in `folder`, as base.git and base.json. Nothing is read until it is asked for."""

    def __init__(self, folder: Path) -> None:
        self.git, self._file = Git.private(folder / "base.git"), folder / "base.json"

    def save(self, tree: str, rules: IgnoreRules) -> None:
        self._file.write_text(json.dumps({"base": tree, "prefix": rules.prefix, "ignore": rules.files}))

    @property
    def id(self) -> str:
        return self._saved[0]

    @property
    def rules(self) -> IgnoreRules:
        return self._saved[1]

    @property
    def prefix(self) -> str:
        return decode_escaped(os.fsencode(self.rules.prefix))

    def raw_prefix(self, prefix: str) -> bytes:
        """The bytes of a prefix, which its readable form does not always tell."""
        return os.fsencode(self.rules.prefix) if prefix == self.prefix else encode_escaped(prefix)

    @cached_property
    def tree(self) -> Tree:
        return Tree.read(self.git, self.id)

    @cached_property
    def _saved(self) -> tuple[str, IgnoreRules]:
        about = json.loads(self._file.read_text())
        return about["base"], IgnoreRules(about["prefix"], about["ignore"])
