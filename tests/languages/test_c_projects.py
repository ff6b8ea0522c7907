"""How C and C++ projects are found, built and tested."""

import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.languages.c.cmake import read_commands
from resolve.languages.c.language import C
from resolve.languages.registry import manifest_of
from tests.languages.descriptions import commands_of, described, job_of
from tests.languages.trees import files_of

LISTS = "cmake_minimum_required(VERSION 3.10...3.28)\nproject(shapes C)\nenable_testing()\n"
MAKEFILE = "check: t\n\t./t\n\nt: t.c\n\t$(CC) -o t t.c\n"


def test_only_a_build_with_tests_that_no_other_includes_is_a_project():
    files = {
        "CMakeLists.txt": f"{LISTS}add_subdirectory(inner)\n",
        "Makefile": MAKEFILE,
        "inner/CMakeLists.txt": LISTS,
        "untested/CMakeLists.txt": "project(a)\n# enable_testing()\n",
        "tool/Makefile": f"{MAKEFILE}CFLAGS = -I../src\n",
        "tool/t.c": "",
        "docs/Makefile": "check:\n\tsphinx-build .\n",
        "docs/example.c": "",
    }
    projects = described(C, files)
    assert {root: str(project.location) for root, project in projects.items()} == {
        "": "CMakeLists.txt:2",
        "tool": "tool/Makefile:1",
    }
    assert (commands_of(projects["tool"].tests), projects["tool"].depends_on) == (["make check"], ("",))


def test_the_tests_are_turned_on_and_the_workflows_options_kept_but_not_its_build_type():
    lists = f'{LISTS}option(SHAPES_BUILD_TESTS "" OFF)\noption(SHAPES_FUZZ_TESTS "" OFF)\nfind_package(GTest)\n'
    job = job_of("cmake -B b -G Ninja -DCMAKE_BUILD_TYPE=Release -D FAST=1 -DP=$HOME -DX_WERROR=ON", "ctest -E slow")
    project = described(C, {"CMakeLists.txt": lists}, job)[""]
    assert project.tests[0].command.split(" && ") == [
        "cmake -S . -B /tmp/cmake/_build -DSHAPES_BUILD_TESTS=ON -DFAST=1",
        "cmake --build /tmp/cmake/_build --parallel 4",
        "ctest --test-dir /tmp/cmake/_build --output-on-failure -E slow",
    ]
    assert "libgmock-dev" in [package.name for package in project.system_packages]
    assert not project.installs


@pytest.mark.parametrize(
    ("files", "in_workflow", "flags"),
    [
        ({"CMakeLists.txt": f'{LISTS}option(DISABLE_TESTS "")\noption(A_NO_BUILD_TESTS "")\n'}, "", ""),
        ({"CMakeLists.txt": f'{LISTS}option(A_TESTS "")\n'}, "-DA_TESTS=OFF -DBUILD_TESTING=0", " -DA_TESTS=ON"),
        ({"CMakeLists.txt": LISTS}, "-DCMAKE_BUILD_TYPE=Debug", " -DCMAKE_BUILD_TYPE=Debug"),
        ({"CMakeLists.txt": "project(a)", "t/CMakeLists.txt": "enable_testing()"}, "", " -DCMAKE_TESTING_ENABLED=ON"),
    ],
)
def test_no_setting_leaves_ctest_with_nothing_to_check(files, in_workflow, flags):
    [test] = described(C, files, job_of(f"cmake -B b {in_workflow}"))[""].tests
    assert test.command.startswith(f"cmake -S . -B /tmp/cmake/_build{flags} && ")


def test_a_comment_or_part_of_a_word_does_not_make_a_folder_part_of_the_build():
    files = {"CMakeLists.txt": f"{LISTS}# lib is built apart\nadd_library(a a.c)\n", "lib/CMakeLists.txt": LISTS}
    assert list(described(C, files)) == ["", "lib"]


@pytest.mark.parametrize(
    ("makefile", "command"),
    [
        ("check:\n\tcppcheck .\ntest: t\n\t./t\nt: t.c\n\t$(CC) -o $@ t.c\n", "make test"),
        ("test: test.c\n\t$(CC) -o $@ test.c\ncheck: test\n\t./test\n", "make check"),
        ("test: test.c\n\t$(CC) -o $@ test.c\n", "make test && ./test"),
        ("test: test.o a.o\ncheck:\n\tcppcheck .\n", "make test && ./test"),
        ("test: test.c\n\t$(CC) -o test test.c && ./test\n", "make test"),
        ("test: test.c\n\t$(CC) -o test test.c\n\t@./test -c all\n", "make test"),
        ("CC = gcc\ntest:\n\t$(MAKE) -C tests\n", "make test"),
    ],
)
def test_the_target_that_is_chosen_runs_the_tests(makefile, command):
    files = {"Makefile": f"CFLAGS = -g\n{makefile}", "test.c": ""}
    assert commands_of(described(C, files)[""].tests) == [command]


def test_the_workflows_compiler_gives_way_to_the_one_that_is_installed():
    job = job_of("ctest", variables={"CC": "clang-19", "CMAKE_BUILD_TYPE": "Release", "SEED": "1"})
    project = described(C, {"CMakeLists.txt": LISTS}, job)[""]
    assert project.variables == {"CC": "gcc", "CMAKE_BUILD_TYPE": "", "SEED": "1"}


@pytest.mark.parametrize(("minimum", "version"), [("2.8", "3.31.*"), ("4.1", "4.1.*"), ("${V}", "3.31.*")])
def test_the_release_of_cmake(minimum, version):
    project = described(C, {"CMakeLists.txt": LISTS.replace("3.10...3.28", minimum)})[""]
    assert [toolchain.version for toolchain in project.toolchains] == [version]


@pytest.mark.parametrize(
    ("old", "new", "changes_checks"),
    [
        (f"{LISTS}add_library(a a.c)", f"{LISTS}# why\nadd_library(a\n  a.c b.c)", False),
        (f"{LISTS}add_executable(t test.c)", f"{LISTS}add_executable(t other_test.c)", True),
        (f"{LISTS}set(RUN t)", f"{LISTS}set(RUN true)", True),
        ("add_library(a a.c)", "add_library(a SHARED a.c)", False),
        ("add_library(a a.c)", "add_library(a a.c)\ntarget_compile_definitions(a PUBLIC NDEBUG)", True),
    ],
)
def test_which_edits_change_how_it_is_checked(old, new, changes_checks):
    manifest = manifest_of("CMakeLists.txt")
    assert (manifest.check_settings(old) != manifest.check_settings(new)) == changes_checks


@pytest.mark.parametrize(
    ("command", "purpose"),
    [
        ("ctest --output-on-failure", "test"),
        ("cmake --build b --target test", "test"),
        ("cmake -S . -B b", "build"),
        ("ctest -D Nightly", None),
        ("cmake --build b --target upload", None),
        ("cmake --install b", None),
        ("clang-format --dry-run a.c", "format"),
    ],
)
def test_purposes(command, purpose):
    assert C.installer.purpose_of(shlex.split(command), "", files_of({})) == purpose


@given(
    calls=st.lists(st.tuples(st.sampled_from(["set", "add_test"]), st.lists(st.text("a (#)${}\n", min_size=1)))),
    gap=st.sampled_from([" ", "\n", ' # no(thing) "\n', " #[=[ ]] set( ]=] "]),
)
def test_commands_read_back(calls, gap):
    text = gap.join(
        f"{name.upper()} ({gap.join(f'{chr(34)}{word}{chr(34)}' for word in words)})" for name, words in calls
    )
    assert [(command.name, list(command.arguments)) for command in read_commands(text)] == calls
