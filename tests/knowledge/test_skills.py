"""Skills as people save them, in real folders and checkpoints."""

import os
import subprocess
import sys

import pytest

from resolve.adapters.skill_folders import SkillFolder
from resolve.app import App
from resolve.knowledge import prompts
from resolve.knowledge.skill_search import sources_in
from resolve.knowledge.skills import MAX_FILE_BYTES, load_skills, sandbox_files
from tests.support.checkpoints import Work, forget_git_settings
from tests.support.files import commit, write

PLAIN = "---\nname: pdf\ndescription: Füll in forms\n---\nBody\n"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    forget_git_settings(monkeypatch, tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "me"))
    monkeypatch.setenv("RESOLVE_HOME", str(tmp_path / "resolve"))
    monkeypatch.delenv("RESOLVE_SKILLS_DIR", raising=False)


def skill(name, about="About it", more=""):
    return f"---\nname: {name}\ndescription: {about}\n{more}---\nBody of {name}\n"


def found_in(folder, files):
    write(folder, files)
    return load_skills([SkillFolder(folder)])


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.encode("cp1252"),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", "  \n"),
        "\n<!-- generated -->\n" + PLAIN,
        PLAIN.replace("name: pdf\n", ""),
        PLAIN.replace("name: pdf", "Name:\tPDF"),
        PLAIN.replace("name: pdf", "name: ../../pdf"),
        PLAIN.replace("name: pdf\n", "  name: pdf\n  "),
        PLAIN.replace("name: pdf", "argument-hint: [a] [b\nmetadata:\n\tname: other\nx: !!python/name:os.system"),
    ],
)
def test_a_skill_loads_however_it_was_saved(tmp_path, saved):
    found = found_in(tmp_path, {"pdf/SKILL.md": saved})
    assert [(s.name, s.description, s.body) for s in found.skills.values()] == [("pdf", "Füll in forms", "Body")]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Use when: forms", "Use when: forms"),
        ("Use when:\n  a: b\n  c", "Use when: a: b c"),
        ("goes on\nwith no indent", "goes on with no indent"),
        (">-\n  One\n  two: three", "One two: three"),
        ("|\n\tOne\n\ttwo", "One two"),
        ('"Say \\"hi\\": twice"', 'Say "hi": twice'),
        ('"Quoted" at the start', '"Quoted" at the start'),
        ("[beta] *all* of `it`", "[beta] *all* of `it`"),
        ("C# code  # a comment", "C# code"),
        ("no", "no"),
        ('"\\ud800\\0"', "\ufffd\ufffd"),
    ],
)
def test_a_description_is_read_as_it_was_meant(tmp_path, written, meant):
    assert found_in(tmp_path, {"a/SKILL.md": skill("a", written)}).skills["a"].description == meant


@pytest.mark.parametrize("written", ["go, 1.10", "[go, '1.10']", "\n- go\n- 1.10", "\n  - go\n  - 1.10", "[go, 1.10"])
def test_triggers_are_a_list_in_any_form(tmp_path, written):
    found = found_in(tmp_path, {"a/SKILL.md": skill("a", more=f"triggers: {written}\n")})
    assert found.skills["a"].triggers == ("go", "1.10")


def test_a_hopeless_file_is_named_with_its_line_and_the_rest_load(tmp_path):
    broken = {"a": "# Title\n", "b": "\n---\nname: b\n", "c": "---\nname: [c\n\n---\n", "d": b"\x89PNG\0\0\1"}
    (tmp_path / "e").mkdir()
    os.mkfifo(tmp_path / "e/SKILL.md")
    found = found_in(tmp_path, {f"{name}/SKILL.md": text for name, text in (broken | {"z": PLAIN}).items()})
    assert list(found.skills) == ["pdf"]
    for problem, name, line in zip(found.problems, "abcde", (1, 2, 4, 1, 1), strict=True):
        assert f"{tmp_path}/{name}/SKILL.md is not loaded: line {line}:" in problem


@pytest.mark.parametrize(
    ("trigger", "task", "fires"),
    [
        ("round", "Fix ROUND().", True),
        ("round", "Fix the rounding in the background", False),
        ("round", "Fix round_up", False),
        ("pull request", "a pull\n request", True),
        ("c++", "in C++17", True),
        ("c++", "in c", False),
        ("/review", "/review it", True),
        ("部署", "请修复部署脚本", True),
        ("docker", "修复docker镜像", True),
        ("caf", "café", False),
    ],
)
def test_a_trigger_is_a_whole_word(tmp_path, trigger, task, fires):
    found = found_in(tmp_path, {"a/SKILL.md": skill("a", more=f"triggers: {trigger}\n")})
    assert ("Body of a" in prompts.skills_prompt([found.skills["a"]], task)) == fires


def test_the_first_place_with_a_name_wins(tmp_path, monkeypatch):
    in_repo = [f"repo/{folder}/skills" for folder in (".resolve", ".agents", ".claude")]
    places = ["chosen", *in_repo, "resolve/skills", "me/.agents/skills", "me/.claude/skills"]
    for rank, place in enumerate(places):
        write(tmp_path, {f"{place}/s{number}/SKILL.md": skill(f"s{number}", place) for number in range(rank + 1)})
    write(tmp_path, {"resolve/skills/group/mine/skill.md": skill("slow-code", "Mine")})
    monkeypatch.setenv("RESOLVE_SKILLS_DIR", f"{tmp_path}/chosen:{tmp_path}/absent")
    found = App().skills_for(tmp_path / "repo")
    assert [found.skills[f"s{rank}"].description for rank in range(5)] == places[:5]
    assert ("s5" in found.skills, found.skills["slow-code"].description) == (False, "Mine")
    assert found.problems == [f"RESOLVE_SKILLS_DIR names {tmp_path}/absent, which is not a folder."]
    monkeypatch.delenv("RESOLVE_HOME")
    assert [App().find_skills([]).skills[name].description for name in ("s5", "s6")] == places[5:]


def test_a_repositorys_links_lead_only_to_its_own_files(tmp_path):
    repo = tmp_path / "repo"
    write(tmp_path, {"outside/a/SKILL.md": skill("outside"), "outside/private": "private"})
    write(repo, {"docs/b/SKILL.md": skill("b"), "docs/b/references/x/SKILL.md": skill("x"), ".agents/skills/.keep": ""})
    (repo / ".agents/skills/a").symlink_to(tmp_path / "outside/a")
    (repo / ".agents/skills/b").symlink_to("../../docs/b")
    (repo / "docs/b/notes").symlink_to(tmp_path / "outside/private")
    commit(repo, {})
    work = Work(repo, tmp_path)
    found = load_skills(sources_in(work.checkpoints, work.base))
    files, _ = sandbox_files(found.skills.values())
    assert (list(found.skills), found.problems) == (["b"], [])
    assert ".resolve-skills/b/references/x/SKILL.md" in files
    assert b"private" not in files.values()


def test_a_users_skill_brings_its_own_files_within_the_limits(tmp_path):
    own = {"SKILL.md": skill("a"), "scripts/run.sh": "#!/bin/sh\n", "big": b"x" * (MAX_FILE_BYTES + 1), ".env": "K=1"}
    write(tmp_path / "elsewhere", own | {"node_modules/x.js": "", "../private": "private"})
    (tmp_path / "elsewhere/notes").symlink_to(tmp_path / "private")
    (tmp_path / "elsewhere/loop").symlink_to(".")
    (tmp_path / "skills").mkdir()
    (tmp_path / "skills/a").symlink_to(tmp_path / "elsewhere")
    files, (problem,) = sandbox_files(found_in(tmp_path / "skills", {}).skills.values())
    assert sorted(files) == [".resolve-skills/a/SKILL.md", ".resolve-skills/a/scripts/run.sh"]
    assert problem.endswith(": a/big.")


def test_the_prompt_keeps_to_its_budgets(tmp_path):
    text = skill("{0}", "word " * 300, "triggers: go\n") + "x" * 10_000
    found = found_in(tmp_path, {f"{number}/SKILL.md": text.format(f"s{number}") for number in range(120)})
    index, _, bodies = prompts.skills_prompt(list(found.skills.values()), "go").partition("</skills>")
    assert len(index) < prompts.MAX_INDEX_CHARACTERS + 200
    assert "And 20 more" in index
    assert (bodies.count("Body of"), bodies.count("SKILL.md for this task")) == (2, 118)


def test_the_bundled_skills_cost_few_characters():
    found = App().find_skills([])
    assert (len(found.skills), found.problems) == (3, [])
    assert len(prompts.skills_prompt(list(found.skills.values()), "Fix it.")) < 250


def test_the_bundled_skills_load_without_yaml():
    probe = "import sys; from resolve.app import App; App().find_skills([]); sys.exit('yaml' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", probe]).returncode == 0


def test_heads_count_towards_the_size_of_all_skills(tmp_path):
    heads = {f"{number:02}/SKILL.md": skill(f"s{number}").ljust(MAX_FILE_BYTES, "x") for number in range(26)}
    found = found_in(tmp_path, heads | {"00/notes": "x"})
    files, (lacking,) = sandbox_files(found.skills.values())
    assert (sum(map(len, files.values())), lacking.endswith("00/notes.")) == (50 << 20, True)
    assert ["25/SKILL.md" in problem and "50 MiB" in problem for problem in found.problems] == [True]
