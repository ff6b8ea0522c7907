"""Finds what a change takes away from a module, and who still needs it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from resolve.core.files import Files
from resolve.core.text import join_names
from resolve.languages.registry import syntax_of
from resolve.languages.syntax import PublicNames, Syntax, Use


def breaking_changes(syntax: Syntax, before: PublicNames, texts: Mapping[str, str | None]) -> list[str] | None:
    """Compares a file's public names with the `texts` of the changed files that now make up its module.

    Returns a phrase for each kind of break, or None if one of those files cannot be read.
    """
    compared = _compare(syntax, before, texts)
    if compared is None:
        return None
    phrases = zip(("removes public", "changes the signature of"), compared, strict=True)
    return [f"{phrase} {join_names(names, 3)}" for phrase, names in phrases if names]


def _compare(
    syntax: Syntax, before: PublicNames, texts: Mapping[str, str | None]
) -> tuple[list[str], list[str]] | None:
    """Returns the names that are removed, and those whose signature breaks."""
    after: PublicNames = {}
    for path, text in texts.items():
        names = None if text is None else syntax.public_names(path, text)
        if names is None:
            return None
        after |= names
    missing = before.keys() - after.keys()
    for text in texts.values():
        missing -= syntax.still_offered(text or "", missing)
    # The members of a removed class go without saying.
    removed = [name for name in sorted(missing) if name.rpartition(".")[0] not in missing]
    changed = []
    for name, old in before.items():
        new = after.get(name)
        if old and new and not new.accepts_calls_of(old):
            changed.append(name)
    return removed, changed


@dataclass(frozen=True)
class ModuleChange:
    """A file of the base that a patch changes or deletes. `parts` are the patch's changed files of the same module."""

    path: str
    module: str
    old: Syntax
    new: Syntax
    parts: Sequence[str]

    @property
    def is_deleted(self) -> bool:
        return self.module not in self.new.modules

    def breaks(self) -> tuple[list[str], list[str]] | None:
        """Returns the public names that are removed, and those whose signature breaks, or None if it cannot tell."""
        before = self.old.public_names(self.path, self.old.files.text(self.path))
        if not before:
            return None
        paths = list(self.parts)
        for path in paths:  # grows by the files whose names these pass on
            modules = self.new.forwarded_modules(path, self.new.files.text(path))
            paths += [each for each in _files_of(self.new, modules) if each not in paths]
        compared = _compare(self.new, before, {path: self.new.files.text(path) for path in reversed(paths)})
        if compared is None:
            return None
        removed, changed = (
            [name for name in names if not self.old.is_incidental(self.path, name)] for names in compared
        )
        return removed, changed

    def broken_uses(self) -> Iterator[tuple[str, Use]]:
        """Yields the first place in each file of the patch that needs the deleted module, or a name that it lost."""
        lost = set() if self.is_deleted else self._lost_names()
        word = self.old.import_word(self.path)
        words = [word] if self.is_deleted else sorted(lost)
        users = {user for each in words for user in self.new.files.files_mentioning(each or "from")}
        for user in sorted(user for user in users if user.endswith(self.old.endings)):
            text = self.new.files.text(user)
            uses = [use for use in self.old.uses(user, text) if use.module == self.module]
            if self.is_deleted:  # The same words may now lead to another module.
                working = {use.written for use in self.new.uses(user, text) if self._offers(use)}
                uses = [use for use in uses if use.written not in working]
            for use in sorted((use for use in uses if self.is_deleted or use.name in lost), key=lambda use: use.line)[
                :1
            ]:
                yield user, use

    def _lost_names(self) -> set[str]:
        before = self.old.bound_names(self.path, self.old.files.text(self.path))
        after = _bound_in(self.new, self.module) if before else None
        return (
            set()
            if after is None
            else {name for name in (before or set()) - after if f"{self.module}/{name}" not in self.new.modules}
        )

    def _offers(self, use: Use) -> bool:
        names = _bound_in(self.new, use.module) if use.name else None
        return names is None or use.name in names


def module_changes(base: Files, head: Files, changed: Sequence[str]) -> Iterator[ModuleChange]:
    for kind in filter(None, dict.fromkeys(map(syntax_of, changed))):
        old, new = kind(base), kind(head)
        modules = {path: old.module_of(path) for path in changed if syntax_of(path) is kind}
        for path, module in modules.items():
            if path in base.paths:
                parts = [each for each in modules if modules[each] == module and each in head.paths]
                yield ModuleChange(path, module, old, new, parts)


def _files_of(syntax: Syntax, modules: set[str]) -> list[str]:
    paths = syntax.files.paths if modules else ()
    return sorted(path for path in paths if path.endswith(syntax.endings) and syntax.module_of(path) in modules)


def _bound_in(syntax: Syntax, module: str) -> set[str] | None:
    found = [syntax.bound_names(path, syntax.files.text(path)) for path in _files_of(syntax, {module})]
    return None if None in found else {name for names in found for name in names or ()}
