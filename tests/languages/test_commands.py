"""Which commands a shell script or a make goal is found to run. The real programs give the expected answers."""

import shlex
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.languages.commands.command import UNKNOWN, Command
from resolve.languages.commands.make_goals import make_commands
from resolve.languages.commands.script import read_script
from resolve.languages.project import Location
from tests.languages.trees import files_of

TREE = {"a/x.txt": "", "a/b/y.txt": "", "settings.sh": "export FROM=settings\n"}
SHOW = '#!/bin/sh\nprintf "%s|" "${PWD#$TOP}" "$V" "$@"; echo\n'
SCRIPTS = [
    "show one 'two words' \"three $UNSET\" $UNSET ''",
    "A='x y'; show $A \"$A\" p${A}q",
    "V=1 show a; show b; export V=2; show c; V=3; show d; unset V; show e",
    'export "V=quoted"; show a',
    "cd a && show here; cd b; show there; cd ../..; show top",
    "(cd a; export V=1; show in); show out",
    "pushd a >/dev/null; show in; popd >/dev/null; show out",
    "if [ -f a/x.txt ]; then show yes; else show no; fi",
    "if [ -d venv ]; then P=venv/; elif test -d a; then P=a/; else P=c/; fi; show $P",
    'if [[ "$A" == "" && ! -f nothing ]]; then show yes; fi',
    'if [ -z $UNSET ]; then show empty; fi; [ -n "$UNSET" ] && show full; [ 1 = 2 ] || show differs',
    "for d in a a/b; do (cd $d && show loop); done",
    'case "$(uname)" in Darwin) show mac;; Lin*|BSD) show linux;; *) show other;; esac',
    'f() { show "$1" "$@"; }; unused() { show never; }; f 1 "2 3"',
    'show ${UNSET:-default} ${UNSET:+set} "${UNSET-}"',
    ". ./settings.sh; show $FROM",
    "show a \\\n  b # comment\nshow c | cat",
    "show a || true; false || show b; true || show c",
    'ARGS=(x y); show "${UNSET}z" "${ARGS[@]}"',
    'show py$(echo 3.11 | tr -d .) "${@:-all}"',
]
MAKEFILES = [
    "test: first second\n\t@show test\nfirst:\n\tshow $@\nsecond: first\n\t-show second\n",
    "A = one\nB := $(A)\nA = two\nC ?= three\nC += four\ntest:\n\tshow $(A) ${B} $(C) $(NONE)\n",
    "export V = 1\ntest:\n\tcd a && show in\n\tshow out \\\n\t  more\n",
    "ifeq ($(OS),Windows_NT)\nP = win\nelse ifdef NONE\nP = none\nelse\nP = unix\nendif\ntest: ; show $(P)\n",
    "test: export V = own\ntest:\n\tfor x in 1 2; do show $$x; done\n",
    "F_a = x.c y.c\ntest: test-a\ntest-%:\n\tshow $* $(F_$(@:test-%=%)) $(F_a:.c=.o)\n",
    "define HELP\ntest:\n\tshow never\nendef\ntest: ## runs the tests\n\tshow a\n",
]


def really_shown(tmp_path, tree, *command):
    for name, text in {**tree, "bin/show": SHOW}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "bin/show").chmod(0o755)
    variables = {"PATH": f"{tmp_path}/bin:/usr/bin:/bin", "TOP": str(tmp_path.resolve())}
    done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True, check=True)
    return done.stdout.splitlines()


def shown(commands):
    return [
        "|".join([each.folder and f"/{each.folder}", each.variables.get("V", ""), *each.words[1:], ""])
        for each in commands
        if each.program == "show"
    ]


def read(text):
    return read_script(text, Command((), "", location=Location("tools/run.sh")), files_of(TREE))


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_script_is_followed_as_bash_runs_it(tmp_path, script):
    on_linux = script.replace("$(uname)", "Linux")
    assert shown(read(script)) == really_shown(tmp_path, TREE, "bash", "-c", on_linux)


@pytest.mark.parametrize("makefile", MAKEFILES)
def test_a_goal_is_followed_as_make_runs_it(tmp_path, makefile):
    tree = TREE | {"Makefile": makefile}
    commands = make_commands(Command(("make", "-j", "2", "test"), ""), files_of(tree))
    assert shown(commands) == really_shown(tmp_path, tree, "make", "-s", "test")


def test_make_takes_a_folder_variables_and_included_files():
    tree = {"a/Makefile": "T = slow\ninclude ../rules.mk\n", "rules.mk": "\ntest:\n\tshow $(T) $(shell date)\n"}
    [command] = make_commands(Command(("make", "-C", "a", "T=quick"), ""), files_of(tree))
    assert (command.words, command.folder) == (("show", "quick", UNKNOWN), "a")
    assert command.location == Location("rules.mk", 3)


def test_each_command_has_its_own_line():
    commands = read("# first\none\nif true; then\n  two \\\n    more\n  three\nfi\n")
    assert [command.location.line for command in commands] == [2, 4, 6]


def test_a_script_finds_the_top_from_its_own_path():
    commands = read('cd a\nTOP=$(cd "$(dirname "$0")/.." && pwd)\ncd "$TOP"\nshow')
    assert [command.folder for command in commands] == [""]


def test_both_branches_of_an_open_condition_are_followed():
    assert shown(read("if which x; then cd a; show a; else show b; fi")) == ["/a||a|", "||b|"]


def test_what_only_the_run_knows_is_marked():
    first, second = read("show $(date) $HOME/x tests/*.py '*'; cd /etc; show")
    assert first.shell_text() == "show ${UNKNOWN} ${UNKNOWN}/x tests/*.py '*'"
    assert second.folder == UNKNOWN


@pytest.mark.parametrize("script", ["f() { f; f; }; f", "A=xx\n" + "A=$A$A$A\n" * 500 + "show $A", ". ./loop.sh"])
def test_a_script_that_never_ends_is_cut_off(script):
    commands = read_script(script, Command((), ""), files_of({"loop.sh": ". ./loop.sh; . ./loop.sh"}))
    assert sum(len(word) for command in commands for word in command.words) < 20_000


@given(st.lists(st.text("ab '\"$`\\;*&(é#~", max_size=6), max_size=4))
def test_a_commands_text_gives_back_its_words(words):
    text = Command(("show", *words), "").shell_text()
    assert shlex.split(text) == ["show", *words]
    assert [command.words for command in read(text)] == [("show", *words)]


@given(st.lists(st.sampled_from([*" ".join(SCRIPTS + MAKEFILES).split(" "), "\n", "\n\t"]), max_size=30).map(" ".join))
def test_any_text_can_be_read(text):
    commands = [*read(text), *make_commands(Command(("make",), ""), files_of({"Makefile": text}))]
    assert all(command.words for command in commands)
