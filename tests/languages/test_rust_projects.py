"""How Cargo projects are found, installed and tested."""

import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.languages.project import Location, Toolchain
from resolve.languages.rust.language import RUST
from tests.languages.descriptions import commands_of, described, job_of
from tests.languages.trees import files_of

PACKAGE = '[package]\nname = "a"\n'
CRATE = {"Cargo.toml": PACKAGE}
WORKSPACE = {"Cargo.toml": f'{PACKAGE}[workspace]\nmembers = ["crates/*"]\n', "crates/b/Cargo.toml": PACKAGE}


def test_a_workspace_is_one_project_and_other_crates_depend_on_it():
    files = {
        "rs/Cargo.toml": '[workspace]\nmembers = ["crates/*"]\nexclude = ["apart"]\n',
        "rs/crates/b/Cargo.toml": f'{PACKAGE}[target."cfg(unix)".dev-dependencies]\nc.path = "../../../c"\n',
        "rs/apart/Cargo.toml": f'{PACKAGE}[dependencies]\nb = {{ path = "../crates/b" }}\n',
        "rs/fuzz/Cargo.toml": f"{PACKAGE}metadata.cargo-fuzz = true\n[workspace]\n",
        "c/Cargo.toml": PACKAGE,
        "c/tests/must_not_build/Cargo.toml": PACKAGE,
        "c/third/x/Cargo.toml": PACKAGE,
        "c/third/x/.cargo-checksum.json": "",
    }
    projects = described(RUST, files)
    assert {root: project.depends_on for root, project in projects.items()} == {
        "c": (),
        "rs": ("c",),
        "rs/apart": ("rs",),
    }
    assert [step.script() for step in projects["rs"].tests] == ["cd rs && cargo test --workspace"]
    assert commands_of(projects["rs"].installs) == ["cargo fetch", "precompile_crates --workspace"]
    assert projects["c"].installs == ()


@pytest.mark.parametrize(
    ("files", "in_workflow", "version", "place"),
    [
        ({}, "", "1.96.*", "None"),
        ({"Cargo.toml": f'{PACKAGE}rust-version = "1.70"'}, "", "1.96.*", "Cargo.toml:3"),
        ({"Cargo.toml": '[workspace.package]\nrust-version = "1.99"'}, "", "1.99.*", "Cargo.toml:2"),
        ({"rust-toolchain.toml": '[toolchain]\nchannel = "1.85.1"'}, "1.90.*", "1.85.*", "rust-toolchain.toml:2"),
        ({"rust-toolchain": "\ufeff1.80\r\n"}, "", "1.80.*", "rust-toolchain:1"),
        ({"rust-toolchain": "stable", "Cargo.lock": ""}, "1.80.*", "1.96.*", "None"),
        ({".tool-versions": "rust 1.82.0"}, "", "1.82.*", ".tool-versions:1"),
        ({"Cargo.lock": ""}, "1.80.*", "1.80.*", "ci.yml:1"),
        ({}, "1.60.*", "1.96.*", "None"),
        ({"Cargo.toml": f'{PACKAGE}rust-version = "1.70"', "Cargo.lock": ""}, "1.70.*", "1.96.*", "Cargo.toml:3"),
    ],
)
def test_the_toolchain(files, in_workflow, version, place):
    job = job_of(toolchains=(Toolchain("rust", in_workflow, Location("ci.yml")),))
    project = described(RUST, CRATE | files, job)[""]
    assert [(one.version, str(one.location)) for one in project.toolchains] == [(version, place)]
    assert not project.notes


def test_a_nightly_gives_way_to_a_stable_release_and_the_user_is_told():
    project = described(RUST, CRATE | {"rust-toolchain.toml": '[toolchain]\nchannel = "nightly-2025-01-02"'})[""]
    assert (project.toolchains[0].version, project.variables) == ("1.96.*", {"RUSTC_BOOTSTRAP": "1"})
    assert project.notes[0].startswith(
        "rust-toolchain.toml:2 asks for Rust nightly-2025-01-02, and conda-forge has only"
    )


@pytest.mark.parametrize(
    ("files", "in_workflow", "tests"),
    [
        (CRATE, ["cargo +stable test --verbose --lib", "cargo test --doc"], ["cargo test"]),
        (
            CRATE,
            ["cargo test -F 'a b' some_name -- --test-threads 1"],
            ["cargo test '--features=a b' -- --test-threads=1"],
        ),
        (CRATE, ["cargo test --target wasm32-wasip1 --all-features", "cargo test --features $F"], ["cargo test"]),
        (CRATE, ["cargo hack test --each-feature"], ["cargo test", "cargo test --all-features"]),
        (CRATE, ["cargo hack test --feature-powerset --exclude-features a"], ["cargo test"]),
        (CRATE, ["cargo llvm-cov nextest --all-features"], ["cargo nextest run --all-features"]),
        (
            CRATE,
            ["cargo nextest run -P ci", "cargo test --doc"],
            ["cargo nextest run --profile=ci", "cargo test --doc"],
        ),
        (WORKSPACE, ["cargo test --all --exclude b"], ["cargo test --workspace --exclude=b"]),
        (WORKSPACE, ["cargo test --all-features"], ["cargo test --workspace", "cargo test --all-features"]),
        (WORKSPACE, ["cargo test"], ["cargo test --workspace"]),
        (WORKSPACE, ["cargo test -p b"], ["cargo test --workspace"]),
        (WORKSPACE, ["cargo test --manifest-path elsewhere/Cargo.toml -F x"], ["cargo test --workspace"]),
    ],
)
def test_the_workflow_gives_the_features_and_every_member_is_tested(files, in_workflow, tests):
    project = described(RUST, files, job_of(*in_workflow))[""]
    assert commands_of(project.tests) == tests
    assert ("cargo-nextest" in [one.package for one in project.toolchains]) == ("nextest" in tests[0])


def test_other_jobs_add_their_features_unless_those_need_a_nightly():
    others = job_of("cargo test --release", "cargo test --all-features", "cargo +nightly test -F a", "cargo test -F b")
    files = {"Cargo.toml": f"{PACKAGE}[features]\nunstable = []\n"}
    project = described(RUST, files, job_of("cargo test", other_tests=others.steps))[""]
    assert commands_of(project.tests) == ["cargo test", "cargo test --features=b"]


def test_an_excluded_member_is_tested_as_another_job_does_or_else_named():
    job = job_of("cargo test --workspace --exclude b --exclude c", other_tests=job_of("cargo test -p b").steps)
    project = described(RUST, WORKSPACE, job)[""]
    assert commands_of(project.tests) == ["cargo test --workspace --exclude=b --exclude=c", "cargo test --package=b"]
    assert project.notes == ("The workflow excludes the crate c from `cargo test`, so its tests are not run.",)


def test_the_limit_on_commands_spares_the_one_with_all_features():
    job = job_of("cargo test", "cargo test -F a", "cargo test -F b", "cargo test --all-features")
    tests = described(RUST, CRATE, job)[""].tests
    assert commands_of(tests) == ["cargo test", "cargo test --features=a", "cargo test --all-features"]


def test_every_feature_is_tested_or_named():
    project = described(RUST, CRATE, job_of(*(f"cargo test -F {names}" for names in [*"abc", "a,b", *"defghi"])))[""]
    assert commands_of(project.tests) == [f"cargo test --features={name}" for name in "abcdefgh"]
    assert [sentence.split("`")[1] for sentence in project.unrun_tests] == ["cargo test --features=i"]


def test_neither_warnings_nor_a_missing_wrapper_stop_the_tests():
    job = job_of("cargo test", variables={"RUSTFLAGS": "-D warnings --cfg loom", "RUSTC_WRAPPER": "sccache"})
    assert described(RUST, CRATE, job)[""].variables == {"RUSTFLAGS": "--cfg loom", "RUSTC_WRAPPER": ""}


def test_a_crate_that_links_a_system_library_gets_it():
    assert not described(RUST, CRATE)[""].system_packages
    project = described(RUST, CRATE | {"Cargo.lock": '[[package]]\nname = "openssl-sys"\n'})[""]
    assert {"gcc", "libssl-dev"} <= {package.name for package in project.system_packages}


@pytest.mark.parametrize(
    ("command", "purpose"),
    [
        ("cargo fetch --locked", "install"),
        ("cargo test --no-run", "build"),
        ("cargo clippy -- -D warnings", "lint"),
        ("cargo fmt --check", "format"),
        ("cargo +nightly fmt --check", None),
        ("cargo publish", None),
        ("cargo release patch", None),
        ("cargo run --bin deploy", None),
        ("cargo", None),
    ],
)
def test_purposes(command, purpose):
    assert RUST.installer.purpose_of(shlex.split(command), "", files_of({})) == purpose


KEYS = ("package", "workspace", "workspace.members", "workspace.exclude", "dependencies", "dependencies.a.path")
KEYS += ("package.rust-version", "package.metadata", "target.x", "patch.x", "toolchain.channel")
VALUES = ("1", "[]", "{}", '""', '"/"', '".."', '["..", 1, ""]', '"1.2.3.4"', "{ workspace = true }")
documents = st.lists(st.tuples(st.sampled_from(KEYS), st.sampled_from(VALUES)).map(" = ".join), max_size=3).map(
    "\n".join
)


@given(top=documents, inner=documents)
def test_a_manifest_of_any_shape_gives_a_tested_project(top, inner):
    projects = described(RUST, {"Cargo.toml": top, "a/Cargo.toml": inner, "rust-toolchain": inner})
    assert projects[""].tests
    assert all(project.toolchains[0].package == "rust" for project in projects.values())
