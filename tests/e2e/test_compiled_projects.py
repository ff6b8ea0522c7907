"""Go, Rust, C and Bats projects with no option: real toolchains, and an index of the test's own."""

import base64
import hashlib
import io
import json
import tarfile

import pytest

from tests.support.packages import GO_MODULE, Index


@pytest.fixture
def index(user):
    with Index() as index:
        # With an index on loopback, a set-up is on the host's network. Installing a toolchain needs pip's usual one.
        user.variables |= {name: value for name, value in index.variables.items() if name.startswith("GO")}
        yield index
        index.shutdown()


def archive(folder, files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as tar:
        for name, text in files.items():
            (entry := tarfile.TarInfo(f"{folder}/{name}")).size = len(text)
            tar.addfile(entry, io.BytesIO(text.encode()))
    return buffer.getvalue()


def outcomes(done, kind):
    return [test for check in done.json["checks"] for test in check[kind]]


def go_sum(files):
    lines = "".join(f"{hashlib.sha256(text.encode()).hexdigest()}  {name}\n" for name, text in sorted(files.items()))
    return "h1:" + base64.b64encode(hashlib.sha256(lines.encode()).digest()).decode()


def go_test(call, wanted):
    return f'import "testing"\n\nfunc TestIt(t *testing.T) {{\n\tif {call} != {wanted} {{\n\t\tt.Fail()\n\t}}\n}}\n'


@pytest.mark.thorough
def test_a_go_module_is_tested_with_those_that_replace_it_and_compiles_only_its_own_code(user, index):
    name = "example.org/double v1.0.0"
    whole = go_sum({f"{name.replace(' ', '@')}/{path}": text for path, text in GO_MODULE.items()})
    sums = f"{name} {whole}\n{name}/go.mod {go_sum({'go.mod': GO_MODULE['go.mod']})}\n"
    source = 'package lib\n\nimport "example.org/double"\n\nfunc Four() int { return double.Of(2) }\n'
    user.commit(
        {
            "lib/go.mod": f"module lib\n\ngo 1.21\n\nrequire {name}\n",
            "lib/lib.go": source,
            "app/go.mod": f"module app\n\ngo 1.21\n\nrequire lib v0.0.0\nrequire {name}\nreplace lib => ../lib\n",
            "app/app.go": 'package app\n\nimport "lib"\n\nvar Five = lib.Four() + 1\n',
            "app/app_test.go": "package app\n" + go_test("Five", 5),
            **dict.fromkeys(["lib/go.sum", "app/go.sum"], sums),
        }
    )
    compiles_only_its_own = "cd app && go build -v 2>&1 | xargs | grep -x 'lib app'"
    done = user.verify({"lib/lib.go": source.replace("(2)", "(3)")}, "--check", compiles_only_its_own)
    assert done.ending == (1, "fail"), done.stdout
    assert done.json["checks"][0]["after"]["exit_code"] == 0
    assert outcomes(done, "broken") == ["app::app::TestIt"]


@pytest.mark.thorough
def test_what_every_go_test_imports_comes_compiled_with_the_toolchain(user):
    user.commit({"go.mod": "module m\n\ngo 1.21\n", "m.go": "package m\n"})
    compiles_nothing = 'compiled=$(go build -v testing 2>&1) && test -z "$compiled"'
    done = user.verify({"m.go": "package m\n\nvar Two = 2\n"}, "--setup", "none", "--check", compiles_nothing)
    assert done.json["checks"][0]["after"]["exit_code"] == 0, done.stdout


@pytest.mark.thorough
def test_a_workspaces_members_are_tested_with_the_workflows_build_tags(user):
    workflow = "on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: go test -tags slow all\n"
    files = {"go.work": "go 1.21\nuse ./a\n", "a/go.mod": "module a\ngo 1.21\n", "a/a.go": "package a\nvar Two = 2\n"}
    test = "//go:build slow\n\npackage a\n" + go_test("Two", 2)
    user.commit(files | {"a/a_test.go": test, ".github/workflows/ci.yml": workflow})
    assert outcomes(user.verify({"a/a.go": "package a\nvar Two = 3\n"}), "broken") == ["a::TestIt"]


@pytest.mark.thorough
def test_a_fix_passes_only_once_the_vendored_copy_has_it(user):
    wrong, right = "package lib\nvar Two = 3\n", "package lib\nvar Two = 2\n"
    user.commit(
        {
            "lib/go.mod": "module lib\ngo 1.21\n",
            "lib/lib_test.go": "package lib\n" + go_test("Two", 2),
            "app/go.mod": "module app\ngo 1.21\nrequire lib v0.0.0\nreplace lib => ../lib\n",
            "app/app_test.go": 'package app\nimport "lib"\n' + go_test("lib.Two > 0", "true"),
            "app/vendor/modules.txt": "# lib v0.0.0 => ../lib\n## explicit; go 1.21\nlib\n# lib => ../lib\n",
            **dict.fromkeys(["lib/lib.go", "app/vendor/lib/lib.go"], wrong),
        }
    )
    done = user.verify({"lib/lib.go": right})
    assert done.ending == (1, "unverified"), done.stdout
    assert "`go mod vendor`" in done.json["reasons"][0]
    assert user.verify({"app/vendor/lib/lib.go": right}).ending == (0, "pass")


@pytest.mark.thorough
def test_cgo_sees_a_change_to_a_header_in_another_folder(user):
    source = 'package m\n\n// #include "c/two.h"\nimport "C"\n\nvar Two = int(C.TWO)\n'
    files = {"go.mod": "module m\n\ngo 1.21\n", "m.go": source, "m_test.go": "package m\n" + go_test("Two", 2)}
    user.commit(files | {"c/two.h": "#define TWO 2\n"})
    assert outcomes(user.verify({"c/two.h": "#define TWO 3\n"}), "broken") == ["m::TestIt"]


def crate(name, *dependencies):
    return "\n".join(["[package]", f'name = "{name}"', 'version = "1.0.0"', 'edition = "2021"', *dependencies])


def test_cargo_reuses_compiled_dependencies_but_nothing_of_the_repositorys_own(user, index):
    url = f"http://127.0.0.1:{index.server_port}/cargo"
    package = archive("double-1.0.0", {"Cargo.toml": crate("double"), "src/lib.rs": "pub const TWO: u8 = 2;"})
    entry = {
        "name": "double",
        "vers": "1.0.0",
        "deps": [],
        "features": {},
        "cksum": hashlib.sha256(package).hexdigest(),
    }
    index.pages |= {
        "/cargo/config.json": json.dumps({"dl": url}).encode(),
        "/cargo/do/ub/double": json.dumps(entry).encode(),
        "/cargo/double/1.0.0/download": package,
    }
    user.commit(
        {
            ".cargo/config.toml": f'registries.own.index = "sparse+{url}/"\n',
            "app/Cargo.toml": crate("app", "[dependencies]", 'own.path = "../own"'),
            "app/src/lib.rs": "#[test]\nfn four() {\n    assert_eq!(own::FOUR, 4);\n}\n",
            "own/Cargo.toml": crate("own", "[dependencies]", 'double = { version = "1", registry = "own" }'),
            "own/src/lib.rs": "pub const FOUR: u8 = double::TWO * 2;\n",
        }
    )
    # With sources this old, Cargo would take any artifact of the set-up for current.
    backdate = "find . -name '*.rs' -exec touch -d 2001-01-01 {} +"
    guard = f"{backdate} && cd app && cargo build -v --tests 2>&1 | grep 'Fresh double' && cargo test"
    done = user.verify({"own/src/lib.rs": "pub const FOUR: u8 = double::TWO * 3;\n"}, "--guard", guard)
    assert done.ending == (1, "fail"), done.stdout
    assert done.json["checks"][0]["broken"] == ["src/lib.rs::four"]


GO_PROGRAM = {"main.go": 'package main\n\nfunc main() { println("two") }\n', "go.mod": "module shop\ngo 1.21\n"}
RUST_PROGRAM = {"src/main.rs": 'fn main() { eprintln!("two") }\n', "Cargo.toml": crate("shop")}


@pytest.mark.thorough
@pytest.mark.parametrize(("files", "install"), [(GO_PROGRAM, "go install"), (RUST_PROGRAM, "cargo install --path .")])
def test_a_script_of_the_workflow_calls_an_installed_copy_of_the_patched_program(user, files, install):
    workflow = f"on: push\njobs: {{cli: {{steps: [{{run: {install}}}, {{run: sh tests/cli.sh}}]}}}}\n"
    user.commit(files | {".github/workflows/ci.yml": workflow, "tests/cli.sh": "shop 2>&1 | grep two\n"})
    path, source = next(iter(files.items()))
    done = user.verify({path: source.replace("two", "three")})
    [script] = [check for check in done.json["checks"] if "cli.sh" in check["command"]]
    assert (done.ending, script["before"]["exit_code"], script["after"]["exit_code"]) == ((1, "fail"), 0, 1)


@pytest.mark.thorough
def test_the_workflows_nextest_and_features_are_used(user):
    workflow = "on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: cargo nextest run -F x\n"
    source = 'pub const TWO: u8 = 2;\n\n#[test]\n#[cfg(feature = "x")]\nfn two() {\n    assert_eq!(TWO, 2);\n}\n'
    files = {"Cargo.toml": crate("a", "[features]", "x = []"), "src/lib.rs": source}
    user.commit(files | {".github/workflows/ci.yml": workflow})
    done = user.verify({"src/lib.rs": source.replace("= 2", "= 3")})
    assert (done.ending, outcomes(done, "broken")) == ((1, "fail"), ["a::two"])


@pytest.mark.thorough
def test_what_cmake_fetches_is_there_with_no_network(user, index):
    library = {"CMakeLists.txt": "include_directories(.)\n", "two.h": "constexpr int two = 2;\n"}
    index.pages["/two.tar.gz"] = archive("two", library)
    lists = f"""cmake_minimum_required(VERSION 3.24)
project(four CXX)
include(FetchContent)
FetchContent_Declare(Two URL http://127.0.0.1:{index.server_port}/two.tar.gz)
FetchContent_MakeAvailable(Two)
include_directories(${{two_SOURCE_DIR}})
option(FOUR_BUILD_TESTS "" OFF)
if(FOUR_BUILD_TESTS)
  enable_testing()
  add_executable(test_four test_four.cpp)
  add_test(NAME four COMMAND test_four)
endif()
"""
    test = '#include "four.h"\nint main() { return four != 4; }\n'
    user.commit({"CMakeLists.txt": lists, "test_four.cpp": test, "four.h": '#include "two.h"\nint four = two + 1;\n'})
    done = user.verify({"four.h": '#include "two.h"\nint four = two + two;\n'})
    assert (done.ending, outcomes(done, "fixed")) == ((0, "pass"), ["four"])


@pytest.mark.thorough
def test_a_makefiles_tests_get_a_compiler(user):
    makefile = "check: test_two\n\t./test_two\n\ntest_two: test_two.c two.c\n\t$(CC) -o $@ $^\n"
    test = "extern int two;\nint main(void) { return two != 2; }\n"
    user.commit({"Makefile": makefile, "test_two.c": test, "two.c": "int two = 3;\n"})
    assert user.verify({"two.c": "int two = 2;\n"}).ending == (0, "pass")


def test_bats_tests_are_found_and_read_one_by_one(user):
    tests = '@test "greets" { [ "$(sh greet.sh)" = hello ]; }\n@test "is wrong already" { false; }\n'
    user.commit({"greet.sh": "echo helo\n", "test/greet.bats": tests})
    done = user.verify({"greet.sh": "echo hello\n"})
    assert (done.ending, outcomes(done, "fixed")) == ((0, "pass"), ["greets"])
