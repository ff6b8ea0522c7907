"""The terms on which a model's settings are tried and written."""

import tomllib

import pytest

from resolve.core.environment import Dockerfile
from resolve.core.options import Options, Provenance
from resolve.environments.logins import build_gets_logins, login_access
from resolve.environments.spec import EnvironmentSpec
from resolve.init.repair import ProposedSettings
from resolve.init.settings_file import as_toml

SPEC = EnvironmentSpec(dockerfile=Dockerfile("Dockerfile", "."), is_image_detected=False, are_commands_detected=False)


@pytest.mark.parametrize(("settings", "access"), [({"setup": "make"}, "none"), ({"guards": ["make test"]}, "given")])
def test_a_models_set_up_gets_no_login_and_a_trusted_one_keeps_them(settings, access):
    options = Options(setup="make deps").with_provenance(Provenance(is_trusted=True))
    tried = ProposedSettings(reason="", **settings).applied_to(options)
    assert login_access(SPEC, tried.provenance, is_patch=False) == access


def test_a_proposal_does_not_make_the_repositorys_dockerfile_trusted():
    options = Options(dockerfile="Dockerfile").with_provenance(Provenance(untrusted=("dockerfile",)))
    tried = ProposedSettings(reason="", setup="make").applied_to(options)
    assert not build_gets_logins(SPEC, tried.provenance, is_patch=False)


@pytest.mark.parametrize(("script", "lines"), [('cd api &&\npip install "a<3" \\\n  b', 3), ("a\r\nb", 1)])
def test_a_script_is_written_line_by_line_and_reads_back_the_same(script, lines):
    text = as_toml({"setup": script})
    assert (tomllib.loads(text), text.count("\n")) == ({"setup": script}, lines)
