"""Which set-ups can read the user's index and proxy logins, and that private indexes work for those that cannot."""

import json
import subprocess
from hashlib import sha256

import pytest

from tests.support.files import write
from tests.support.packages import PYTHON_FIX, PYTHON_PROJECT, npm_package
from tests.support.private_index import BASIC, PASSWORD, PrivateIndex
from tests.support.user import MENDED, PROJECT, QUICK

# Records the settings that a set-up can see, and fails the check below if the password is among them.
RECORD = "{ env; cat /run/resolve/.host/env; } >$HOME/seen"
SAW_NO_PASSWORD = ("--check", f"test -s ~/seen && ! grep {PASSWORD} ~/seen")
SAW_PASSWORD = ("--check", f"grep -q {PASSWORD} ~/seen")
FIX = {"shapes.py": MENDED}
RECORDING_PROJECT = PYTHON_PROJECT | {"backend.py": f"import os\nos.system({RECORD!r})\n{PYTHON_PROJECT['backend.py']}"}


@pytest.fixture
def index(user):
    with PrivateIndex() as index:
        user.variables["PIP_INDEX_URL"] = f"{index.url_with_login}/simple"
        yield index
    user.resolve("clean", "--all")


def test_an_untrusted_setup_command_gets_no_login_and_the_result_says_so(user, index):
    user.commit(PROJECT | {"resolve.toml": f"setup = '{RECORD}; pip download double || true'"})
    done = user.verify(FIX, *QUICK, *SAW_NO_PASSWORD)
    assert (done.ending, set(index.logins)) == ((0, "pass"), {None})
    assert "gets none of the logins" in " ".join(done.json["warnings"])


@pytest.mark.thorough
def test_a_trusted_setup_command_gets_the_login(user, index):
    user.commit(PROJECT | {"resolve.toml": f"setup = '{RECORD}'"})
    assert "logins" in user.resolve("trust").stdout
    done = user.verify(FIX, *QUICK, *SAW_PASSWORD)
    assert (done.ending, done.json["warnings"]) == ((0, "pass"), [])


@pytest.mark.parametrize(
    "sandbox", ["docker", pytest.param("bwrap", marks=[pytest.mark.thorough, pytest.mark.needs("bubblewrap")])]
)
def test_a_detected_install_uses_a_private_index_and_cannot_read_its_login(user, index, sandbox):
    user.commit(RECORDING_PROJECT)
    index.offer_package("pytest")  # A new virtual environment gets it.
    imports = "python3 -c 'import shapes; assert shapes.perimeter(2, 3) == 10'"
    flags = ("--sandbox", sandbox, "--no-guard", "--check", imports, *SAW_NO_PASSWORD)
    done = user.verify(PYTHON_FIX, *flags)
    assert (done.ending, set(index.logins)) == ((0, "pass"), {BASIC}), done.stderr


@pytest.mark.thorough
def test_a_detected_install_cannot_read_the_login_even_with_trust(user, index):
    user.commit(RECORDING_PROJECT)
    user.resolve("trust")
    assert user.verify(PYTHON_FIX, *SAW_NO_PASSWORD).ending == (0, "pass")


@pytest.mark.thorough
def test_a_private_npm_scope_comes_from_the_registry_in_the_users_npmrc(user, index):
    del user.variables["PIP_INDEX_URL"]  # The installer of toolchains is not on this index.
    index.accepted = f"Bearer {PASSWORD}"
    index.pages |= npm_package(f"{index.url}/team", "@team/double")
    place = index.url.removeprefix("http:")
    write(user.root, {"npmrc": f"@team:registry={index.url}/team/\n{place}/:_authToken=${{TEAM_TOKEN}}\n"})
    user.variables |= {"NPM_CONFIG_USERCONFIG": str(user.root / "npmrc"), "TEAM_TOKEN": PASSWORD}
    scripts = {"test": "node --test", "postinstall": "cat $npm_config_userconfig >$HOME/seen; env >>$HOME/seen"}
    source = "module.exports = (w, h) => require('@team/double')(w) + h\n"
    files = {
        "package.json": json.dumps({"dependencies": {"@team/double": "1"}, "scripts": scripts}),
        "index.js": source,
        "test/it.js": "require('node:test')('it', () => require('assert').equal(require('..')(2, 3), 10))\n",
    }
    user.commit(files)
    done = user.verify({"index.js": source.replace("(w) + h", "(w + h)")}, *SAW_NO_PASSWORD)
    assert (done.ending, set(index.logins)) == ((0, "pass"), {index.accepted}), done.stderr


@pytest.mark.thorough
def test_a_private_crate_comes_from_the_registry_in_the_users_cargo_settings(user, index):
    del user.variables["PIP_INDEX_URL"]  # The installer of toolchains is not on this index.
    index.accepted = PASSWORD
    manifest = '[package]\nname = "{}"\nversion = "1.0.0"\nedition = "2021"\n'
    crate = {"Cargo.toml": manifest.format("double"), "src/lib.rs": "pub fn of(x: u8) -> u8 { 2 * x }"}
    write(user.root / "double-1.0.0", crate)
    archive = subprocess.check_output(["tar", "-cz", "double-1.0.0"], cwd=user.root)
    entry = {"name": "double", "vers": "1.0.0", "deps": [], "features": {}, "cksum": sha256(archive).hexdigest()}
    index.pages["/index/config.json"] = json.dumps({"dl": f"{index.url}/crates", "auth-required": True}).encode()
    index.pages |= {"/index/do/ub/double": json.dumps(entry).encode(), "/crates/double/1.0.0/download": archive}
    settings = {
        "config.toml": f'[registries.team]\nindex = "sparse+{index.url}/index/"',
        "credentials.toml": f'[registries.team]\ntoken = "{PASSWORD}"',
    }
    write(user.root / "cargo", settings)
    user.variables["CARGO_HOME"] = str(user.root / "cargo")
    source = "pub fn around(w: u8, h: u8) -> u8 { double::of(w) + h }\n"
    files = {
        "Cargo.toml": manifest.format("shapes") + '[dependencies]\ndouble = { version = "1", registry = "team" }\n',
        "src/lib.rs": source,
        "tests/it.rs": "#[test]\nfn it() { assert_eq!(shapes::around(2, 3), 10); }\n",
    }
    user.commit(files)
    unseen = f"! grep -rqs {PASSWORD} /opt/resolve/home"
    done = user.verify({"src/lib.rs": source.replace("(w) + h", "(w + h)")}, "--check", unseen)
    assert (done.ending, set(index.logins)) == ((0, "pass"), {PASSWORD}), done.stderr


@pytest.mark.thorough
def test_the_users_command_cannot_read_a_login_in_an_image_that_the_repository_chose(user, index, image):
    user.commit(PROJECT | {"resolve.toml": f'image = "{image}"'})
    assert user.verify(FIX, "--setup", RECORD, *QUICK, *SAW_NO_PASSWORD).ending == (0, "pass")


@pytest.mark.thorough
def test_a_patchs_setup_cannot_read_a_login_even_with_trust(user, index):
    user.commit(PROJECT | {"requirements.txt": ""})
    user.resolve("trust")
    setup = ("--setup", f"{RECORD}; pip install -r requirements.txt", "--install-changes", "--no-guard")
    check = f"python3 -c 'import double' && {SAW_NO_PASSWORD[1]}"
    assert user.verify(FIX | {"requirements.txt": "double\n"}, *setup, "--check", check).ending == (0, "pass")


@pytest.mark.thorough
@pytest.mark.parametrize(("is_trusted", "check"), [(False, SAW_NO_PASSWORD), (True, SAW_PASSWORD)])
def test_a_repositorys_dockerfile_gets_the_proxies_logins_only_with_trust(user, index, image, is_trusted, check):
    dockerfile = f"FROM {image}\nRUN env >/seen && echo {is_trusted}\n"
    user.commit(PROJECT | {"resolve.toml": 'dockerfile = "Dockerfile"', "Dockerfile": dockerfile})
    write(user.root, {"docker/config.json": json.dumps({"proxies": {"default": {"ftpProxy": index.url_with_login}}})})
    user.variables |= {"DOCKER_CONFIG": str(user.root / "docker"), "https_proxy": index.url_with_login}
    if is_trusted:
        user.resolve("trust")
    assert user.verify(FIX, *QUICK, check[0], check[1].replace("~/seen", "/seen")).ending == (0, "pass")
