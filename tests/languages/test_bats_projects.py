"""How a repository's Bats tests are found."""

from resolve.languages.bats.language import BATS
from tests.languages.descriptions import commands_of, described


def test_the_suite_has_each_folder_of_tests_but_not_those_of_bats_itself():
    own = ["top.bats", "test/a.bats", "test/b.bats", "-odd name/c.bats"]
    others = ["test/bats/bin/bats", "test/bats/test/a.bats", "test/libs/bats-assert/a.bats", "test/fixtures/a.bats"]
    project = described(BATS, dict.fromkeys(own + others, ""))[""]
    assert commands_of(project.tests) == ["bats --tap . './-odd name' ./test"]
    assert [toolchain.package for toolchain in project.toolchains] == ["bats-core"]
    assert not described(BATS, dict.fromkeys(others, ""))
