"""The fast path gives the right answer or none. Each answer is worked out here in another way."""

import math
from datetime import date, timedelta
from decimal import Context, Decimal, localcontext
from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from resolve.fastpath.computing import compute
from tests.fastpath.test_computing import ANSWERS
from tests.support.strategies import jumbles

QUESTIONS = st.sampled_from(list(ANSWERS))
NUMBERS = st.decimals(0, 999, places=2).map(str) | st.sampled_from(["1", "2", "1e40", "1e120", "1e-90"])
SIGNS = {"+": "+|plus|加", "-": "-|minus|减去", "*": "*|x|times|乘以", "/": "/|÷|divided by"}
IN_METRES = {"mm": "0.001", "km": "1000", "inches": "0.0254", "ft": "0.3048", "yards": "0.9144", "英里": "1609.344"}
IN_GRAMS = {"mg": "0.001", "kg": "1000", "oz": "28.349523125", "lbs": "453.59237", "stone": "6350.29318"}
IN_BYTES = {"bits": "0.125", "bytes": "1", "kB": "1000", "KiB": "1024", "GiB": "1073741824"}
DAYS = st.dates(date(1000, 1, 1), date(9000, 1, 1))


def assert_answer(task, value):
    """Exactly after `=`, and to 15 digits after `≈`."""
    words = compute(task).text.split()
    exact, near = (Fraction(words[words.index(sign) + 1]) if sign in words else None for sign in "=≈")
    assert exact in (None, value)
    assert exact is not None if near is None else abs(near - value) <= abs(value) / 10**14


@st.composite
def sums(draw, depth=3):
    """Its words, and its value."""
    if not depth or (depth < 3 and draw(st.booleans())):
        return (text := draw(NUMBERS)), Fraction(text)
    (left, a), (right, b) = draw(sums(depth - 1)), draw(sums(depth - 1))
    values = {"+": a + b, "-": a - b, "*": a * b} | ({"/": a / b} if b else {})
    sign = draw(st.sampled_from(list(values)))
    return f"({left} {draw(st.sampled_from(SIGNS[sign].split('|')))} {right})", values[sign]


@given(sums())
def test_sums(found):
    assert_answer(f"what is {found[0]}?", found[1])


@given(NUMBERS, NUMBERS, NUMBERS, NUMBERS)
def test_roots_that_cancel_give_right_digits_or_none(large, small, factor, rest):
    with localcontext(Context(prec=900)):
        a, b, c, d = map(Decimal, (large, small, factor, rest))
        value = Fraction(((a + b).sqrt() - a.sqrt()) * c + d)
    if compute(task := f"(sqrt({large} + {small}) - sqrt({large})) * {factor} + {rest}"):
        assert_answer(task, value)


@given(st.integers(-(10**30), 10**30), st.integers(2, 36).filter(lambda base: base != 10))
def test_bases(number, base):
    assert int(compute(f"{number} in base {base}").text.split()[2], base) == number


@given(st.lists(st.integers(-999, 999), min_size=2, max_size=9))
def test_statistics(numbers):
    count, ordered, mean = len(numbers), sorted(numbers), Fraction(sum(numbers), len(numbers))
    median = Fraction(ordered[count // 2] + ordered[(count - 1) // 2], 2)
    variance = sum((number - mean) ** 2 for number in numbers) / (count - 1)
    for name, value in {
        "mean": mean,
        "median": median,
        "sample variance": variance,
        "product": math.prod(numbers),
    }.items():
        assert_answer(f"{name} of {', '.join(map(str, numbers))}", value)


@given(
    NUMBERS, st.sampled_from([IN_METRES, IN_GRAMS, IN_BYTES]).flatmap(lambda table: st.permutations([*table.items()]))
)
def test_units(amount, units):
    (source, one), (target, other), *_ = units
    assert_answer(f"{amount} {source} in {target}", Fraction(amount) * Fraction(one) / Fraction(other))


@given(DAYS, st.integers(0, 99_999), st.sampled_from(["{0}", "{0:%B} {0.day}, {0.year}", "{0:%d %b %Y}"]))
def test_dates(day, count, form):
    written, later = form.format(day), day + timedelta(count)
    assert compute(f"{count} days after {written}").text.endswith(f"= {later} ({later:%A})")
    assert compute(f"days between {later} and {written}").text.split()[0] == str(count)


@given(
    QUESTIONS,
    st.sampled_from(["fix", "add", "test", "why", "return", "print", "should be", "utils.py", "f()", "修复", "的函数"]),
    st.data(),
)
def test_one_word_of_work_sends_any_question_to_the_model(question, word, data):
    words = question.split()
    places = [at for at in range(len(words) + 1) if "".join(words[:at]).count('"') != 1]
    words.insert(data.draw(st.sampled_from(places)), word)
    assert compute(" ".join(words)) is None


@given(QUESTIONS, jumbles("**", "sqrt(", "//", "999", "1e999", "1e-999", "0x", *"()!-/%*09.,٣", most=9), st.data())
def test_a_jumbled_question_never_raises_and_never_gives_much(question, signs, data):
    words = question.split()
    words[data.draw(st.integers(0, len(words) - 1))] = signs
    for task in (signs, " ".join(words)):
        assert not (found := compute(task)) or len(found.text) < 5000
