"""Rules on a patch's dependencies, and on the environment that it was checked in."""

from collections.abc import Iterator

from resolve.core.text import join_names
from resolve.gate.evidence import Evidence
from resolve.gate.rules.rule import PATCH_RULES, Problem


@PATCH_RULES.add("does-not-install", "fail")
def does_not_install(evidence: Evidence) -> Iterator[Problem]:
    """A manifest no longer parses, or the patch's own set-up fails."""
    if failure := evidence.stale_dependencies.failure:
        yield Problem(failure, "Change the patch so that the project installs.")


@PATCH_RULES.add("stale-library", "unverified")
def stale_library(evidence: Evidence) -> Iterator[Problem]:
    """The patch changes the source of a library that was compiled before it."""
    if (changed := list(evidence.stale_dependencies.compiled)) and not evidence.is_only_prose:
        message = f"The checks ran with a library compiled before the change to {join_names(changed)}."
        yield Problem(message, "--install-changes would decide it.", changed[0])
