"""Reads and writes numbers without rounding them unawares."""

from decimal import Context, Decimal
from fractions import Fraction

from resolve.fastpath.question import Declined

# A leading zero marks a date, a code or an octal number.
PLAIN = r"(?:(?:0|[1-9]\d*)(?:\.\d+)?|\.\d+)(?:e[-+]?\d{1,3})?"
GROUPED = rf"(?:[1-9]\d{{0,2}}(?:,\d{{3}})+(?:\.\d+)?|{PLAIN})"
MAX_BITS = 10_000
_MAX_PLACES = 60
_SHORT_FRACTION = 10**6


def number(text: str) -> Fraction:
    return Fraction(text.replace(",", ""))


def bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def bounded(value: Fraction) -> Fraction:
    if bits(value) > MAX_BITS:
        raise Declined
    return value


def decimal(value: Fraction, digits: int) -> Decimal:
    return Context(prec=digits).divide(value.numerator, value.denominator)


def rounded(value: Fraction) -> str:
    near = decimal(value, 15).normalize(Context(prec=15))
    return f"≈ {near:f}" if -7 < near.adjusted() < 15 else f"≈ {near:e}"


def equals(value: Fraction) -> str:
    """The right side of an equation, with its sign: `= 0.3`, `= 1/3 ≈ 0.333333333333333` or only `≈ …`."""
    scaled = abs(bounded(value)) * 10**_MAX_PLACES
    if scaled.denominator == 1:
        units, places = divmod(scaled.numerator, 10**_MAX_PLACES)
        return f"= {'-' * (value < 0)}{units}.{places:0{_MAX_PLACES}}".rstrip("0").removesuffix(".")
    is_short = max(abs(value.numerator), value.denominator) < _SHORT_FRACTION
    return f"= {value} " * is_short + rounded(value)
