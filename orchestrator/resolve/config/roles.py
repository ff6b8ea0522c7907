"""Loads a role's prompt and tools: the bundled ones, overridden by the user's `roles/NAME/` beside `config.toml`."""

from collections.abc import Mapping

from resolve.config.files import read_text, read_toml, validate
from resolve.config.paths import bundled, config_folder
from resolve.core.errors import UsageError
from resolve.core.role import Role
from resolve.core.tool import AnyTool


def load_role(name: str, tools: Mapping[str, AnyTool]) -> Role:
    """Loads a role. The user can change neither the tools that end its turn, nor whether its edits are kept."""
    bundled_folder = bundled("roles") / name
    user_folder = config_folder() / "roles" / name
    prompt_folder = user_folder if (user_folder / "prompt.md").is_file() else bundled_folder
    prompt = read_text(prompt_folder / "prompt.md").strip()
    defaults = read_toml(bundled_folder / "role.toml")
    source = user_folder / "role.toml"
    role = validate(Role, defaults | read_toml(source) | {"name": name, "prompt": prompt}, source)

    for tool in role.tools:
        if tool not in tools:
            raise UsageError(f"{source}: there is no tool `{tool}`", f"The tools are: {', '.join(tools)}.")
    endings = {tool for tool in defaults["tools"] if not tools[tool].use}
    if {tool for tool in role.tools if not tools[tool].use} != endings:
        raise UsageError(f"{source}: the {name} must end with {', '.join(sorted(endings))} alone", "Correct `tools`.")
    if (role.access == "write") != (defaults["access"] == "write"):
        raise UsageError(f"{source}: the solver, and only the solver, has `write` access", "Correct `access`.")
    return role
