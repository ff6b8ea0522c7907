"""Commits a patch to a new branch, and says what became of the user's uncommitted work."""

from collections.abc import Callable, Collection
from functools import cache

from resolve.core.delivery import FindImports, NewCommit
from resolve.core.files import Files
from resolve.core.ports import BranchStart, CheckpointReader, UserRepository
from resolve.core.text import join_names
from resolve.languages.registry import syntax_of

_MAX_NAMED_FILES = 50


def commit_to_branch(
    user_repository: UserRepository,
    checkpoints: CheckpointReader,
    branch: str,
    start: BranchStart,
    head: str,
    message: str,
    is_own: bool = True,
) -> list[str]:
    """Commits the patch to a new branch, and returns the warnings for the user, whose run it is if it `is_own`."""
    made = user_repository.commit(branch, start, head, message, import_finder(checkpoints, head))
    return warnings_about(made, is_own)


def import_finder(checkpoints: CheckpointReader, head: str) -> FindImports:
    files = Files(checkpoints, head)
    reader_for = cache(lambda syntax: syntax(files))

    def find_imports(path: str, read: Callable[[], bytes], candidates: Collection[str]) -> list[str]:
        """Returns those of the candidates that the file imports."""
        syntax = syntax_of(path)
        same_language = [other for other in candidates if syntax_of(other) is syntax]
        if not syntax or not same_language:
            return []
        reader = reader_for(syntax)
        imported = reader.imports(path, read().decode("utf-8-sig", "replace"))
        implied = reader.implied_files(imported)
        return [other for other in same_language if reader.module_of(other) in imported or other in implied]

    return find_imports


def unsaved_work(paths: Collection[str], is_own: bool) -> str:
    """Names files that a run was given and that its commit lacks. In a teammate's run, they are not the user's."""
    named = join_names(list(paths), _MAX_NAMED_FILES)
    return f"your uncommitted work in {named}" if is_own else f"unpushed work by the run's author in {named}"


def warnings_about(work: NewCommit, is_own: bool = True) -> list[str]:
    warnings = []
    if work.included:
        warnings.append(
            f"The patch depends on {unsaved_work(work.included, is_own)}. The branch has it in its own commit."
        )
    if work.left_out:
        remedy = "commit that too" if is_own else "ask them to push it"
        warnings.append(
            f"The checks also saw {unsaved_work(work.left_out, is_own)}, which is not on the branch. If the patch "
            f"needs any of it, {remedy}. To check the branch, run `resolve verify --base HEAD~` in a clean checkout."
        )
    return warnings
