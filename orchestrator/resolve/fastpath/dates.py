"""Answers questions about dates and times. A date must have its year, and a month that cannot be taken for its day."""

import calendar
import re
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from resolve.fastpath.question import Declined, Question, match_whole

_RELATIVE_DAYS = {
    "today": 0,
    "now": 0,
    "tomorrow": 1,
    "yesterday": -1,
    "今天": 0,
    "明天": 1,
    "昨天": -1,
    "后天": 2,
    "前天": -2,
}
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_NUMERIC_DATE = r"\d{4}-\d\d-\d\d|\d{4}年\d\d?月\d\d?[日号]"
_PLACEHOLDERS = {
    "DATE": rf"(?:{_NUMERIC_DATE}|(?:{_MONTH} {_DAY}|{_DAY} {_MONTH}),? \d{{4}}|{'|'.join(_RELATIVE_DAYS)})",
    "SPAN": r"(?P<count>\d{1,6}) ?(?P<unit>(?:day|week|month|year)s?|天|周|个月|年)",
    "ZONE": r"[a-z][-a-z_/ ]{1,40}?",
}
_UNITS = {"天": "day", "周": "week", "个月": "month", "年": "year"}
_CITIES = {"北京": "Shanghai", "beijing": "Shanghai", "上海": "Shanghai", "香港": "Hong Kong", "东京": "Tokyo"}
_CITIES |= {"伦敦": "London", "巴黎": "Paris", "纽约": "New York", "洛杉矶": "Los Angeles", "新加坡": "Singapore"}
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_Groups = dict[str, str]


def answer(question: Question, now: datetime | None = None) -> str | None:
    """Returns the answer to a question about dates or times, or None. The zone of `now` decides what "today" is."""
    for cue, forms, compute in _KINDS:
        if not re.search(cue, question.body.lower()):
            continue
        if found := question.match(*map(_expand_placeholders, forms)):
            if "label" in found.re.groupindex and not question.is_asked:  # "current time" may ask for a clock
                return None
            return compute({name: text.lower() for name, text in found.groupdict("").items()}, now or _local_now())
    return None


def _local_now() -> datetime:
    return datetime.now().astimezone()


def _expand_placeholders(form: str) -> str:
    return re.sub("|".join(_PLACEHOLDERS), lambda name: _PLACEHOLDERS[name[0]], form)


def _parse_date(text: str, now: datetime) -> date:
    if text in _RELATIVE_DAYS:
        return now.date() + timedelta(_RELATIVE_DAYS[text])
    if numbers := match_whole(text, r"(\d{4})[-年](\d+)[-月](\d+)[日号]?"):
        return date(*map(int, numbers.groups()))
    from dateutil import parser

    day: date = parser.parse(text).date()
    if not text.endswith(str(day.year)):  # The parser reads 0024 as 2024.
        raise Declined
    return day


def _find_zone(name: str) -> tzinfo:
    """Finds a time zone by its full name or its city.

    Abbreviations are declined, because CST names three zones and people say EST in summer too.
    """
    import zoneinfo

    if name in ("utc", "gmt"):
        return UTC
    wanted = _CITIES.get(name, name).lower().replace(" ", "_")
    keys = [key for key in zoneinfo.available_timezones() if "/" in key and not key.startswith(("Etc/", "US/"))]
    found = [key for key in keys if key.lower() == wanted]
    if not found:
        cities = (key for key in keys if key.startswith(("Africa", "America", "Asia", "Australia", "Europe")))
        found = [key for key in cities if key.lower().partition("/")[2] == wanted]
    if len(found) != 1:
        raise Declined
    return zoneinfo.ZoneInfo(found[0])


def _format_day(day: date) -> str:
    return f"{day.isoformat()} ({_WEEKDAYS[day.weekday()]})"


def _format_moment(moment: datetime) -> str:
    return f"{moment.isoformat(' ', 'seconds')} ({_WEEKDAYS[moment.weekday()]}, {moment.tzinfo})"


def _with_unit(count: int, unit: str) -> str:
    return f"{count} {unit}" if abs(count) == 1 else f"{count} {unit}s"


def _current_time(found: _Groups, now: datetime) -> str:
    return _format_moment(now.astimezone(_find_zone(found["zone"])) if found.get("zone") else now)


def _day_of_week(found: _Groups, now: datetime) -> str:
    return _format_day(_parse_date(found.get("date") or "today", now))


def _days_between(found: _Groups, now: datetime) -> str:
    first, last = (_parse_date(found.get(end) or "today", now) for end in ("first", "last"))
    days = abs(last - first).days if found.get("between") else (last - first).days
    return f"{_with_unit(days, 'day')} from {first} to {last}"


def _shift_date(found: _Groups, now: datetime) -> str:
    from dateutil.relativedelta import relativedelta

    start = _parse_date(found.get("date") or "today", now)
    unit = _UNITS.get(found["unit"], found["unit"].removesuffix("s"))
    count = int(found["count"]) * (-1 if found["way"] in ("-", "minus", "before", "ago", "前") else 1)
    days, months = {"day": (1, 0), "week": (7, 0), "month": (0, 1), "year": (0, 12)}[unit]
    end = start + relativedelta(days=days * count, months=months * count)
    if months and end.day != start.day:  # There is no such day, as for a month after 31 January.
        raise Declined
    return f"{start} {'-' if count < 0 else '+'} {_with_unit(abs(count), unit)} = {_format_day(end)}"


def _convert_time_zone(found: _Groups, now: datetime) -> str:
    source, target, hour = _find_zone(found["source"]), _find_zone(found["target"]), int(found["hour"])
    if found["half"]:
        if not 1 <= hour <= 12:
            raise Declined
        hour = hour % 12 + (12 if found["half"] == "pm" else 0)
    elif not found["minute"]:
        raise Declined
    day = _parse_date(found["date"] or "today", now.astimezone(source))
    moment = datetime.combine(day, time(hour, int(found["minute"] or 0)), source)
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():  # The clocks change, so it occurs twice or never.
        raise Declined
    return f"{_format_moment(moment)} = {_format_moment(moment.astimezone(target))}"


def _convert_timestamp(found: _Groups, _: datetime) -> str:
    return f"{found['seconds']} = {_format_moment(datetime.fromtimestamp(int(found['seconds']), UTC))}"


def _leap_year(found: _Groups, _: datetime) -> str:
    return f"{found['year']} is {'a' if calendar.isleap(int(found['year'])) else 'not a'} leap year"


# Each row has a cue, the forms of a question, and its function. The forms are compiled only if the cue matches.
_KINDS: tuple[tuple[str, tuple[str, ...], Callable[[_Groups, datetime], str]], ...] = (
    (
        "time|几点",
        (
            r"what time is it(?: now)?(?: in (?P<zone>ZONE))?",
            r"(?P<label>current time|time(?: now)?)(?: in (?P<zone>ZONE))?",
            rf"(?:现在)?(?P<zone>{'|'.join(_CITIES)})?(?:时间)?(?:现在)?是?几点了?",
        ),
        _current_time,
    ),
    (
        "day|date|几",
        (
            r"what (?:day(?: of the week)?|weekday|date) (?:is|was)(?: it)?(?: on)?(?: (?P<date>DATE))?",
            r"(?P<label>today's date|current date|date today)",
            r"(?P<date>DATE) ?是?(?:星期几|周几|几号|几月几[号日])",
        ),
        _day_of_week,
    ),
    (
        "days|天",
        (
            r"(?:how many |number of )?days(?: are there)? (?P<between>between) (?P<first>DATE) and (?P<last>DATE)",
            r"(?:how many |number of )?days(?: are there)?(?: from (?P<first>DATE))? (?:to|until) (?P<last>DATE)",
            r"(?:how many |number of )?days since (?P<first>DATE)",
            r"从? ?(?P<first>DATE) ?(?P<between>[到至和与]) ?(?P<last>DATE) ?(?:之间)?(?:有|相差|相隔)?(?:多少|几)天",
            r"距离? ?(?P<last>DATE) ?还有(?:多少|几)天",
        ),
        _days_between,
    ),
    (
        r"\d ?(?:day|week|month|year|天|周|个月|年)",
        (
            r"(?P<date>DATE) ?(?P<way>[-+]|plus|minus) ?SPAN",
            r"(?:what (?:date|day) (?:is|was) |date )?SPAN (?P<way>after|before|from) (?P<date>DATE)",
            r"what (?:date|day) was(?: it)? SPAN (?P<way>ago)",
            r"(?:(?P<date>DATE) ?的? ?)?SPAN[之以]?(?P<way>[前后])是(?:哪一?天|几号|几月几[号日]|星期几)",
        ),
        _shift_date,
    ),
    (
        r"\d:\d|\d ?[ap]m",
        (
            r"(?:convert )?(?:(?P<date>DATE) )?(?P<hour>\d\d?)(?::(?P<minute>\d\d))? ?(?P<half>[ap]m)? "
            r"(?:in )?(?P<source>ZONE)(?: time)? (?:in|to) (?P<target>ZONE)(?: time)?",
        ),
        _convert_time_zone,
    ),
    (
        "unix|timestamp|时间戳",
        (
            r"(?:convert )?(?:unix time|(?:unix )?timestamp) (?P<seconds>\d{9,10}) (?:to|as|in) (?:a date|date|utc)",
            r"时间戳 ?(?P<seconds>\d{9,10}) ?(?:是什么时间|转换?[为成]日期)",
        ),
        _convert_timestamp,
    ),
    ("leap|闰", (r"(?:is|was) (?P<year>\d{4}) a leap year", r"(?P<year>\d{4}) ?年?是(?:不是)?闰年吗?"), _leap_year),
)
