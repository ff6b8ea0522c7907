"""Versions as people write them, and the files that name them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.languages.locations import locate
from resolve.languages.project import CiJob, Location, Toolchain
from resolve.languages.versions import conda_specifier, devcontainer_toolchain, named_toolchain
from tests.languages.trees import files_of


@pytest.mark.parametrize(
    ("written", "specifier"),
    [
        ("3.13", "3.13.*"),
        ("3.12.4\r\n", "3.12.*"),
        ("python-3.10", "3.10.*"),
        ("v20", "20.*"),
        ("1.23.x", "1.23.*"),
        ("lts/iron", "20.*"),
        ("^18 || ^20.1", ">=18,<19|>=20.1,<21"),
        ("^0.4.2", ">=0.4.2,<0.5"),
        ("~3.9", ">=3.9,<3.10"),
        ("~=3.9", ">=3.9,<4"),
        (">= 3.9, != 3.10.*, <4", ">=3.9,!=3.10.*,<4"),
        ("16 - 20", ">=16,<21"),
        *((written, "") for written in ("lts/*", "stable", "pypy3.10", "*", "", "3; rm x")),
    ],
)
def test_a_version_becomes_a_conda_specifier(written, specifier):
    assert conda_specifier(written) == specifier


@given(st.text("0123.xv^~<>=!|, -*;$", max_size=20))
def test_a_specifier_has_only_numbers_and_operators(written):
    assert set(conda_specifier(written)) <= set("0123456789.*<>=!|,")


def test_the_nearest_version_file_goes_before_the_tools_file_and_the_workflow():
    job = CiJob("test", Location("ci.yml"), toolchains=(Toolchain("nodejs", "18.*", Location("ci.yml", 9)),))
    tree = {
        "web/.nvmrc": "\ufeff# ours\r\nv24\r\n",
        ".nvmrc": "23",
        "mise.toml": '[env]\nnode = "x"\n[tools]\nnode = ["22", "20"]\n',
        ".tool-versions": "python 3.12.1\nnodejs 20.11.0 18 # two\n",
    }
    found = []
    for path in [*tree, ""]:
        toolchain = named_toolchain("nodejs", files_of(tree), "web/app", job, [".nvmrc"])
        found.append(f"{toolchain.version} {toolchain.location}")
        tree.pop(path, None)
    assert found == [
        "24.* web/.nvmrc:2",
        "23.* .nvmrc:1",
        "22.* mise.toml:4",
        "20.11.* .tool-versions:2",
        "18.* ci.yml:9",
    ]


def test_the_devcontainer_names_versions_in_its_image_and_its_features():
    settings = """{
      "image": "registry.example/devcontainers/python:1-3.12-bookworm", // the base
      "features": {"registry.example/features/node:1": {"version": "22"},},
    }"""
    files = files_of({".devcontainer/devcontainer.json": settings})
    found = [devcontainer_toolchain(package, files) for package in ("python", "nodejs", "go")]
    assert [each and (each.version, each.location.line) for each in found] == [("3.12.*", 2), ("22.*", 3), None]


def test_a_key_is_located_after_its_table():
    files = files_of({"a.toml": '[other]\nversion = "1"\n[project]\nmin-version = 1\nversion = "2"\n'})
    assert locate(files, "a.toml", "project", "version") == Location("a.toml", 5)
