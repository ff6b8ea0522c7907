"""Trees of files that need no git."""

from types import SimpleNamespace

from resolve.core.files import Files


def files_of(texts):
    checkpoints = SimpleNamespace(
        paths=lambda _: texts,
        read=lambda _, path: texts[path].encode(),
        files_mentioning=lambda _, word: [path for path in texts if word in texts[path]],
    )
    return Files(checkpoints, "")
