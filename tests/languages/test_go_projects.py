"""How Go modules are found, installed and tested."""

import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.environments.toolchains import request_for
from resolve.languages.go.language import GO
from resolve.languages.go.modules import read_directives
from resolve.languages.project import Location, Toolchain
from tests.languages.descriptions import commands_of, described, job_of
from tests.languages.trees import files_of

MODULE = {"go.mod": "module m\n\ngo 1.22\n", "a.go": "package m\n"}


def module(folder, *lines):
    return {f"{folder}/go.mod": "\n".join([f"module x.org/{folder}", *lines]), f"{folder}/a.go": "package a\n"}


def test_a_nested_module_is_a_project_that_depends_on_what_it_replaces():
    replaces = ("replace (", "\tm v1.0.0 => .. // the top", '\tx.org/b => "../b"', "\tc => ../../outside", ")")
    projects = described(GO, MODULE | module("a", *replaces) | module("b") | module("b/testdata/broken"))
    assert {root: project.depends_on for root, project in projects.items()} == {"": (), "a": ("", "b"), "b": ()}
    assert [step.script() for step in projects["a"].tests] == ["cd a && go test ./..."]


def test_every_build_tag_is_tested_or_named():
    job = job_of(*(f"go test -tags {tags}" for tags in [*"abc", "a -race", *"defghi"]))
    project = described(GO, MODULE, job)[""]
    assert commands_of(project.tests) == [f"go test -tags={tag} ./..." for tag in "abcdefgh"]
    assert [sentence.split("`")[1] for sentence in project.unrun_tests] == ["go test -tags=i ./..."]


def test_a_workspace_installs_for_its_members_and_leaves_other_modules_alone():
    files = module("a", "go 1.27.2") | module("b", "require y v1.0.0") | module("c")
    files |= {"go.work": "go 1.22\nuse (\n\t./a\n\t./b\n\t./gone\n)\n", "b/a.go": 'package b\nimport "x.org/a"\n'}
    top, a, b, c = described(GO, files).values()
    assert commands_of(top.installs) == ["go mod download", "precompile_go ./a/... ./b/..."]
    assert [(one.version, str(one.location)) for one in top.toolchains] == [(">=1.27.2,<1.28", "a/go.mod:2")]
    assert (top.tests, a.workspace, a.installs, a.depends_on, b.depends_on) == ([], "", (), (), ("a",))
    assert (c.workspace, c.variables, commands_of(c.installs)) == (None, {"GOWORK": "off"}, ["precompile_go ./..."])


@pytest.mark.parametrize(
    ("files", "in_workflow", "version", "place"),
    [
        ({}, "", "1.26.*", "go.mod:3"),
        ({"go.mod": "go 1.21.0\ntoolchain go1.26.9\n"}, "", "1.26.*", "go.mod:2"),
        ({"go.mod": "go 1.28rc1\n"}, "", "1.28.*", "go.mod:1"),
        ({}, "1.23.*", "1.23.*", "ci.yml:1"),
        ({}, "1.20.*", "1.26.*", "go.mod:3"),
        ({}, ">=1.23", "1.26.*", "go.mod:3"),
        ({".tool-versions": "nodejs 20\ngolang 1.24.2 # why\n"}, "1.23.*", "1.24.*", ".tool-versions:2"),
        ({".go-version": "\ufeff1.25.1\r\n"}, "", "1.25.*", ".go-version:1"),
    ],
)
def test_the_toolchain(files, in_workflow, version, place):
    job = job_of(toolchains=(Toolchain("go", in_workflow, Location("ci.yml")),))
    [toolchain] = described(GO, MODULE | files, job)[""].toolchains
    assert (toolchain.version, str(toolchain.location)) == (version, place)


@pytest.mark.parametrize("files", [{}, {"go.mod": "go 1.19\n"}, {"go.mod": ""}, {".go-version": "1.26.2\n"}])
def test_all_that_the_usual_go_serves_share_one_install_of_it(files):
    assert request_for(*described(GO, MODULE | files)[""].toolchains) == request_for(*GO.installer.usual_toolchains)


@pytest.mark.parametrize(
    ("in_workflow", "tests"),
    [
        (["go test -v -coverprofile=c.out -run Unit ./pkg/..."], ["go test ./..."]),
        (
            ["go test --tags 'a b' -short ./...", "go test -tags=$TAGS"],
            ["go test -short '-tags=a b' ./...", "go test ./..."],
        ),
        (["gotestsum --format dots -- -race -timeout 5m ./..."], ["go test -race -timeout=5m ./..."]),
        (["go test -tags=slow -bench . ./...", "go vet -tags=lint ./..."], ["go test ./..."]),
    ],
)
def test_the_workflow_gives_the_flags(in_workflow, tests):
    assert commands_of(described(GO, MODULE, job_of(*in_workflow))[""].tests) == tests


@pytest.mark.parametrize(
    ("files", "job", "has_compiler"),
    [
        ({}, None, False),
        ({"c.go": 'package m\nimport "C"\n'}, None, True),
        ({"c.go": 'package m\nimport "C"\n'}, job_of("go test", variables={"CGO_ENABLED": "0"}), False),
        ({"vendor/x/c.go": 'import "C"', "README.md": 'import "C"'}, None, False),
        ({"go.mod": "require github.com/mattn/go-sqlite3 v1.0.0"}, None, True),
        ({}, job_of("go test -race ./..."), True),
    ],
)
def test_only_cgo_brings_a_compiler(files, job, has_compiler):
    project = described(GO, MODULE | files, job)[""]
    assert (bool(project.system_packages), "CGO_ENABLED" in project.variables) == (has_compiler, has_compiler)


def test_other_jobs_add_only_their_build_tags():
    job = job_of("go test ./...", other_tests=job_of("go test -race ./...", "go test -tags slow ./...").steps)
    assert commands_of(described(GO, MODULE, job)[""].tests) == ["go test ./...", "go test -tags=slow ./..."]


@pytest.mark.parametrize(
    ("top", "tests"),
    [
        ({"go.work": "use ./a\nuse ./b\n"}, ["go test -tags=slow ./a/... ./b/..."]),
        (MODULE | {"go.work": "use .\nuse ./a\n"}, ["go test -short ./...", "go test -tags=slow ./... ./a/..."]),
        (MODULE | {"go.work": "use ./a\n"}, ["go test -short ./...", "go test -tags=slow ./..."]),
    ],
)
def test_build_tags_at_the_top_of_a_workspace_reach_its_members(top, tests):
    job = job_of("go test -short ./...", "go test -tags slow x.org/...")
    assert commands_of(described(GO, top | module("a") | module("b"), job)[""].tests) == tests


VENDORED = {
    "lib/lib.go": "package lib\n",
    "app/vendor/modules.txt": "# x.org/lib v0.0.0 => ../lib\n## explicit\nx.org/lib\n# x.org/lib => ../lib\n",
    "app/vendor/x.org/lib/lib.go": "package lib\n",
    "app/vendor/x.org/lib/README.md": "",
    "app/vendor/x.org/lib/data/embedded.txt": "",
}


@pytest.mark.parametrize(
    ("change", "is_outdated"),
    [
        ({"lib/lib.go": "new"}, True),
        ({"lib/lib.go": None}, True),
        ({"lib/new.go": "new"}, True),
        ({"lib/data/embedded.txt": "new"}, True),
        ({"lib/lib.go": "new", "app/vendor/x.org/lib/lib.go": "new"}, False),
        ({"lib/lib.go": None, "app/vendor/x.org/lib/lib.go": None}, False),
        ({"lib/lib_test.go": "new", "lib/README.md": "new", "lib/unused/a.go": "new", "library/lib.go": "new"}, False),
        ({"lib/generate.go": "//go:build ignore\n"}, False),
    ],
)
def test_a_change_that_the_vendored_copy_lacks_is_named(change, is_outdated):
    files = files_of({path: text for path, text in (VENDORED | change).items() if text is not None})
    sentences = GO.installer.outdated_copies(files, list(change))
    assert [f"app/vendor, which lacks the change to {min(change)}." in each for each in sentences] == [
        True
    ] * is_outdated


def test_what_a_setup_vendors_is_a_copy():
    files = files_of(module("app", "replace x.org/lib => ../lib") | module("lib"))
    assert GO.installer.copied_folders(files, ["app/vendor"]) == ("lib/",)
    assert GO.installer.copied_folders(files, []) == ()


def test_a_vendored_module_downloads_nothing():
    files = MODULE | {"go.mod": "module a\n\nrequire b v1.0.0\n"}
    assert "go mod download" in commands_of(described(GO, files)[""].installs)
    assert "go mod download" not in commands_of(described(GO, files | {"vendor/modules.txt": ""})[""].installs)


def test_a_module_that_only_pins_tools_has_no_suite():
    assert not described(GO, {"go.mod": "module tools", "tools.go": "//go:build tools\n"})[""].tests


@pytest.mark.parametrize(
    ("command", "purpose"),
    [
        ("go mod download", "install"),
        ("go -C sub vet ./...", "lint"),
        ("golangci-lint run", "lint"),
        ("gofmt -l .", "format"),
        ("go run ./cmd/deploy", None),
        ("go generate ./...", None),
        ("goreleaser release", None),
        ("go", None),
    ],
)
def test_purposes(command, purpose):
    assert GO.installer.purpose_of(shlex.split(command), "", files_of({})) == purpose


@given(
    folders=st.lists(st.text("ab./-é", min_size=1).filter(lambda folder: "//" not in folder), min_size=1),
    form=st.sampled_from(["{}", '"{}"', "`{}` // use x", "\t{}// )"]),
    ending=st.sampled_from(["\n", "\r\n"]),
    is_block=st.booleans(),
)
def test_directives_read_back(folders, form, ending, is_block):
    entries = [form.format(f"{folder}x") for folder in folders]
    lines = ["use(", *entries, ")"] if is_block else [f"use {entry}" for entry in entries]
    found = read_directives(files_of({"go.work": ending.join([*lines, "go 1.22"])}), "go.work")
    assert [(one.verb, *one.words) for one in found] == [*(("use", f"{name}x") for name in folders), ("go", "1.22")]
