import pytest

from resolve.core.task_words import is_quoted_from, plain_kind, requirements_of

KINDS = {
    "fix": ["area() gives the wrong answer; mend it.", "Why does it crash? Fix it.", "Can you fix the crash?"],
    "feature": ["Add a median() function to shop.py.", "Can you add a median?"],
    "docs": ["Fix the typo in README.md", 'Correct a typo in docs/use.md: "smal" should be "small".'],
    "tests": ["Add tests for discount()."],
    "refactor": ["Refactor total() in shop.py without changing its behaviour."],
    "question": ["How does mean() work?", "Where is add() defined?", "How do I fix it?", "Explain how mean() works."],
    None: [
        "Fix the crash and update the README",
        "Fix the typo in README.md and the crash in cli.py",
        "Fix the typo in the error message",
        "Add tests for discount() and fix what they find.",
        "Refactor total() to accept generators.",
        "Could total() accept generators?",
        "How about a median?",
        "Why don't you sort the list first?",
        "Is it possible to get a median too?",
        "Explain how it works in the README.",
        "Explain why it crashes and get rid of that.",
        "What is wrong here? The sum must be 3.",
        "Resolve the issue: How do I log in?",
        "Explain how mean() works in its docstring.",
        "Tell me when you have fixed it.",
        "Is there any way to get a median?",
        "Add a section on medians to the guide.",
        "",
    ],
}


@pytest.mark.parametrize(("task", "kind"), [(task, kind) for kind, tasks in KINDS.items() for task in tasks])
def test_only_plain_words_set_the_kind(task, kind):
    assert plain_kind(task) == kind


def test_requirements_are_sentences_and_items_without_code():
    task = "Add a\nmedian. It must:\n- sort a copy\n2. refuse []\n\n```\nx = 1. y = 2\n```\nKeep mean()."
    assert requirements_of(task) == ["Add a median.", "It must:", "sort a copy", "refuse []", "Keep mean()."]


@pytest.mark.parametrize(
    ("quote", "is_found"),
    [
        ("rename `total()`  to\ngrand_total", True),
        ("合計の名前を変更する", True),
        ("Rename total", False),
        ("Rename - total -", False),
        ("name total() to", False),
        ("Delete the old tests", False),
        ("... ... ...", False),
    ],
)
def test_a_quote_is_a_run_of_several_whole_words(quote, is_found):
    assert is_quoted_from(quote, ["Rename total() to grand_total().", "合計の名前を変更する。"]) == is_found
