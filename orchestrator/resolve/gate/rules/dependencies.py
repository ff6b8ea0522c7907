"""Rules on a patch's dependencies, and on the environment that it was checked in."""

from collections.abc import Iterable, Iterator

from resolve.core.text import join_names
from resolve.gate.evidence import Evidence
from resolve.gate.rules.rule import PATCH_RULES, Problem
from resolve.languages.dependencies import Fault
from resolve.languages.paths import is_manifest


@PATCH_RULES.add("does-not-install", "fail")
def does_not_install(evidence: Evidence) -> Iterator[Problem]:
    """A manifest no longer parses, its dependencies do not resolve, or the patch's own set-up fails."""
    if failure := evidence.stale_dependencies.failure:
        yield Problem(failure, "Change the patch so that the project installs.", _first_manifest(evidence))


@PATCH_RULES.add("stale-library", "unverified")
def stale_library(evidence: Evidence) -> Iterator[Problem]:
    """The patch changes the source of a library that was compiled before it."""
    if (changed := list(evidence.stale_dependencies.compiled)) and not evidence.is_only_prose:
        message = f"The checks ran with a library compiled before the change to {join_names(changed)}."
        yield Problem(message, "Pass --install-changes to compile it again.", changed[0])


@PATCH_RULES.add("dependency-not-fetched", "unverified")
def dependency_not_fetched(evidence: Evidence) -> Iterator[Problem]:
    """A new or upgraded dependency could not be fetched safely, or its index did not answer."""
    if cause := evidence.stale_dependencies.unfetched:
        remedy = "Name a released version, or pass --install-changes, which installs from the patch with a network."
        yield Problem(f"The checks lacked the patch's dependencies. {cause}", remedy, _first_manifest(evidence))


@PATCH_RULES.add("new-dependency", "sign_off")
def new_dependency(evidence: Evidence) -> Iterator[Problem]:
    """A project depends on a package that it did not name before."""
    for each in evidence.dependencies.added:
        line = each.location(evidence.diff.head).line
        yield Problem(f"{each.path} adds the dependency {each.name}.", "", each.path, line, f"dependency:{each.name}")


@PATCH_RULES.add("new-test-plugin", "sign_off", is_about_tests=True)
def new_test_plugin(evidence: Evidence) -> Iterator[Problem]:
    """A new dependency holds a plug-in that the test runner loads by itself, which changes the test settings."""
    for each in evidence.dependencies.plugins:
        message = f"The test runner loads a plug-in of {each.name}, which can change what any test reports."
        yield Problem(message, "", each.path, each.location(evidence.diff.head).line, f"{each.path}::{each.name}")


@PATCH_RULES.add("undeclared-import", "fail")
def undeclared_import(evidence: Evidence) -> Iterator[Problem]:
    """No declared dependency provides a new import, or a dependency was dropped and is still imported."""
    return _problems(evidence.dependencies.undeclared)


@PATCH_RULES.add("stale-lock-file", "fail")
def stale_lock_file(evidence: Evidence) -> Iterator[Problem]:
    """The lock file no longer fits what the manifest asks for."""
    return _problems(evidence.dependencies.stale_locks)


@PATCH_RULES.add("incomplete-package", "fail")
def incomplete_package(evidence: Evidence) -> Iterator[Problem]:
    """The package no longer builds, or lacks an entry point, or a module or data file that its own modules use."""
    return _problems(evidence.dependencies.package_faults)


def _problems(faults: Iterable[Fault]) -> Iterator[Problem]:
    return (Problem(fault.message, fault.remedy, fault.location.path, fault.location.line) for fault in faults)


def _first_manifest(evidence: Evidence) -> str | None:
    return next(filter(is_manifest, evidence.diff.paths), None)
