"""How a repository's Bats tests are found."""

from resolve.languages.bats.language import BATS
from resolve.languages.bats.runner import Bats
from tests.languages.descriptions import commands_of, described


def test_the_suite_has_each_folder_of_tests_but_not_those_of_bats_itself():
    own = ["top.bats", "test/a.bats", "test/b.bats", "-odd name/c.bats"]
    others = ["test/bats/bin/bats", "test/bats/test/a.bats", "test/libs/bats-assert/a.bats", "test/fixtures/a.bats"]
    project = described(BATS, dict.fromkeys(own + others, ""))[""]
    assert commands_of(project.tests) == ["bats --tap . './-odd name' ./test"]
    assert [toolchain.package for toolchain in project.toolchains] == ["bats-core"]
    assert not described(BATS, dict.fromkeys(others, ""))


def test_runs_of_another_tool_that_end_with_their_plans_are_not_taken_for_bats():
    tape = "TAP version 13\nok 1 adds\nok 2 subtracts\n\n1..2\nTAP version 13\nok 1 divides\n\n1..1\n"
    assert Bats().read_output(tape) is None


def test_a_skip_in_capitals_is_no_pass():
    assert Bats().read_output("1..1\nok 1 /sum/adds # SKIP later\n").tests == {"/sum/adds": "skipped"}
