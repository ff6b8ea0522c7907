"""Answers arithmetic, with exact fractions. Python parses the expression, but never runs it."""

import ast
import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Context
from fractions import Fraction

from resolve.fastpath.numbers import (
    GROUPED,
    MAX_BITS,
    bit_length,
    check_size,
    format_result,
    format_rounded,
    parse_number,
    to_decimal,
)
from resolve.fastpath.question import Declined, Question, match_whole

_DIGITS, _SURE_DIGITS = 50, 40
_MAX_FACTORIAL = 1000
_MAX_TOKENS = 150
_OPERATOR_WORDS = {
    "**": ("^", "to the power of"),
    "*": ("\N{MULTIPLICATION SIGN}", " x ", "times", "multiplied by", "乘以", "乘"),
    "/": ("÷", "divided by", "除以"),  # 除 alone divides the other way round.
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
# These only look like arithmetic: a range of versions, a score, an exclamation, a telephone number.
_LABEL = r"[\d.]+(?:[-/][\d.]+)+|\d+!|\+\d[-\d ()]*|\(\d+\) ?[-\d]+"
_DATE = r".*\d+([-/])\d+\1\d+.*|\d\d? / \d\d? / \d{4}|\d{4} ([-/]) \d\d? \2 \d\d?"
_POWER_OF_A_POWER = r"(?:squared|cubed) ?(?:\^|\*\*|to|squared|cubed)|(?:\^|\*\*|power of)[^a-z)]*(?:squared|cubed)"
_BASIC_OPERATORS: dict[type[ast.operator], Callable[[Fraction, Fraction], Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def answer(question: Question) -> str | None:
    if not question.is_asked and question.match(_LABEL):
        return None
    tokens = _tokenize(question)
    if not tokens:
        return None
    source, values = _to_python(tokens)
    try:
        tree = ast.parse(source, mode="eval").body
    except SyntaxError:
        return None
    if not any(isinstance(node, ast.BinOp | ast.Call) for node in ast.walk(tree)):
        return None
    shown = " ".join(tokens).replace("( ", "(").replace(" )", ")").replace("sqrt ", "sqrt")
    shown = re.sub(r"(^|[-+*/%(] ?)([-+]) ", r"\1\2", shown)
    evaluator = _Evaluator(values)
    value = evaluator.evaluate(tree)
    if not evaluator.inexact_roots:
        return f"{shown} {format_result(value)}"
    # If roots cancel, only their rounding errors are left. An answer that depends on those changes when perturbed.
    if not value or format_rounded(value) != format_rounded(_Evaluator(values, is_perturbed=True).evaluate(tree)):
        raise Declined
    return f"{shown} {format_rounded(value)}"


def _tokenize(question: Question) -> list[str]:
    """Returns the expression's tokens, with words turned into operators, or none if it is ambiguous or too long."""
    text = question.body.lower()
    if question.match(_DATE) or re.search(_POWER_OF_A_POWER, text):
        return []
    if "^" in text and re.search("0[xbo]", text):  # Beside such numbers, ^ may mean XOR.
        return []
    if re.search("of|percent|factorial|[的√根]", text):
        for phrase, meaning in _PHRASES.items():
            if found := match_whole(text, phrase.replace("N", GROUPED)):
                text = meaning.format(**found.groupdict(""))
    if re.search(r"% ?(?:[-+*/]|plus|minus|[加减])|\d% \d", text):  # This % is a percentage, not a remainder.
        return []
    for sign, words in _OPERATOR_WORDS.items():
        for word in words:
            text = text.replace(word, f" {sign} ")
    tokens = re.findall(_TOKEN, text, re.ASCII)
    return tokens if len(tokens) <= _MAX_TOKENS else []


def _to_python(tokens: list[str]) -> tuple[str, dict[str, Fraction]]:
    """Returns the tokens as Python source, in which each number is a name, since Python would read it as a float."""
    words, values = [], dict[str, Fraction]()
    for token in tokens:
        if token in ("+", "-", "*", "/", "//", "%", "**", "(", ")", "sqrt"):
            words.append(token)
            continue
        if not re.match(r"\.?[0-9]", token):
            raise Declined
        digits = token.removesuffix("!")
        name = f"n{len(values)}"
        values[name] = Fraction(int(digits, 0)) if re.match("0[xbo]", digits) else parse_number(digits)
        words.append(name if digits == token else f"factorial({name})")
    return " ".join(words), values


@dataclass
class _Evaluator:
    """Evaluates an expression whose names stand for `values`.

    A root that is not a fraction is rounded, and counted in `inexact_roots`. If `is_perturbed`, each such root is made
    slightly wrong on purpose.
    """

    values: dict[str, Fraction]
    is_perturbed: bool = False
    inexact_roots: int = 0

    def evaluate(self, node: ast.expr) -> Fraction:
        match node:
            case ast.Name() if node.id in self.values:
                value = self.values[node.id]
            case ast.UnaryOp(operand=operand) if not isinstance(operand, ast.UnaryOp):
                value = -self.evaluate(operand) if isinstance(node.op, ast.USub) else self.evaluate(operand)
            case ast.BinOp():
                value = self._apply(node.op, self.evaluate(node.left), self.evaluate(node.right))
            case ast.Call(func=ast.Name(id="sqrt"), args=[argument], keywords=[]):
                value = self._power(self.evaluate(argument), Fraction(1, 2))
            case ast.Call(func=ast.Name(id="factorial"), args=[argument]) if self.evaluate(argument) <= _MAX_FACTORIAL:
                value = Fraction(math.factorial(int(self.evaluate(argument))))
            case _:
                raise Declined
        return check_size(value)

    def _apply(self, sign: ast.operator, left: Fraction, right: Fraction) -> Fraction:
        if basic := _BASIC_OPERATORS.get(type(sign)):
            return basic(left, right)
        if isinstance(sign, ast.Pow):
            return self._power(left, right)
        if left < 0 or right < 0 or self.inexact_roots:  # Languages differ on negative remainders.
            raise Declined
        return left % right if isinstance(sign, ast.Mod) else Fraction(left // right)

    def _power(self, base: Fraction, exponent: Fraction) -> Fraction:
        if abs(exponent) * max(bit_length(base) - 1, 1) > MAX_BITS or not (base or exponent):
            raise Declined
        if exponent.denominator == 1:
            return base**exponent.numerator
        if base < 0 or (not base and exponent < 0):
            raise Declined
        degree = exponent.denominator
        if degree <= 16:
            root = Fraction(
                *(round(_approximate_power(Fraction(part), Fraction(1, degree))) for part in base.as_integer_ratio())
            )
            if root**degree == base:
                return root**exponent.numerator
        self.inexact_roots += 1
        # Each root is perturbed by a different amount, so that no two errors cancel.
        error = Fraction(1 / (self.inexact_roots + math.pi)) / 10**_SURE_DIGITS if self.is_perturbed else 0
        return Fraction(to_decimal(_approximate_power(base, exponent) * (1 + error), _DIGITS))


def _approximate_power(base: Fraction, exponent: Fraction) -> Fraction:
    return Fraction(Context(prec=_DIGITS).power(to_decimal(base, _DIGITS), to_decimal(exponent, _DIGITS)))
