"""Commits a patch to a new branch, and says what became of the user's uncommitted work."""

from collections.abc import Callable, Collection
from functools import cache

from resolve.core.events import Prepared
from resolve.core.files import Files
from resolve.core.ports import Checkpoints, UserRepository
from resolve.core.text import join_names

_MAX_NAMED_FILES = 50


def commit_to_branch(
    user_repository: UserRepository, checkpoints: Checkpoints, branch: str, start: Prepared, head: str, message: str
) -> list[str]:
    """Returns the warnings for the user."""
    from resolve.changes.languages import language_of
    from resolve.changes.languages.language import folders_above

    files = Files(checkpoints, head)
    reader_for = cache(lambda language: language(files))

    def find_imports(path: str, read: Callable[[], bytes], candidates: Collection[str]) -> list[str]:
        language = language_of(path)
        if not language or not (others := [other for other in candidates if language_of(other) is language]):
            return []
        reader = reader_for(language)
        imported = reader.imports(path, read().decode("utf-8-sig", "replace"))
        packages = {f"{folder}/__init__.py" for unit in imported for folder in folders_above(unit)}
        return [other for other in others if reader.unit(other) in imported or other in packages]

    work = user_repository.commit(branch, start, head, message, find_imports)
    warnings = []
    if work.included:
        named = join_names(list(work.included), _MAX_NAMED_FILES)
        warnings.append(f"The patch depends on your uncommitted work in {named}. The branch has it in its own commit.")
    if work.left_out:
        named = join_names(list(work.left_out), _MAX_NAMED_FILES)
        warnings.append(
            f"The checks also saw your uncommitted work in {named}, which is not on the branch. If the patch needs "
            "any of it, commit that too. To check the branch, run `resolve verify --base HEAD~` in a clean checkout."
        )
    return warnings
