"""Tells what a Cargo command is for, and makes a project's test commands from those of its CI."""

import posixpath
import re
import shlex
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace

from resolve.languages.command_options import limit_test_steps, option_values, pick_options, words_of
from resolve.languages.commands.command import INSTALL_ROOT
from resolve.languages.manifests import table_at
from resolve.languages.project import CiJob, Project, Purpose, Step
from resolve.languages.project_folders import path_from
from resolve.languages.rust.crates import Manifests

_SUBCOMMANDS: dict[str, Purpose] = {
    **dict.fromkeys(("test", "t", "llvm-cov", "tarpaulin"), "test"),
    **dict.fromkeys(("build", "b"), "build"),
    "fetch": "install",
    "check": "types",
    "clippy": "lint",
    "fmt": "format",
}
_LONG_NAMES = {"--all": "--workspace", "-p": "--package", "-F": "--features", "-r": "--release", "-P": "--profile"}
_BUILD_SWITCHES = ("--workspace", "--all-features", "--no-default-features", "--release")
_BUILD_OPTIONS = ("--package", "--exclude", "--features")
_ADD_TESTS = {"--all-features", "--no-default-features", "--include-ignored", "--doc"}
_LEAVES_FEATURES_OUT = (
    *("--skip", "--exclude-features", "--exclude-all-features"),
    *("--include-features", "--mutually-exclusive-features"),
)
_NIGHTLY = re.compile(r"nightly|unstable|-Z")
_DENIED_WARNINGS = re.compile(r"(?:-D\s*|--deny[\s=]+)warnings\b")


def purpose_of(words: Sequence[str]) -> Purpose | None:
    match _without_toolchain(words):
        case ["cargo", "nextest", "run" | "r", *_] | ["cargo", "hack", "test", *_]:
            return "test"
        case ["cargo", "llvm-cov", "report" | "clean" | "show-env", *_]:
            return None
        case ["cargo", "install", *rest] if option_values(rest, ("--path",)):
            return "build"
        case ["cargo", subcommand, *rest]:
            purpose = _SUBCOMMANDS.get(subcommand)
            if purpose == "test":
                return "build" if "--no-run" in rest else purpose
            # Only rustup's Cargo knows `+nightly`, and a stable one would give other findings.
            return None if words[1].startswith("+") else purpose
        case ["rustfmt", *_]:
            return "format"
    return None


def plan_tests(project: Project, manifests: Manifests, job: CiJob | None) -> tuple[list[Step], tuple[str, ...]]:
    """Returns a step for each choice of packages and features that the job tests, and sentences on those not run.

    One of the steps tests every member.
    """
    candidates, others = (_with_all_features(job.steps), _with_all_features(job.other_tests)) if job else ([], [])
    excluded = {name for step in candidates if _is_usable(step, manifests) for name in _values(step, "--exclude")}
    candidates += [step for step in others if _adds_tests(step, manifests, excluded)]
    from_ci = [step for step in candidates if _is_usable(step, manifests)]
    has_nextest = any("nextest" in words_of(step) for step in from_ci)
    distinct: dict[tuple[str, str], Step] = {}
    for step in from_ci:
        rewritten = _rewrite(step, keeps_doc=has_nextest)
        distinct.setdefault((rewritten.folder, rewritten.command), rewritten)
    steps, unrun = _within_limit(list(distinct.values()), excluded)
    if any(_tests_every_member(step, project.root, manifests) for step in steps):
        return steps, unrun
    command = "cargo test --workspace" if "workspace" in manifests[project.root] else "cargo test"
    plain = Step("test", command, project.root, location=project.location, language="rust", runner="cargo")
    return [plain, *(step for step in steps if not _only_chooses_packages(step))], unrun


def untested_members(tests: Sequence[Step]) -> list[str]:
    """Returns the members that each `--workspace` step excludes, and that no other step names."""
    exclusions = [set(_values(step, "--exclude")) for step in tests if "--workspace" in words_of(step)]
    named = {name for step in tests for name in _values(step, "--package")}
    return sorted(set.intersection(*exclusions) - named) if exclusions else []


def build_flags(step: Step) -> list[str]:
    """Returns the flags of a test step that decide how its dependencies are compiled."""
    options = (*_BUILD_OPTIONS, "--profile") if step.runner == "cargo" else _BUILD_OPTIONS
    return pick_options(words_of(step), _BUILD_SWITCHES, options)


def build_in_sandbox(step: Step) -> Step:
    """Returns a build that allows warnings. An install takes the profile whose dependencies the set-up compiled."""
    words = _without_toolchain(words_of(step))
    if words[1:2] == ["install"]:
        options = pick_options(words, ("--locked", "--all-features", "--no-default-features"), ("--path", "--features"))
        step = replace(step, command=shlex.join(["cargo", "install", "--debug", f"--root={INSTALL_ROOT}", *options]))
    return replace(step, variables=allowing_warnings(step.variables))


def allowing_warnings(variables: Mapping[str, str]) -> dict[str, str]:
    """Returns the variables without what would stop every build here.

    That is `-D warnings`, under a newer compiler's lints, and a wrapper such as sccache, which is not installed.
    """
    kept = {
        name: _DENIED_WARNINGS.sub("", value).strip() if name in ("RUSTFLAGS", "RUSTDOCFLAGS") else value
        for name, value in variables.items()
    }
    return kept | {name: "" for name in kept if name.endswith("RUSTC_WRAPPER")}


def _without_toolchain(words: Sequence[str]) -> list[str]:
    return [word for index, word in enumerate(words) if index != 1 or not word.startswith("+")]


def _is_usable(step: Step, manifests: Manifests) -> bool:
    """Tells whether the step tests this project, on this platform."""
    words = words_of(step)
    targets = [target for _, target in option_values(words, ("--target",))]
    is_native = all(target == "x86_64-unknown-linux-gnu" for target in targets)
    return purpose_of(words) == "test" and is_native and _folder_of(step) in manifests


def _with_all_features(steps: Sequence[Step]) -> list[Step]:
    """Adds a step with all features for each in which `cargo hack` tries every one of them."""
    widened = []
    for step in steps:
        widened.append(step)
        words = words_of(step)
        tried = [index for index, word in enumerate(words) if word in ("--each-feature", "--feature-powerset")]
        if tried and not option_values(words, _LEAVES_FEATURES_OUT):
            widened.append(
                replace(step, command=shlex.join([*words[: tried[0]], "--all-features", *words[tried[0] :]]))
            )
    return widened


def _adds_tests(step: Step, manifests: Manifests, excluded: Set[str]) -> bool:
    """Tells whether a step of another job turns features on or tests an excluded member, with a stable compiler."""
    words, features = words_of(step), _values(step, "--features")
    if "--all-features" in words:
        features += [name for manifest in manifests.values() for name in table_at(manifest, "features")]
    is_wider = bool(features) or not excluded.isdisjoint(_values(step, "--package"))
    return is_wider and not _NIGHTLY.search(" ".join([*words, *features, *step.variables.values()]))


def _within_limit(steps: list[Step], excluded: Set[str]) -> tuple[list[Step], tuple[str, ...]]:
    """Keeps the first step, and of the others first those that test all features or an excluded member."""

    def is_widest(step: Step) -> bool:
        return "--all-features" in words_of(step) or not excluded.isdisjoint(_values(step, "--package"))

    def switched_on(step: Step) -> set[str]:
        words = words_of(step)
        with_features = steps if "--all-features" in words else [step]
        features = (name for each in with_features for name in re.split("[, ]", ",".join(_values(each, "--features"))))
        return {*filter(None, features), *_ADD_TESTS.intersection(words), *excluded & {*_values(step, "--package")}}

    kept, unrun = limit_test_steps([*steps[:1], *sorted(steps[1:], key=is_widest, reverse=True)], switched_on)
    return [step for step in steps if step in kept], unrun


def _values(step: Step, option: str) -> list[str]:
    words = [_LONG_NAMES.get(word, word) for word in words_of(step)]
    return [value for _, value in option_values(words, (option,))]


def _folder_of(step: Step) -> str:
    paths = option_values(words_of(step), ("--manifest-path",))
    return path_from(step.folder, posixpath.dirname(paths[-1][1])) if paths else step.folder


def _rewrite(step: Step, *, keeps_doc: bool) -> Step:
    """Keeps what a step builds and how, and drops what narrows it to some targets or tests."""
    words = [_LONG_NAMES.get(word, word) for word in words_of(step)]
    end = words.index("--") if "--" in words else len(words)
    switches = (*_BUILD_SWITCHES, "--doc") if keeps_doc else _BUILD_SWITCHES
    flags = pick_options(words[:end], switches, (*_BUILD_OPTIONS, "--profile", "--test-threads"))
    for_harness = pick_options(words[end:], ("--include-ignored",), ("--test-threads", "--skip"))
    program = ["cargo", "nextest", "run"] if "nextest" in words else ["cargo", "test"]
    return replace(
        step,
        command=shlex.join([*program, *flags, *(["--", *for_harness] if for_harness else [])]),
        folder=_folder_of(step),
        variables=allowing_warnings(step.variables),
        language="rust",
        runner="nextest" if "nextest" in words else "cargo",
    )


def _tests_every_member(step: Step, root: str, manifests: Manifests) -> bool:
    words, manifest = words_of(step), manifests[root]
    if "--doc" in words:
        return False
    if "--workspace" in words:
        return True
    is_all_by_default = len(manifests) == 1 or not (
        "package" in manifest or "default-members" in table_at(manifest, "workspace")
    )
    return step.folder == root and is_all_by_default and not option_values(words, ("--package",))


def _only_chooses_packages(step: Step) -> bool:
    """Tells whether a plain test of every member runs all that the step does."""
    return not step.variables and all(word.startswith("--package=") for word in words_of(step)[2:])
