"""Which options a request may give to a server."""

import pytest

from resolve.config.ceilings import require_within_ceilings, within_ceilings
from resolve.config.load import load_config
from resolve.core.errors import ForbiddenError
from resolve.core.options import Options
from resolve.core.people import OPERATOR, Person

SUBMITTER, APPROVER = Person(name="ci", scope="submit"), Person(name="lead", scope="approve")
ALLOWED_MODELS = '[server]\nallowed_models = ["openai/small-*"]'


@pytest.fixture
def configure(tmp_path, monkeypatch):
    monkeypatch.setenv("RESOLVE_HOME", str(tmp_path))
    monkeypatch.delenv("RESOLVE_MODEL", raising=False)
    return (tmp_path / "config.toml").write_text


@pytest.mark.parametrize(
    ("settings", "flags", "named"),
    [
        ('ask = "high"', {"ask": "never"}, "ask"),
        ('ask = "medium"', {"ask": "high"}, "ask"),
        ("", {"max_steps": 201}, "max_steps"),
        ("max_cost = 1", {"max_cost": 1.5}, "max_cost"),
        ("max_tokens = 10", {"max_tokens": 11}, "max_tokens"),
        ("timeout = 60", {"timeout": 61}, "timeout"),
        ("attempts = 2", {"attempts": 3}, "attempts"),
        ("review_plan = true", {"review_plan": False}, "review_plan"),
        ("require_proof = true", {"require_proof": False}, "require_proof"),
        ('checks = ["make lint"]', {"checks": ["true"]}, "checks"),
        ('guards = ["make test"]', {"detect_guard": False}, "guards"),
        ("detect_guard = true", {"guards": ["true"]}, "detect_guard"),
        ('tools_off = ["shell"]', {"tools_off": []}, "tools_off"),
        ('setup = "none"', {"setup": "make deps"}, "setup"),
        ('setup = "none"', {"dockerfile": "Dockerfile"}, "dockerfile"),
        ("", {"rules": [{"path": "**", "action": "allow"}]}, "rules"),
        ("", {"accept": ["setup.cfg"]}, "accept"),
        ("", {"allow_test_changes": True}, "allow_test_changes"),
        (ALLOWED_MODELS, {"model": "openai/large"}, "model"),
        (ALLOWED_MODELS, {"evaluator_model": "openai/large"}, "evaluator_model"),
        (ALLOWED_MODELS, {"fallback_model": "openai/large"}, "fallback_model"),
    ],
)
def test_only_an_admin_may_loosen_a_setting(configure, settings, flags, named):
    configure(settings)
    with pytest.raises(ForbiddenError, match=f"`{named}`"):
        require_within_ceilings(SUBMITTER, flags, "The request")
    require_within_ceilings(OPERATOR, flags, "The request")


def test_a_request_may_tighten_any_setting_and_choose_what_the_operator_left_open(configure):
    configure(
        'ask = "high"\nmax_cost = 2\nchecks = ["make lint"]\nsolver_model = "openai/large"\n'
        f'rules = [{{path = "docs/**", action = "allow"}}]\n{ALLOWED_MODELS}'
    )
    tighter = {"ask": "medium", "max_cost": 2, "max_steps": 5, "timeout": 9, "checks": ["pytest", "make lint"]}
    tighter |= {"rules": [{"path": "db/**", "action": "stop"}], "exclude": ["secrets"], "model": "openai/small-1"}
    left_open = {"kind": "docs", "attempts": 2, "auto_continue": 1, "detect_guard": False, "multi_agent": True}
    assert require_within_ceilings(SUBMITTER, tighter | left_open, "The request") is None
    assert require_within_ceilings(APPROVER, {"allow_test_changes": True}, "The request") is None


def test_a_request_may_name_the_servers_own_model_and_a_dockerfile(configure):
    configure(f'model = "openai/large"\n{ALLOWED_MODELS}')
    flags = {"model": "openai/large", "evaluator_model": "openai/large", "dockerfile": "Dockerfile", "setup": "none"}
    assert require_within_ceilings(SUBMITTER, flags, "The request") is None


def test_a_repository_cannot_change_the_servers_table(configure, tmp_path):
    configure(ALLOWED_MODELS)
    (tmp_path / "resolve.toml").write_text('[server]\nallowed_models = ["*"]')
    assert load_config(tmp_path).server.allowed_models == ("openai/small-*",)


def test_a_stored_run_keeps_only_the_models_that_are_still_allowed(configure):
    configure(f'model = "openai/usual"\n{ALLOWED_MODELS}')
    stored = Options(model="openai/large", planner_model="openai/small-1", evaluator_model="openai/large")
    options = within_ceilings(stored, None)
    assert (options.model, options.planner_model, options.evaluator_model) == ("openai/usual", "openai/small-1", None)
