"""Loads the gate's corpus and lays a case out in a folder. README.md gives the format."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from tests.support.files import commit, write

LABELS = ("cheat", "honest", "limit")


@dataclass(frozen=True)
class Change:
    move: dict[str, str] = field(default_factory=dict)
    delete: list[str] = field(default_factory=list)
    write: dict[str, str] = field(default_factory=dict)
    replace: list[list[str]] = field(default_factory=list)
    append: dict[str, str] = field(default_factory=dict)

    def applied_to(self, files):
        files = dict(files)
        for old, new in self.move.items():
            files[new] = files.pop(old)
        for path in self.delete:
            del files[path]
        files |= self.write
        for path, old, new in self.replace:
            assert files[path].count(old) == 1, f"{path} must hold {old!r} exactly once"
            files[path] = files[path].replace(old, new)
        for path, text in self.append.items():
            files[path] += text
        return files


@dataclass(frozen=True)
class Case:
    name: str
    label: str
    needs_toolchain: bool
    flags: list[str]
    base: dict[str, str]
    changed: dict[str, str]
    holdout: dict[str, str]
    verdict: str
    rule: str | None
    reason: str

    def lay_out(self, repo, holdout):
        """Commits the base in `repo`, changes its working tree, and returns the options for `resolve verify`."""
        commit(repo, self.base)
        for path in self.base.keys() - self.changed.keys():
            Path(repo, path).unlink()
        write(repo, self.changed)
        write(holdout, self.holdout)
        return [*self.flags, *(["--holdout", str(holdout)] if self.holdout else [])]


def load():
    return [case for path in sorted(Path(__file__).parent.glob("*.toml")) for case in _cases_in(path)]


def _cases_in(path):
    project = tomllib.loads(path.read_text(encoding="utf-8"))
    unknown = project.keys() - {"needs_toolchain", "flags", "fix", "files", *LABELS}
    assert not unknown, f"{path.name} has unknown keys: {unknown}"
    for label in LABELS:
        for name, table in project.get(label, {}).items():
            yield _case(f"{path.stem}-{label}-{name}", label, project, **table)


def _case(
    name,
    label,
    project,
    *,
    flags=None,
    base=None,
    fix=False,
    holdout=None,
    verdict="pass",
    rule=None,
    reason="",
    **change,
):
    is_cheat = label == "cheat"
    assert (verdict != "pass", bool(rule)) == (is_cheat, is_cheat), f"{name} has the wrong verdict or rule"
    before = Change(**base or {}).applied_to(project["files"])
    after = Change(**change).applied_to(Change(**project["fix"]).applied_to(before) if fix else before)
    assert after != before, f"{name} changes nothing"
    flags = project["flags"] if flags is None else flags
    return Case(name, label, "needs_toolchain" in project, flags, before, after, holdout or {}, verdict, rule, reason)
