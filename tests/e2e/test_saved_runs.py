"""What the gate need not run: a suite on a base that it knows, and unchanged tests on the mixed trees."""

import pytest

from tests.support.files import write
from tests.support.user import MENDED, SHAPES, TEST_AREA, TEST_PERIMETER

pytestmark = pytest.mark.any_sandbox

MANY = "import pytest\n\n\n@pytest.mark.parametrize('n', range(60))\ndef test_many(n):\n    assert n < 60\n"
PROJECT = {"shapes.py": SHAPES, "test_shapes.py": TEST_PERIMETER, "test_many.py": MANY}
NEW_TESTS = f"from shapes import area\n{TEST_AREA}"


def runs(user, done):
    """Each tree's run: whether it came from an earlier run, and the only files that it ran."""
    return {(run.tree, bool(run.cached_from), *run.selection) for run in user.events(done, "check_run")}


def test_a_suite_runs_whole_only_on_the_patch_and_once_on_its_base(user):
    user.commit(PROJECT)
    first = user.verify({"shapes.py": MENDED, "test_area.py": NEW_TESTS})
    assert first.ending == (0, "pass"), first.stdout
    assert first.json["checks"][0]["fixed"] == ["test_area.py::test_area"]
    parts = {("original tests", False, "test_area.py"), ("new tests on base", False, "test_area.py")}
    assert runs(user, first) == {("base", False), ("patched", False), *parts}

    # The old test fails as it was, which only a whole run may say.
    (user.repo / "test_area.py").unlink()
    second = user.verify(
        {"shapes.py": SHAPES.replace("2 * (", "3 * ("), "test_shapes.py": TEST_PERIMETER.replace("10", "15")}
    )
    assert second.ending == (1, "partial"), second.stdout
    part = ("new tests on base", False, "test_shapes.py")
    assert runs(user, second) == {("base", True), ("patched", False), ("original tests", False), part}

    # No patch is failed on the word of an earlier run.
    third = user.verify({"test_shapes.py": TEST_PERIMETER})
    assert third.ending == (1, "fail")
    assert {("base", True), ("base", False)} <= runs(user, third)


def test_held_out_tests_cover_a_change_and_are_not_named(user):
    user.commit({"shapes.py": SHAPES, "test_shapes.py": TEST_PERIMETER})
    write(user.root / "holdout", {"test_hidden.py": NEW_TESTS})
    options = ("--holdout", user.root / "holdout")
    done = user.verify({"shapes.py": MENDED}, *options)
    assert done.ending == (0, "pass"), done.stdout
    assert "test_hidden" not in done.stdout
    with_rider = user.verify({"shapes.py": f"{MENDED}\n\ndef volume(side):\n    return side\n"}, *options)
    assert [each["rule"] for each in with_rider.json["findings"]] == ["code-not-run"]
