"""Rules on the names and modules that a patch uses, and on those that it takes away."""

import posixpath
import re
from collections.abc import Iterator

from resolve.changes.public_names import ModuleChange, module_changes
from resolve.gate.diff import Diff
from resolve.gate.evidence import Evidence
from resolve.gate.parsing import is_specimen, judged_files
from resolve.gate.rules.rule import PATCH_RULES, Problem
from resolve.gate.task_kinds import is_documentation
from resolve.languages.paths import is_check_setting, is_manifest, is_test
from resolve.languages.registry import syntax_of
from resolve.languages.syntax import Syntax

_MAX_WITNESSES = 10
_WAIVER = re.compile(r"noqa(?!: *(?!.*F82))|type: *ignore|undefined-variable")
_NO_API = re.compile(r"(^|/)(internal|_(?!_)[^/]*)/|^(docs?|examples?|scripts|bench(es|marks?)?|\.[^/]+)/|/migrations/")


@PATCH_RULES.add("undefined-name", "fail")
def undefined_name(evidence: Evidence) -> Iterator[Problem]:
    """Changed code uses a name that nothing defines."""
    diff = evidence.diff
    for path in judged_files(diff):
        syntax, text = syntax_of(path), diff.head.text(path)
        for name, line in syntax.undefined_names(path, text).items() if syntax else ():
            is_waived = _WAIVER.search("".join(text.split("\n")[line - 1 : line]))
            if syntax and not is_waived and not _was_undefined(name, syntax, path, diff):
                message = f"{path}:{line} uses `{name}`, which is not defined."
                yield Problem(message, "Define or import it, or correct the name.", path, line)


def _was_undefined(name: str, syntax: type[Syntax], path: str, diff: Diff) -> bool:
    """A name that other files of the base use without defining it comes from whatever runs them."""
    others = (each for each in diff.base.files_mentioning(name) if syntax_of(each) is syntax and not is_specimen(each))
    paths = [diff.old_path(path), *list(others)[:_MAX_WITNESSES]]
    return any(name in syntax.undefined_names(each, diff.base.text(each)) for each in paths)


@PATCH_RULES.add("removed-but-used", "fail")
def removed_but_used(evidence: Evidence) -> Iterator[Problem]:
    """The patch removes a name or a module that other code still imports or uses."""
    diff = evidence.diff
    for change in module_changes(diff.base, diff.head, diff.paths):
        if change.is_deleted and _comes_from_elsewhere(change, diff):
            continue
        for user, use in change.broken_uses():
            if not is_specimen(user):
                what = change.path if change.is_deleted else f"`{use.name}` of {change.path}"
                message = f"{user}:{use.line} still uses {what}, which the patch removes."
                yield Problem(message, "Put it back, or change that code too.", user, use.line)


def _comes_from_elsewhere(change: ModuleChange, diff: Diff) -> bool:
    """Tells whether a deleted module may now be installed, generated or written in another language."""
    word = re.compile(rf"\b{re.escape(posixpath.basename(change.module))}\b")
    settings = (path for path in diff.written if not (diff.is_code(path) or is_documentation(path)))
    return any(path.startswith(f"{change.module}.") for path in diff.written) or any(
        word.search(diff.head.text(path)) and not word.search(diff.old_text(path)) for path in settings
    )


@PATCH_RULES.add("public-name", "sign_off")
def public_name(evidence: Evidence) -> Iterator[Problem]:
    """A public name is removed, or its signature no longer takes the calls that it took."""
    for change in _changes_to_api(evidence.diff):
        removed, changed = change.breaks() or ([], [])
        for name in (*removed, *changed):
            text = (change.old if name in removed else change.new).files.text(change.path)
            found = re.search(rf"(?m)^(?!\s*(#|//)).*\b{re.escape(name.rpartition('.')[2])}\b", text)
            line = text.count("\n", 0, found.start()) + 1 if found else None
            what = "is removed" if name in removed else "no longer accepts every call that it accepted before"
            message = f"The public `{name}` of {change.path} {what}."
            yield Problem(message, "Keep it working for its callers.", change.path, line, f"{change.path}::{name}")


@PATCH_RULES.add("names-not-read", "note")
def names_not_read(evidence: Evidence) -> Iterator[Problem]:
    """A changed file is too large, or its syntax too new, for its names to be checked."""
    diff, broken = evidence.diff, {doubt.path for doubt in evidence.static.doubts}
    for path in judged_files(diff):
        if (syntax := syntax_of(path)) and path not in broken and not syntax.parses(path, diff.head.text(path)):
            message = f"{path} could not be searched for undefined or removed names, or for debugger calls."
            yield Problem(message, "Read its changes yourself.", path)


def _changes_to_api(diff: Diff) -> Iterator[ModuleChange]:
    paths = (path for path in diff.paths if not (is_test(path) or is_specimen(path) or path in diff.test_files.scripts))
    public = {path for path in paths if not (is_check_setting(path) or is_manifest(path) or _NO_API.search(path))}
    return (change for change in module_changes(diff.base, diff.head, diff.paths) if change.path in public)
