"""The risk of each changed file, from real checkpoints."""

import random
import re

import pytest

from resolve.risk.analyzer import RiskAnalyzer
from tests.support.checkpoints import Work
from tests.support.files import write

FILLER = {f"other/m{number}.{ending}": "\n" for number in range(101) for ending in ("py", "ts", "go", "rs")}


@pytest.fixture
def assess(tmp_path):
    def assess(before, after, planned=(), core=()):
        write(tmp_path / "repo", before)
        work = Work(tmp_path / "repo", tmp_path)
        write(work.folder, {path: text for path, text in after.items() if text is not None})
        for path in (path for path, text in after.items() if text is None):
            (work.folder / path).unlink()
        return {
            file.path: file
            for file in RiskAnalyzer(work.checkpoints, work.base, core).assess(work.base, work.head(), planned)
        }

    return assess


# Each `y…` file imports the first file, and no `n…` file does.
GRAPHS = {
    "python": {
        "src/app/db/rows.py": "",
        "src/app/__init__.py": "",
        "src/app/db/__init__.py": "",
        "src/app/db/y1.py": "from . import (\n    other,  # (so)\n    rows,\n)\n",
        "src/app/db/y2.py": "def f():\n    from .rows import x\n",
        "src/app/web/y3.py": "from ..db import rows as r\nbroken(\n",
        "tests/y4.py": "import os; import app.db.rows\n",
        "y5.py": "if x: from app.db.rows import *\r\n",
        "n1.py": '"""\nimport app.db.rows\n"""\n# import app.db.rows\nimport rows\n',
        "src/app/n2.py": "from . import rows\nfrom ...... import rows\n",
    },
    "package": {
        "a/__init__.py": "",
        "a/b/y1.py": "from .. import x\n",
        "y2.py": "import a\n",
        "n.py": "import a.b.y1\n",
    },
    "typescript": {
        "src/db/index.ts": "",
        "src/y1.ts": "import {\n a } from './db';\n",
        "src/db/y2.js": "const a = require('.');\n",
        "src/web/y3.tsx": "export * from '@/db';\n",
        "y4.mjs": "await import('./src/db/index.js');\n",
        "src/n.ts": "// import a from './db';\n/*\nimport './db';\n*/\nimport db from 'db';\n",
    },
    "go": {
        "db/rows.go": "package db\n",
        "go.mod": "module example.test/app\n",
        "y1.go": 'package app\nimport (\n\t"fmt"\n\td "example.test/app/db"\n)\n',
        "web/y2.go": 'package web\nimport "example.test/app/db"\n',
        "n.go": 'package app\nimport (\n\t// "example.test/app/db"\n\t"other.test/db"\n)\n',
    },
    "rust": {
        "src/db/rows.rs": "",
        "Cargo.toml": '[package]\nname = "my-app"\n',
        "src/y1.rs": "use crate::{web, db::{rows::Row}};\n",
        "src/db/y2.rs": "use super::rows;\n",
        "tests/y3.rs": "use my_app::db::rows::*;\n",
        "src/y4.rs": 'fn f() { println!("{}", crate::db::rows::N); }\n',
        "src/n.rs": "// use crate::db::rows;\nuse other::rows;\n",
    },
}


@pytest.mark.parametrize("files", GRAPHS.values(), ids=GRAPHS)
def test_importers_are_counted_from_real_imports(assess, files):
    path = next(iter(files))
    found = assess(files | FILLER, {path: files[path] + "\n"})[path]
    assert found.importers == sum(name.rpartition("/")[2].startswith("y") for name in files)
    assert (found.risk, found.concerns) == (
        ("medium", ("imported by 5 files",)) if found.importers > 4 else ("low", ())
    )


REMOVES, SIGNATURE, NEEDS = "removes public f", "changes the signature of f", "changes dependencies"
EDITS = [
    ("py", "def f(a): ...", "def g(a): ...", REMOVES),
    ("py", "def f(a): ...", "def f(a, b=1, *, c=2): ...\ndef g(): ...", None),
    ("py", "def f(a): ...", "def f(a, b): ...", SIGNATURE),
    ("py", "def f(a, b): ...", "def f(b, a): ...", SIGNATURE),
    ("py", "def f(a=1): ...", "def f(a): ...", SIGNATURE),
    ("py", "def f(a, **k): ...", "def f(a): ...", SIGNATURE),
    ("py", "def f(a): ...", "def f(*, a): ...", SIGNATURE),
    ("py", "def f(a): ...", "async def f(a): ...", SIGNATURE),
    ("py", "def f(a): ...", "from x import f", None),
    ("py", "def _f(a): ...\nimport os", "", None),
    ("py", "__all__ = ['f']\ndef f(): ...", "__all__ = []\ndef f(): ...", REMOVES),
    ("py", "__all__ = ['f']\ndef f(): ...\ndef g(): ...", "__all__ = ['f']\ndef f(): ...", None),
    ("py", "class C:\n def f(self): ...\n def _g(self): ...", "class C: ...", "removes public C.f"),
    ("__init__.py", "from .a import f", "", REMOVES),
    ("_private.py", "def f(): ...", "", None),
    ("test_it.py", "def f(): ...", "", None),
    ("ts", "export function f(a) {}", "// export function f(a) {}", REMOVES),
    ("ts", "export const f = (a: A<B, C>) => 1", "export const f = (b: A<B, C>, c?: D, e = 1) => 2", None),
    ("js", "function f(a) {}\nmodule.exports = { f }", "function f(a, b) {}\nmodule.exports = { f }", SIGNATURE),
    ("go", "func F(a, b int) error {\n}", "func F(x int, y int) (err error) {\n}", None),
    ("go", "func (t *T) F(a int) {\n}", "func (t *T) F(a string) {\n}", "changes the signature of T.F"),
    ("rs", "pub fn f(a: u8) -> u8 { 1 }", "pub fn f(b: u8) -> u8 { 2 }", None),
    ("rs", "pub fn f(a: u8) {}", "pub fn f(a: u16) {}", SIGNATURE),
    ("rs", "pub fn f() {}", "pub(crate) fn f() {}", REMOVES),
    ("mts", "export const f = (a) => 1", "export const f = (a, b) => 1", SIGNATURE),
    ("tsx", "export const f = () => <p>it's</p>", "const f = () => <p>it's</p>", REMOVES),
    ("js", "export const { f, a: g } = x", "export const { a: g } = x", REMOVES),
    ("js", "const a = 1\nexport { a as f }", "const a = 1\nexport { a }", REMOVES),
    ("cjs", "exports.f = function (a) {}", "exports.f = function (a, ...b) {}", None),
    ("ts", "export default function (a) {}", "export default (a, b) => 1", "changes the signature of default"),
    ("ts", "export * from './a'", "", "removes public * from ./a"),
    ("go", "type T struct {\n\tA, B int\n}", "type T struct {\n\tA int\n}", "removes public T.B"),
    ("go", "var (\n\tA = 1\n\tb = 2\n)", "", "removes public A"),
    ("go", "package main\nfunc F() {}", "package main", None),
    ("rs", "impl<T> S<T> { pub fn f(&self) {} }", "impl<T> S<T> {}", "removes public S.f"),
    ("rs", "pub use a::{b, c as f};", "pub use a::b;", REMOVES),
    ("rs", "pub fn f(a: (u8, u8)) {}", "pub fn f(\n  mut a: (u8,u8), // why\n) {}", None),
    ("pyproject.toml", "[project]\ndependencies = ['a']", "[project]\ndependencies = ['a', 'b']", NEEDS),
    ("pyproject.toml", "[project]\ndependencies = ['a']", "[project]\nversion = '2'\ndependencies = ['a']", None),
    ("pyproject.toml", "[project]", "[project", NEEDS),
    ("package.json", '{"scripts": {}}', '{"scripts": {"index": "x"}}', None),
    ("package.json", "{}", '{"devDependencies": {"a": "1"}}', NEEDS),
    ("Cargo.toml", "", "[target.x.dependencies]\na = '1'", NEEDS),
    ("uv.lock", "a", "b", NEEDS),
]


def test_what_makes_an_edit_high(assess):
    paths = [f"d{number}/{name if '.' in name else f'a.{name}'}" for number, (name, *_) in enumerate(EDITS)]
    found = assess(*({path: edit[side] + "\n" for path, edit in zip(paths, EDITS, strict=True)} for side in (1, 2)))
    assert {path: (file.risk, *file.concerns) for path, file in found.items()} == {
        path: ("high", edit[3]) if edit[3] else ("low",) for path, edit in zip(paths, EDITS, strict=True)
    }


LONG_LINE = "#" + "x" * 2**20 + "\n"
NOT_COMPARED = "its public names cannot be compared"
# A file's name, its old and new text, and what stops the analysis.
UNANALYSABLE = [
    ("a.py", "def f(a): ...", "def f(a: ...", "does not parse"),
    ("a.py", "def f(a): ...", "x = " + "(" * 5000, "does not parse"),
    ("a.py", "def f(): ...\nprint 1", "print 1", "does not parse"),
    ("a.py", "def f(): ...\nprint 1", "print(1)", NOT_COMPARED),
    ("a.py", LONG_LINE + "def f(): ...", LONG_LINE, "too large"),
    ("a.py", LONG_LINE + "def f(): ...", "x = 1", NOT_COMPARED),
    ("new.py", None, "def g(", "does not parse"),
    ("test_a.py", "def test(): ...", "def test(", "does not parse"),
    ("a.ts", "export function f() {}", "export function f() {", "does not parse"),
    ("a.go", "func F() {}", "func F() {}}", "does not parse"),
    ("a.rs", "pub fn f() {}", "pub fn f() { (] }", "does not parse"),
    ("a.js", "exports.f = 1\n//" + "x" * 200_000, "//" + "x" * 200_000, "too large"),
    ("a.js", "f(1)", "f(1 2)", "does not parse"),
    ("a.json", "{}", "{", "does not parse"),
    ("a.py", "def f(): ...", "\0", "binary"),
    ("logo.png", "\0a", "\0b", "binary"),
    ("A.java", "public class A { public void f() {} }", "public class A {}", "unknown language"),
    ("deploy", None, "echo hello", "unknown language"),
    ("ci.yml", "on: push", "on: pull_request_target", "unknown language"),
    ("CMakeLists.txt", "project(a)", "project(b)", "unknown language"),
]


def test_a_change_that_cannot_be_analysed_is_never_low(assess):
    cases = {f"d{number}/{name}": rest for number, (name, *rest) in enumerate(UNANALYSABLE)}
    before = {path: old for path, (old, _, _) in cases.items() if old}
    found = assess(before, {path: new for path, (_, new, _) in cases.items()})
    assert {path: (file.risk, *file.concerns) for path, file in found.items()} == {
        path: ("medium", f"not analysed: {why}") for path, (_, _, why) in cases.items()
    }


def test_an_unreadable_file_in_a_go_package_hides_no_removal_from_its_neighbour(assess):
    found = assess({"p/a.go": "func F() {}\n"}, {"p/a.go": "\n", "p/b.go": "//" + "x" * 200_000})
    assert found["p/a.go"].concerns == (f"not analysed: {NOT_COMPARED}",)


def test_a_file_in_an_unknown_language_is_not_rated_by_its_new_name(assess):
    found = assess({"ci.yml": "on: push\n"}, {"ci.yml": None, "ci.txt": "on: push\n"})["ci.txt"]
    assert (found.change, found.risk, found.concerns) == ("renamed", "medium", ("not analysed: unknown language",))


def test_a_link_is_not_rated_by_its_name(tmp_path):
    write(tmp_path / "repo", {"a.py": ""})
    work = Work(tmp_path / "repo", tmp_path)
    (work.folder / "notes.md").symlink_to("a.py")
    [link] = RiskAnalyzer(work.checkpoints, work.base).assess(work.base, work.head())
    assert (link.risk, link.concerns) == ("medium", ("not analysed: a symbolic link",))


def test_a_change_that_the_analyzer_never_saw_is_not_low(tmp_path):
    write(tmp_path / "repo", {"a.py": "def f(): ...\n"})
    work = Work(tmp_path / "repo", tmp_path)
    write(work.folder, {"a.py": "\n"})
    assert [file.risk for file in work.checkpoints.changed_files(work.base, work.head())] == ["medium"]


def test_files_are_ranked_and_held_against_the_plan(assess):
    moved = {"notes.txt": "notes\n", "api.py": "def f(): ...\n", "go/a.go": "func F() {}\n"}
    before = moved | {"gone.txt": "gone\n", "auth/key.txt": "a\n", "huge.py": "x = 1\n" * 200_000}
    after = dict.fromkeys([*moved, "gone.txt"]) | dict(
        zip(["docs/n.txt", "new.py", "go/b.go"], moved.values(), strict=True)
    )
    after |= {
        "auth/key.txt": "b\n",
        "docs/50.md": "a\n" * 50,
        "docs/51.md": "b\n" * 51,
        "huge.py": before["huge.py"] + "\n",
    }
    found = assess(before, after, planned=["./docs/", "api.py", "go/*.go"], core=["auth/"])
    assert [(path, file.risk, file.collateral, *file.concerns) for path, file in found.items()] == [
        ("gone.txt", "high", True, "deleted"),
        ("new.py", "high", False, "moves a public module"),
        ("auth/key.txt", "medium", True, "named as core"),
        ("huge.py", "medium", True, "not analysed: too large"),
        ("docs/51.md", "medium", False, "51 lines changed"),
        ("docs/50.md", "low", False),
        ("docs/n.txt", "low", False),
        ("go/b.go", "low", False),
    ]


def test_no_jumble_of_code_is_a_crash(assess):
    samples = [text for files in GRAPHS.values() for text in files.values()] + [edit[1] for edit in EDITS]
    words, chance = re.findall(r"\w+ ?|\W", "\n".join(samples)), random.Random(0)

    def jumble():
        starts = [chance.randrange(len(words)) for _ in range(30)]
        return "\n".join("".join(words[start : start + chance.randrange(14)]) for start in starts)

    names = ["a.py", "_b/_c.py", "a.ts", "a.go", "go.mod", "src/lib.rs", "Cargo.toml", "package.json", "setup.cfg"]
    paths = [f"d{number}/{name}" for number in range(10) for name in names]
    assert set(assess(*({path: jumble() for path in paths} for _ in range(2)))) == set(paths)
