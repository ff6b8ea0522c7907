"""Tells whether an edit to `Cargo.toml` changes how the old checks judge."""

from typing import Any

from resolve.languages.manifests import table_at
from resolve.languages.rust.language import RUST

[_PICK] = [each.pick_check_settings for each in RUST.manifests if each.pick_check_settings]


def _checks_differ(old: dict[str, Any], new: dict[str, Any]) -> bool:
    """Tells whether the settings differ in more than added test targets, and profiles that tests do not use."""

    def rest(document: dict[str, Any]) -> object:
        profiles = [table_at(document, "profile", name) for name in ("dev", "test")]
        return _PICK(document | {"test": None, "profile": profiles})

    return rest(old) != rest(new) or any(target not in new.get("test", []) for target in old.get("test", []))


CHECK_COMPARISONS = {"Cargo.toml": _checks_differ}
