"""Arithmetic on fractions. Python parses the expression, and never runs it."""

import ast
import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Context
from fractions import Fraction

from resolve.fastpath.figures import GROUPED, MAX_BITS, bits, bounded, decimal, equals, number, rounded
from resolve.fastpath.question import Declined, Question, whole

_DIGITS, _SURE_DIGITS = 50, 40
_MAX_FACTORIAL = 1000
_MAX_TOKENS = 150
_SIGNS = {
    "**": ("^", "to the power of"),
    "*": ("\N{MULTIPLICATION SIGN}", " x ", "times", "multiplied by", "乘以", "乘"),
    "/": ("÷", "divided by", "除以"),  # not 除 alone, which divides the other way round
    "+": ("plus", "加上", "加"),
    "-": ("minus", "减去", "减"),
    "%": ("modulo", "mod"),
    "** 2": ("squared",),
    "** 3": ("cubed",),
}
_PHRASES = {
    r"(?P<a>N) ?(?:%|percent) of (?P<b>N)": "{a} / 100 * {b}",
    r"(?P<b>N) ?的 ?(?P<a>N)%": "{a} / 100 * {b}",
    r"(?:square root of |√|根号) ?(?P<a>N)": "sqrt({a})",
    r"(?P<a>N) ?的算术平方根|(?P<b>N) ?的平方根": "sqrt({a}{b})",
    r"factorial of (?P<a>N)|(?P<b>N) ?(?:factorial|的阶乘)": "{a}{b}! ",
    r"(?P<a>N) ?的 ?(?P<b>N) ?次[方幂]": "{a} ** {b}",
    r"(?P<a>N) ?的平方": "{a} ** 2",
    r"(?P<a>N) ?的立方": "{a} ** 3",
}
_TOKEN = rf"0x[0-9a-f]+|0b[01]+|0o[0-7]+|[1-9]\d*!|0!|{GROUPED}|\*\*|//|sqrt|\S"
# A range of versions, a tally, a cry, a telephone number.
_LABEL = r"[\d.]+(?:[-/][\d.]+)+|\d+!|\+\d[-\d ()]*|\(\d+\) ?[-\d]+"
_DATE = r".*\d+([-/])\d+\1\d+.*|\d\d? / \d\d? / \d{4}|\d{4} ([-/]) \d\d? \2 \d\d?"
_POWER_OF_A_POWER = r"(?:squared|cubed) ?(?:\^|\*\*|to|squared|cubed)|(?:\^|\*\*|power of)[^a-z)]*(?:squared|cubed)"
_PLAIN_OPERATORS: dict[type[ast.operator], Callable[[Fraction, Fraction], Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def answer(question: Question) -> str | None:
    if not question.is_asked and question.match(_LABEL):
        return None
    if not (tokens := _tokens(question)):
        return None
    source, values = _source(tokens)
    try:
        tree = ast.parse(source, mode="eval").body
    except SyntaxError:
        return None
    if not any(isinstance(node, ast.BinOp | ast.Call) for node in ast.walk(tree)):
        return None
    shown = " ".join(tokens).replace("( ", "(").replace(" )", ")").replace("sqrt ", "sqrt")
    shown = re.sub(r"(^|[-+*/%(] ?)([-+]) ", r"\1\2", shown)
    value = (reckoning := _Reckoning(values)).of(tree)
    if not reckoning.roots:
        return f"{shown} {equals(value)}"
    # Where a root cancels, all that is left of it is its error. An answer that hangs on that moves when it is shaken.
    if not value or rounded(value) != rounded(_Reckoning(values, is_shaken=True).of(tree)):
        raise Declined
    return f"{shown} {rounded(value)}"


def _tokens(question: Question) -> list[str]:
    text = question.body.lower()
    if question.match(_DATE) or re.search(_POWER_OF_A_POWER, text):
        return []
    if "^" in text and re.search("0[xbo]", text):  # there it may be XOR
        return []
    if re.search("of|percent|factorial|[的√根]", text):
        for phrase, meaning in _PHRASES.items():
            if found := whole(text, phrase.replace("N", GROUPED)):
                text = meaning.format(**found.groupdict(""))
    if re.search(r"% ?(?:[-+*/]|plus|minus|[加减])|\d% \d", text):  # a percentage
        return []
    for sign, words in _SIGNS.items():
        for word in words:
            text = text.replace(word, f" {sign} ")
    tokens = re.findall(_TOKEN, text, re.ASCII)
    return tokens if len(tokens) <= _MAX_TOKENS else []


def _source(tokens: list[str]) -> tuple[str, dict[str, Fraction]]:
    """Each number becomes a name, since Python would read it as a float."""
    words, values = [], dict[str, Fraction]()
    for token in tokens:
        if token in ("+", "-", "*", "/", "//", "%", "**", "(", ")", "sqrt"):
            words.append(token)
            continue
        if not re.match(r"\.?[0-9]", token):
            raise Declined
        digits = token.removesuffix("!")
        values[name := f"n{len(values)}"] = Fraction(int(digits, 0)) if re.match("0[xbo]", digits) else number(digits)
        words.append(name if digits == token else f"factorial({name})")
    return " ".join(words), values


@dataclass
class _Reckoning:
    """A root that is no fraction is rounded, and `roots` counts those. If `is_shaken`, each is a little off."""

    values: dict[str, Fraction]
    is_shaken: bool = False
    roots: int = 0

    def of(self, node: ast.expr) -> Fraction:
        match node:
            case ast.Name() if node.id in self.values:
                value = self.values[node.id]
            case ast.UnaryOp(operand=operand) if not isinstance(operand, ast.UnaryOp):
                value = -self.of(operand) if isinstance(node.op, ast.USub) else self.of(operand)
            case ast.BinOp():
                value = self._apply(node.op, self.of(node.left), self.of(node.right))
            case ast.Call(func=ast.Name(id="sqrt"), args=[argument], keywords=[]):
                value = self._power(self.of(argument), Fraction(1, 2))
            case ast.Call(func=ast.Name(id="factorial"), args=[argument]) if self.of(argument) <= _MAX_FACTORIAL:
                value = Fraction(math.factorial(int(self.of(argument))))
            case _:
                raise Declined
        return bounded(value)

    def _apply(self, sign: ast.operator, left: Fraction, right: Fraction) -> Fraction:
        if plain := _PLAIN_OPERATORS.get(type(sign)):
            return plain(left, right)
        if isinstance(sign, ast.Pow):
            return self._power(left, right)
        if left < 0 or right < 0 or self.roots:  # languages differ on the remainder of a negative number
            raise Declined
        return left % right if isinstance(sign, ast.Mod) else Fraction(left // right)

    def _power(self, base: Fraction, exponent: Fraction) -> Fraction:
        if abs(exponent) * max(bits(base) - 1, 1) > MAX_BITS or not (base or exponent):
            raise Declined
        if exponent.denominator == 1:
            return base**exponent.numerator
        if base < 0 or (not base and exponent < 0):
            raise Declined
        if (degree := exponent.denominator) <= 16:
            root = Fraction(*(round(_near(Fraction(part), Fraction(1, degree))) for part in base.as_integer_ratio()))
            if root**degree == base:
                return root**exponent.numerator
        self.roots += 1
        # Each by a share of its own, so that no two errors cancel.
        error = Fraction(self.is_shaken / (self.roots + math.pi)) / 10**_SURE_DIGITS
        return Fraction(decimal(_near(base, exponent) * (1 + error), _DIGITS))


def _near(base: Fraction, exponent: Fraction) -> Fraction:
    return Fraction(Context(prec=_DIGITS).power(decimal(base, _DIGITS), decimal(exponent, _DIGITS)))
