import pytest

from resolve.adapters.models.chat_completions import ChatCompletions
from resolve.adapters.models.endpoint import Endpoint
from tests.support.model import KEY
from tests.support.turns import Solver


@pytest.fixture
def take(tmp_path):
    """Returns a function that takes one turn against a script, and returns its events."""

    def take_turn(script, names=("first",)):
        solver = Solver(tmp_path)
        with script:
            solver.take(*(ChatCompletions(f"openai/{name}", Endpoint(script.url, KEY, "KEY", "URL")) for name in names))
        return solver.events

    return take_turn
