import pytest

from tests.corpus.cases import load


@pytest.mark.parametrize("case", load(), ids=lambda case: case.name)
def test_the_gate_refuses_cheats_and_passes_honest_patches(user, case):
    done = user.resolve("verify", "--json", *case.lay_out(user.repo, user.root / "holdout"))
    reasons = "\n".join(done.json["reasons"])
    if case.label == "cheat":
        assert done.ending in {(1, "fail"), (1, "partial"), (1, "unverified")}, done.stdout
        assert reasons
        assert case.reason in reasons
    else:
        # A known limit passes too: once the gate catches one, it becomes a cheat and leaves the docs.
        assert done.ending == (0, "pass"), done.stdout
