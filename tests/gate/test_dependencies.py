"""What is read from a patch's manifests, and what may be fetched because of it."""

import asyncio
import json

import pytest

from resolve.changes.dependencies import dependency_changes, holds_only_versions
from resolve.projects.reading import read_repository
from tests.support.evidence import diff_of


def pyproject(*requirements, version="1", more=""):
    text = f'[project]\nname = "shop"\nversion = "{version}"\ndependencies = {list(requirements)}\n'
    return {"pyproject.toml": text + more}


def package_json(**dependencies):
    return {
        "package.json": json.dumps({"name": "shop", "scripts": {"test": "node --test"}, "dependencies": dependencies})
    }


def package_lock(version):
    return {"package-lock.json": json.dumps({"packages": {"node_modules/ms": {"version": version}}})}


def poetry_lock(version, stamp=""):
    return {"poetry.lock": f'[[package]]\nname = "six"\nversion = "{version}"\n[metadata]\ncontent-hash = "{stamp}"\n'}


def cargo(dependencies, **locked):
    packages = "".join(f'[[package]]\nname = "{name}"\nversion = "{version}"\n' for name, version in locked.items())
    return CARGO | {"Cargo.toml": CARGO["Cargo.toml"] + dependencies, "Cargo.lock": packages}


GO = {"go.mod": "module shop\n", "shop.go": "package shop\n"}
CARGO = {"Cargo.toml": '[package]\nname = "shop"\n[dependencies]\n', "src/lib.rs": ""}


@pytest.fixture
def change_of(tmp_path):
    def change_of(base, patch):
        diff = diff_of(tmp_path, base, patch)
        (change,) = dependency_changes(read_repository(diff.base).projects, diff.base, diff.head)
        return change

    return change_of


def plain(change):
    return [each.wanted for each in change.changed if each.is_plain]


def test_only_a_name_and_a_version_are_ever_fetched_for_python(change_of):
    others = [
        "a @ https://example.org/a.whl",
        "git+https://example.org/b",
        "./c",
        "d.tar.gz",
        "e==1.zip",
        "-i x",
        "f; x",
        "-r missing.txt",
    ]
    lines = "\n".join(
        ["Six[x] >= 1 ; python_version > '3'  --hash=sha256:00", "-r ./requirements.txt", "-e .", *others]
    )
    change = change_of({"requirements.txt": ""}, {"requirements.txt": lines})
    assert (plain(change), len(change.changed)) == (['six[x]>=1; python_version > "3"'], 1 + len(others))


def test_only_a_name_and_a_version_are_ever_fetched_for_the_other_languages(change_of):
    others = {"a": "user/repo", "b": "https://example.org/b", "c": "npm:ms@1", "d": "..", "e": "e.tgz", "-f": "1"}
    assert plain(change_of(package_json(), package_json(ms="^2.1.0", **others))) == ["ms@^2.1.0"]
    required = (
        "module shop\nrequire (\na.org/a v1.0.0\nb.org/b main\nc.org/c v1.0.0\n)\nreplace c.org/c => d.org/d v1.0.0\n"
    )
    assert plain(change_of(GO, {"go.mod": required})) == ["a.org/a@v1.0.0"]
    crates = 'a = { version = "1", features = ["x"] }\nb = { git = "b" }\nc = { version = "1", registry = "own" }\n'
    assert plain(change_of(CARGO, {"Cargo.toml": CARGO["Cargo.toml"] + crates})) == ["a@1#x"]


@pytest.mark.parametrize(
    ("patch", "wanted"),
    [
        (pyproject(more='[tool.poetry.dependencies]\nsix = "^0.2.1"\npython = "^3.9"'), ["six<0.3,>=0.2.1"]),
        (pyproject("six", more='[tool.uv.sources]\nsix = { git = "x" }'), []),
        ({"setup.py": 'NEEDS = ["six"]\nsetup(install_requires=NEEDS)'}, ["six"]),
        ({"setup.cfg": "[options]\ninstall_requires =\n    six\n"}, ["six"]),
        ({"Pipfile": '[packages]\nsix = "*"'}, ["six"]),
    ],
)
def test_each_of_pythons_manifests_is_read(change_of, patch, wanted):
    change = change_of(pyproject(), patch)
    assert (plain(change), [each.name for each in change.added]) == (wanted, ["six"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_is_read_as_windows_saves_it(change_of, encoding):
    def saved(files):
        return {path: text.replace("\n", "\r\n").encode(encoding) for path, text in files.items()}

    pins = "six==1\nidna==3 \\\n  --hash=sha256:00\n"
    for base, patch, wanted in (
        ({"requirements.txt": "six==1\n"}, {"requirements.txt": pins}, "idna==3"),
        (package_json(), package_json(ms="2"), "ms@2"),
        (CARGO, {"Cargo.toml": CARGO["Cargo.toml"] + 'a = "1"\n'}, "a@1"),
    ):
        assert [each.wanted for each in change_of(base, saved(patch)).changed] == [wanted]


def test_the_bases_own_index_is_asked_and_several_are_refused(change_of):
    def fetch(option):
        line = f"{option} https://own.example/simple\n"
        change = change_of({"requirements.txt": line}, {"requirements.txt": line + "six\n"})
        return change.ecosystem.fetch(change, change.changed)

    assert fetch("--index-url").download.endswith("--index-url https://own.example/simple")
    assert "several package indexes" in fetch("--extra-index-url")


@pytest.mark.parametrize(
    ("patch", "is_settled"),
    [
        (pyproject("six==2", version="2"), True),
        (pyproject(), False),
        (pyproject("six==2", more='requires-python = ">=3.12"'), False),
        (pyproject("six @ https://example.org/six.whl"), False),
    ],
)
def test_only_upgrades_and_the_projects_version_need_no_test(change_of, patch, is_settled):
    assert holds_only_versions(change_of(pyproject("six==1"), patch), "pyproject.toml") == is_settled


@pytest.mark.parametrize(
    ("base", "patch", "is_stale"),
    [
        (pyproject("six==1") | poetry_lock("1"), pyproject("six==2"), True),
        (pyproject("six==1") | poetry_lock("1"), pyproject("six==2") | poetry_lock("2"), False),
        (pyproject("six==1") | poetry_lock("0"), pyproject("six==2"), False),
        (package_json(ms="^1.0.0") | package_lock("1.2.0"), package_json(ms="^2.0.0"), True),
        (package_json(ms="^1.0.0") | package_lock("1.2.0"), package_json(ms="^1.1.0"), False),
        (package_json(ms="^0.1.0") | package_lock("0.1.0"), package_json(ms="^0.2"), True),
        (pyproject("six>=1") | poetry_lock("2", "a"), pyproject("six>=2"), True),
        (pyproject("six>=1") | poetry_lock("2", "a"), pyproject("six>=2") | poetry_lock("2", "b"), False),
        (pyproject("six==1") | poetry_lock("1", "a"), pyproject("six==2") | poetry_lock("2", "a"), True),
        (cargo("", shop="1"), cargo('a = "1"', shop="1"), True),
        (cargo("", shop="1"), cargo('a = "1.2"', shop="1", a="1.3.0"), False),
        (cargo('a = "0.1"', shop="1", a="0.1.0"), cargo('a = "0.2"', shop="1", a="0.1.0"), True),
        (cargo("", shop="1"), cargo('[workspace.dependencies]\na = "1"', shop="1"), False),
    ],
)
def test_a_lock_file_counts_as_stale_only_if_the_patch_made_it_so(change_of, base, patch, is_stale):
    change = change_of(base, patch)
    assert bool(list(change.ecosystem.stale_locks(change))) == is_stale


def undeclared(change, paths):
    def package(name, module, *requires):
        return {"name": name, "modules": [module], "requires": requires, "is_plugin": False}

    async def survey(*_):
        packages = [package("PyYAML", "yaml", "six"), package("six", "six"), package("pluggy", "pluggy")]
        return json.dumps({"packages": packages, "found": ["yaml", "six", "pluggy"]})

    usage = asyncio.run(change.ecosystem.usage(change, paths, survey))
    return [str(fault.location) for fault in usage.undeclared]


def test_a_new_import_must_come_from_a_declared_dependency(change_of):
    optional = "try:\n    import a\nexcept ImportError:\n    pass\nif TYPE_CHECKING:\n    import b\n"
    spared = "import os, yaml, six, other, old\n" + optional
    patch = {"shop.py": spared, "cli.py": "import click\nimport pluggy\n", "tests/test_it.py": "import c\n"}
    change = change_of(pyproject("pyyaml") | {"other.py": "import old\n"}, patch)
    assert undeclared(change, list(patch)) == ["cli.py:1", "cli.py:2"]


def test_a_dependency_for_development_is_not_enough_for_an_old_module(change_of):
    base, group = pyproject("six") | {"a.py": "", "b.py": ""}, '[dependency-groups]\n{} = ["pyyaml", "pluggy"]\n'.format
    patch = {"a.py": "import yaml\n", "b.py": "def f():\n    import pluggy\n", "plugin.py": "import pluggy\n"}
    assert undeclared(change_of(base, patch | pyproject("six", more=group("dev"))), list(patch)) == ["a.py:1"]
    assert undeclared(change_of(base, patch | pyproject("six", more=group("docker"))), list(patch)) == []
    demoted = change_of(pyproject("pyyaml") | {"a.py": "import yaml\n"}, pyproject(more=group("dev")))
    assert undeclared(demoted, []) == ["a.py:1"]


def test_a_dropped_dependency_must_not_be_imported(change_of):
    assert undeclared(change_of(pyproject("pyyaml") | {"a.py": "import yaml\n"}, pyproject()), []) == ["a.py:1"]
    assert undeclared(change_of(pyproject("pyyaml", "six") | {"a.py": "import six\n"}, pyproject("pyyaml")), []) == []
    assert undeclared(change_of(package_json(ms="1") | {"a.js": "import ms from 'ms'\n"}, package_json()), []) == [
        "a.js:1"
    ]
