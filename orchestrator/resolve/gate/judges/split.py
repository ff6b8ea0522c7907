"""Splits a patch into source and judges, and builds the two trees that mix base and patch."""

import posixpath
from collections.abc import Collection, Sequence, Set
from dataclasses import dataclass

from resolve.core.changes import FileChange
from resolve.core.files import Files
from resolve.core.ports import Checkpoints
from resolve.core.report import Report
from resolve.gate.judges import inline, manifests, moves, usage
from resolve.gate.judges.scripts import Calls
from resolve.languages.paths import CODE, is_runner_setting, is_test, sounds_like_a_check


class Judges:
    """`reports` are of the base: a file that a runner took tests or plug-ins from may have any name.

    `brought` are such files that the patch adds. One that a check runs as a program is judged as any program is.
    """

    def __init__(
        self, base: Files, head: Files, commands: Sequence[str], reports: Collection[Report], brought: Set[str]
    ) -> None:
        self.base, self.head = base, head
        old, new = Calls(base, commands), Calls(head, commands)
        collected = {path for report in reports for path in report.test_files if not is_test(path)}
        self.scripts = set(filter(self._is_judging_script, old.scripts | (new.scripts - base.paths) | collected))
        self.scripts.update(path for report in reports for path in report.plugins)
        self.scripts |= brought - new.scripts
        self._makefiles = old.makefiles
        self._script_folders = tuple(
            f"{folder}/" for folder in map(posixpath.dirname, self.scripts) if sounds_like_a_check(folder)
        )
        # Elsewhere a folder of this name is mostly a library for other people's tests.
        self._testing = tuple(
            f"{folder}/"
            for folder in {posixpath.dirname(path) for path in base.paths if "testing/" in path and is_test(path)}
            if posixpath.basename(folder) == "testing"
        )

    def _is_judging_script(self, path: str) -> bool:
        """A program that a check simply runs is the thing under test, unless the patch touches its own assertions."""
        if not path.endswith(CODE) or sounds_like_a_check(path):
            return True
        return usage.changes_its_own_checking(path, self.base.text(path), self.head.text(path))

    def is_judge(self, path: str) -> bool:
        """For a file that is part source and part judge: whether the patch changes the second part."""
        if is_test(path) or is_runner_setting(path) or path in self.scripts or path.startswith(self._testing):
            return True
        if (path.startswith(self._script_folders) and not path.endswith(CODE)) or usage.serves_only_tests(
            self.base, path
        ):
            return True
        old, new = self.base.text(path), self.head.text(path)
        if path in self._makefiles:
            return manifests.makefile_judging_part(old) != manifests.makefile_judging_part(new)
        return manifests.judging_part(path, old) != manifests.judging_part(path, new)


@dataclass(frozen=True)
class Split:
    """`original` is the patched source under the base's judges; `red` is the base's source under the patched ones.

    `has_untried_tests`: a new source file holds tests of its own, which no tree without the patch can run.
    """

    source: tuple[str, ...]
    judges: tuple[str, ...]
    original: str
    red: str
    has_untried_tests: bool


def split(checkpoints: Checkpoints, judges: Judges, changes: Sequence[FileChange]) -> Split:
    base, head = judges.base, judges.head
    paths = sorted({path for change in changes for path in (change.path, change.old_path) if path})
    whole = [path for path in paths if judges.is_judge(path)]
    original: dict[str, bytes] = {}
    red: dict[str, bytes] = {}
    mixed, untried = [], False
    for change in (each for each in changes if each.path not in whole and each.change != "deleted"):
        old_path = change.old_path or change.path
        old, new = base.text(old_path), head.text(change.path)
        if old_path not in (*whole, change.path) and (stand_in := moves.forwarder(old_path, change.path, old)):
            original[old_path] = stand_in
        if change.path.endswith(".rs") and (had := inline.rust_tests(old)) != (has := inline.rust_tests(new)):
            mixed.append(change.path)
            original[change.path] = inline.with_rust_tests(new, had).encode(errors="surrogateescape")
            if old_path in base.paths:
                red[old_path] = inline.with_rust_tests(old, has).encode(errors="surrogateescape")
            untried |= old_path not in base.paths
    if not whole and not mixed:
        return Split(tuple(paths), (), head.checkpoint, base.checkpoint, False)
    return Split(
        source=tuple(path for path in paths if path not in whole),
        judges=tuple(whole + mixed),
        original=checkpoints.compose(head.checkpoint, base.checkpoint, whole, original),
        red=checkpoints.compose(base.checkpoint, head.checkpoint, whole, red),
        has_untried_tests=untried,
    )
