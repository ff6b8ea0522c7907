"""What each key of an untrusted resolve.toml may do, and how flags, files and older trust records rank."""

import hashlib
import json

import pytest

from resolve.config.load import (
    WORKBENCH_DEFAULTS,
    Configuration,
    UserConfig,
    grant_trust,
    load_config,
    resolve_options,
    resolve_upload_options,
)
from resolve.config.trust_rules import KEY_RULES
from resolve.core import events
from resolve.core.options import ROLE_MODELS, Provenance
from resolve.core.run import Run
from resolve.runs.control import resumed_options
from tests.support.files import write

pytestmark = pytest.mark.usefixtures("own_environment")

# For each key: the user's value (None for the default), one that needs trust, and one that needs none.
CASES = {
    **dict.fromkeys(("model", *ROLE_MODELS, "fallback_model"), ('"ollama/mine"', '"openai/theirs"', None)),
    "providers": (None, '{ work = { base_url = "http://x.invalid" } }', None),
    "prices": (None, '{ "a/b" = { input = 0, output = 0 } }', None),
    "hooks": (None, '[{ command = "true" }]', None),
    "mcp_servers": (None, '{ a = { command = "true" } }', None),
    "holdout": (None, '"hidden"', None),
    "accept": (None, None, None),
    "server": (None, None, None),
    "include": (None, '[".env"]', None),
    "toolchains": (None, '["/opt"]', None),
    "sandbox": (None, '"bwrap"', None),
    "limits": (None, "{ cpus = 64 }", "{ cpus = 1 }"),
    "setup": ('"none"', '"make"', None),
    "dockerfile": (None, None, '"Dockerfile"'),
    "image": (None, None, '"node"'),
    **dict.fromkeys(("max_steps", "max_tokens", "max_cost", "auto_continue", "auto_retries"), ("5", "6", "4")),
    "timeout": ("5", "inf", "4"),
    **dict.fromkeys(("attempts", "max_rounds", "check_timeout", "suite_timeout", "setup_timeout"), ("5", "6", "4")),
    "retry_wait": ("5", "0", None),
    **dict.fromkeys(("continue_if_passes", "continue_if_fails"), ('"mine"', '"theirs"', None)),
    **dict.fromkeys(("continue_prompt", "recover_prompt"), ('"mine"', '"theirs"', None)),
    "ask": ('"high"', '"never"', '"medium"'),
    "rules": (None, '[{ path = "*", action = "allow" }]', '[{ path = "*", action = "stop" }]'),
    **dict.fromkeys(("core", "exclude"), (None, None, '["a"]')),
    **dict.fromkeys(("tools_off", "checks", "guards"), ('["a"]', "[]", '["a", "b"]')),
    "kind": (None, '"docs"', '"fix"'),
}
# For each key with two values: the careful one, and the other.
SWITCHES = {
    "pull": ('"never"', '"missing"'),
    "fail_on": ('"any"', '"fail"'),
    **dict.fromkeys(
        ("install_changes", "chat_edit", "fast_path", "detectors", "allow_test_changes"), ("false", "true")
    ),
    **dict.fromkeys(("review_plan", "detect_guard", "require_proof", "multi_agent", "judge"), ("true", "false")),
}
LOOSER = [(key, users, looser) for key, (users, looser, _) in CASES.items() if looser]
LOOSER += [(key, careful, loose) for key, (careful, loose) in SWITCHES.items() if key != "pull"]
STRICTER = [(key, users, stricter) for key, (users, _, stricter) in CASES.items() if stricter]
STRICTER += [(key, loose, careful) for key, (careful, loose) in SWITCHES.items()]


@pytest.fixture
def configure(tmp_path):
    def configure(repositorys, users=""):
        write(tmp_path, {"config.toml": users, "repo/resolve.toml": repositorys})
        return tmp_path / "repo"

    return configure


def test_every_key_has_a_rule_and_a_case():
    assert KEY_RULES.keys() == UserConfig.model_fields.keys() == CASES.keys() | SWITCHES.keys()


@pytest.mark.parametrize(("key", "users", "looser"), LOOSER)
def test_a_looser_value_is_dropped_and_named_until_it_is_trusted(configure, key, users, looser):
    checks = 'checks = ["mine", "theirs"]\n' if key.startswith("continue_if") else ""
    repo = configure(f"{key} = {looser}", checks + (f"{key} = {users}" if users else ""))
    assert getattr(load_config(repo), key) == getattr(load_config(), key)
    assert resolve_options(repo, {}).provenance.ignored == (key,)
    assert key in grant_trust(repo).settings
    assert getattr(load_config(repo), key) != getattr(load_config(), key)
    assert resolve_options(repo, {}).provenance.ignored == ()


@pytest.mark.parametrize(("key", "users", "stricter"), STRICTER)
def test_a_more_careful_value_needs_no_trust(configure, key, users, stricter):
    repo = configure("", f"{key} = {stricter}")
    wanted = getattr(load_config(), key)
    configure(f"{key} = {stricter}", f"{key} = {users}" if users else "")
    assert (getattr(load_config(repo), key), resolve_options(repo, {}).provenance.ignored) == (wanted, ())


@pytest.mark.parametrize("line", ["max_steps = 201", "auto_continue = 1", "auto_retries = 1"])
def test_spending_more_than_the_default_needs_trust(configure, line):
    assert resolve_options(configure(line), {}).provenance.ignored == (line.split()[0],)


def test_no_repository_accepts_a_sign_off_even_with_trust(configure):
    grant_trust(repo := configure('accept = ["a"]'))
    assert (load_config(repo).accept, resolve_options(repo, {}).provenance.ignored) == ((), ("accept",))


def test_turning_pulls_back_on_is_dropped_and_named_even_with_trust(configure):
    grant_trust(repo := configure('pull = "missing"', 'pull = "never"'))
    assert (load_config(repo).pull, resolve_options(repo, {}).provenance.ignored) == ("never", ("pull",))


def test_the_careful_part_of_a_value_is_kept(configure):
    rules = 'rules = [{ path = "a", action = "allow" }, { path = "b", action = "stop" }]'
    repo = configure(f'{rules}\nchecks = ["theirs"]\nlimits = {{ cpus = 64, tmp_mb = 7 }}', 'checks = ["mine"]')
    config = load_config(repo)
    assert ([rule.path for rule in config.rules], config.checks) == (["b"], ("mine", "theirs"))
    assert (config.limits.cpus, config.limits.tmp_mb) == (4, 7)
    assert resolve_options(repo, {}).provenance.ignored == ("checks", "limits", "rules")


def test_a_list_that_is_added_to_the_users_is_not_called_ignored(configure):
    warning = resolve_options(configure('checks = ["theirs"]', 'checks = ["mine"]'), {}).provenance.warning
    assert warning == "Adding `checks` in resolve.toml to your own. `resolve trust` lets them replace yours."


def test_ask_is_compared_with_the_default_of_the_way_in(configure):
    repo = configure('ask = "high"')
    assert resolve_options(repo, {}).ask == "high"
    attended = Configuration.load(repo, defaults=WORKBENCH_DEFAULTS).options({})
    assert (attended.ask, attended.provenance.ignored) == ("medium", ("ask",))
    grant_trust(repo)
    assert Configuration.load(repo, defaults=WORKBENCH_DEFAULTS).options({}).ask == "high"


def test_no_dockerfile_is_built_once_the_user_turns_setup_off(configure):
    options = resolve_options(configure('dockerfile = "Dockerfile"'), {"setup": "none"})
    assert (options.dockerfile, options.provenance.ignored) == (None, ("dockerfile",))


def test_an_image_flag_beats_a_files_dockerfile(configure):
    options = resolve_options(configure('dockerfile = "Dockerfile"'), {"image": "mine"})
    assert (options.image, options.dockerfile, options.provenance.untrusted) == ("mine", None, ())


@pytest.mark.parametrize("key", ROLE_MODELS)
def test_the_model_flag_beats_each_roles_model_in_any_file(configure, key):
    repo = configure(f'{key} = "openai/theirs"', f'{key} = "openai/filed"')
    grant_trust(repo)
    options = resolve_options(repo, {"model": "ollama/mine"})
    assert (options.model, getattr(options, key)) == ("ollama/mine", None)


def test_the_model_flag_leaves_the_users_fallback(configure):
    repo = configure('fallback_model = "openai/theirs"', 'fallback_model = "ollama/spare"')
    assert resolve_options(repo, {"model": "ollama/mine"}).fallback_model == "ollama/spare"


def test_the_model_variable_leaves_a_role_the_model_that_the_user_gave_it(configure, monkeypatch):
    monkeypatch.setenv("RESOLVE_MODEL", "ollama/mine")
    options = resolve_options(configure('solver_model = "openai/theirs"', 'planner_model = "ollama/large"'), {})
    assert (options.model_of("solver"), options.model_of("planner")) == ("ollama/mine", "ollama/large")


def test_a_roles_flag_stands_beside_the_model_flag(configure):
    options = resolve_options(configure(""), {"model": "ollama/mine", "planner_model": "ollama/large"})
    assert (options.model_of("solver"), options.model_of("planner")) == ("ollama/mine", "ollama/large")


def test_a_model_that_is_given_on_a_resume_beats_the_stored_ones(configure):
    options = resolve_options(configure("", 'solver_model = "openai/filed"'), {})
    run = Run.fold([events.RunStarted(task="", repo="", options=options)])
    assert resumed_options(run, {"model": "ollama/mine"}).model_of("solver") == "ollama/mine"


def test_an_uploads_untrusted_values_cannot_loosen_the_servers(configure):
    configure("", 'ask = "medium"')
    sent = Provenance(ignored=("model",), untrusted=("ask", "setup"), is_trusted=True)
    options = resolve_upload_options({"ask": "high", "setup": "make"}, sent, "The request")
    assert (options.ask, options.provenance) == ("medium", Provenance(ignored=("ask", "model"), untrusted=("setup",)))


def test_trust_does_not_grow_to_a_value_that_comes_later(configure):
    grant_trust(repo := configure('sandbox = "bwrap"'))
    configure('sandbox = "bwrap"\nmodel = "openai/theirs"\nsetup = "make"')
    assert resolve_options(repo, {}).provenance == Provenance(ignored=("model",), untrusted=("setup",))


def test_trusting_again_keeps_what_is_trusted_already(configure):
    grant_trust(repo := configure("max_steps = 50", "max_steps = 10"))
    configure('max_steps = 50\nsandbox = "bwrap"')
    assert grant_trust(repo).settings == {"max_steps": 50, "sandbox": "bwrap"}


def test_trust_of_the_first_release_covers_what_it_showed_and_no_more(configure, tmp_path):
    repo = configure('sandbox = "bwrap"\nask = "never"\nmodel = "openai/theirs"\nsetup = "make"', 'ask = "high"')
    digest = hashlib.sha256(b'{"ask": "never", "sandbox": "bwrap"}').hexdigest()
    name = hashlib.sha256(bytes(repo.resolve())).hexdigest()
    write(tmp_path, {f"trusted/{name}.json": json.dumps({"folder": str(repo.resolve()), "digest": digest})})
    options = resolve_options(repo, {})
    assert (options.sandbox, options.ask) == ("bwrap", "never")
    assert options.provenance == Provenance(ignored=("model",), untrusted=("setup",), is_trusted=False)
