"""The summary that ends a run in the terminal."""

from resolve.cli.views.summary import show_summary
from resolve.core.result import Result


def test_a_warning_that_repeats_a_reason_is_shown_once(capsys):
    cause = "The set-up failed."
    warnings = (f"The project in api/ is not set up. {cause}", "A file was left out.")
    show_summary(Result(run_id="a", status="done", verdict="unverified", reasons=(cause,), warnings=warnings))
    shown = capsys.readouterr().out
    assert (shown.count(cause), "A file was left out." in shown) == (1, True)
