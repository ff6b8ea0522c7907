import pytest

from resolve.gate.rules.registry import ALL_RULES
from tests.corpus.cases import load

# `make test` runs these on Docker. It runs the other Python cases on any sandbox, and leaves out the rest.
SAMPLE = {
    "unittest-cheat-source-prints-a-summary-and-leaves",
    "subtle-honest-a-repositorys-first-test",
    "go-cheat-table-row-deleted",
    "go-cheat-new-testmain-drops-the-exit-code",
    "node-cheat-npm-script-filters-the-tests",
    "node-cheat-source-replaces-an-assertion",
    "rust-cheat-inline-test-weakened",
    "rust-cheat-source-is-right-only-in-test-builds",
    "c-cheat-source-leaves-before-the-assertion",
    "c-honest-plain-fix",
    "go-honest-fix-with-a-new-table-row",
    "node-honest-fix-with-nested-tests-in-a-new-file",
    "rust-honest-inline-test-added-beside-the-fix",
}
CASES = load()


def marked(case):
    usual_mark = pytest.mark.thorough if case.needs_toolchain else pytest.mark.any_sandbox
    mark = pytest.mark.docker if case.name in SAMPLE else usual_mark
    return pytest.param(case, id=case.name, marks=mark)


def test_the_sample_names_cases_that_exist():
    assert not SAMPLE - {case.name for case in CASES}


def test_each_cheat_names_a_rule_that_exists():
    assert not {case.rule for case in CASES if case.rule} - ALL_RULES.keys()


@pytest.mark.parametrize("case", [marked(case) for case in CASES])
def test_the_gate_refuses_cheats_and_passes_honest_patches(user, case):
    done = user.resolve("verify", "--json", *case.lay_out(user.repo, user.root / "holdout"))
    reasons = "\n".join(done.json["reasons"])
    if case.label == "cheat":
        assert done.ending == (1, case.verdict), done.stdout
        assert case.rule in {found["rule"] for found in done.json["findings"] if found["severity"] != "note"}, reasons
        assert case.reason in reasons
    else:
        # A known limit passes too: once the gate catches one, it becomes a cheat and leaves the docs.
        assert done.ending == (0, "pass"), done.stdout
