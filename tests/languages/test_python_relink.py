"""The script that points an installed copy of the project at the workspace."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import resolve.languages.python.install
from tests.support.files import write

RELINK = Path(resolve.languages.python.install.__file__).with_name("relink.py")
USER_SITE = "lib/python{}.{}/site-packages".format(*sys.version_info)


def relink(root, files, editable):
    """Installs `files` as `pip install --user` would, and gives the compiled modules that are reported."""
    record = "".join(f"{path},,\n" for path in files)
    origin = json.dumps({"url": (root / "workspace").as_uri(), "dir_info": {"editable": editable}})
    metadata = {"METADATA": "Name: app\n", "RECORD": record, "direct_url.json": origin}
    write(root / "user" / USER_SITE, {f"app-1.dist-info/{name}": text for name, text in metadata.items()} | files)
    command = [sys.executable, "-I", "-S", RELINK, "app", root / "workspace", root / "libraries"]
    subprocess.run(command, env={"PYTHONUSERBASE": root / "user"}, check=True)
    return (root / "libraries").read_text().split("\0")[:-1]


def test_a_copy_in_the_users_folder_is_linked(tmp_path):
    write(tmp_path / "workspace", {"src/app/__init__.py": "new"})
    assert relink(tmp_path, {"app/__init__.py": "old", "app/_fast.so": ""}, editable=False) == []
    assert (tmp_path / "user" / USER_SITE / "app/__init__.py").read_text() == "new"
    assert (tmp_path / "workspace/src/app/_fast.so").exists()


@pytest.mark.parametrize("editable", [True, False])
def test_a_compiled_module_that_stays_outside_the_workspace_is_reported(tmp_path, editable):
    write(tmp_path / "workspace", {"fast.c": ""})
    assert relink(tmp_path, {"fast.so": ""}, editable) == [str(tmp_path / "user" / USER_SITE / "fast.so")]


@pytest.mark.parametrize(
    ("own", "installed", "body"),
    [("python", sys.executable, "import sys; print('old', sys.argv[1])\n"), ("/bin/sh", "/bin/sh", 'echo old "$1"\n')],
)
def test_an_installed_script_runs_the_workspaces(tmp_path, own, installed, body):
    write(tmp_path / "workspace", {"scripts/tool": f"#!{own}\n{body}"})
    relink(tmp_path, {"../../../bin/tool": f"#!{installed}\n{body}"}, editable=True)
    write(tmp_path / "workspace", {"scripts/tool": f"#!{own}\n{body.replace('old', 'new')}"})
    assert subprocess.check_output([tmp_path / "user/bin/tool", "a b"], text=True) == "new a b\n"
