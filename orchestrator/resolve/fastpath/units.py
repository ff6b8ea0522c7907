"""Converts units, by pint. Only names with one meaning are known: not `ton`, `gallon`, `KB` or `month`."""

from fractions import Fraction
from functools import cache
from typing import Any

from resolve.fastpath.numbers import GROUPED, format_result, parse_number
from resolve.fastpath.question import Question

# Maps pint's name to the other ways that people write it. A name of over three letters may have any case, and an `s`.
_SPELLINGS = {
    "nanometer": "nm nanometre 纳米",
    "micrometer": "µm μm micrometre micron 微米",
    "millimeter": "mm millimetre 毫米",
    "centimeter": "cm centimetre 厘米",
    "meter": "m metre 米",
    "kilometer": "km kilometre 公里 千米",
    "inch": "in inches 英寸",
    "foot": "ft feet 英尺",
    "yard": "yd 码",
    "mile": "mi 英里",
    "nautical_mile": "nmi 海里",
    "milligram": "mg 毫克",
    "gram": "g 克",
    "kilogram": "kg 公斤 千克",
    "tonne": "吨",
    "ounce": "oz 盎司",
    "pound": "lb lbs 磅",
    "stone": "",
    "milliliter": "ml mL millilitre 毫升",
    "liter": "l L litre 升",
    "US_liquid_gallon": "us_gallon",
    "imperial_gallon": "uk_gallon",
    "meter**3": "m³ cubic_meter cubic_metre 立方米",
    "meter**2": "m² square_meter square_metre 平方米",
    "kilometer**2": "km² square_kilometer square_kilometre 平方公里",
    "foot**2": "ft² square_foot square_feet 平方英尺",
    "hectare": "ha 公顷",
    "nanosecond": "ns 纳秒",
    "microsecond": "µs μs us 微秒",
    "millisecond": "ms 毫秒",
    "second": "s sec secs 秒 秒钟",
    "minute": "min mins 分钟",
    "hour": "h hr hrs 小时",
    "day": "days 天",
    "week": "周 星期",
    "degC": "°C C ℃ celsius degrees_celsius 摄氏度",
    "degF": "°F F ℉ fahrenheit degrees_fahrenheit 华氏度",
    "kelvin": "K 开尔文",
    "kilometer/hour": "km/h kph 公里每小时",
    "meter/second": "m/s 米每秒",
    "mile/hour": "mph 英里每小时",
    "knot": "",
    "bit": "bits 比特",
    "byte": "B 字节",
    "kB": "",
    "KiB": "kibibyte",
    "MiB": "mebibyte",
    "GiB": "gibibyte",
    "TiB": "tebibyte",
    "joule": "J 焦耳",
    "kilojoule": "kJ 千焦",
    "kcal": "kilocalorie 千卡",
    "kWh": "千瓦时",
    "watt": "W 瓦",
    "kilowatt": "kW 千瓦",
    "pascal": "Pa 帕",
    "kPa": "千帕",
    "bar": "",
    "atm": "",
    "psi": "",
}
_UNITS = {name: unit for unit, others in _SPELLINGS.items() for name in (unit, *others.split())}
_AMOUNT, _UNIT = rf"(?P<amount>-?{GROUPED})", r"[^\d\s][^\d]{0,24}?"
_FORMS = (
    rf"(?:convert )?{_AMOUNT} ?(?P<source>{_UNIT}) (?:in|to|into) (?P<target>{_UNIT})",
    rf"how many (?P<target>{_UNIT}) (?:(?:are )?(?:there )?in|is|are) (?:{_AMOUNT} ?|an? |one )(?P<source>{_UNIT})",
    rf"[把将]? ?{_AMOUNT} ?(?P<source>{_UNIT}) ?(?:[等于是有]+(?:多少|几)|[转换算]+[为成]) ?(?P<target>{_UNIT})",
)


def answer(question: Question) -> str | None:
    found = question.match(*_FORMS)
    if not found:
        return None
    source, target = _find_unit(found["source"]), _find_unit(found["target"])
    if not (source and target) or source == target:
        return None
    amount = found["amount"] or "1"
    quantity = _registry().Quantity(parse_number(amount), source)
    if not quantity.is_compatible_with(target):
        return None
    return f"{amount} {found['source']} {format_result(Fraction(quantity.to(target).magnitude))} {found['target']}"


def _find_unit(written: str) -> str | None:
    name = written.replace(" ", "_")
    if name in _UNITS or len(name) <= 3:
        return _UNITS.get(name)
    return _UNITS.get(name.lower()) or _UNITS.get(name.lower().removesuffix("s"))


@cache
def _registry() -> Any:
    from pint import UnitRegistry

    return UnitRegistry(non_int_type=Fraction)
