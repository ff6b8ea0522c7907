"""Working trees as git's settings and attributes leave them on developers' machines. Git calls each one clean."""

import unicodedata

from tests.support.files import commit, git, write

NAME = "Docs/guide.txt"
TEXT = "line 1\nline 2\nline 3\n$Id$\n"
CRLF_TEXT = TEXT.replace("\n", "\r\n")


def as_on(machine, repo, files=None):
    """Commit `files` and two others, and make the tree look as on that machine. Returns the file that it affects."""
    commit(repo, {NAME: TEXT, "other.txt": "other\n", **(files or {})})
    return MACHINES[machine](repo) or repo / NAME


def converted(attributes="", on_disk=None, **settings):
    """The file is checked out again under these settings, or else an editor saves it as `on_disk`."""

    def prepare(repo):
        for name, value in settings.items():
            git(repo, "config", f"core.{name}", value)
        write(repo, {".git/info/attributes": f"{NAME} {attributes}\n"})
        (repo / NAME).unlink()
        git(repo, "checkout", "--", NAME)
        if on_disk:
            write(repo, {NAME: on_disk})

    return prepare


def filtered(repo):
    """Like Git LFS, it commits something other than what lies on disk, and is required."""
    for name, value in {"clean": "base64", "smudge": "base64 -d", "required": "true"}.items():
        git(repo, "config", f"filter.store.{name}", value)
    write(repo, {".gitattributes": f"{NAME} filter=store\n"})
    git(repo, "add", "--renormalize", ".")
    commit(repo, {})


def without_modes(repo):
    git(repo, "config", "core.fileMode", "false")
    for name in git(repo, "ls-files").split():
        (repo / name).chmod(0o777)


def without_links(repo):
    (repo / "link").symlink_to("other.txt")
    commit(repo, {})
    git(repo, "config", "core.symlinks", "false")
    (repo / "link").unlink()
    git(repo, "checkout", "--", "link")


def in_another_case(repo):
    git(repo, "config", "core.ignorecase", "true")
    (repo / "Docs").rename(repo / "docs")
    return (repo / "docs/guide.txt").rename(repo / "docs/GUIDE.txt")


def decomposed(repo):
    git(repo, "mv", "Docs", "café")
    commit(repo, {})
    git(repo, "config", "core.precomposeUnicode", "true")
    return (repo / "café").rename(repo / unicodedata.normalize("NFD", "café")) / "guide.txt"


def sparse(repo):
    commit(repo, {"elsewhere/file.txt": "hidden\n"})
    git(repo, "sparse-checkout", "set", "--sparse-index", "Docs", "tests")


def flagged(flag):
    def prepare(repo):
        git(repo, "update-index", flag, NAME)

    return prepare


MACHINES = {
    "autocrlf": converted(autocrlf="true"),
    "autocrlf-input-saved-as-crlf": converted(autocrlf="input", on_disk=CRLF_TEXT),
    "autocrlf-saved-as-lf": converted(autocrlf="true", on_disk=TEXT),
    "text-auto-saved-as-crlf": converted("text=auto", on_disk=CRLF_TEXT),
    "eol": converted("text eol=crlf"),
    "ident": converted("ident"),
    "working-tree-encoding": converted("working-tree-encoding=UTF-16LE"),
    "filter": filtered,
    "fileMode": without_modes,
    "symlinks": without_links,
    "ignorecase": in_another_case,
    "precomposeUnicode": decomposed,
    "sparse": sparse,
    "skip-worktree": flagged("--skip-worktree"),
    "assume-unchanged": flagged("--assume-unchanged"),
}
