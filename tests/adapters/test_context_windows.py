"""Knowing a model's window, and staying inside it. The server counts a token for every four bytes."""

import json
from contextlib import suppress

import pytest

from resolve.adapters.models.catalog import ConfiguredCatalog
from resolve.adapters.models.connect import priced_model
from resolve.adapters.models.http_errors import is_overflow, stated_window
from resolve.config.load import load_config
from resolve.core.errors import OutOfBudget
from tests.support.model import FINISH, Say, Script, call, delta, refusal, stream
from tests.support.turns import Solver

pytestmark = pytest.mark.usefixtures("own_environment")

WINDOW = 4000
STEPS = [*(call("echo", text=f"{n:04}" * 100, times=8) for n in range(30)), FINISH]


class Counting(Script):
    """Beyond its window it refuses, or if `silent` drops the older half of the request."""

    def __init__(self, steps=STEPS, silent=False):
        super().__init__(solver=[self._step], other=[Say("So far, echoes.")])
        self.waiting, self.silent, self.overflows = iter(steps), silent, 0

    def _step(self, request):
        tokens = len(json.dumps(request.body)) // 4
        self.overflows += tokens > WINDOW
        if tokens > WINDOW and not self.silent:
            return refusal(400, "bad", f"This model's maximum context length is {WINDOW} tokens.")
        calls = [{"function": {"name": name, "arguments": given}} for name, given in next(self.waiting).calls]
        usage = {"prompt_tokens": tokens if tokens <= WINDOW else WINDOW // 2}
        return stream(delta("tool_calls", tool_calls=calls), {"usage": usage})


@pytest.fixture
def take(tmp_path):
    def taken(script, table="", name="work/m", solver=None, **options):
        solver = solver or Solver(tmp_path)
        head = f'[providers.{name.partition("/")[0]}]\nbase_url = "{script.url}"\nkey_env = "WORK_KEY"\n'
        (tmp_path / "config.toml").write_text(head + table)
        with suppress(OutOfBudget):
            solver.take(priced_model(load_config(), name, False), **options)
        return solver.events

    return taken


def of(kind, events):
    return [event for event in events if event.type == kind]


def test_with_a_known_window_no_request_overflows_and_few_calls_go_on_summaries(take):
    with Counting() as script:
        assert take(script, f"context_window = {WINDOW}")[-1].ending == "finish"
    assert (script.overflows, 1 <= len(script.of("other")) <= 3) == (0, True)
    assert all(request.text.startswith("Work.\nThe task.") for request in script.of("solver"))
    assert all(len(request.news[0]) == 3200 for request in script.of("solver")[1:])


@pytest.mark.parametrize(
    ("listed", "window"),
    [
        ([{"id": "m", "max_model_len": 5000}, {"id": "n", "max_model_len": 9}], 5000),
        ([{"id": "any.gguf", "meta": {"n_ctx_train": 99999, "n_ctx": 5000}}], 5000),
        ([{"id": "m", "context_length": 5000}], 5000),
        ([{"id": "m", "max_input_tokens": 5000, "max_tokens": 9}], 5000),
        ([{"id": "m", "max_model_len": "many", "meta": None, "context_length": 0}, "odd"], None),
        (None, None),
    ],
)
def test_the_servers_listing_gives_the_window(take, listed, window):
    with Script() as script:
        script.pages["/models"] = listed and {"data": listed}
        assert of("usage", take(script))[0].window == window


def test_the_vendors_data_gives_it_unless_an_earlier_listing_did(take, tmp_path):
    with Script() as script:
        assert of("usage", take(script, 'priced_as = "openai"', "work/gpt-5"))[0].window == 400_000
        script.pages["/models"] = {"data": [{"id": "gpt-5", "context_length": 5000}]}
        ConfiguredCatalog(tmp_path).offer("work")
        script.pages.clear()
        later = Solver(tmp_path / "models")
        assert of("usage", take(script, 'priced_as = "openai"', "work/gpt-5", later))[0].window == 5000


def test_one_refusal_teaches_this_run_and_the_next(take, tmp_path):
    with Counting() as script:
        take(script)
        script.waiting = iter(STEPS)
        assert take(script, solver=Solver(tmp_path / "models"))[-1].ending == "finish"
    assert script.overflows == 1


def test_a_damaged_memory_is_passed_over(take, tmp_path):
    with Counting(STEPS[-8:]) as script:
        take(script)
        next((tmp_path / "models").iterdir()).write_text('{"m": [0')
        script.waiting = iter(STEPS[-8:])
        assert take(script, solver=Solver(tmp_path / "models"))[-1].ending == "finish"
    assert script.overflows == 2


def test_ollama_is_asked_what_it_loaded_and_never_gets_to_drop_a_message_across_resumes(take, tmp_path):
    solver = Solver(tmp_path)
    with Counting(STEPS[-10:], silent=True) as script:
        script.pages["/api/ps"] = {"models": [{"name": "m:latest", "context_length": WINDOW}]}
        for steps in range(1, 12):
            events = take(script, name="ollama/m", solver=solver, max_steps=steps)
    assert (of("turn_ended", events)[0].ending, script.overflows) == ("finish", 0)


def test_another_server_that_drops_messages_is_noticed_once(take):
    with Counting(STEPS[-10:], silent=True) as script:
        [note] = of("note", take(script))
    assert "may be dropping messages" in note.text


def test_a_result_that_cannot_fit_is_masked_and_one_that_barely_fits_is_not(take):
    steps = [call("echo", text="a", times=10_000), call("echo", text="b", times=50_000), FINISH]
    with Counting(steps) as script:
        take(script, f"context_window = {WINDOW}")
    _, second, third = script.of("solver")
    assert (script.overflows, len(second.news[0]), "ask for a smaller part" in third.news[0]) == (0, 10_000, True)


def test_a_request_that_cannot_be_made_to_fit_is_warned_of(take):
    with Counting([call("echo", text="a" * 20_000), FINISH], silent=True) as script:
        [note] = of("note", take(script, f"context_window = {WINDOW}"))
    assert "4,000 tokens" in note.text


@pytest.mark.parametrize(
    "said",
    [
        "This model's maximum context length is 8192 tokens. However, you requested 9000 tokens",
        "prompt is too long: 9000 tokens > 8192 maximum",
        "prompt is too long: 9000 tokens \\u003e 8192 maximum",
        "input length and `max_tokens` exceed context limit: 8000 + 1024 > 8192",
        '"type":"exceed_context_size_error","n_prompt_tokens":9000,"n_ctx":8192',
        "context_length_exceeded: Input tokens exceed the configured limit of 8192 tokens.",
        "The input token count (9000) exceeds the maximum number of tokens allowed (8192).",
        "input length (9000 tokens) exceeds the model's maximum context length (8192 tokens)",
    ],
)
def test_each_servers_refusal_is_read(said):
    assert (is_overflow(400, said.encode()), stated_window(said.encode())) == (True, 8192)
