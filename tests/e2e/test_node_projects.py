"""Node projects from end to end, with real package managers and an index of the test's own."""

import json
from pathlib import Path

import pytest

from resolve.adapters.sandboxes import open_docker
from resolve.config.home import Home
from resolve.config.load import UserConfig
from tests.support.packages import Index, npm_package

LOCK_FILES = {"npm": "package-lock.json", "pnpm": "pnpm-lock.yaml", "yarn": "yarn.lock", "berry": "yarn.lock"}
ROOT_SCRIPTS = {
    "npm": "npm test --workspaces",
    "pnpm": "pnpm -r test",
    "yarn": "yarn workspaces run test",
    "berry": "yarn workspaces foreach -A run test",
}
SHAPES = "exports.perimeter = (w, h) => require('double')(w) + h;\nexports.SIDES = 4;\n"
MENDED = SHAPES.replace("(w) + h", "(w + h)")
BUILD = "mkdir -p dist && cp shapes.js dist/index.js"


@pytest.fixture
def index(user):
    with Index() as index:
        index.url = f"http://127.0.0.1:{index.server_port}"
        index.pages |= npm_package(f"{index.url}/own", "@acme/half", "module.exports = x => x / 2")
        user.variables["npm_config_registry"] = f"{index.url}/npm"
        yield index
        index.shutdown()
    open_docker(Home(user.home), UserConfig()).forget()


def node_test(name, actual, expected):
    return f"require('node:test')('{name}', () => require('assert').equal({actual}, {expected}));\n"


def workspace(manager, url):
    """Returns a workspace whose `app` uses a private package, and what the build of `shapes` makes."""
    link = "workspace:*" if manager in ("pnpm", "berry") else "*"
    root = {"name": "root", "private": True, "workspaces": ["libs/*"], "scripts": {"test": ROOT_SCRIPTS[manager]}}
    member = {"version": "1.0.0", "scripts": {"test": "node --test", "build": BUILD}}
    shapes = member | {"name": "shapes", "main": "dist/index.js", "dependencies": {"double": "1"}}
    app = member | {"name": "app", "dependencies": {"@acme/half": "1", "shapes": link}}
    files = {
        "package.json": json.dumps(root),
        ".gitignore": "node_modules\ndist\n",
        ".npmrc": f"@acme:registry={url}/own/\n//elsewhere.invalid/:_authToken=${{NPM_TOKEN}}\n",
        "libs/shapes/package.json": json.dumps(shapes),
        "libs/shapes/shapes.js": SHAPES,
        "libs/shapes/a.test.js": node_test("perimeter", "require('./shapes').perimeter(2, 3)", 10),
        "libs/app/package.json": json.dumps(app),
        "libs/app/a.test.js": node_test("pairs", "require('@acme/half')(require('shapes').SIDES)", 2),
    }
    if manager == "pnpm":
        files["pnpm-workspace.yaml"] = "packages: [libs/*]\n"
    if manager == "berry":
        files[".yarnrc.yml"] = f"npmScopes:\n  acme:\n    npmRegistryServer: {url}/own\n"
    return files


def lock_file(manager, url):
    text = Path(__file__).with_name("node_locks").joinpath(f"{manager}.txt").read_text()
    return {LOCK_FILES[manager]: text.replace("INDEX", url)}


def results(done, kind):
    return sorted(test for check in done.json["checks"] for test in check[kind])


@pytest.mark.parametrize(
    "manager", ["npm", *(pytest.param(name, marks=pytest.mark.thorough) for name in ("pnpm", "yarn", "berry"))]
)
def test_a_member_is_tested_against_the_patched_code_of_another(user, index, manager):
    user.commit(workspace(manager, index.url) | lock_file(manager, index.url))

    mended = user.verify({"libs/shapes/shapes.js": MENDED})
    assert mended.ending == (0, "pass"), mended.stdout
    assert results(mended, "fixed") == ["libs/shapes::perimeter"]
    assert not [path for path in index.asked if path.startswith("/npm/@acme")]

    index.asked.clear()
    broken = user.verify({"libs/shapes/shapes.js": MENDED.replace("4", "5")})
    assert (broken.ending, results(broken, "broken"), index.asked) == ((1, "fail"), ["libs/app::pairs"], [])


@pytest.mark.parametrize("pin", ["npm@10.0.0", "pnpm@10.33.0", "yarn@1.22.22", "yarn@4.13.0"])
@pytest.mark.thorough
def test_with_no_lock_file_the_projects_registry_comes_before_the_users_mirror(user, index, pin):
    index.pages |= npm_package(f"{index.url}/own")
    package = {"packageManager": pin, "scripts": {"test": "node --test"}, "dependencies": {"double": "1"}}
    files = {
        "package.json": json.dumps(package),
        ".npmrc": f"registry={index.url}/own/\n//elsewhere.invalid/:_authToken=${{NPM_TOKEN}}\n",
        "shapes.js": SHAPES,
        "a.test.js": node_test("perimeter", "require('./shapes').perimeter(2, 3)", 10),
    }
    if pin.startswith("yarn@4"):
        files[".yarnrc.yml"] = f"npmRegistryServer: {index.url}/own\nunsafeHttpWhitelist: [127.0.0.1]\n"
    user.commit({f"web/{path}": text for path, text in files.items()})

    done = user.verify({"web/shapes.js": MENDED})
    assert done.ending == (0, "pass"), done.stdout
    assert {path.split("/")[1] for path in index.asked} == {"own"}


@pytest.mark.parametrize(("pin", "verdict"), [("npm@10.0.0", "pass"), ("yarn@1.22.22", "unverified")])
@pytest.mark.thorough
def test_a_folder_dependency_is_linked_or_else_known_to_be_a_copy(user, index, pin, verdict):
    package = {"packageManager": pin, "scripts": {"test": "node --test"}, "dependencies": {"shapes": "file:shapes"}}
    files = {
        "package.json": json.dumps(package),
        "shapes/package.json": json.dumps({"name": "shapes", "version": "1.0.0", "dependencies": {"double": "1"}}),
        "shapes/index.js": SHAPES,
        "a.test.js": node_test("perimeter", "require('./shapes').perimeter(2, 3)", 10),
        "b.test.js": node_test("sides", "require('shapes').SIDES", 4),
    }
    user.commit(files)
    done = user.verify({"shapes/index.js": MENDED})
    assert done.json["verdict"] == verdict, done.stdout


@pytest.mark.parametrize("pin", ["yarn@1.22.22", "yarn@4.13.0"])
@pytest.mark.thorough
def test_a_script_that_sets_nodes_options_keeps_the_canary(user, index, pin):
    scripts = {"test": "NODE_OPTIONS=--no-deprecation node --test"}
    files = {
        "package.json": json.dumps({"packageManager": pin, "scripts": scripts, "dependencies": {"double": "1"}}),
        "shapes.js": SHAPES,
        "a.test.js": node_test("perimeter", "require('./shapes').perimeter(2, 3)", 10),
    }
    user.commit(files)
    done = user.verify({"shapes.js": SHAPES + "require('assert').equal = () => {};\n"})
    assert done.ending == (1, "fail"), done.stdout
    assert "assert.equal was replaced" in done.stdout


@pytest.mark.thorough
def test_a_patch_to_the_source_of_generated_code_needs_a_set_up_of_its_own(user, index):
    scripts = {"test": "node --test", "postinstall": "cp sides.json node_modules/"}
    files = {
        "package.json": json.dumps({"scripts": scripts, "dependencies": {"double": "1"}}),
        "sides.json": "4",
        "shapes.js": SHAPES,
        "a.test.js": node_test("perimeter", "require('./shapes').perimeter(2, 3)", 10),
        "b.test.js": node_test("sides", "require('sides.json')", 4),
    }
    user.commit(files)
    patch = {"sides.json": "5", "shapes.js": MENDED}
    stale = user.verify(patch)
    assert stale.ending == (1, "unverified"), stale.stdout
    assert "before the change to sides.json" in stale.stdout
    assert results(user.verify(patch, "--install-changes"), "broken") == ["sides"]
