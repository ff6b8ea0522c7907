"""The slots of cron expressions, around changes of daylight saving."""

from datetime import UTC, datetime, timedelta

import pytest

from resolve.schedules.times import next_slot


def slots(cron, start, days):
    found = [datetime.fromisoformat(start)]
    while (slot := next_slot(cron, "America/New_York", found[-1])) < found[0] + timedelta(days=days):
        found.append(slot)
    return [f"{slot:%d %H:%M}" for slot in found[1:]]


@pytest.mark.parametrize(
    ("cron", "start", "days", "expected"),
    [
        ("30 2 * * *", "2030-03-09T05:00Z", 3, ["09 07:30", "10 07:00", "11 06:30"]),
        ("30 1 * * *", "2030-11-02T04:00Z", 3, ["02 05:30", "03 05:30", "04 06:30"]),
        ("0 30 1 * * *", "2030-11-03T06:10Z", 2, ["04 06:30"]),  # This starts within the repeated hour.
        ("15 30 2 * * *", "2030-03-10T05:00Z", 1, ["10 07:00"]),
    ],
)
def test_a_fixed_time_fires_once_on_both_days_of_daylight_saving(cron, start, days, expected):
    assert slots(cron, start, days) == expected


def test_an_hourly_schedule_fires_every_hour_when_the_clocks_go_back():
    assert len(slots("0 * * * *", "2030-11-03T03:30Z", 1)) == 24


def test_the_first_of_six_fields_is_the_seconds():
    start = datetime(2030, 1, 1, tzinfo=UTC)
    assert next_slot("*/10 * * * * *", "UTC", start + timedelta(seconds=30)) == start + timedelta(seconds=40)
