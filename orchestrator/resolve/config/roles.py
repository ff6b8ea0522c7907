"""Loads the roles: ours, under whatever the user has put in `roles/NAME/` beside their config."""

from collections.abc import Mapping

from resolve.config.files import read_text, read_toml, validated
from resolve.config.paths import bundled, config_folder
from resolve.core.errors import UsageError
from resolve.core.role import Role
from resolve.core.tool import AnyTool


def load_role(name: str, tools: Mapping[str, AnyTool]) -> Role:
    ours, theirs = bundled("roles") / name, config_folder() / "roles" / name
    prompt = read_text(theirs / "prompt.md" if (theirs / "prompt.md").is_file() else ours / "prompt.md").strip()
    standard, source = read_toml(ours / "role.toml"), theirs / "role.toml"
    role = validated(Role, standard | read_toml(source) | {"name": name, "prompt": prompt}, source)
    if unknown := [tool for tool in role.tools if tool not in tools]:
        raise UsageError(f"{source}: there is no tool `{unknown[0]}`", f"The tools are: {', '.join(tools)}.")
    endings = {tool for tool in standard["tools"] if not tools[tool].use}
    if {tool for tool in role.tools if not tools[tool].use} != endings:
        raise UsageError(f"{source}: the {name} must end with {', '.join(sorted(endings))} alone", "Correct `tools`.")
    if (role.access == "write") != (standard["access"] == "write"):
        raise UsageError(f"{source}: the solver, and only the solver, has `write` access", "Correct `access`.")
    return role
