"""Recognises credentials by the name of a file, a folder or a variable, and finds the logins in URLs."""

import re
from collections.abc import Iterator
from fnmatch import translate
from functools import cache
from urllib.parse import unquote

from resolve.core.masking import looks_random

_FILES = (
    # Environment files
    *(".env", ".env[._-]*", "*.env", ".envrc", ".envrc.*", "*.env.local", ".dev.vars", ".secrets", ".secret"),
    # Logins to package indexes and registries
    *(".npmrc", ".yarnrc", ".yarnrc.yml", ".pypirc", "pip.conf", "pip.ini", ".condarc"),
    *(
        "nuget.config",
        ".m2/settings.xml",
        ".gradle/gradle.properties",
        ".bundle/config",
        ".gemrc",
        ".composer/auth.json",
    ),
    *(".docker/config.json", ".dockercfg", ".dockerconfigjson"),
    # Logins to hosts and databases
    *(".netrc", "_netrc", ".authinfo", ".git-credentials", "gh/hosts.yml", ".htpasswd", "sftp.json", "*.ovpn"),
    *(".pgpass", "pgpass.conf", ".pg_service.conf", ".my.cnf", ".mylogin.cnf"),
    # Clouds and infrastructure
    *("*.tfvars", "*.tfvars.json", "*.tfstate", "*.tfstate.backup", ".terraformrc", "terraform.rc", "*.tfrc.json"),
    *("kubeconfig", "kubeconfig.y*ml", "*.kubeconfig", ".s3cfg", ".boto", "rclone.conf", ".databrickscfg"),
    *(".vault-token", ".vault[-_]pass", ".vault[-_]pass*.txt", ".vault[-_]password", ".sentryclirc"),
    *("credentials", "credentials.json", "credentials.*ml", "credentials.ini", "*[._-]credentials.json"),
    *("service[-_]account*.json", "client_secret*.json", "secrets.*ml", "secrets.json", "secrets.properties"),
    # Keys and key stores
    *("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "id_ecdsa_sk", "id_ed25519_sk"),
    *("*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore", "*.keytab", "*.kdbx"),
)
_FOLDERS = (".ssh", ".aws", ".gnupg", ".kube", ".azure", ".config/gcloud", ".secrets")
_IN_FOLDER = re.compile("|".join(re.escape(f"/{folder}/") for folder in _FOLDERS))
_SAMPLE = re.compile(r"(?:^|[._-])(?:example|sample|template|tmpl|dist)(?:\.(?:env|tfvars|json|ya?ml|toml|ini|conf))?$")
_SECRET_NAME = re.compile(
    r"(?i)(?:password|passwd|passphrase|(?<![a-z])pass|[_.-]pwd|secret|token"
    r"|(?:api|app|secret|access|private|auth|account|encryption|signing|master|license)[_.-]?key(?:_base)?)$"
)
_LOGIN = re.compile(r"://(?:([^\s:/@\"']*):)?([^\s/\"']+)@")


def is_credential(path: str, is_folder: bool = False) -> bool:
    """Tells from the end of a path, ignoring case, whether it holds credentials. A sample file does not."""
    path = f"/{path.lower()}"
    patterns = _FOLDERS if is_folder else _FILES
    name = path.rpartition("/")[2]
    parent_and_name = "/".join(path.rsplit("/", 2)[-2:])
    is_named = _compile_patterns(patterns, slashes=0).match(name) or _compile_patterns(patterns, slashes=1).match(
        parent_and_name
    )
    return bool(is_named) and not is_sample(path)


def is_in_credential_folder(path: str) -> bool:
    return bool(_IN_FOLDER.search(f"/{path.lower()}"))


def is_sample(path: str) -> bool:
    """Tells whether a file's name marks it as a sample, as `.env.example` does."""
    return bool(_SAMPLE.search(path.rpartition("/")[2].lower()))


def is_secret_name(name: str) -> bool:
    """Tells whether a variable or a key of that name holds a secret, as `API_TOKEN` does and `TOKEN_URL` does not."""
    return bool(_SECRET_NAME.search(name))


def url_logins(text: str) -> Iterator[tuple[str, str]]:
    """Yields the password of each URL, after the text that precedes it. A token may also take the user's place."""
    for login in _LOGIN.finditer(text):
        user, password = login.groups()
        if user and looks_random(user):
            yield "://", user
        if user is not None or looks_random(password):
            preceding = text[login.start() : login.start(2)]
            yield from ((preceding, value) for value in dict.fromkeys([password, unquote(password)]))


@cache
def _compile_patterns(patterns: tuple[str, ...], slashes: int) -> re.Pattern[str]:
    """Compiles the patterns that have this many slashes into one regular expression."""
    return re.compile("|".join(translate(pattern) for pattern in patterns if pattern.count("/") == slashes))
