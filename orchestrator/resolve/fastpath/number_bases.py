"""Converts a whole number to another base."""

from resolve.fastpath.question import Declined, Question

_NAMES = {
    2: ("binary", "二进制"),
    8: ("octal", "八进制"),
    10: ("decimal", "十进制"),
    16: ("hexadecimal", "hex", "十六进制"),
}
_PREFIXES = {2: "0b", 8: "0o", 10: "", 16: "0x"}
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_BASE = "|".join([*(name for names in _NAMES.values() for name in names), r"base[- ]\d\d?", r"\d\d?进制"])
_NUMBER = r"(?P<number>-?[0-9a-z]+)"
_FORMS = (
    rf"(?:convert )?(?:(?P<source>{_BASE}) )?{_NUMBER} (?:in|to|into|as) (?P<target>{_BASE})",
    rf"(?:convert )?{_NUMBER} (?:from )?(?P<source>{_BASE}) (?:in|to|into) (?P<target>{_BASE})",
    rf"[把将]? ?(?:(?P<source>{_BASE})[的数]? ?)?{_NUMBER} ?(?:的|转换?[为成]?|换算?[为成]) ?(?P<target>{_BASE})",
)


def answer(question: Question) -> str | None:
    found = question.match(*_FORMS)
    if not found:
        return None
    text, target = found["number"].lower(), _parse_base(found["target"])
    if found["source"]:
        if not (question.is_asked or any(map(str.isdigit, text)) or set(text) == {"f"}):  # `face` may be a variable
            return None
        source = _parse_base(found["source"])
        value = int(text, source)
    else:
        source = {"0b": 2, "0o": 8, "0x": 16}.get(text.lstrip("-")[:2], 10)
        value = int(text, 0)
    return None if source == target else f"{_format_in_base(value, source)} = {_format_in_base(value, target)}"


def _parse_base(name: str) -> int:
    named = (base for base, names in _NAMES.items() if name.lower() in names)
    base = next(named, None) or int("".join(filter(str.isdigit, name)))
    if not 2 <= base <= len(_DIGITS):
        raise Declined
    return base


def _format_in_base(value: int, base: int) -> str:
    digits, rest = "", abs(value)
    while rest or not digits:
        rest, digit = divmod(rest, base)
        digits = _DIGITS[digit] + digits
    sign = "-" if value < 0 else ""
    return f"{sign}{_PREFIXES[base]}{digits}" if base in _PREFIXES else f"{sign}{digits} (base {base})"
