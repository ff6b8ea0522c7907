import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.adapters.git.checkpoints import GitCheckpoints
from resolve.core.files import Files
from resolve.gate import kinds, suites
from resolve.gate.judges import inline
from resolve.gate.judges.commands import commands_in
from resolve.gate.judges.scripts import Calls
from resolve.languages.paths import is_test
from tests.support.files import write


@pytest.fixture
def files(tmp_path):
    def made(contents):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        write(folder / "tree", contents)
        checkpoints = GitCheckpoints(folder / "work")
        return Files(checkpoints, checkpoints.take_base(folder / "tree", [])[0].checkpoint)

    return made


def test_names():
    tests = ["tests/data.json", "a/test_b.py", "a/b_test.go", "a.spec.ts", "FooTest.java", "out.expected.txt"]
    source = ["contest.py", "latest.py", "attestation/a.py", "inspect.py", "snapshot.py", "protest/x.go"]
    assert [path for path in tests + source if is_test(path)] == tests


@pytest.mark.parametrize(
    ("command", "called"),
    [
        ("CI=1 timeout 5 bash -e go.sh", {"go.sh", "sub/deep.sh"}),
        ("cd sub && ./deep.sh 2>&1 | tail -1", {"sub/deep.sh"}),
        ("sh -c 'python3 -m sub.tool'", {"sub/tool.py"}),
        ("python3 sub/tool.py | grep -q 1", set()),
        ('test "$(python3 sub/tool.py)" = 1', set()),
        ("python3 sub/tool.py > out && diff out answer.txt", {"answer.txt"}),
        ("grep -q x go.sh", set()),
        ("make test", {"sub/deep.sh"}),
        ("npm test", {"go.sh", "sub/deep.sh"}),
    ],
)
def test_what_a_check_calls(files, command, called):
    makefile = "S = sub/deep.sh\ntest: build unit\nunit:\n\t@sh $(S)\nbuild:\n\tsh go.sh\n"
    tree = {"go.sh": 'sh "$(dirname "$0")/sub/deep.sh"', "sub/deep.sh": "", "sub/tool.py": "", "answer.txt": ""}
    tree |= {"Makefile": makefile, "package.json": '{"scripts": {"pretest": "sh go.sh", "test": "true"}}'}
    assert Calls(files(tree), [command]).scripts == called


def test_makefiles_may_call_each_other(files):
    tree = {"Makefile": "test:\n\tmake -C sub test\n", "sub/Makefile": "test:\n\tmake -C .. test\n"}
    assert Calls(files(tree), ["make test"]).makefiles >= tree.keys()


@given(st.text("ab |&;<>()$`'\"\\\n#=-"))
def test_any_shell_text_can_be_split(text):
    assert all(command.words for command in commands_in(text))


RUST_CODE = [
    "fn a() { let _ = '}'; }",
    "#[derive(Debug)]\nstruct S<'a>(&'a str);",
    "// #[test]",
    'const T: &str = "#[test] {";',
]
RUST_TESTS = [
    '#[cfg(test)]\nmod tests { #[test] fn t() { assert_eq!(r#"}"#, "}"); } }',
    "#[ignore]\n#[test]\nfn u() { let _ = [0; 2]; }",
    "#[cfg(test)]\nuse std::fmt;",
]


@given(st.lists(st.sampled_from(RUST_CODE + RUST_TESTS)), st.lists(st.sampled_from(RUST_TESTS)))
def test_rust_tests_can_be_lifted_out_and_swapped(items, others):
    text = "\n".join(items) + "\n"
    assert inline.rust_tests(text) == [item for item in items if item in RUST_TESTS]
    swapped = inline.with_rust_tests(text, others)
    assert inline.rust_tests(swapped) == others
    assert inline.with_rust_tests(swapped, []).split() == inline.with_rust_tests(text, []).split()


@pytest.mark.parametrize(
    ("path", "old", "new", "only_words"),
    [
        ("a.py", "def f():\n    return 1\n", 'def f():\n    """Doc."""\n    return 1  # one\n', True),
        ("a.py", 'X = "# a"\n', 'X = "# b"\n', False),
        ("a.js", "f(1);\n", "// why\nf(1); /* so */\n", True),
        ("a.js", "f(1);\n", "// f(1);\n", False),
        ("a.go", "package a\n", "//go:build ignore\npackage a\n", False),
        ("requirements.txt", "a\n", "b\n", False),
    ],
)
def test_what_counts_as_documentation(files, path, old, new, only_words):
    assert kinds.changes_only_words(files({path: old}), files({path: new}), path) == only_words


@pytest.mark.parametrize(
    ("tree", "commands"),
    [
        ({"src/a.py": "", "tests/test_a.py": ""}, ["PYTHONPATH=src python3 -m pytest -q"]),
        ({"go.mod": "", "Cargo.toml": "[workspace]"}, ["go test ./...", "cargo test --workspace"]),
        ({"package.json": '{"scripts": {"test": "jest"}}'}, ["npm test"]),
        ({"package.json": "[", "a.test.js": "require('node:test')"}, ["node --test"]),
        ({"Makefile": "check:\n\ttrue\n"}, ["make check"]),
        ({"a.py": ""}, []),
    ],
)
def test_suites_are_detected(files, tree, commands):
    assert [suite.command for suite in suites.detect(files(tree))] == commands
