"""Telling arguments that were cut off from those that are merely wrong."""

import pytest

from resolve.agent.tool_calls import is_truncated
from resolve.core.messages import Call

WHOLE = r'{"text": "a \"b\" \\ \u00e9 é}", "list": [true, null, -1.5e+3, {}], "n": 12}'


def truncated(arguments):
    return is_truncated(Call(id="1", name="echo", arguments=arguments))


def test_every_beginning_of_the_arguments_is_truncated():
    assert [WHOLE[:length] for length in range(1, len(WHOLE)) if not truncated(WHOLE[:length])] == []


@pytest.mark.parametrize(
    "arguments",
    [WHOLE, "", " ", "null", "words", "{bad", "{} x", "{}}", "{'a': 1}", '{"a": 1,}', '{"a": "b "c"}', '{"a": "\n"}'],
)
def test_whole_or_malformed_arguments_are_not_truncated(arguments):
    assert not truncated(arguments)


@pytest.mark.parametrize("arguments", ["[" * 1_000_000, f"[{'1' * 10_000}]"], ids=["deep", "long number"])
def test_arguments_beyond_the_parsers_limits_are_left_to_validation(arguments):
    assert not truncated(arguments)
