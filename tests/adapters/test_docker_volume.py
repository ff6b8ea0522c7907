"""Workspaces in volumes, and the ways to engines that need them, against the real engine."""

import os
import shlex
import stat
import subprocess

import pytest

from resolve.adapters.docker import engine
from resolve.adapters.docker.volume import write_copy
from resolve.core.errors import SandboxError, SandboxLostError, StorageError
from resolve.core.sizes import MAX_FILE_BYTES
from tests.support.engines import behind_tls, certify, use_context, volume_sandboxes
from tests.support.files import write
from tests.support.sandbox import ODD_NAMES, Box, built, docker_sandboxes

FILES = {"kept.txt": "kept\n", "node_modules/tracked.js": "old\n", ".git/HEAD": "base\n", "naïve\nname": "odd\n"}


def in_volume(image, folder, writable=True):
    write(folder, FILES)
    return Box(volume_sandboxes(), image, folder, writable)


@pytest.fixture(scope="module", params=["image", "busybox_image"])
def volume(request, tmp_path_factory):
    with in_volume(request.getfixturevalue(request.param), tmp_path_factory.mktemp("volume")) as box:
        yield box


def after(box, script, **options):
    """What is in the host's `work` folder once the script has run in the sandbox's."""
    box.says(f"set -e; mkdir -p work; cd work; {script}")
    box.wait(box.sandbox.write_back(**options))
    work = box.folder / "work"
    return {
        str(path.relative_to(work)): f"-> {os.readlink(path)}" if path.is_symlink() else path.read_text()
        for path in work.rglob("*")
        if path.is_symlink() or path.is_file()
    }


@pytest.fixture
def box(volume):
    assert after(volume, "cd ..; chmod -R u+w work; rm -rf work") == {}
    return volume


def test_the_folder_goes_in_whole_and_belongs_to_the_sandboxs_user(box):
    assert box.says("cat kept.txt .git/HEAD na*; find . ! -user $(id -u)") == "kept\nbase\nodd\n"
    assert box.says("id -u") != "0\n"


def test_names_modes_and_links_come_back_and_belong_to_the_caller(box):
    names = [*ODD_NAMES, "\nnew", "n\n\nn", "cr\r", "not-utf8-\udcff"]
    script = "".join(f"mkdir ./{name}; echo x >./{name}/{name}; " for name in map(shlex.quote, names))
    found = after(box, script + ": >empty; echo x >run; chmod 4755 run; ln -s 'to\nnowhere\n' link; mkfifo pipe")
    assert (box.folder / "work/pipe").is_fifo()
    odd = {f"{name}/{name}": "x\n" for name in names}
    assert found == odd | {"empty": "", "run": "x\n", "link": "-> to\nnowhere\n"}
    made = (box.folder / "work/run").stat()
    assert (stat.S_IMODE(made.st_mode), made.st_uid) == (0o755, os.getuid())
    after(box, "chmod 644 run")
    assert stat.S_IMODE((box.folder / "work/run").stat().st_mode) == 0o644


@pytest.mark.parametrize(
    "change",
    [
        "echo 2 >a/f; touch -r b/f a/f",
        "cp -p b/f a/f",
        "mv b/f a/f",
        "rm -r a; mv b a",
        "ln a/f /workspace/.git/alias; echo 2 >/workspace/.git/alias; touch -r b/f a/f; rm /workspace/.git/alias",
        "echo 2 >a/f; chmod 0 a/f a",
        "echo 2 >a/f; sed -i 1d /run/resolve/volume.old",
    ],
)
def test_a_change_that_keeps_size_and_time_is_seen(box, change):
    assert after(box, "mkdir a b; echo 1 >a/f; echo 2 >b/f; touch -r b/f a/f; sleep 0.05")["a/f"] == "1\n"
    assert after(box, change)["a/f"] == "2\n"


def test_what_changes_its_kind_is_replaced_and_no_link_is_followed(box, tmp_path):
    write(tmp_path, {"file": "mine"})
    links = after(box, f"ln -s {tmp_path} a; ln -s {tmp_path}/file b; mkdir -p c/d; touch c/d/e f gone")
    assert links["a"] == f"-> {tmp_path}"
    script = f"rm -r a b c f gone; mkdir a f; echo 1 >a/file; echo 2 >b; ln -s {tmp_path} c; echo 3 >f/g"
    assert after(box, script) == {"a/file": "1\n", "b": "2\n", "c": f"-> {tmp_path}", "f/g": "3\n"}
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("file", "mine")]


def test_only_what_changed_is_copied(box):
    after(box, "for name in $(seq 1500); do echo $name >$name; done; sleep 0.05")
    (box.folder / "work/1").write_text("not copied again")
    found = after(box, "echo new >2")
    assert (len(found), found["1"], found["2"], found["1500"]) == (1500, "not copied again", "new\n", "1500\n")


def test_new_caches_stay_behind_for_as_long_as_they_are_caches(box):
    fill = "for name in $(seq 120); do : >'t[1]'/$name; : >node_modules/$name; done"
    script = f"mkdir 't[1]' node_modules .git; {fill}; touch 't[1]/CACHEDIR.TAG' .git/HEAD"
    assert after(box, script + "; echo new >../node_modules/tracked.js") == {"t[1]/CACHEDIR.TAG": ""}
    assert (box.folder / "work/node_modules").is_dir()
    assert box.get("node_modules/tracked.js") == b"new\n"
    assert after(box, "true") == {"t[1]/CACHEDIR.TAG": ""}
    assert len(after(box, "rm t*/CACHEDIR.TAG")) == 120
    assert len(after(box, "true", caches=True)) == 240


def test_what_is_too_large_or_too_deep_is_not_carried(box):
    deep = f"for level in $(seq 12); do mkdir {'d' * 200}; cd d*; done; touch deep"
    box.says(f"mkdir work; cd work; truncate -s 100G huge; echo x >small; {deep}")
    box.wait(box.sandbox.write_back())
    huge = (box.folder / "work/huge").stat()
    assert (huge.st_size, huge.st_blocks, box.get("work/small")) == (MAX_FILE_BYTES + 1, 0, b"x\n")
    assert not list(box.folder.rglob("deep"))


def test_files_that_come_and_go_in_the_background_spoil_nothing(box):
    box.says("cd /workspace; mkdir -p work; (while :; do echo x >work/t; rm work/t; done) & echo $! >/tmp/churn")
    try:
        for number in range(10):
            assert after(box, f"echo {number} >steady")["steady"] == f"{number}\n"
    finally:
        box.says("kill $(cat /tmp/churn)")


@pytest.mark.parametrize("path", [b"../out", b"/out", b"a/../../out", b"link/out", b".", b"a\0"])
def test_the_host_writes_nothing_outside_whatever_it_is_told(tmp_path, path):
    (tmp_path / "root/a").mkdir(parents=True)
    (tmp_path / "root/link").symlink_to(tmp_path)
    with pytest.raises(StorageError):
        write_copy(tmp_path / "root", path.replace(b"/out", bytes(tmp_path / "out"), path == b"/out"), 0o100644, b"x")
    assert os.listdir(tmp_path) == ["root"]


def volumes_of(box):
    [container] = box.sandboxes.sweep(lambda _: False, dry_run=True)
    return [mount["Name"] for mount in box.sandboxes.api.inspect_container(container)["Mounts"]]


def test_a_read_only_volume_stays_so_and_goes_with_its_container(busybox_image, tmp_path):
    with in_volume(busybox_image, tmp_path, writable=False) as box:
        tries = "chmod 777 . kept.txt; echo x >kept.txt; touch new .git/new; rm -f kept.txt; mv .git moved"
        assert box.says(f"({tries}) 2>/dev/null; cat kept.txt .git/*; ls -d [kmn]*t") == "kept\nbase\nkept.txt\n"
        assert box.says("find . -user $(id -u)") == ""
        box.wait(box.sandbox.write_back())
        [name] = volumes_of(box)
        labels = box.sandboxes.api.inspect_volume(name)["Labels"]
    api = box.sandboxes.api
    assert not api.volumes({"name": name})["Volumes"]

    stray = api.create_volume(labels=labels)["Name"]
    assert box.sandboxes.sweep(lambda run_id: run_id == "run") == []
    assert box.sandboxes.sweep(lambda _: False, dry_run=True) == box.sandboxes.sweep(lambda _: False) == [stray[:12]]
    assert not api.volumes({"name": stray})["Volumes"]


def test_the_volume_of_a_container_that_was_removed_from_outside_goes_too(busybox_image, tmp_path):
    with in_volume(busybox_image, tmp_path) as box:
        [container] = box.sandboxes.sweep(lambda _: False, dry_run=True)
        subprocess.run(["docker", "rm", "--force", container], capture_output=True)
        with pytest.raises(SandboxLostError):
            box.wait(box.sandbox.write_back())
    assert box.sandboxes.sweep(lambda _: False, dry_run=True) == []


def test_a_sandbox_that_cannot_be_listed_is_lost_and_nothing_is_deleted(busybox_image, tmp_path):
    with in_volume(busybox_image, tmp_path) as box:
        box.says("rm kept.txt /run/resolve/volume.raw; mkdir /run/resolve/volume.raw")
        with pytest.raises(SandboxLostError):
            box.wait(box.sandbox.write_back())
    assert box.get("kept.txt") == b"kept\n"


@pytest.mark.thorough
def test_an_image_that_lacks_a_program_is_refused_at_the_start(image, tmp_path):
    with built(tmp_path / "image", image, "COPY Dockerfile /usr/bin/stat") as lacking:
        box = in_volume(lacking, tmp_path / "workspace")
        with pytest.raises(SandboxError, match="cannot work in a volume"), box:
            pass
        assert box.sandboxes.sweep(lambda _: False, dry_run=True) == []


def round_trip(image, folder):
    write(folder, {"in": "x" * 3_000_000})
    with Box(docker_sandboxes(), image, folder) as box:
        assert box.sandboxes.why_volumes
        assert box.run("cat in - >out", stdin=b"y" * 3_000_000).exit_code == 0
        box.wait(box.sandbox.write_back())
    assert box.get("out") == b"x" * 3_000_000 + b"y" * 3_000_000
    box.sandboxes.api.close()


def test_an_engine_behind_tls(busybox_image, tmp_path, monkeypatch):
    ours, others = certify(tmp_path / "ours"), certify(tmp_path / "others")
    with behind_tls(ours) as address:
        use_context(tmp_path / "config", monkeypatch, address, ours)
        round_trip(busybox_image, tmp_path / "workspace")

        for name, value in {"DOCKER_HOST": address, "DOCKER_TLS_VERIFY": "1", "DOCKER_CERT_PATH": ours}.items():
            monkeypatch.setenv(name, str(value))
        engine.connect().close()
        monkeypatch.setenv("DOCKER_CERT_PATH", str(others))
        with pytest.raises(SandboxError, match=f"{address}.*certificate verify failed"):
            engine.connect()
        (others / "key.pem").unlink()
        with pytest.raises(SandboxError, match="Cannot use the certificates in"):
            engine.connect()


def test_an_engine_behind_ssh(busybox_image, tmp_path, monkeypatch):
    """This `ssh` runs the remote command here."""
    local = engine.endpoint()
    script = f'echo "$*" >{tmp_path}/asked; while [ "$1" != -- ]; do shift; done; shift 2; eval "exec $*"'
    write(tmp_path, {"bin/ssh": f"#!/bin/sh\nunset DOCKER_HOST; {script}\n"})
    (tmp_path / "bin/ssh").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    monkeypatch.setenv("DOCKER_HOST", f"ssh://me@127.0.0.1:2222{local.removeprefix('unix://')}")
    round_trip(busybox_image, tmp_path / "workspace")
    asked = (tmp_path / "asked").read_text()
    assert asked.endswith(f"-l me -p 2222 -- 127.0.0.1 docker --host {local} system dial-stdio\n")

    write(tmp_path, {"bin/ssh": "#!/bin/sh\necho 'Host key verification failed.' >&2; exit 255\n"})
    with pytest.raises(SandboxError, match=r"ssh://me@127.*Host key verification failed"):
        engine.connect()
