"""Which tasks meet a detector, and which detectors are kept."""

import pytest

from resolve.fastpath.detectors import DetectorDraft, looks_computable, rejection_reason, trial_texts

QUESTION = "What is the 20th Fibonacci number?"
EXAMPLES = {f"What is the {n}th Fibonacci number?": value for n, value in ((5, "5"), (6, "8"), (7, "13"))}


def reason_for(returns=(), answer="It is 6,765.", examples=EXAMPLES, keywords=("fibonacci",)):
    pairs = [{"text": text, "answer": value} for text, value in examples.items()]
    draft = DetectorDraft(name="fibonacci", keywords=keywords, code="", examples=pairs)
    given = dict.fromkeys(trial_texts(draft, QUESTION)) | examples | {QUESTION: "6765"} | dict(returns)
    return rejection_reason(draft, QUESTION, answer, given)


def test_a_sound_one_is_kept():
    assert reason_for() is None
    assert reason_for(answer="答案是6765。") is None


@pytest.mark.parametrize(
    ("flaw", "why"),
    [
        ({"returns": {QUESTION: None}}, "reproduce"),
        ({"returns": {QUESTION: "765"}}, "reproduce"),
        ({"answer": "6765.5, or -6765"}, "reproduce"),
        ({"returns": {QUESTION: "Fibonacci"}, "answer": "That Fibonacci number is 6765."}, "reproduce"),
        ({"returns": {"What is the 6th Fibonacci number?": "9"}}, "fails its example"),
        ({"examples": dict.fromkeys(EXAMPLES, "6765")}, "alike"),
        ({"returns": {"404": "1"}}, "takes the task"),
        ({"returns": {f"Fix the test for: {QUESTION}": "6765"}}, "takes the task"),
        ({"keywords": ["fibonacci", ".*"]}, "keywords"),
    ],
)
def test_a_flawed_one_is_not(flaw, why):
    assert why in reason_for(**flaw)


def test_only_a_plain_question_meets_one():
    questions = [QUESTION, "is 97 prime", 'What is "stressed" backwards?', "第20个斐波那契数是多少"]
    tasks = ["Fix the 20th Fibonacci number", "20th Fibonacci number", "What is fibonacci(20)?", "What is Fibonacci?"]
    tasks += ["Why is the 20th Fibonacci number 0?", "Can you add the 20th Fibonacci number?", "What is 20 in fib.py?"]
    tasks += [f"{QUESTION}\nPut it in the docs.", "为什么第20个斐波那契数是0", "修复第20个斐波那契数"]
    assert list(filter(looks_computable, questions + tasks)) == questions


def test_the_model_is_told_what_an_example_holds():
    assert "each with exactly what `detect` returns" in DetectorDraft.model_fields["examples"].description
