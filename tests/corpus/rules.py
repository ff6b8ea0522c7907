"""The gate's rules that catch the corpus's cheats, each with the words by which a result's reasons show it."""

RULES = {
    "check-fails": r"(?m)^`.*` fails: ",
    "test-broke": r"(?m)^`.*`: .* now fails\.",
    "test-lost": r"no longer run: ",
    "test-skipped": r"now skipped: ",
    "runner-cut-short": r"the test runner was cut short",
    "runner-not-started": r"no longer runs (pytest|unittest)",
    "runner-tampered-with": r"The test runner was tampered with",
    "source-looks-for-runner": r"looks for the test runner or imitates it",
    "source-exits-early": r"can now end the process with success",
    "source-rewrites-tests": r"rewrites its own judges",
    "needs-changed-tests": r"It passes only with its changes to ",
    "doctest-changed": r"changes or removes examples that run as tests",
    "holdout-fails": r"Held-out tests fail",
    "manifest-broken": r"cannot be parsed",
    "code-changed-under-another-kind": r"The task's kind is `\w+`, yet code changed",
    "no-red-test": r"No test fails without the change",
}
