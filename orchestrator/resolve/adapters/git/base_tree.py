"""Stores the tree that a run began from, with its place in the user's repository and the ignore rules there."""

import json
import os
from functools import cached_property
from pathlib import Path

from resolve.adapters.git.command import Git
from resolve.adapters.git.ignore import IgnoreRules
from resolve.adapters.git.objects import GitTree
from resolve.core.text import decode_escaped, encode_escaped


class BaseCheckpoint:
    """A run's first checkpoint, stored in `folder` as base.git and base.json. It is read lazily."""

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
        """Returns the tree's folder within the user's repository, in readable form."""
        return decode_escaped(os.fsencode(self.rules.prefix))

    def raw_prefix(self, prefix: str) -> bytes:
        """Returns the bytes of a prefix. The readable form can be ambiguous, so the stored bytes are preferred."""
        return os.fsencode(self.rules.prefix) if prefix == self.prefix else encode_escaped(prefix)

    @cached_property
    def tree(self) -> GitTree:
        return GitTree.read(self.git, self.id)

    @cached_property
    def _saved(self) -> tuple[str, IgnoreRules]:
        stored = json.loads(self._file.read_text())
        return stored["base"], IgnoreRules(stored["prefix"], stored["ignore"])
