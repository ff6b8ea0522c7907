import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.gate.test_files import classify
from resolve.gate.test_files.called_scripts import CalledScripts
from resolve.gate.test_files.split import inline_tests, replace_inline_tests
from tests.languages.trees import files_of


@pytest.mark.parametrize(
    ("command", "called"),
    [
        ("CI=1 timeout 5 bash -e go.sh", {"go.sh", "sub/deep.sh"}),
        ("cd sub && ./deep.sh 2>&1 | tail -1", {"sub/deep.sh"}),
        ("sh -c 'python3 -m sub.tool'", {"sub/tool.py"}),
        ("python3 sub/tool.py | grep -q 1", set()),
        ('test "$(python3 sub/tool.py)" = 1', set()),
        ("python3 sub/tool.py > out && diff out answer.txt", {"answer.txt"}),
        ("cat <<E\nsh go.sh\nE", set()),
        ("sh <<E\nsh sub/deep.sh\nE", {"sub/deep.sh"}),
        ("sh -c 'cd sub'; sh sub/deep.sh", {"sub/deep.sh"}),
        ("for n in 1 2; do env -u X sh sub/deep.sh; done", {"sub/deep.sh"}),
        ("sh sub/deep.sh\nif (", {"sub/deep.sh"}),
        ('if sh "$(dirname "$0")/sub/deep.sh" | tee log; then', {"sub/deep.sh"}),
        ("if python3 sub/tool.py | grep 1; then", set()),
        ("sh sub/deep.sh <<E | tee log\na\nE", {"sub/deep.sh"}),
        ("sh sub/deep.sh <<E | grep a\na\nE", set()),
        ("sh sub/deep.sh >out; if (", set()),
        ("sh sub/deep.sh >>/dev/null 2>log; if (", {"sub/deep.sh"}),
        ("xvfb-run sh -c 'sh sub/deep.sh'", {"sub/deep.sh"}),
        ("sh < sub/deep.sh", {"sub/deep.sh"}),
        ("grep -q x go.sh", set()),
        ("make test", {"sub/deep.sh"}),
        ("npm test", {"go.sh", "sub/deep.sh"}),
    ],
)
def test_what_a_check_calls(command, called):
    makefile = "S = sub/deep.sh\ntest: build unit\nunit:\n\t@sh $(S)\nbuild:\n\tsh go.sh\n"
    tree = {"go.sh": 'sh "$(dirname "$0")/sub/deep.sh"', "sub/deep.sh": "", "sub/tool.py": "", "answer.txt": ""}
    tree |= {"Makefile": makefile, "package.json": '{"scripts": {"pretest": "sh go.sh", "test": "true"}}'}
    assert CalledScripts(files_of(tree), [command]).scripts == called


def is_test_file(path, command, others=None):
    tree = {"generate.py": "", **(others or {})}
    base, head = files_of(tree | {path: "a"}), files_of(tree | {path: "b"})
    return classify.TestFiles(base, head, [command], reports=[], new_tests=set()).includes(path)


@pytest.mark.parametrize(
    ("path", "command"),
    [
        ("expected.php", "python3 generate.py | diff - expected.php"),
        ("expected.js", "python3 generate.py >out; diff out expected.js || echo see expected.js"),
        ("reference.s", "diff <(python3 generate.py) reference.s"),
        ("cases.sh", ". ./cases.sh"),
        ("cases.sh", "sh cases.sh | grep -q ok"),
    ],
)
def test_a_checks_data_is_a_test_file_though_it_looks_like_source(path, command):
    assert is_test_file(path, command)


@pytest.mark.parametrize(
    ("path", "command"),
    [
        ("main.c", "diff main.c <(clang-format main.c)"),
        ("src/main.c", 'for f in main; do clang-format <"src/$f.c" | diff "src/$f.c" -; done'),
        ("schema.go", "python3 generate.py | diff - schema.go"),
        ("bin/snapshot.sh", "pytest"),
    ],
)
def test_formatted_and_generated_code_stays_source(path, command):
    assert not is_test_file(path, command)


def test_expected_code_that_only_tests_name_is_a_test_file():
    assert is_test_file("expected.kt", "pytest", {"test_generate.py": "open('expected.kt')"})


def test_makefiles_may_call_each_other():
    tree = {"Makefile": "test:\n\tmake -C sub test\n", "sub/Makefile": "test:\n\tmake -C .. test\n"}
    assert CalledScripts(files_of(tree), ["make test"]).makefiles >= tree.keys()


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
    assert inline_tests("a.rs", text) == [item for item in items if item in RUST_TESTS]
    swapped = replace_inline_tests("a.rs", text, others)
    assert inline_tests("a.rs", swapped) == others
    assert replace_inline_tests("a.rs", swapped, []).split() == replace_inline_tests("a.rs", text, []).split()


def test_a_test_inside_a_macro_is_found():
    test = "#[test]\n    fn é(a in 0..9) { assert!(a < 9); }"
    assert inline_tests("a.rs", f'const É: &str = "é";\nproptest! {{\n    {test}\n}}\n') == [test]


def test_a_file_that_is_too_large_to_parse_is_one_test_from_end_to_end():
    text = f"#[test]\nfn a() {{}}\n// {'x' * 2**20}\n"
    assert inline_tests("a.rs", text) == [text]
