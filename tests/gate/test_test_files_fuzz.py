"""The files that say how a patch is checked, and what it needs installed: garbled, or made to be slow."""

import json
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.gate.test_files.called_scripts import CalledScripts
from resolve.gate.test_files.classify import changes_own_assertions
from resolve.gate.test_files.split import inline_tests, replace_inline_tests
from resolve.languages import make
from resolve.languages.registry import LANGUAGES, manifest_of
from resolve.languages.shell import parse_shell

MANIFESTS = ("pyproject.toml", "setup.cfg", "setup.py", "package.json", "package-lock.json", "Cargo.lock", "pom.xml")


@dataclass
class Texts:
    paths: dict[str, str]

    def text(self, path):
        return self.paths.get(path, "")


def parse_as_everything(text):
    for name in MANIFESTS:
        manifest_of(name).syntax_error(text)
        manifest_of(name).check_settings(text)
    make.check_settings(text)
    changes_own_assertions("a.py", f"assert {text}", text)
    for language in LANGUAGES:
        language.doctests(text)
    assert all(command.text for command in parse_shell(text).commands)
    assert replace_inline_tests("a.rs", text, inline_tests("a.rs", text)) == text


@given(st.text("ab1 ^.=[]{}()<>\"'#/*\\\n$,;"))
def test_no_text_makes_a_parser_raise(text):
    parse_as_everything(text)


@pytest.mark.parametrize("text", ["[" * 3000, "a=" + "[" * 3000, "1+" * 900 + "1", "^" + "1" * 5000, "/* " * 3000])
def test_nor_does_depth_or_length(text):
    parse_as_everything(text)


PIECES = st.sampled_from(
    [
        *("\n", "\t", " ", "test", ":", "=", "X", "$(X)", "${", "$(", ")", "`", "'", '"', "\\", "&&", "|", ">", "."),
        *("make ", "-C ", "-f ", "cd ", "npm ", "sh -c ", "diff ", "include ", "Makefile", "check.sh", "[", "]"),
        *("{", "}", ";", "#[test]", "/*", "*/", 'r#"', "/// ```", ">>> ", "assert 1", "tool", "bin", "\0"),
    ]
)


@given(st.lists(PIECES, max_size=40).map("".join))
def test_no_file_is_an_error_or_differs_from_itself(text):
    files = Texts({"Makefile": f"test:\n\t{text}", "package.json": json.dumps({"scripts": {"test": text}})})
    files.paths["check.sh"] = text
    assert "check.sh" in CalledScripts(files, ["make test", "npm test", "sh check.sh", text]).scripts
    assert replace_inline_tests("a.rs", text, inline_tests("a.rs", text)) == text
    assert not changes_own_assertions("a.py", text, text)
    for name in ("pyproject.toml", "setup.cfg", "package.json", "Cargo.toml"):
        assert manifest_of(name).check_settings(text) is not None


@pytest.mark.parametrize("noise", ['/* /* */ " */', "/* /* */ #[test] { */", r"""('\'', '"', cr#"\"#);"""])
def test_rust_comments_and_literals_hide_no_test(noise):
    test = '#[test]\nfn a() { assert_eq!(f(), "}"); }'
    assert inline_tests("a.rs", f"{noise}\n{test}\n") == [test]


@pytest.mark.parametrize("again", ["$(MAKE) -C . test", "cd sub/.. && make test", "make -C sub test"])
def test_calls_may_go_in_a_circle(again):
    files = {"Makefile": f"test:\n\t{again}\n\tsh a.sh\n", "sub/Makefile": "test:\n\tmake -C .. test\n", "a.sh": ""}
    assert CalledScripts(Texts(files), ["make test"]).scripts == {"a.sh"}


def test_a_script_is_followed_though_it_was_first_met_as_data():
    files = Texts({"a.sh": "sh b.sh", "b.sh": ""})
    assert CalledScripts(files, ["diff - a.sh", "sh a.sh"]).scripts == {"a.sh", "b.sh"}


@pytest.mark.parametrize("link", ["{}.sh", "test_{}.py"])
def test_a_chain_of_calls_may_be_long(link):
    files = {link.format(n): f"sh {link.format(n + 1)}" for n in range(1500)}
    assert CalledScripts(Texts(files), [f"sh {link.format(0)}"]).scripts == files.keys()


def test_what_is_too_deep_to_parse_is_compared_whole():
    deep = "[\n" * 5000
    assert manifest_of("package.json").check_settings(deep) == deep
    assert manifest_of("Cargo.toml").check_settings(f"a = {deep}") == f"a = {deep}"
    for value in ("1" + "+1" * 1500, "0x" + "f" * 5000):
        assert changes_own_assertions("a.py", f"assert {value}", f"assert not {value}")


def test_files_that_could_explode_come_to_an_end():
    for piece in ("/* ", 'r#" ', '\\"'):
        assert inline_tests("a.rs", piece * 100_000) == []
    assert [command.words[0] for command in parse_shell(f"echo {'a' * 5_000_000};./check.sh").commands] == [
        "echo",
        "./check.sh",
    ]
    for name, text in (("setup.cfg", f"[a]\nb{' ' * 500_000}c"), ("pyproject.toml", "a." * 500_000 + "a = 1")):
        assert manifest_of(name).check_settings(text) == text
    rules = "".join(f"t{n}: t{n + 1}\n" for n in range(20_000))
    makefile = f"X = {'$(X)' * 250}\nY = $(X)\nall: t0\n{rules}t20000: check\ncheck:\n\tsh a.sh\n"
    assert CalledScripts(Texts({"Makefile": makefile, "a.sh": ""}), ["make all", "diff " + "${" * 200_000]).scripts == {
        "a.sh"
    }
