"""Tells from its name whether a file or folder holds credentials."""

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


def is_credential(path: str, is_folder: bool = False) -> bool:
    """Judges the end of the path, in any case. A sample such as `.env.example` is no credential."""
    path = f"/{path.lower()}"
    patterns = _FOLDERS if is_folder else _FILES
    endings = (path[path.rfind("/") + 1 :], "/".join(path.rsplit("/", 2)[-2:]))
    is_named = _any_of(patterns, slashes=0).match(endings[0]) or _any_of(patterns, slashes=1).match(endings[1])
    return bool(is_named) and not is_sample(path)


def is_in_credential_folder(path: str) -> bool:
    return bool(_IN_FOLDER.search(f"/{path.lower()}"))


def is_sample(path: str) -> bool:
    return bool(_SAMPLE.search(path.rpartition("/")[2].lower()))


@cache
def _any_of(patterns: tuple[str, ...], slashes: int) -> re.Pattern[str]:
    return re.compile("|".join(translate(pattern) for pattern in patterns if pattern.count("/") == slashes))


_SECRET_NAME = re.compile(
    r"(?i)(?:password|passwd|passphrase|(?<![a-z])pass|[_.-]pwd|secret|token"
    r"|(?:api|app|secret|access|private|auth|account|encryption|signing|master|license)[_.-]?key(?:_base)?)$"
)
_LOGIN = re.compile(r"://(?:([^\s:/@\"']*):)?([^\s/\"']+)@")


def is_secret_name(name: str) -> bool:
    """Tells whether a variable or a key of that name holds a secret, as `API_TOKEN` does and `TOKEN_URL` does not."""
    return bool(_SECRET_NAME.search(name))


def url_logins(text: str) -> Iterator[tuple[str, str]]:
    """Gives the password of each URL, with the text before it. A token may also stand alone, in the user's place."""
    for login in _LOGIN.finditer(text):
        user, password = login.groups()
        if user and looks_random(user):
            yield "://", user
        if user is not None or looks_random(password):
            lead = text[login.start() : login.start(2)]
            yield from ((lead, value) for value in dict.fromkeys([password, unquote(password)]))
