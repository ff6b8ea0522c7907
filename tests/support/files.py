"""Makes and inspects folders and git repositories."""

import os
import stat
import subprocess
from pathlib import Path

GIT_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{who}_NAME": "test" for who in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{who}_EMAIL": "test@example.invalid" for who in ("AUTHOR", "COMMITTER")},
}


def git(folder, *arguments, stdin=None):
    done = subprocess.run(
        ["git", *map(str, arguments)], cwd=folder, env=os.environ | GIT_ENVIRONMENT, input=stdin, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    return os.fsdecode(done.stdout)


def write(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def commit(folder, files):
    Path(folder).mkdir(parents=True, exist_ok=True)
    write(folder, files)
    git(folder, "init", "--quiet", "--initial-branch=main")
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--allow-empty", "--message=start")


def contents(folder, with_git=False):
    """Each file's bytes and whether it is executable, or a link's target."""
    found = {}
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if with_git or name != ".git"]
        for path in (Path(parent, name) for name in folders + files if with_git or name != ".git"):
            if path.is_symlink():
                found[str(path.relative_to(folder))] = os.readlink(path)
            elif path.is_file():
                found[str(path.relative_to(folder))] = path.read_bytes(), bool(path.stat().st_mode & stat.S_IXUSR)
    return found


def state_of(folder):
    """Every file, link and folder but git's own, each with its mode and what `contents` gives."""
    files = contents(folder)
    paths = (path for path in Path(folder).rglob("*") if ".git" not in path.relative_to(folder).parts)
    names = {str(path.relative_to(folder)): path.lstat().st_mode for path in paths}
    return {name: (mode, files.get(name)) for name, mode in names.items()}
