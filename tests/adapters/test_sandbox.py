"""What every sandbox must do, then what is asked of Docker's alone."""

import asyncio
import os
import random
import signal
import socket

import pytest

from resolve.adapters.docker.sandboxes import DockerSandboxes
from resolve.core.command_output import Output
from resolve.core.config_tables import Limits
from resolve.core.errors import SandboxError, SandboxLostError
from tests.support.files import write
from tests.support.sandbox import Box, built, docker_sandboxes, lifeline

# Each of these leaves a process that has written its id to the file `pid`.
SLEEPER = "sh -c 'echo $$ >pid; exec sleep 600'"
CHILDREN = {
    "background": f"{SLEEPER} &",
    "orphan": f"({SLEEPER} &)",
    "session": f"setsid {SLEEPER} &",
    "daemon": f"(setsid env -i {SLEEPER} >/dev/null 2>&1 &)",
    "group": f"timeout 600 {SLEEPER} &",
    "deaf": f"(trap '' TERM INT HUP; exec {SLEEPER}) &",
}


def until(condition):
    return f"until {condition}; do sleep 0.01; done"


def children(folder):
    """Starts a child of each kind, and waits until all are up."""
    starts = [f"mkdir -p {folder}/{kind}; cd {folder}/{kind}\n{start}\ncd ../.." for kind, start in CHILDREN.items()]
    return "\n".join([*starts, *(until(f"[ -s {folder}/{kind}/pid ]") for kind in CHILDREN)])


def status(box):
    return dict(line.partition(":\t")[::2] for line in box.says("cat /proc/self/status").splitlines())


def test_output_and_exit_code(box):
    assert box.run("echo out; echo err >&2; printf end; exit 3") == Output(3, b"out\nerr\nend")
    assert box.says("echo a >/dev/stdout; echo b >/dev/stderr") == "a\nb\n"


def test_each_script_starts_afresh(box):
    box.says("cd /tmp; export LEFT=over; umask 077; set -e")
    assert box.says('false; echo "$PWD" "$LEFT" $# $(umask)') == "/workspace  0 0022\n"


@pytest.mark.parametrize(
    ("script", "exit_code"),
    [
        ("", 0),
        ("# nothing", 0),
        ("exit 255", 255),
        ("exec sh -c 'exit 7'", 7),
        ("exec >&- 2>&- <&-; exit 4", 4),
        ("exec 3>/dev/null 4>/dev/null", 0),
        ("set -e; false; exit 0", 1),
        ("if then", 2),
        ("echo 'open", 2),
        ("cat <<END\nnever closed", 0),
        ("no-such-program", 127),
        ("kill 0", 143),
        ("kill -9 0", 137),
        ("kill -9 $$", 137),
        ("kill $PPID", 0),
        ("rm -rf /tmp/* /tmp/.[!.]*", 0),
        ("wait", 0),
    ],
)
def test_the_sandbox_outlives_a_script(box, script, exit_code):
    assert box.run(script).exit_code == exit_code
    assert box.run("echo next") == Output(0, b"next\n")


@pytest.mark.parametrize("name", ["python", "python3", "cat", "sh", "bash"])
def test_the_sandbox_outlives_killing_programs_by_name(box, name):
    """What `pkill` does, which not every image has."""
    script = f'for p in /proc/[0-9]*; do read -r name <$p/comm; [ "$name" != {name} ] || kill ${{p##*/}}; done'
    assert box.run(script, timeout=3).exit_code is not None
    assert box.run("echo next") == Output(0, b"next\n")


def test_it_is_hardened(box):
    found = status(box)
    assert "0" not in found["Uid"].split()
    assert {int(found[name], 16) for name in ("CapPrm", "CapEff", "CapBnd")} == {0}
    assert (found["NoNewPrivs"], found["Seccomp"]) == ("1", "2")
    mounts = {line.split()[1]: line.split()[3].split(",") for line in box.says("cat /proc/mounts").splitlines()}
    assert "ro" in mounts["/"]
    assert {"rw", "nosuid", "nodev"} <= set(mounts["/tmp"])


def test_only_the_workspace_and_scratch_folders_can_be_written(new_box):
    script = (
        "for dir in / /usr /bin /etc /var /var/tmp /tmp /workspace; do touch $dir/new 2>/dev/null && echo $dir; done; :"
    )
    for writable, expected in [(True, ["/var/tmp", "/tmp", "/workspace"]), (False, ["/var/tmp", "/tmp"])]:
        with new_box(writable) as box:
            assert box.says(script).split() == expected


def test_the_hosts_files_and_processes_are_out_of_sight(box, tmp_path):
    for path in (tmp_path, box.folder, __file__):
        assert box.run(f"[ -e '{path}' ]").exit_code == 1
    assert box.says("readlink /proc/self/ns/pid").strip() != os.readlink("/proc/self/ns/pid")


def test_tmp_is_a_home_that_can_hold_programs(box):
    assert box.says("echo 'echo ran' >~/program; chmod +x ~/program; /tmp/program") == "ran\n"


def test_the_user_has_a_name_and_a_home(box):
    assert box.says('echo "$(id -un) $(id -gn) $USER" ~sandbox') == "sandbox sandbox sandbox /tmp\n"


def test_any_user_of_the_host_has_a_name(busybox_image, tmp_path):
    class OfAnotherUser(DockerSandboxes):
        owner = (54321, 4321)

    sandboxes = OfAnotherUser(docker_sandboxes().home, tmp_path, Limits())
    (tmp_path / "copy").mkdir()
    with Box(sandboxes, busybox_image, tmp_path / "copy") as box:
        assert box.says("id -u; id -un; id -gn; id -u root").split() == ["54321", "sandbox", "sandbox", "0"]
        assert os.listdir(tmp_path) == ["copy"]


def test_shared_memory_is_half_of_the_memory(new_box):
    with new_box(memory_mb=300) as box:
        assert int(box.says("df -k /dev/shm").splitlines()[1].split()[1]) == 150 << 10


def test_host_names_lead_to_the_loopback(new_box):
    plain = new_box()
    with Box(plain.sandboxes, plain.image, plain.folder, hosts={"db": "127.0.0.1", "my_queue": "127.0.0.2"}) as box:
        lines = [line.split()[:2] for line in box.says("cat /etc/hosts").splitlines()]
    for expected in (["127.0.0.1", "localhost"], ["127.0.0.1", "db"], ["127.0.0.2", "my_queue"]):
        assert expected in lines


def test_there_is_no_network(box):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        connect = f'if [ "$BASH" ]; then : </dev/tcp/127.0.0.1/{port}; else nc 127.0.0.1 {port}; fi'
        assert "Connection refused" in box.run(connect).text()
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert box.says("cat /proc/net/route").splitlines()[1:] == []


def test_the_hosts_environment_stays_out(new_box, monkeypatch):
    for name in ("OPENAI_API_KEY", "FTP_PROXY", "SOME_SETTING"):
        monkeypatch.setenv(name, "from-the-host")
    with new_box() as box:
        assert "from-the-host" not in box.says("env; cat /proc/1/environ")


def test_no_signal_is_ignored_or_blocked(new_box, request):
    earlier = signal.signal(signal.SIGHUP, signal.SIG_IGN)  # as under `nohup`
    request.addfinalizer(lambda: signal.signal(signal.SIGHUP, earlier))
    with new_box() as box:
        found = status(box)
        assert box.run("sh -c 'kill -INT $$; echo survived'") == Output(130, b"")
    ordinary = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGPIPE, signal.SIGTERM)
    masks = int(found["SigIgn"], 16) | int(found["SigBlk"], 16)
    assert [number for number in ordinary if masks >> (number - 1) & 1] == []


def test_a_shell_that_was_started_ahead_is_like_any_other(new_box):
    look = """grep -E '^Sig(Ign|Blk)' /proc/self/status; ls /proc/self/fd; env | sort; pwd; cat; echo "$#"
        set -- $(cat /proc/$$/stat); echo "leads its session: $(($1 == $6))"
        [ "${SECONDS:-0}" -lt 2 ]; exit $((7 + $?))"""
    with new_box() as box:
        first = box.run(look, stdin=b"given")
        box.run("sleep 2", quick=True)
        assert (first.exit_code, box.run(look, stdin=b"given")) == (7, first)
        assert box.run("sleep 600", timeout=0.1) == Output(None, b"")
        assert box.run("echo once; kill -9 $$") == Output(137, b"once\n")
        is_waiting = """[ "$(tail -c 5 $proc/cmdline | tr -d '\\0')" = wait ]"""
        box.run(f"sleep 0.2; for proc in /proc/[0-9]*; do {is_waiting} && kill -9 ${{proc#/proc/}}; done", quick=True)
        assert [box.run(look, stdin=b"given") for _ in range(2)] == [first] * 2


def test_there_is_no_terminal_and_stdin_is_at_its_end(box):
    assert box.says("for fd in 0 1 2; do [ -t $fd ] && echo $fd; done; cat; read x || echo end") == "end\n"


@pytest.mark.parametrize(
    "payload",
    [bytes(range(256)), b"\n", b"stop\ndone\nrun mark 0 false\n", random.Random(0).randbytes(8 << 20)],
    ids=["every byte", "line feed", "requests", "megabytes"],
)
def test_stdin_arrives_whole(box, payload):
    output = box.run("cat", stdin=payload, keep=2 * len(payload))
    assert (output.exit_code, output.data == payload) == (0, True)
    assert box.run("true", stdin=payload) == Output(0, b"")
    assert box.says("cat") == ""


@pytest.mark.parametrize(
    "text",
    [bytes(range(1, 256)), b"  \\c \\0101 \\n %s %b \\", b"\\1 \x017 \t", "é日🙂".encode(), b"long " * 30_000],
    ids=["every byte", "escapes", "digits", "utf-8", "over 128 KB"],
)
def test_a_script_arrives_whole(box, text):
    quoted = os.fsdecode(text).replace("'", "'\\''")
    assert box.run(f"  printf %s '{quoted}'  ", keep=1 << 20).data == text


def test_a_flood_keeps_its_head_its_tail_and_its_exit_code(box):
    output = box.run("printf head; dd if=/dev/zero bs=1000000 count=50 2>/dev/null; printf tail; exit 5", keep=8)
    assert output == Output(5, b"head", b"tail", 50_000_000)


def test_an_endless_flood_times_out(box):
    output = box.run("yes", timeout=0.2, keep=8)
    assert (output.exit_code, len(output.data)) == (None, 8)
    assert box.says("echo next") == "next\n"


def test_a_child_that_prints_later_lives_on_unheard(box):
    assert box.says(f"({until('[ -e go ]')}; echo late; echo late >&2; touch printed) & echo ok") == "ok\n"
    assert box.says(f"touch go; {until('[ -e printed ]')}; echo next") == "next\n"


@pytest.mark.parametrize("flood", ["yes", "cat /dev/zero"])
def test_a_child_that_floods_is_unheard(box, flood):
    assert box.run(f"{flood} & echo $! >pid; exit 3").exit_code == 3
    assert [box.says(f"echo {number}") for number in range(5)] == [f"{number}\n" for number in range(5)]
    box.says("kill $(cat pid)")


def test_a_childs_later_output_is_not_held_in_memory(new_box):
    flood = "printf %50000s x >line; for n in $(seq 100); do cat $(yes line | head -n 20); done"
    with new_box(memory_mb=64) as box:
        box.says(f"({until('[ -e go ]')}; {flood} && touch printed) &")
        assert box.run(f"touch go; {until('[ -e printed ]')}", timeout=20).exit_code == 0


def test_a_timeout_kills_all_that_the_script_started_and_nothing_else(box):
    assert box.says(f"{children('earlier')}; echo ok") == "ok\n"
    box.says(f"({until('[ -e go ]')}; mkdir earlier/late; cd earlier/late; ({SLEEPER} &)) &")
    script = f"touch go\n{children('doomed')}\n{until('[ -s earlier/late/pid ]')}; echo partial; sleep 600"
    assert box.run(script, timeout=1.5) == Output(None, b"partial\n")
    for kind in CHILDREN:
        assert box.run(until(f"[ ! -e /proc/$(cat doomed/{kind}/pid) ]"), timeout=2).exit_code == 0, kind
    for kind in [*CHILDREN, "late"]:
        assert box.says(f"pid=$(cat earlier/{kind}/pid); grep -c sleeping /proc/$pid/status; kill -9 $pid") == "1\n"


@pytest.mark.parametrize("script", ["sleep 600", "kill -STOP $$", "while :; do :; done", "exec sleep 600 >&- 2>&-"])
@pytest.mark.parametrize("timeout", [1e-6, 0.1])
def test_whatever_a_script_does_it_times_out(box, script, timeout):
    assert box.run(script, timeout) == Output(None, b"")
    assert box.says("echo next") == "next\n"


def test_scripts_that_are_sent_together_each_get_their_own_reply(box):
    async def together():
        return await asyncio.gather(*(box.sandbox.run(f"echo {number}", 5) for number in range(5)))

    assert box.wait(together()) == [Output(0, b"%d\n" % number) for number in range(5)]


def test_a_cancelled_script_takes_the_sandbox_with_it(new_box):
    async def cancel(box):
        running = asyncio.create_task(box.sandbox.run("touch begun; sleep 600", 600))
        while not (box.folder / "begun").exists():
            await asyncio.sleep(0.01)
        running.cancel()
        await asyncio.wait([running])

    with new_box() as box:
        box.wait(cancel(box))
        with pytest.raises(SandboxLostError) as lost:
            box.run("true", timeout=1)
        assert not lost.value.command_had_begun


def test_limits_hold_and_leave_the_sandbox_working(new_box):
    with new_box(processes=128, memory_mb=64, tmp_mb=1) as box:
        box.says("for batch in 1 2 3 4 5 6; do for n in $(seq 50); do (sleep 0.1 &); done; sleep 0.1; done")
        assert box.run(until("! grep -qs '(sleep) Z' /proc/[0-9]*/stat"), timeout=5).exit_code == 0
        assert "No space left" in box.run("cat /dev/zero >/tmp/full").text()
        greedy = box.run("dd if=/dev/zero of=/dev/null bs=200M count=1")
        assert greedy.exit_code == 137 or "memory exhausted" in greedy.text()
        swarm = "(while :; do sleep 600 & done); wait; while :; do :; done"
        assert any("fork" in box.run(swarm, timeout=seconds).text() for seconds in (1.5, 10))  # longer, if it is busy
        assert box.says("echo next") == "next\n"


def test_a_command_that_the_memory_limit_stops_says_so_and_no_other_does(new_box):
    greedy = "dd if=/dev/zero of=/dev/null bs=200M count=1"
    with new_box(memory_mb=64) as box:
        assert "`limits.memory_mb`" in box.use("shell", command=greedy)
        assert box.run(f"{greedy}; exit 1").out_of_memory
        for other in ("true", "kill -9 $$", "sh -c 'kill -9 $$'; exit 137", "echo '    except MemoryError:'; false"):
            assert not box.run(other).out_of_memory
        assert not box.run("sleep 600", timeout=0.1).out_of_memory


def test_a_child_that_the_memory_limit_kills_is_noticed_though_the_command_succeeds(busybox_image, tmp_path):
    with Box(docker_sandboxes(memory_mb=64), busybox_image, tmp_path) as box:
        for greedy in ("dd if=/dev/zero of=/dev/null bs=200M count=1", "dd if=/dev/zero of=/dev/null bs=90M count=1"):
            output = box.run(f"{greedy}; true")
            assert (output.exit_code, output.out_of_memory) == (0, True)
        assert "No space left" in box.run("cat /dev/zero >/tmp/full").text()
        assert box.run("dd if=/dev/zero of=/dev/null bs=30M count=1").out_of_memory


def test_files_belong_to_the_owner_that_was_announced(box):
    box.says("mkdir folder; touch folder/file")
    made = (box.folder / "folder/file").stat()
    assert (made.st_uid, made.st_gid) == box.sandboxes.owner


def test_a_sandbox_that_dies_under_a_script_says_that_it_had_begun(new_box):
    with new_box() as box:
        with pytest.raises(SandboxLostError) as lost:
            box.run("sleep 0.2; kill -9 -1; sleep 600")
        assert lost.value.command_had_begun


def test_closing_leaves_nothing(new_box):
    box = new_box()
    with lifeline(box.folder) as is_held:
        with box:
            box.says("exec 5>line; setsid sleep 600 & yes >/dev/null &")
            assert is_held()
        assert not is_held()
    assert box.sandboxes.sweep(lambda run_id: False, dry_run=True) == []


def test_a_removed_sandbox_is_lost(busybox_image, tmp_path):
    with Box(docker_sandboxes(), busybox_image, tmp_path) as box:
        assert box.sandboxes.sweep(lambda run_id: run_id == "run") == []
        assert (
            box.sandboxes.sweep(lambda run_id: False, dry_run=True) == box.sandboxes.sweep(lambda run_id: False) != []
        )
        for _ in range(2):
            with pytest.raises(SandboxLostError) as lost:
                box.run("true")
            assert not lost.value.command_had_begun


def test_an_images_own_start_up_is_not_heard(busybox_image, tmp_path):
    """Bash speaks as it starts in an image that sets `BASH_ENV`, or names a locale that it lacks."""
    write(tmp_path, {"bash": '#!/bin/sh\necho welcome; echo warning >&2; export GREETED=yes; cd /; exec sh "$@"\n'})
    (tmp_path / "bash").chmod(0o755)
    instructions = "COPY bash /bin/", "ENV LC_ALL=xx_XX.UTF-8", 'ENTRYPOINT ["/bin/bash"]'
    with built(tmp_path, busybox_image, *instructions) as name, Box(docker_sandboxes(), name, tmp_path) as box:
        assert box.says("echo $GREETED $PWD $LC_ALL") == "yes /workspace xx_XX.UTF-8\n"


@pytest.mark.parametrize("base", [pytest.param("image", marks=pytest.mark.thorough), "busybox_image"])
def test_what_a_set_up_exports_reaches_every_script(request, base, tmp_path):
    write(tmp_path, {"enter.sh": 'set -euf; echo ready; cat; export FROM="$PWD"; cd /; IFS=x; false; set -- a\n'})
    image = built(tmp_path, request.getfixturevalue(base), "COPY enter.sh /opt/resolve/")
    with image as name, Box(docker_sandboxes(), name, tmp_path) as box:
        for quick in (False, True):
            assert box.run("echo $FROM $PWD", quick=quick) == Output(0, b"/workspace /workspace\n")


def test_an_image_with_no_shell_is_refused(tmp_path):
    sandboxes = docker_sandboxes()
    with built(tmp_path, "scratch", "COPY Dockerfile /") as name:
        with pytest.raises(SandboxError, match=f"{name} cannot be a sandbox.*has `sh`"):
            asyncio.run(sandboxes.start(name, tmp_path, "run", "solver", True))
        assert sandboxes.sweep(lambda run_id: False, dry_run=True) == []


def test_a_terminal_has_a_size_job_control_and_the_sandboxes_confinement(new_box):
    with new_box() as box:
        terminal = box.wait(box.sandbox.terminal("xterm", 91, 27))

        def typed(keys, awaited):
            box.wait(terminal.write(keys))
            screen = b""
            while awaited not in screen:
                screen += (piece := box.wait(asyncio.wait_for(terminal.read(), 60)))
                assert piece, screen

        typed(b"stty size\n", b"27 91")
        box.wait(terminal.resize(100, 30))
        typed(b"stty size\n", b"30 100")
        typed(b"sh -c 'echo $((6 * 7))s; exec sleep 600'\n", b"42s")
        typed(b"\x03", b"$ ")
        typed(b"echo $TERM$NO_COLOR >seen; touch /etc/x || grep CapEff /proc/self/status\n", b"\t" + b"0" * 16)
        box.wait(terminal.write(b"exit\n"))
        while box.wait(asyncio.wait_for(terminal.read(), 60)):
            pass
        assert box.get("seen") == b"xterm\n"
