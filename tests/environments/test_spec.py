"""What is detected of how a repository installs."""

import json
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.core.environment import Dockerfile
from resolve.core.errors import UsageError
from resolve.core.options import Options
from resolve.environments.build_outputs import sort_products
from resolve.environments.spec import detect_environment
from resolve.init.settings_file import create_settings_file
from resolve.languages.manifests import read_json
from tests.languages.trees import files_of


def spec(files, **options):
    return detect_environment(files_of(files), Options(**options))


def packages(found):
    return [toolchain.package for component in found.components for toolchain in component.toolchains]


def test_toolchains_are_added_to_every_image_but_one_that_is_ready():
    files = {"go.mod": "module a\n\ngo 1.23\n", "a_test.go": "package a\n"}
    for options in ({}, {"setup": "none"}, {"setup": "make"}, {"image": "mine", "setup": "auto"}):
        assert packages(spec(files, **options)) == ["go"]
    assert packages(spec(files, image="mine")) == []


def test_a_languages_name_stands_for_the_default_image_with_its_toolchain():
    found = spec({"requirements.txt": "a"}, image="rust-go")
    assert (found.image, found.commands) == (None, ())
    assert {"rust", "go"} <= set(packages(found))


def test_the_users_set_up_and_dockerfile_belong_to_the_folder_where_they_started():
    files = files_of(dict.fromkeys(["api/Dockerfile", "api/deps.sh", "deps.py"], ""))
    found = detect_environment(files, Options(setup="sh deps.sh", dockerfile="Dockerfile"), "api")
    assert found.dockerfile == Dockerfile("api/Dockerfile", "api")
    assert (found.commands, found.inputs) == (("cd api && sh deps.sh",), {"api/Dockerfile", "api/deps.sh"})


def test_a_subfolders_own_devcontainer_comes_first():
    files = files_of({f"{folder}.devcontainer.json": json.dumps({"image": folder or "top"}) for folder in ("", "a/")})
    assert [detect_environment(files, Options(), folder).image for folder in ("", "a/b", "c")] == ["top", "a/", "top"]


def test_a_given_image_is_taken_as_ready():
    files = {"requirements.txt": "a", "Dockerfile": "COPY run.sh /", "run.sh": "", "app.py": ""}
    assert not spec(files, image="mine").commands
    assert spec(files, image="mine", setup="auto").commands
    assert not spec(files, setup="none").commands
    assert spec(files, dockerfile="./Dockerfile").inputs == {"requirements.txt", "Dockerfile", "run.sh"}
    with pytest.raises(UsageError, match="has no file"):
        spec(files, dockerfile="../Dockerfile")


def test_a_command_hangs_on_the_files_that_it_names():
    files = dict.fromkeys(["Makefile", "ci/deps.sh", "app.py", "web/package.json"], "")
    assert spec(files, setup="make deps && ./ci/deps.sh").inputs == files.keys() - {"app.py"}


@pytest.mark.parametrize("options", [{"setup": "make"}, {"dockerfile": "Dockerfile"}])
def test_what_may_compile_hangs_on_the_sources(options):
    sources = {"fast.c", "src/fast.hh", "src/table.pxi.in", "CMakeLists.txt"}
    found = spec(dict.fromkeys([*sources, "Dockerfile", "app.py", "a.sh"], ""), **options)
    assert found.inputs - {"Dockerfile"} == sources


def test_a_devcontainer_gives_only_its_image():
    settings = '{ // a "comment"\n "image": "mine:1", /* more */ "initializeCommand": "touch // x",\n}'
    found = spec({".devcontainer/devcontainer.json": settings, "requirements.txt": ""})
    assert (found.image, found.commands) == ("mine:1", spec({"requirements.txt": ""}).commands)
    files = {".devcontainer/Dockerfile": ""}
    for context, expected in {"..": Dockerfile(".devcontainer/Dockerfile", "."), "../..": None, "/": None}.items():
        files[".devcontainer/devcontainer.json"] = json.dumps(
            {"build": {"dockerfile": "Dockerfile", "context": context}}
        )
        assert spec(files).dockerfile == expected


VALUES = st.recursive(
    st.booleans() | st.text("a^~1.-*/", max_size=4),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["test", "dev", "dependencies", "version", "extras", "path", "git", "name", "source"]),
            inner,
        )
    ),
    max_leaves=6,
)


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {as_toml(item)}" for key, item in value.items()) + "}"
    return "[" + ", ".join(map(as_toml, value)) + "]" if isinstance(value, list) else json.dumps(value)


@given(VALUES)
def test_no_shape_of_manifest_breaks_detection(value):
    keys = ["project", "dependency-groups", "tool.poetry", "tool.uv", "tool.hatch.envs"]
    files = {
        "pyproject.toml": "".join(f"{key} = {as_toml(value)}\n" for key in keys),
        "uv.lock": f"package = [{as_toml(value)}]",
        "package.json": json.dumps(value),
        ".devcontainer.json": json.dumps({"build": value, "image": value}),
    }
    found = spec(files)
    assert found.dockerfile is None
    assert found.image == (value if isinstance(value, str) else None)


@given(st.dictionaries(st.text('/*",]} \\a'), st.text('/*",]} \\a')))
def test_comments_are_not_looked_for_in_strings(value):
    assert read_json(files_of({"a": json.dumps(value) + " // end"}), "a") == value


def test_only_dependencies_are_kept_of_what_a_set_up_wrote():
    own = {"src/app/__init__.py", "packages/a/package.json"}
    kept = ["env/pyvenv.cfg", "packages/a/node_modules", "src/app.egg-info/PKG-INFO", "src/app/_fast.abi3.so"]
    dropped = ["build/lib/app/_version.py", "dist/app.js", "src/app/api_pb2.py", "src/app/__pycache__"]
    assert sort_products([f"./{path}" for path in (*own, *kept, *dropped)], own) == (
        ["env", "packages/a/node_modules", "src/app.egg-info", "src/app/_fast.abi3.so"],
        ["dist", "src/app/api_pb2.py"],
    )


def test_a_compiled_module_never_hides_its_python_source():
    made = "app/core.cpython-311-x86_64-linux-gnu.so"
    assert sort_products([f"./{made}"], {"app/core.py"}) == ([], [made])


def test_each_line_of_the_advice_is_a_setting_that_can_be_switched_on(tmp_path):
    create_settings_file(tmp_path / "advice", spec({}, setup="a\nb = 1"), ['say "é"'])
    advice = (tmp_path / "advice").read_text()
    assert tomllib.loads(advice) == {}
    lines = [line[2:] for line in advice.splitlines() if line[2:].partition(" = ")[0] in Options.model_fields]
    assert Options(**tomllib.loads("\n".join(lines))) == Options(guards=('say "é"',), setup="auto", image="python")
