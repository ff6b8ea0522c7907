"""Trees of files that need no git."""

from types import SimpleNamespace

from resolve.core.files import Files


def files_of(texts):
    return Files(SimpleNamespace(paths=lambda _: texts, read=lambda _, path: texts[path].encode()), "")
