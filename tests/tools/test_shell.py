"""The `shell` tool, in real sandboxes."""

import pytest

from resolve.core.command_output import MAX_OUTPUT_CHARACTERS
from resolve.tools.shell import needed_network


@pytest.mark.parametrize(
    ("command", "exit_code", "output"),
    [
        ("true", 0, "[No output]"),
        ("echo out; echo err >&2; exit 3", 3, "out\nerr\n[Exit code 3]"),
        ("read x", 1, "[Exit code 1]"),
        ("sleep 600 & echo ok", 0, "ok"),
        ("setsid sleep 600 & echo ok", 0, "ok"),
        (r"printf '\377\376\000x'", 0, r"\xff\xfe\x00x"),
        (r"printf '\346\227'; sleep 0.05; printf '\245'", 0, "日"),
    ],
)
def test_a_result_is_plain_text(box, command, exit_code, output):
    event = box.event("shell", command=command)
    assert (event.command, event.exit_code, event.output) == (command, exit_code, output)


@pytest.mark.parametrize(
    ("exit_code", "output", "expected"),
    [
        (6, "curl: (6) Could not resolve host: example.invalid", True),
        (None, "Temporary failure in name resolution", True),
        (0, "Network is unreachable", False),
        (1, "No such file", False),
    ],
)
def test_only_a_failure_with_a_network_error_needed_the_network(exit_code, output, expected):
    assert needed_network(exit_code, output) == expected


def test_a_nul_is_a_mistake(default_box):
    assert "NUL" in default_box.refusal("shell", command="echo \0")


def test_git_waits_for_no_pager_and_no_editor(default_box):
    commits = "".join(f"commit refs/heads/main\ncommitter a <a@a> {n} +0000\ndata 1\nx\n" for n in range(200))
    default_box.run("git init -q -b main; git fast-import --quiet", stdin=commits.encode())
    assert default_box.use("shell", command="git log --oneline").count("\n") == 199
    commit = default_box.event("shell", command="git -c user.name=a -c user.email=a@a commit --allow-empty")
    assert (commit.exit_code, "editor" in commit.output) == (1, True)
    assert default_box.use("shell", command="echo next") == "next"


def test_a_timeout_gives_the_output_so_far_and_stops_the_writing(box):
    command = "echo begun; sh -c 'while :; do date >>log; sleep 0.02; done'"
    event = box.event("shell", command=command, timeout=0.5)
    assert (event.exit_code, event.output) == (None, "begun\n[Timed out after 0.5 s, and was killed.]")
    written = box.get("log")
    box.says("sleep 0.1")
    assert box.get("log") == written


def test_output_at_the_limit_is_whole_however_wide_its_characters(box):
    box.put({"file": "🙂" * MAX_OUTPUT_CHARACTERS})
    assert box.use("shell", command="cat file") == "🙂" * MAX_OUTPUT_CHARACTERS


@pytest.mark.parametrize(
    ("command", "head", "cut", "tail"),
    [
        ("seq 1 3000", "1\n2\n", "5,893 characters", "\n3000"),
        ("seq 1 3000000", "1\n2\n", "22,880,896 bytes", "\n3000000"),
        (r"head -c 50000000 /dev/zero | tr '\0' x", "xx", "49,992,000 bytes", "xx"),
        ("printf x; yes 日 | head -n 100000 | tr -d '\n'", "x日", "276,003 bytes", "日"),
    ],
)
def test_long_output_keeps_its_head_its_tail_and_its_exit_code(default_box, command, head, cut, tail):
    output = default_box.use("shell", command=f"{command}; exit 7")
    before, after = output.split(f"\n[... {cut} cut ...]\n")
    assert before.startswith(head)
    assert after.endswith(f"{tail}\n[Exit code 7]")
    assert "\\x" not in output
    assert MAX_OUTPUT_CHARACTERS < len(output) < MAX_OUTPUT_CHARACTERS + 100
