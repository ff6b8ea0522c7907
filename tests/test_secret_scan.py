"""Which files are credentials, and which of their values are masked."""

import json
import subprocess
import sys

import pytest

from resolve.core.credentials import is_credential
from resolve.core.masking import MASK, Masker
from resolve.secret_scan import holds_credential, secrets_in_file
from tests.support.secrets import AWS_KEY_ID, GITHUB_TOKEN, KEY_LINES, PASSWORD, PRIVATE_KEY, random_text


def shown(path, content, text=None):
    """Returns `text`, or the file itself, as a model would see it, with each mask as `*`."""
    masker = Masker(secrets_in_file(path, content.encode()))
    return MASK.sub("*", masker.text(content if text is None else text))


@pytest.mark.parametrize(
    "path",
    [
        *("pip.conf", "a/terraform.tfvars", "prod.auto.tfvars.json", "home/.docker/config.json", ".yarnrc.yml"),
        *(".env-local", ".env_prod", ".ENV", ".m2/settings.xml", "NuGet.Config", ".cargo/credentials.toml"),
        "example.com.p12",
    ],
)
def test_a_credential_file_is_known_by_its_name(path):
    assert is_credential(path)


@pytest.mark.parametrize(
    "path", ["config.json", "settings.xml", ".env.example", "example.tfvars", "credentials.py", "locales/auth.json"]
)
def test_a_sample_or_a_similar_name_is_no_credential(path):
    assert not is_credential(path)


@pytest.mark.parametrize(
    ("path", "template"),
    [
        (".env", "DEBUG=true\nPORT=8080\nTOKEN_URL=https://id.example/token\nDB_PASSWORD=*\n"),
        (".env", "export API_TOKEN='*' # for staging\r\n"),
        (".env", "DATABASE_URL=postgres://app:*@db/app\n"),
        ("pip.conf", "[global]\nindex-url = https://me:*@packages.example/simple\n"),
        ("terraform.tfvars", 'region = "eu-west-1"\ndb_password = "*"\n'),
        (".docker/config.json", '{"auths": {"r.example": {"auth": "*"}}}'),
        (".yarnrc.yml", "nodeLinker: node-modules\nnpmAuthToken: *\n"),
        (".npmrc", "//r.example/:_authToken=*\n"),
        (".netrc", "machine r.example login me password *\n"),
        (".pgpass", "db.example:5432:app:me:*\n"),
        (".m2/settings.xml", "<server><id>r</id><password>*</password></server>"),
        (".aws/credentials", "[default]\naws_secret_access_key = *\n"),
    ],
)
@pytest.mark.parametrize("value", [PASSWORD, "hunter2", "Tr0ub4dor&3"])
def test_only_the_secret_of_a_credential_file_is_masked(path, template, value):
    assert shown(path, template.replace("*", value)) == template


@pytest.mark.parametrize(
    ("path", "template", "value"),
    [
        ("config/master.key", "*\n", random_text("rails", 32)),
        (".env", "STRIPE=*\n", random_text("unnamed", 32)),
        ("config/database.yml", "production:\n  password: *\n", PASSWORD),
        ("deploy.sh", "DB_PASSWORD=* ./deploy\n", PASSWORD),
        ("settings.py", 'SECRET_KEY = "*"\n', random_text("django", 50)),
        ("tests/test_api.py", 'call("*")\n', GITHUB_TOKEN),
        ("notes.md", "The id is *.\n", AWS_KEY_ID),
    ],
)
def test_a_secret_is_masked_wherever_it_appears(path, template, value):
    assert shown(path, template.replace("*", value), f"It printed {value}.") == "It printed *."


@pytest.mark.parametrize("content", [PRIVATE_KEY, json.dumps({"private_key": PRIVATE_KEY})])
def test_each_line_of_a_private_key_is_masked(content):
    assert shown("account.json", content, "\n+".join(KEY_LINES)) == "*\n+*\n+*"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_credential_file_is_read_in_its_encoding(encoding):
    data = "# für die Prüfung\r\nPASSWORD=grün-walrus\r\n".encode(encoding)
    assert "walrus" not in Masker(secrets_in_file(".env", data)).text("PASSWORD=grün-walrus")


@pytest.mark.parametrize("value", ["postgres", "x", "shop", "changeme", "supersecret"])
def test_a_password_that_is_a_plain_word_is_left_alone_in_other_text(value):
    text = f"import {value}\nUSER={value}\nThe {value} runs."
    assert shown(".env", f"PASSWORD={value}\n", text) == text


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("deploy_key", PRIVATE_KEY),
        ("notes.txt", f"token {GITHUB_TOKEN}\n"),
        ("upload.py", f'KEY_ID = "{AWS_KEY_ID}"\n'),
        ("local.ini", f"[db]\npassword = {PASSWORD}\n"),
        ("mirror.yaml", f"url: https://me:{PASSWORD}@r.example/\n"),
    ],
)
def test_an_untracked_file_is_a_credential_for_its_content(path, content):
    assert holds_credential(path, content.encode())


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("login.py", f'password = "x"\nother_password = "{PASSWORD}"\n'),
        ("tests/test_login.py", f'TOKEN = "{GITHUB_TOKEN}"\n'),
        ("tests/users.yaml", f"password: {PASSWORD}\n"),
        ("compose.yaml", f"POSTGRES_PASSWORD: {PASSWORD}\n"),
        ("app.yaml", "password: ${DB_PASSWORD}\nsecret: postgres\ntoken: your-token-here\n"),
        ("words.json", '[{"token": "well-known", "tag": "JJ"}]'),
        ("values.yaml", "existingSecret: shop-db-login\n"),
        ("en.json", '{"password": "Enter your password", "token": "errors.bad_token"}'),
        ("guide.txt", "user = authenticate(username=username, password=password)\n"),
        ("guide.txt", "fetch(url, {headers: {'X-CSRFToken': csrftoken}})\n"),
        ("news.txt", "Renamed a password:meth:`Site.has_permission()`\n"),
        ("form.json", '{"password": "Passwort:"}'),
        ("README.md", "AKIA" + "IOSFODNN7EXAMPLE and ghp_" + "x" * 36),
        ("keys.py", 'HEADER = "-----BEGIN PRIVATE ' + 'KEY-----"\n'),
        ("image.svg", f"<image href='data:;base64,Qm{AWS_KEY_ID}Zz'/>"),
    ],
)
def test_good_work_is_no_credential(path, content):
    assert not holds_credential(path, content.encode())


def test_what_pytest_leaves_of_a_long_secret_is_masked():
    text = f"assert '{GITHUB_TOKEN[:12]}...{GITHUB_TOKEN[-13:]}' == ''"
    assert shown(".env", f"TOKEN={GITHUB_TOKEN}", text) == "assert '*...*' == ''"


def test_the_scanner_is_imported_only_when_needed_and_connects_nowhere():
    program = f"""import sys
from resolve.secret_scan import holds_credential
attempts = []
sys.addaudithook(lambda event, _: attempts.append(event) if event in ("socket.connect", "socket.getaddrinfo") else None)
print(holds_credential("a.py", b"x = 1"), "detect_secrets" in sys.modules)
print(holds_credential("a.py", b"{GITHUB_TOKEN}"), attempts)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False False\nTrue []\n"
