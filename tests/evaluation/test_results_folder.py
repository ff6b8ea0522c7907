"""Keeping trials, and adding them up."""

import pytest

from resolve.core.errors import UsageError
from resolve.core.options import Options
from resolve.core.result import Spend
from resolve.evaluation.results_folder import ResultsFolder
from resolve.evaluation.scores import compute_score
from resolve.evaluation.tasks import Task
from resolve.evaluation.trial import EvalTrial, Inputs


def task(**more):
    return Task("t", "f", "statement", "command", (), **more)


def trial(status="solved", cost=None):
    return EvalTrial(task="t", configuration="one-agent", fingerprint="f", status=status, usage=Spend(cost_usd=cost))


@pytest.mark.parametrize(("costs", "total"), [([], None), ([None], None), ([1.5, None], None), ([1.5, 2], 3.5)])
def test_a_cost_is_known_only_if_every_run_has_one(costs, total):
    assert compute_score("one-agent", [trial(cost=cost) for cost in costs], 2, "").usage.cost_usd == total


def results_in(folder, **inputs):
    return ResultsFolder(folder, [task()], [Options()], lambda _: Inputs(**inputs), {})


@pytest.mark.parametrize(("image", "status"), [("one", "solved"), (None, "solved"), ("two", "ungraded")])
def test_a_score_outlives_its_image_but_not_a_change_to_it(tmp_path, image, status):
    with (results_folder := results_in(tmp_path)).locked():
        results_folder.add(trial().model_copy(update={"inputs": Inputs(image="one")}))
    with (results_folder := results_in(tmp_path, image=image)).locked():
        assert results_folder.trial(task(), Options()).status == status


def test_a_line_that_a_crash_cut_short_costs_no_other(tmp_path):
    (tmp_path / "results.jsonl").write_text(trial("error").model_dump_json() + '\n{"task": "t", "conf')
    with (results_folder := results_in(tmp_path)).locked():
        assert results_folder.missing(task())
        results_folder.add(trial())
    with (results_folder := results_in(tmp_path)).locked():
        assert not results_folder.missing(task())


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "settings.json").write_text("mine")
    with pytest.raises(UsageError, match="holds other files"), results_in(tmp_path).locked():
        pass
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
