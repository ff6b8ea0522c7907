"""Parses and formats numbers, and never rounds one without saying so."""

from decimal import Context, Decimal
from fractions import Fraction

from resolve.fastpath.question import Declined

# A leading zero marks a date, a code or an octal number.
PLAIN = r"(?:(?:0|[1-9]\d*)(?:\.\d+)?|\.\d+)(?:e[-+]?\d{1,3})?"
GROUPED = rf"(?:[1-9]\d{{0,2}}(?:,\d{{3}})+(?:\.\d+)?|{PLAIN})"
MAX_BITS = 10_000
_MAX_PLACES = 60
_MAX_FRACTION_TERM = 10**6


def parse_number(text: str) -> Fraction:
    return Fraction(text.replace(",", ""))


def bit_length(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def check_size(value: Fraction) -> Fraction:
    """Returns the value, or raises `Declined` if it is too large to work with."""
    if bit_length(value) > MAX_BITS:
        raise Declined
    return value


def to_decimal(value: Fraction, digits: int) -> Decimal:
    return Context(prec=digits).divide(value.numerator, value.denominator)


def format_rounded(value: Fraction) -> str:
    """Formats the value to 15 significant digits, after `≈`."""
    approximation = to_decimal(value, 15).normalize(Context(prec=15))
    return f"≈ {approximation:f}" if -7 < approximation.adjusted() < 15 else f"≈ {approximation:e}"


def format_result(value: Fraction) -> str:
    """Formats the right side of an equation, with its sign: `= 0.3`, `= 1/3 ≈ 0.333333333333333` or only `≈ …`."""
    scaled = abs(check_size(value)) * 10**_MAX_PLACES
    if scaled.denominator == 1:
        units, places = divmod(scaled.numerator, 10**_MAX_PLACES)
        sign = "-" if value < 0 else ""
        return f"= {sign}{units}.{places:0{_MAX_PLACES}}".rstrip("0").removesuffix(".")
    is_short = max(abs(value.numerator), value.denominator) < _MAX_FRACTION_TERM
    return f"= {value} {format_rounded(value)}" if is_short else format_rounded(value)
