"""What a model or an issue says cannot act through a commit message. Git itself reads the trailers."""

import re
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resolve.delivery.commit_message import commit_message

SKIP_DIRECTIVES = [
    "[skip ci]",
    "[CI SKIP]",
    "[no ci]",
    "[skip actions]",
    "[actions skip]",
    "[skip-ci]",
    "[ci_skip]",
    "[skip azp]",
    "[CF-Pages-Skip]",
    "***NO_CI***",
    "skip-checks: true",
    "skip-checks:true",
]
REFERENCES = ["@ann", "@org/team", "#12", "org/repo#12", "GH-12", "!12", "https://forge.example/o/r/issues/12"]
COMMANDS = ["\x1b[2J", "\x9b", "\0", "\u202e", "##[error]", "##vso[task.complete]", "##teamcity[buildProblem]"]
TRAILERS = ["Co-authored-by: Ann <ann@example.com>", "Signed-off-by: Ann", "Resolve-Run: other", "Change-Id : I1"]
DIVIDERS = ["---", "--- ", "# ------------------------ >8 ------------------------", "Conflicts:"]
FILLERS = ["\n", "\n\n", "\r", " ", "\t", "[", "]", " x", "Fixes ", "PROJ-12", "/close", "::error::", "long " * 13]
PIECES = [*SKIP_DIRECTIVES, *(f" {reference}" for reference in REFERENCES), *COMMANDS, *TRAILERS, *DIVIDERS]
TEXT = st.lists(st.sampled_from(PIECES) | st.sampled_from(FILLERS), max_size=10).map("".join)


def trailers(message):
    command = ["git", "interpret-trailers", "--parse"]
    return subprocess.run(command, input=message, capture_output=True, text=True, check=True).stdout.splitlines()


def test_ordinary_words_are_kept():
    body = "Use true division in items[0].\n\n- ann@example.com saw it in C# too"
    message = commit_message("fix: mean() rounds down\nIt should not.", body, "r1")
    assert message == f"fix: mean() rounds down\n\n{body}\n\nResolve-Run: r1\n"


@pytest.mark.parametrize(
    ("title", "subject"),
    [
        ("word " * 30, "word " * 13 + "word..."),
        ("修" * 100, "修" * 69 + "..."),
        ("x" * 72, "x" * 72),
        ("\n  first\rsecond", "first"),
        (" \n", "Apply a change made with resolve"),
        ("fixup! an earlier commit", "> fixup! an earlier commit"),
    ],
)
def test_the_subject_is_the_start_of_the_titles_first_line(title, subject):
    assert commit_message(title, "", None) == f"{subject}\n"


@pytest.mark.parametrize("piece", [*SKIP_DIRECTIVES, *REFERENCES, *COMMANDS, "Fixes PROJ-12"])
def test_a_directive_is_broken_and_the_words_around_it_stay(piece):
    message = commit_message(f"before {piece} after", f"before {piece} after", None)
    assert piece.lower() not in message.lower()
    assert len(re.findall("(?m)^before .+ after$", message)) == 2


@settings(derandomize=True, deadline=None)
@given(TEXT, TEXT, st.sampled_from(["r1", None]))
def test_git_finds_no_trailer_but_the_runs_own(title, body, run_id):
    assert trailers(commit_message(title, body, run_id)) == ([f"Resolve-Run: {run_id}"] if run_id else [])


@settings(derandomize=True, deadline=None, max_examples=300)
@given(TEXT, TEXT)
def test_no_mixture_of_directives_leaves_one_whole(title, body):
    message = commit_message(title, body, None)
    assert [piece for piece in [*SKIP_DIRECTIVES, *REFERENCES, *COMMANDS, "Fixes PROJ-12"] if piece in message] == []
    assert not re.search(r"(?m)^\s*(/|::)|\r", message)
    assert 0 < len(message.partition("\n")[0]) <= 72


@pytest.mark.parametrize("code", ["rows[skip_count]", "test_parse[skip-empty]", "options[skipped]"])
def test_code_that_only_mentions_skipping_is_left_as_it_is(code):
    assert code in commit_message("Fix it", f"It now reads {code}.", None)
