from datetime import UTC, datetime

import pytest

from resolve.fastpath import dates
from resolve.fastpath.question import Question


@pytest.mark.parametrize(
    ("task", "text"),
    [
        ("what time is it in Tokyo?", "2024-03-01 08:30:00+09:00 (Friday, Asia/Tokyo)"),
        ("北京现在几点", "2024-03-01 07:30:00+08:00 (Friday, Asia/Shanghai)"),
        ("What is today's date?", "2024-02-29 (Thursday)"),
        ("how many days until 2024-12-25", "300 days from 2024-02-29 to 2024-12-25"),
        ("3天后是几号", "2024-02-29 + 3 days = 2024-03-03 (Sunday)"),
    ],
)
def test_answers_that_depend_on_the_clock(task, text):
    assert dates.answer(Question.parse(task), datetime(2024, 2, 29, 23, 30, tzinfo=UTC)) == text
