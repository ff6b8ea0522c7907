import shlex
import subprocess
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resolve.languages.shell import parse_shell

seeded = settings(max_examples=300, derandomize=True, deadline=None, database=None)


def programs(script):
    return [command.unwrapped[0] for command in script.all_commands() if command.unwrapped]


@pytest.mark.parametrize(
    ("text", "used"),
    [
        ("a; b | tail -1", []),
        ("a | grep x", ["a"]),
        ("a && b > out", ["b"]),
        ("a 2> log; b > /dev/null; c 2>&1", []),
        ('test "$(a)" = 1', ["a"]),
        ("a <<E | grep x\nE", ["a"]),
    ],
)
def test_whose_output_is_used(text, used):
    assert [command.words[0] for command in parse_shell(text).commands if command.output_is_used] == used


@seeded
@given(st.lists(st.text("ab é😀|&;<>()$`'\"\\\n#=-"), max_size=5))
def test_quoted_arguments_are_read_back_or_the_script_is_incomplete(arguments):
    script = parse_shell(shlex.join(["echo", *arguments]))
    assert not script.is_complete or [command.words for command in script.commands] == [("echo", *arguments)]


@seeded
@given(st.text(st.sampled_from("ab |&;<>(){}[]$`'\"\\\n#=-\0") | st.characters() | st.characters(categories=["Cs"])))
def test_any_text_can_be_parsed(text):
    assert all(command.text or not text.isprintable() for command in parse_shell(text).all_commands())


FORMS = [
    *("{}; :", ": && {}", ":\n{}", ": | : | :\n{} >/dev/null", "( {} )", "{{ {}\n}}", "! {}", "A=1 {}", "{} # '"),
    *(
        ": $( {} )",
        ': "$( {} )"',
        ": `{}`",
        ": ${{a:-$( {} )}}",
        ': "${{a:-`{}`}}"',
        "A=$( {} )",
        ": ${{HOME#$( {} )}}",
    ),
    *("if :; then {}\nfi", "for a in 1; do {}\ndone", "case a in a) {}\n;; esac", "f() {{ {}\n}}; f", "time {}"),
    *(
        ": <<E\n$( {} )\nE\n:",
        ": <<-E\n\t`{}`\nE\n:",
        ": <<E\n  $( {} )\nE\n:",
        ": <<E\nE\n{}",
        ": \\\\\n{}",
        ": a#b; {}",
    ),
    *("[[ $( {} ) ]]", ": $(( $( {} ) ))", ": '{}'", ": # {}", ": <<< $( {} )", "eval QUOTED", "bash -c QUOTED"),
]


@seeded
@given(st.lists(st.sampled_from(FORMS), min_size=1, max_size=3, unique=True))
def test_a_complete_script_has_every_command_that_bash_runs(forms):
    text = "mark"
    for form in forms:
        text = form.format(text).replace("QUOTED", shlex.quote(text))
    script = parse_shell(text)
    if script.is_complete and "mark" not in programs(script):
        prelude = "exec 3>&1; mark() { echo RAN >&3; }; export -f mark\n"
        done = subprocess.run(["bash", "-c", prelude + text], capture_output=True, stdin=subprocess.DEVNULL, timeout=20)
        assert b"RAN" not in done.stdout


@pytest.mark.parametrize("piece", ["a|", "a&&", "$(", "(", '"$(', "a=(", "${", "cat <<E ", "eval ", "a >b ", "a\n("])
def test_no_repetition_takes_long(piece):
    began = time.thread_time()
    parse_shell(piece * (40_000 // len(piece)))
    assert time.thread_time() - began < 5
