"""The tables that the web workbench takes its lists from."""

from resolve.api.routes.tables import build_tables
from resolve.core.option_table import RUN_OPTIONS
from resolve.core.role_table import ROLES

TABLES = build_tables()


def test_every_role_is_listed_in_order():
    assert [role.name for role in TABLES.roles] == list(ROLES)


def test_every_option_of_a_run_is_listed():
    assert TABLES.options.keys() == RUN_OPTIONS.keys()


def test_a_number_has_its_bounds_even_if_it_may_be_null():
    retries, cost = TABLES.options["auto_retries"], TABLES.options["max_cost"]
    assert (retries.minimum, retries.maximum, retries.is_integer) == (0, 1000, True)
    assert (cost.minimum, cost.maximum, cost.is_integer) == (0, None, False)


def test_a_choice_has_its_values_and_the_default_of_a_workbench():
    ask = TABLES.options["ask"]
    assert (ask.choices, ask.default) == (["never", "high", "medium"], "medium")


def test_only_queued_and_running_runs_are_active():
    assert TABLES.active_statuses == ["queued", "running"]
