import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.languages.project import Project
from resolve.projects.affected import touched_projects

SIDE_BY_SIDE = [
    Project("core", "python"),
    Project("api", "python", depends_on=("core",)),
    Project("admin", "python", depends_on=("api",)),
    Project("web", "node"),
]
NESTED = [Project("", "python"), Project("plugin", "python"), Project("web", "node"), Project("web/ui", "node")]


def roots(projects, *paths):
    return [project.root for project in touched_projects(projects, paths)]


@pytest.mark.parametrize(
    ("path", "touched"),
    [
        ("core/a.py", ["core", "api", "admin"]),
        ("core/schema.sql", ["core", "api", "admin"]),
        ("admin/a.py", ["admin"]),
        ("web/a.js", ["web"]),
        ("web2/a.js", ["core", "api", "admin", "web"]),
        ("common/vat.json", ["core", "api", "admin", "web"]),
    ],
)
def test_a_file_touches_its_project_and_the_dependants_or_else_all(path, touched):
    assert roots(SIDE_BY_SIDE, path) == touched


@pytest.mark.parametrize(
    ("path", "touched"),
    [
        ("a.py", [""]),
        ("plugin/a.py", ["", "plugin"]),
        ("web/build.py", [""]),
        ("web/ui/a.ts", ["web", "web/ui"]),
        ("web/tsconfig.json", ["web", "web/ui"]),
        ("conftest.py", ["", "plugin", "web", "web/ui"]),
        ("static/page.js", ["", "plugin", "web", "web/ui"]),
    ],
)
def test_settings_reach_down_and_tests_reach_into_their_own_language(path, touched):
    assert roots(NESTED, path) == touched


def test_a_member_touches_its_workspace_wherever_that_lies():
    projects = [Project("tools", "go"), Project("lib", "go", workspace="tools"), Project("other", "go")]
    assert roots(projects, "lib/a.go") == ["tools", "lib"]


FOLDERS = st.sampled_from(["", "a", "a/b", "ab", "c"])
PROJECTS = st.lists(
    st.builds(Project, FOLDERS, st.sampled_from(["python", "go"]), depends_on=st.lists(FOLDERS, max_size=2).map(tuple)),
    min_size=1,
    unique_by=lambda project: (project.root, project.language),
)
PATHS = st.builds(lambda folder, name: f"{folder}/{name}".lstrip("/"), FOLDERS, st.sampled_from(["x.py", "x.go", "x"]))


@given(PROJECTS, PATHS, PATHS)
def test_every_file_touches_something_and_a_larger_change_touches_no_less(projects, one, other):
    alone = touched_projects(projects, [one])
    assert alone
    assert all(project in touched_projects(projects, [one, other]) for project in alone)
