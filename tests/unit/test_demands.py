"""Which changes to a manifest change what is installed."""

import pytest

from resolve.environments.demands import demands, is_fixture

SETUP = "NEEDS = ['six']\nVERSION = '1.0'\nsetup(name='a', version=VERSION, install_requires=NEEDS)\n"
CARGO = '[[package]]\nname = "own"\nversion = "1.0"\n\n[[package]]\nname = "b"\nversion = "2.0"\nsource = "registry"\n'
UV = CARGO.replace('"1.0"', '"1.0"\nsource = { editable = "." }')
NPM = '{"version": "1.0", "packages": {"": {"version": "1.0"}, "node_modules/b": {"version": "2.0"}}}'
POM = "<project><version>1.0</version><dependencies><version>2.0</version></dependencies></project>"


@pytest.mark.parametrize(
    ("path", "text", "dependency"),
    [
        ("setup.py", SETUP, "six"),
        ("Cargo.lock", CARGO, "2.0"),
        ("uv.lock", UV, "2.0"),
        ("package-lock.json", NPM, "2.0"),
        ("pom.xml", POM, "2.0"),
        ("build.gradle", "version = '1.0'\nimplementation 'a:b:2.0'\n", "2.0"),
        ("go.mod", "module a // 1.0\nrequire b v2.0.0\n", "2.0"),
        ("requirements/dev.txt", "# since 1.0\nb @ file:///b#2.0\n", "2.0"),
    ],
)
def test_a_projects_own_version_is_no_dependency(path, text, dependency):
    assert demands(path, text.replace("1.0", "1.1")) == demands(path, text)
    assert demands(path, text.replace(dependency, "3.0")) != demands(path, text)


@pytest.mark.parametrize(
    ("path", "text"),
    [("Cargo.lock", CARGO.partition("\n\n")[0]), ("package-lock.json", '{"packages": {"": {"name": "own"}}}')],
)
def test_a_new_lock_file_that_locks_nothing_asks_for_nothing(path, text):
    assert demands(path, text) == demands(path, "")


def test_only_a_manifest_deep_among_the_tests_is_their_data():
    data = ["tests/broken/package.json", "testdata/go.mod"]
    real = ["tests/requirements.txt", "test-requirements.txt", "requirements/test.txt", "web/package.json"]
    assert list(filter(is_fixture, data + real)) == data
