import pytest

from resolve.gate.task_kinds import changes_only_prose
from tests.languages.trees import files_of


@pytest.mark.parametrize(
    ("path", "old", "new", "only_prose"),
    [
        ("a.py", "def f():\n    return 1\n", 'def f():\n    """Doc."""\n    return 1  # one\n', True),
        ("a.py", 'X = "# a"\n', 'X = "# b"\n', False),
        ("a.js", "f(1);\n", "// why\nf(1); /* so */\n", True),
        ("a.js", "f(1);\n", "// f(1);\n", False),
        ("a.go", "package a\n", "//go:build ignore\npackage a\n", False),
        ("a.mts", "const a = `\n// x\n`;\n", "const a = `\n// y\n`;\n", False),
        ("a.js", "const a = `x\ny`;\n", "const a = `x\n\ny`;\n", False),
        ("a.rs", "fn a() {}\n", "/// Doc.\nfn a() {} /* /* so */ */\n", True),
        ("a.sh", "echo a\n", "# why\necho a # so\n", True),
        ("a.sh", "echo a#b\n", "echo a#c\n", False),
        ("a.c", "int a;\n", "int a; /* why */\n", True),
        ("requirements.txt", "a\n", "b\n", False),
    ],
)
def test_what_counts_as_documentation(path, old, new, only_prose):
    assert changes_only_prose(files_of({path: old}), files_of({path: new}), path) == only_prose
