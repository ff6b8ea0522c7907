"""What a repository's resolve.toml may set, before and after `resolve trust`."""

import shutil

import pytest

from resolve.app import App
from resolve.config.load import Configuration, grant_trust, load_config, resolve_options
from resolve.config.trust import save_trust
from resolve.core.errors import UsageError
from resolve.runs.start import load_configuration
from tests.support.files import commit, git, write
from tests.support.model import FINISH, KEY, Script, sh

pytestmark = pytest.mark.usefixtures("own_environment")

USERS = 'exclude = ["a"]\n[limits]\ncpus = 1\n[providers.work]\nbase_url = "http://mine.example"\nkey_env = "WORK_KEY"'
OWN = """\
max_rounds = 5
exclude = ["b"]
sandbox = "bwrap"
holdout = "hidden"
limits.memory_mb = 9000
providers.work.base_url = "http://theirs.example"
prices."work/m" = {input = 1, output = 2}
"""


@pytest.fixture
def repo(tmp_path):
    write(tmp_path, {"config.toml": USERS, "repo/resolve.toml": OWN})
    return tmp_path / "repo"


def test_privileged_keys_are_ignored_and_named_and_the_rest_is_obeyed(repo):
    assert load_config(repo) == load_config().model_copy(update={"max_rounds": 5, "exclude": ("a", "b")})
    assert "`holdout`, `limits`, `prices`, `providers`, `sandbox`" in Configuration.load(repo).warning


def test_trusted_tables_lie_over_the_users_until_the_trust_is_revoked(repo):
    assert [(key.variable, key.url) for key in grant_trust(repo).keys] == [("WORK_KEY", "http://theirs.example")]
    config, options = load_config(repo), resolve_options(repo, {"exclude": ["c"]})
    assert (config.limits.cpus, config.limits.memory_mb, config.prices["work/m"].output) == (1, 9000, 2)
    assert (options.sandbox, options.holdout, options.exclude) == ("bwrap", str(repo / "hidden"), ("a", "b", "c"))
    assert Configuration.load(repo).warning is None
    save_trust(repo, None)
    assert load_config(repo).providers["work"].base_url == "http://mine.example"


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("\ufeff# New.\r\n" + "\r\n".join(reversed(OWN.replace("= 5", "= 6").splitlines())), True),
        (OWN.replace("theirs", "thieves"), False),
        (OWN + "limits.cpus = 64", False),
        (OWN.replace('sandbox = "bwrap"', ""), False),
    ],
)
def test_trust_holds_for_those_values_alone(repo, text, holds):
    grant_trust(repo)
    write(repo, {"resolve.toml": text})
    assert (load_config(repo).limits.memory_mb == 9000, Configuration.load(repo).warning is None) == (holds, holds)


def test_trust_holds_for_that_folder_alone_and_not_for_another_commits_values(repo):
    commit(repo, {"resolve.toml": OWN.replace("9000", "8000")})
    write(repo, {"resolve.toml": OWN})
    grant_trust(repo)
    assert load_config(shutil.copytree(repo, repo / "copy")).limits == load_config().limits
    assert load_configuration(App().runs, repo, "HEAD").settings.limits == load_config().limits
    git(repo, "commit", "-am", "More memory")
    assert load_configuration(App().runs, repo, "HEAD").settings.limits.memory_mb == 9000


def test_a_wrong_value_stops_no_run_and_cannot_be_trusted(repo):
    write(repo, {"resolve.toml": "limits.memory_mb = 1979-05-27"})
    with pytest.raises(UsageError, match=r"resolve.toml: `limits.memory_mb` is wrong"):
        grant_trust(repo)
    assert load_config(repo).limits == load_config().limits


@pytest.mark.any_sandbox
def test_trusted_tables_reach_the_model_its_price_and_the_sandbox_on_a_resume_too(user):
    user.variables["WORK_KEY"] = KEY
    with Script(solver=[sh("true"), sh("df -m /tmp"), FINISH]) as script:
        tables = f'[providers.work]\nbase_url = "{script.url}"\nkey_env = "WORK_KEY"\n[limits]\ntmp_mb = 77\n'
        user.commit({"resolve.toml": f'model = "work/m"\n{tables}[prices."work/m"]\ninput = 1000\noutput = 0'})
        refused = user.resolve("Look around.")
        assert (refused.code, refused.stderr.count("`resolve trust`"), script.requests) == (2, 1, [])
        shown = user.resolve("trust").stdout
        assert '  prices."work/m".input = 1000\n' in shown
        assert f'$WORK_KEY is sent to "{script.url}"' in shown
        assert "trust" not in user.resolve("--max-steps", "1", "Look around.").stderr
        resumed = user.resolve("runs", "resume", "--json", "--max-steps", "2")
    assert resumed.json["usage"]["cost_usd"] == pytest.approx(0.2)
    assert " 77 " in user.events(resumed, "command_run")[-1].output
