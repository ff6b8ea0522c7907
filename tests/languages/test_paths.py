import pytest

from resolve.languages.paths import is_check_setting, is_manifest, is_test


@pytest.mark.parametrize(
    "path",
    [
        *("tests/data.json", "a/test_b.py", "a/b_test.go", "a.spec.ts", "a_spec.rb", "FooTest.java"),
        *("out.expected.txt", "src/snapshot.json", "a/__mocks__/b.js", "a.egg-info/entry_points.txt", "a/e2e/go.sh"),
    ],
)
def test_tests_and_their_data_are_known_by_name(path):
    assert is_test(path)


@pytest.mark.parametrize(
    "path",
    [
        *("contest.py", "latest.py", "attestation/a.py", "inspect.py", "snapshot.py", "protest/x.go", "api_spec.rs"),
        *("src/snapshot.mts", "src/Snapshot.kt", "src/cases.php", "src/Fixture.swift", "R/cases.R", "bin/snapshot.sh"),
    ],
)
def test_source_is_not_taken_for_a_test(path):
    assert not is_test(path)


def test_settings_of_checks_are_known_at_any_depth():
    paths = [
        "conftest.py",
        "a/pytest.ini",
        "a/.cargo/config.toml",
        "a/jest.config.mjs",
        "resolve.toml",
        ".golangci.yml",
    ]
    assert all(map(is_check_setting, paths))


def test_a_module_hides_the_runner_only_at_the_top():
    paths = ["pytest.py", "src/unittest/a.py", "app/pytest.py", "app/py/a.py"]
    assert list(filter(is_check_setting, paths)) == paths[:2]


def test_manifests_are_known_at_any_depth():
    manifests = ["a/go.work", "requirements/dev.txt", "Gemfile.lock", ".cargo/config.toml", "a/package.json"]
    assert list(filter(is_manifest, [*manifests, "config.toml", "my-package.json"])) == manifests
