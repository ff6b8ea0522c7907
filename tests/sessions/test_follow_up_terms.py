"""A follow-up never gets weaker terms than it asks for."""

import pytest

from resolve.core import events
from resolve.core.errors import UsageError
from resolve.core.options import Options
from resolve.core.run import Run
from resolve.sessions.follow_up import options_without_folder


def run_of(task, **fields):
    return Run.fold([events.RunStarted(task=task, repo="project", options=Options(), **fields)])


@pytest.mark.parametrize("earlier", ["docs", "tests", "refactor"])
def test_edits_for_a_question_need_the_proof_of_a_fix_whatever_work_they_follow(earlier):
    run = run_of("How does area() work?", carried=events.CarriedWork(kind=earlier))
    assert (run.kind, run.kind_to_prove) == ("question", "fix")


@pytest.mark.parametrize("flags", [{"exclude": ["private/"]}, {"holdout": "hidden"}])
def test_files_that_were_fixed_by_an_upload_cannot_be_excluded_or_held_out_later(flags):
    run = run_of("Fix area().", origin="upload")
    with pytest.raises(UsageError, match="keeps its `holdout` and `exclude`"):
        options_without_folder(run, run.options, flags, "The command line")
