"""An ordinary user owns all that a run leaves on the host, however the workspace is mounted."""

import os
import subprocess
import tempfile
from pathlib import Path

import pytest

from resolve.adapters.docker import engine
from tests.support.model import FINISH, Script, call, sh
from tests.support.user import MEND, QUICK, User


@pytest.fixture
def user(image):
    """Not in `tmp_path`, which only its owner can reach."""
    with tempfile.TemporaryDirectory() as root:
        yield User(Path(root))


def as_ordinary_user(user):
    """Root becomes 1234, who may read anywhere, since the interpreter can lie in root's home. Gives the id."""
    if os.getuid():
        return os.getuid(), []
    subprocess.run(["chown", "-R", "1234:1234", user.root], check=True)
    engines_group = os.stat(engine.endpoint().removeprefix("unix://")).st_gid
    reading = ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
    return 1234, ["setpriv", "--reuid=1234", "--regid=1234", f"--groups={engines_group}", *reading]


@pytest.mark.parametrize("mount", ["bind", "volume"])
def test_every_tool_is_one_user_and_the_caller_can_delete_what_is_left(user, mount):
    user.commit()
    uid, become = as_ordinary_user(user)
    user.program = [*become, *user.program]
    user.variables = {"RESOLVE_MOUNT": mount, "HOME": str(user.root)}
    steps = [call("write_file", path="d/a.sh", content="echo ran\n"), sh("chmod +x d/a.sh && d/a.sh"), MEND]
    script = Script(solver=[*steps, sh("touch lost; kill -9 -1; sleep 5"), sh("d/a.sh; git status -s"), FINISH])
    done = user.run(script, *QUICK, "--check", "d/a.sh | grep -q ran")
    assert done.ending == (0, "pass"), done.stderr
    assert script.told("solver", 1) == "ran"
    assert script.told("solver", 4) == "ran\n M shapes.py\n?? d/"
    with open(done.json["patch"]) as patch:
        assert "new file mode 100755" in patch.read()
    assert {path.lstat().st_uid for path in user.home.rglob("*")} == {uid}
    subprocess.run([*become, "rm", "-r", "-f", user.home], check=True)
    listing = ["docker", "volume", "ls", "--quiet", "--filter", f"label=resolve.run={done.json['run_id']}"]
    assert not subprocess.check_output(listing)
