"""Computes the slots of a schedule, which are the times at which it fires.

Daylight saving works as in Debian's cron: a fixed time fires once on the short day, and once on the long one.
"""

import os
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from resolve.core.errors import UsageError

_CRON_EXAMPLE = 'Write five fields, or six with seconds first, such as "30 2 * * *" for 02:30 each day.'
_ZONE = re.compile(r"[A-Za-z][-+\w]*(?:/[A-Za-z][-+\w]*){0,3}", re.ASCII)
_NICKNAMES = {"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@weekly": "0 0 * * 0", "@monthly": "0 0 1 * *"}


def zone_named(name: str) -> ZoneInfo:
    # The library imports the folders of a name as packages, and passes on however that fails.
    with suppress(LookupError, ValueError, OSError):
        if _ZONE.fullmatch(name):
            return ZoneInfo(name)
    raise UsageError(f"There is no time zone {name[:60]!r}", "Write one such as Europe/Paris or UTC.")


def local_zone() -> str:
    """Returns the name of this machine's zone. An offset would not follow daylight saving."""
    for name in (os.environ.get("TZ", "").lstrip(":"), os.path.realpath("/etc/localtime").partition("zoneinfo/")[2]):
        with suppress(UsageError):
            return zone_named(name).key
    return "UTC"


def next_slot(cron: str, zone: str, after: datetime) -> datetime:
    """Returns the first time after `after` that a cron expression names in that zone."""
    try:
        # The library minds daylight saving only in five fields, so the seconds are added here.
        fields = _NICKNAMES.get(cron, cron).split()
        seconds = sorted(CronSim(" ".join(fields), after).seconds)
        minutes = CronSim(" ".join(fields[-5:]), (after - timedelta(minutes=1)).astimezone(zone_named(zone)))
        slots = (minute.astimezone(UTC) + timedelta(seconds=second) for minute in minutes for second in seconds)
        return next(slot for slot in slots if slot > after)
    except (CronSimError, ValueError, OverflowError) as error:
        raise UsageError(
            f"The cron expression {cron[:100]!r} is wrong: {str(error)[:100].lower()}", _CRON_EXAMPLE
        ) from error
    except StopIteration:
        raise UsageError(f"The cron expression {cron[:100]!r} never fires", _CRON_EXAMPLE) from None


def single_slot(text: str, zone: str, now: datetime) -> datetime:
    """Parses an ISO time, which must be in the future. One with no offset is in `zone`."""
    time_zone = zone_named(zone)
    remedy = f"Write one such as {now.astimezone(time_zone).year + 1}-01-31T02:30, perhaps with an offset."
    try:
        given = datetime.fromisoformat(text.strip())
        slot = (given if given.tzinfo else given.replace(tzinfo=time_zone)).astimezone(UTC)
        local_time = slot.astimezone(time_zone)
    except (ValueError, OverflowError):
        raise UsageError(f"{text[:60]!r} is not a date and time", remedy) from None
    if slot <= now:
        raise UsageError(f"{local_time.isoformat()} is in the past", remedy)
    return slot
