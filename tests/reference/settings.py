"""The tables of `configuration.md`."""

import json

from resolve.config.load import UserConfig
from resolve.core.config_tables import Limits
from resolve.core.option_table import OPTIONS, SECTIONS
from resolve.core.server_settings import ServerSettings
from tests.reference.markdown import as_code, table

SETUP = "Set them, unless your own `setup` is `none`. They run [without your logins](environments.md#logins)."
WITHOUT_TRUST = {
    "needs_trust": "Not set them at all",
    **dict.fromkeys(("lower", "lower_limits", "fewer_retries"), "Lower them"),
    "up_to_the_users": "Set them, but not above a value in your `config.toml`",
    "unless_the_user_chose": "Set those that your `config.toml` does not",
    "stricter_ask": "Make it stricter than yours, or than the default of the command or workbench",
    "turn_on": "Turn them on",
    **dict.fromkeys(("turn_off", "stop_pulls"), "Turn them off"),
    **dict.fromkeys(("add_items", "add_patterns"), "Add to your lists"),
    "add_strict_rules": "Add rules that ask for approval or stop the run",
    "strict_kind": "Set `fix` or `feature`",
    **dict.fromkeys(("setup", "unless_setup_is_off"), SETUP),
    "fail_on_any": "Set `any`",
    "any_value": "Set it",
}


def default_of(option):
    if option.default_text is not None:
        return option.default_text
    return as_default(UserConfig().model_dump(mode="json")[option.key])


def as_default(value):
    if value is None or isinstance(value, dict):
        return ""
    return f"`{value if isinstance(value, str) else json.dumps(value).removesuffix('.0')}`"


def meaning_of(option):
    sentences = [option.description]
    if option.flag and option.flag.choices:
        sentences.append(f"One of {as_code(option.flag.choices)}.")
    if option.adds_up:
        sentences.append("The lists from all sources are combined.")
    return " ".join(sentences)


def options_reference():
    parts = []
    for title, options in SECTIONS.items():
        rows = [
            (f"`{option.key}`", default_of(option), as_code(flag.name for flag in option.flags), meaning_of(option))
            for option in options
        ]
        parts += [f"### {title}", table(("Key", "Default", "Flag", "Meaning"), rows)]
    resumable = as_code(key for key, option in OPTIONS.items() if option.is_resumable)
    only_in_files = as_code(key for key, option in OPTIONS.items() if not option.is_run_option)
    return "\n\n".join(
        [
            f"Each key is an option of a run, and is stored with the run, except {only_in_files}.",
            *parts,
            "### On a resume",
            f"These keys can be changed when a run is resumed: {resumable}.",
        ]
    )


def trust_reference():
    rows = [
        (allowed, as_code(key for key, option in OPTIONS.items() if WITHOUT_TRUST[option.trust] == allowed))
        for allowed in dict.fromkeys(WITHOUT_TRUST.values())
    ]
    return table(("Without trust, a repository may", "Keys"), rows)


def table_reference(settings):
    """Returns the keys of one table of the configuration."""
    defaults = settings().model_dump(mode="json")
    rows = [(f"`{key}`", as_default(defaults[key]), field.description) for key, field in settings.model_fields.items()]
    return table(("Key", "Default", "Meaning"), rows)


def limits_reference():
    return table_reference(Limits)


def server_reference():
    return table_reference(ServerSettings)
