"""Choosing a provider, guarding its key, listing its models and counting what it costs. Loopback servers only."""

import pytest

from resolve.adapters.models.connect import connect_model, priced_model
from resolve.adapters.models.prices import listed_pricing
from resolve.config.load import load_config, resolve_options
from resolve.config.providers import PRESETS, known_providers
from resolve.config.secrets import known_secrets
from resolve.core.errors import OutOfBudget, ProviderError, UsageError
from tests.support.formats import AnthropicScript, ResponsesScript
from tests.support.model import FINISH, KEY, Say, Script, call, delta, refusal, stream
from tests.support.turns import Solver, in_order
from tests.support.user import User

ECHO = call("echo", text="hello")
PRICE = '[prices."work/m"]\ninput = 1000\noutput = 2000\ncache_read = 100\n'


pytestmark = pytest.mark.usefixtures("own_environment")


def configure(home, script, more=""):
    (home / "config.toml").write_text(f'[providers.work]\nbase_url = "{script.url}"\nkey_env = "WORK_KEY"\n{more}')


@pytest.mark.parametrize(
    ("api", "server"), [("openai", Script), ("openai-responses", ResponsesScript), ("anthropic", AnthropicScript)]
)
def test_a_named_provider_speaks_its_api_and_has_no_list_price(tmp_path, api, server):
    with server() as script:
        configure(tmp_path, script, f'api = "{api}"')
        (solver := Solver(tmp_path)).take(priced_model(load_config(), "work/gpt-5", False))
    assert (solver.spend.model_calls, solver.spend.cost_usd) == (1, None)
    assert KEY in [secret.value for secret in known_secrets(load_config())]


@pytest.mark.parametrize(
    ("vendor", "server", "expected"),
    [("OPENAI", ResponsesScript, "openai-responses/gpt-"), ("ANTHROPIC", AnthropicScript, "anthropic/claude-")],
)
def test_a_key_alone_picks_a_model_and_its_api(tmp_path, monkeypatch, vendor, server, expected):
    assert resolve_options(tmp_path, {}).model is None
    with server() as script:
        monkeypatch.setenv(f"{vendor}_BASE_URL", script.url)
        monkeypatch.setenv(f"{vendor}_API_KEY", KEY)
        name = resolve_options(tmp_path, {}).model
        assert name.startswith(expected)
        assert Solver(tmp_path).take(connect_model(load_config(), name)).ending == "finish"


def test_every_default_model_has_a_list_price():
    assert all(
        listed_pricing(preset.vendor, preset.default_model) for preset in PRESETS.values() if preset.default_model
    )


@pytest.mark.parametrize("tail", ["", "/", "/openai", "/openai/v1/"])
def test_azures_endpoint_is_completed(monkeypatch, tail):
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", f"https://mine.example{tail}")
    assert known_providers({})["azure"].url == "https://mine.example/openai/v1"


@pytest.mark.parametrize(
    ("config", "name", "said"),
    [
        ("", "deepseek/m", "DEEPSEEK_API_KEY is not set"),
        ("", "azure/m", "Set AZURE_OPENAI_ENDPOINT"),
        ("", "olama/m", "providers are .*ollama"),
        ("", "ollama", "Write ollama/NAME"),
        ("[providers.work]", "work/m", "Set providers.work.base_url"),
        ('[providers.work]\nbase_url = "gpu:80"', "work/m", "providers.work.base_url is not an http"),
        ('[providers.work]\napi = "soap"', "work/m", "providers.work.api"),
        (f'[providers.work]\nkey_env = "{KEY}"', "work/m", "providers.work.key_env"),
        ('[prices."work/m"]\ninput = 1', "work/m", "output"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, config, name, said):
    (tmp_path / "config.toml").write_text(config)
    with pytest.raises(UsageError, match=said) as caught:
        connect_model(load_config(), name)
    assert KEY not in str(caught.value)


def test_a_key_that_was_given_an_address_goes_to_no_presets(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    table = '[providers.work]\nbase_url = "http://mine.example"\nkey_env = "OPENAI_API_KEY"\n'
    (tmp_path / "config.toml").write_text(table)
    assert resolve_options(tmp_path, {}).model is None
    with pytest.raises(UsageError, match="go to the provider work"):
        connect_model(load_config(), "openai-responses/m")
    (tmp_path / "config.toml").write_text(f"{table}[providers.openai]")
    assert connect_model(load_config(), "openai-responses/m").name == "openai-responses/m"


def test_the_users_price_is_counted_and_the_budget_stops_at_it(tmp_path):
    solver = Solver(tmp_path)
    with Script(solver=[ECHO, ECHO, FINISH]) as script:
        configure(tmp_path, script, PRICE)
        with pytest.raises(OutOfBudget, match=r"\$0.1 ran out.*--max-cost"):
            solver.take(priced_model(load_config(), "work/m", True), max_cost=0.1)
        assert solver.spend.cost_usd == pytest.approx(2 * 0.084)
        assert solver.take(priced_model(load_config(), "work/m", True), max_cost=1).ending == "finish"


def test_a_list_price_tells_cached_tokens_from_fresh_ones(tmp_path):
    with Script() as script:
        configure(tmp_path, script, 'priced_as = "openai"')
        (solver := Solver(tmp_path)).take(priced_model(load_config(), "work/gpt-5", True))
        with pytest.raises(UsageError, match="price of work/unheard-of is unknown"):
            priced_model(load_config(), "work/unheard-of", True)
    assert solver.spend.cost_usd == pytest.approx((60 * 1.25 + 40 * 0.125 + 10 * 10) / 1e6)


def test_a_cost_that_the_server_reports_is_taken(tmp_path):
    billed = stream(delta("stop", content="Hm."), {"usage": {"prompt_tokens": 5, "cost": 0.25}})
    with Script(solver=[billed]) as script:
        configure(tmp_path, script)
        (solver := Solver(tmp_path)).take(priced_model(load_config(), "work/m", False))
    assert solver.spend.cost_usd == 0.75


def test_one_call_with_no_price_makes_the_total_unknown(tmp_path):
    with Script(solver=in_order(ECHO, refusal(400, "bad", "No."), Say("Hm."), FINISH)) as script:
        configure(tmp_path, script, PRICE)
        (solver := Solver(tmp_path)).take(
            priced_model(load_config(), "work/other", False), priced_model(load_config(), "work/m", False)
        )
    assert (solver.spend.model_calls, solver.spend.cost_usd) == (3, None)


def test_a_server_that_counts_no_tokens_cannot_spend_without_end(tmp_path):
    with Script(solver=[stream(delta("stop", content="Hm."))]) as script:
        configure(tmp_path, script, PRICE)
        with pytest.raises(ProviderError, match="counts no tokens"):
            Solver(tmp_path).take(priced_model(load_config(), "work/m", True), max_cost=1)
    assert len(script.requests) == 1


def test_max_cost_with_an_unknown_price_is_refused_at_the_start(tmp_path):
    done = User(tmp_path).run(script := Script(), "--max-cost", "2.50")
    assert (done.code, script.requests, done.json["run_id"]) == (2, [], None)
    assert '[prices."openai/scripted"]' in done.stderr


def test_models_are_listed_and_remembered_for_when_the_server_is_down(tmp_path):
    user = User(tmp_path)
    with Script() as script:
        configure(user.home, script)
        assert user.resolve("models").stdout == "work/scripted\nwork/spare\n"
    done = user.resolve("models", "work", "--json")
    assert (done.code, done.json["models"]) == (0, ["work/scripted", "work/spare"])
    assert "cannot be reached" in done.json["stale"]
