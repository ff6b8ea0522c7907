"""What the manual names is there: commands, flags, routes, files, and its own pages and headings."""

import itertools
import re
from urllib.parse import urlsplit

import pytest

from tests.manual import grammar
from tests.manual.pages import GUIDE, INDEX, PAGES, README, SOURCE, TOP, Page
from tests.reference.routes import socket_operations
from tests.support.service import serving

# These name no file of a user's project, so a path whose whole folder has gone is noticed too.
PAGES_ABOUT_THE_SOURCE = ("architecture.md", "compatibility.md", "extending.md", "testing.md")
for_every_page = pytest.mark.parametrize("page", PAGES, ids=str)


def commands_of(page):
    return [part for block in page.blocks if block.language in ("sh", "console") for part in block.parts]


@for_every_page
def test_commands_parse(page):
    found = [grammar.faults(text, is_whole=True) for text in commands_of(page)]
    found += [grammar.faults(text, is_whole=False) for text in page.code]
    added_by_the_page = (flag for block in page.blocks for flag in re.findall(r'Flag\("(--[\w-]+)"', block.text))
    excused = tuple(f": no {flag}" for flag in added_by_the_page)
    assert [error for errors in found for error in errors if not error.endswith(excused)] == []


def test_the_commands_for_gitlab_parse():
    lines = re.findall(r"- (resolve .*)", (TOP / "docs/examples/gitlab-ci.yml").read_text())
    assert [grammar.faults(line, is_whole=True) for line in lines] == [[], [], []]


@pytest.mark.parametrize(
    "text",
    [
        "resolve frobnicate",
        "resolve runs forget RUN",
        "resolve runs list --all",
        "resolve schedules add --every DAY",
        "resolve --sandbox docker|jail",
        "resolve apply RUN [--force]",
        "KEY=1 .venv/bin/resolve trust now",
    ],
)
def test_a_wrong_command_is_noticed(text):
    assert grammar.faults(text, is_whole=False)


def test_flags_that_stand_alone_exist():
    real = grammar.flags_of()
    pages = [page for page in PAGES if page.path.parent.name != "languages"]  # These name other programs' flags.
    named = {(str(page), flag[0]) for page in pages for text in page.code if (flag := grammar.FLAG.match(text))}
    assert {(page, flag) for page, flag in named if flag not in real} == set()


def test_each_command_is_described():
    def describes(text, name, action=""):
        return f"resolve {name}" in text and re.search(rf"\b{action}\b", text)

    commands = grammar.commands()[1:]
    texts = ["\n".join([*page.code, *commands_of(page)]) for page in PAGES]
    assert [command for command in commands if not any(describes(text, *command) for text in texts)] == []


@for_every_page
def test_links_lead_somewhere(page):
    def leads_somewhere(link):
        target = page.path.parent / link.path if link.path else page.path
        return target.exists() and (not link.fragment or link.fragment in Page(target).anchors)

    links = map(urlsplit, page.links)
    assert [link.geturl() for link in links if not link.scheme and not leads_somewhere(link)] == []


def test_the_index_lists_every_page():
    assert [str(page) for page in PAGES if page not in (README, INDEX) and str(page) not in INDEX.links] == []


def test_the_readme_lists_every_page_of_the_guide():
    assert [str(page) for page in GUIDE if f"docs/{page}" not in README.links] == []


def test_the_guide_is_under_8000_words():
    assert 0 < sum(len(page.path.read_text().split()) for page in GUIDE) < 8000


@for_every_page
def test_files_of_the_source_exist(page):
    folders = "|".join(entry.name for root in (TOP, TOP / SOURCE) for entry in root.iterdir() if entry.is_dir())
    if page.path.name in PAGES_ABOUT_THE_SOURCE:
        folders = r"\w+"
    paths = [text for text in page.code if re.fullmatch(rf"({folders})/[a-z_/-]+\.(py|sh|md|toml)", text)]
    new = {block.path.removeprefix(f"{SOURCE}/") for block in page.blocks}
    assert [path for path in set(paths) - new if not ((TOP / path).exists() or (TOP / SOURCE / path).exists())] == []


@for_every_page
def test_make_targets_exist(page):
    targets = {found[1] for text in commands_of(page) if (found := re.match(r"make (\S+)", text))}
    assert targets <= set(re.findall(r"(?m)^([\w-]+):", (TOP / "Makefile").read_text()))


def is_route(method, path, schema):
    """A page may give only the end of a path, or with `…` its beginning."""
    named = re.sub(r"\{\w+\}|\b[A-Z]+\b", "{}", path.partition("?")[0].lstrip("…")).rstrip("/")
    for real, operation in ((real, methods.get(method.lower())) for real, methods in schema.items()):
        if operation is None:
            continue
        values = {item["name"]: ["{}", *item["schema"].get("enum", ())] for item in operation.get("parameters", ())}
        choices = (values.get(part.strip("{}"), ["{}"]) if "{" in part else [part] for part in real.split("/"))
        for spelled in map("/".join, itertools.product(*choices)):
            if spelled.startswith(named[:-1]) if named.endswith("…") else spelled.endswith(named):
                return True
    return False


@pytest.mark.any_sandbox
def test_routes_exist(user):
    with serving(user, "--jobs", "0") as api:
        schema = api.get("/openapi.json").json()["paths"] | {"/openapi.json": {"get": {}}}
    schema |= dict(socket_operations())
    routes = (re.fullmatch(r"(GET|POST|PUT|PATCH|DELETE) (\S+)", text) for page in PAGES for text in page.code)
    assert [route[0] for route in routes if route and not is_route(*route.groups(), schema)] == []
    assert not is_route("POST", "/v1/runs/{id}/forget", schema)
