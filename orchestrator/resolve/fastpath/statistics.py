"""Computes simple statistics of the numbers that a task lists."""

import math
import re
import statistics
from collections.abc import Callable
from decimal import Context
from fractions import Fraction

from resolve.fastpath.numbers import PLAIN, format_result, format_rounded, parse_number, to_decimal
from resolve.fastpath.question import Declined, Question, match_whole

_Measure = Callable[[list[Fraction]], str]


def _exact(measure: Callable[[list[Fraction]], Fraction | int]) -> _Measure:
    return lambda values: format_result(Fraction(measure(values)))


def _format_square_root(square: Fraction) -> str:
    root = Fraction(math.isqrt(square.numerator), math.isqrt(square.denominator))
    return (
        format_result(root)
        if root * root == square
        else format_rounded(Fraction(to_decimal(square, 50).sqrt(Context(prec=50))))
    )


def _mode(values: list[Fraction]) -> Fraction:
    mode, *others = statistics.multimode(values)
    if others:
        raise Declined
    return mode


def _as_integers(values: list[Fraction]) -> list[int]:
    if any(value.denominator != 1 for value in values):
        raise Declined
    return [value.numerator for value in values]


# A plain "variance" is left out: it may be the sample's or the population's.
_MEASURES: dict[str, _Measure] = {
    "mean|average|平均[值数]": _exact(statistics.mean),
    "median|中位数": _exact(statistics.median),
    "mode|众数": _exact(_mode),
    "sum|总?和": _exact(sum),
    "product|乘?积": _exact(math.prod),
    "minimum|min|最小值": _exact(min),
    "maximum|max|最大值": _exact(max),
    "sample variance|样本方差": _exact(statistics.variance),
    "population variance|总体方差": _exact(statistics.pvariance),
    "sample standard deviation|样本标准差": lambda values: _format_square_root(statistics.variance(values)),
    "population standard deviation|总体标准差": lambda values: _format_square_root(statistics.pvariance(values)),
    "gcd|greatest common divisor|最大公[约因]数": _exact(lambda values: math.gcd(*_as_integers(values))),
    "lcm|least common multiple|最小公倍数": _exact(lambda values: math.lcm(*_as_integers(values))),
}
_LIST = r"\[?(?P<list>[-.\d](?:[-+.\de, 、和与]|and)*?)\]?"


def answer(question: Question) -> str | None:
    found = question.match(rf"(?P<name>[a-z ]+) of {_LIST}", rf"{_LIST} ?的(?P<name>\S+)")
    if not found or re.search(r"\d,\d{3}(?!\d)", found["list"]):  # 1,234 may be one number or two
        return None
    items = re.split(r",? and | ?[,、和与] ?| ", found["list"].strip())
    if len(items) < 2 or not all(match_whole(item, f"-?{PLAIN}") for item in items):
        return None
    if re.search(r"\d,\d", found["list"]) and " " in found["list"].strip():  # In `1,5 2,5`, the commas may be decimal.
        return None
    if any(re.search(r"e[-+]?\d{3}", item.lower()) for item in items):
        return None
    for names, measure in _MEASURES.items():
        if match_whole(found["name"], names):
            return f"{names.partition('|')[0]}({', '.join(items)}) {measure([*map(parse_number, items)])}"
    return None
