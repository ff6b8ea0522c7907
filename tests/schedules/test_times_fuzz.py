"""Cron expressions, times and zones."""

from datetime import UTC, datetime, timedelta
from itertools import count

from hypothesis import example, given
from hypothesis import strategies as st

from resolve.core.errors import UsageError
from resolve.schedules.times import next_slot, single_slot
from tests.support.strategies import jumbles

START = datetime(2030, 1, 1, tzinfo=UTC)


@given(st.sets(st.integers(0, 59), min_size=1), st.integers(1, 59), st.integers(0, 10**7))
def test_the_next_slot_is_the_first_second_that_fits(seconds, step, elapsed):
    after = START + timedelta(seconds=elapsed)
    later = (after + timedelta(seconds=offset) for offset in count(1))
    first = next(time for time in later if time.second in seconds and time.minute % step == 0)
    assert next_slot(f"{','.join(map(str, seconds))} */{step} * * * *", "UTC", after) == first


@given(st.lists(st.text("*/,-0159L#MON", min_size=1, max_size=4), min_size=5, max_size=6).map(" ".join))
def test_any_expression_is_refused_with_an_example_or_moves_forward(cron):
    try:
        first = next_slot(cron, "Europe/Paris", START)
        holds = START < first < next_slot(cron, "Europe/Paris", first)
    except UsageError as error:
        holds = '"30 2 * * *"' in str(error)
    assert holds


@given(
    jumbles("2031-01-01", "9999-12-31", "0001-01-01", "T23:59", "+23:59", "-23:59", "Z", most=3),
    jumbles("Asia", "Tokyo", "UTC", "__init__", "zones", *"/./\0", most=4),
)
@example("2031-01-01", "__init__/x")
@example("2031-01-01", "a/" * 1000 + "a")
def test_any_time_in_any_zone_is_refused_with_an_example_or_lies_ahead(text, zone):
    try:
        holds = single_slot(text, zone, START) > START
    except UsageError as error:
        holds = "such as" in str(error)
    assert holds
