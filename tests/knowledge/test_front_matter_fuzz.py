"""The front matter of a skill, against what PyYAML writes."""

import yaml
from hypothesis import example, given
from hypothesis import strategies as st

from resolve.knowledge.front_matter import UnreadableSkillError, parse_front_matter
from tests.support.strategies import jumbles

WORDS = jumbles(*"ab :#,[]{}'\"\\&*!|>%-é漢\n", "no", "1.10", "\n---\n", "\nname: x", most=8).filter(str.strip)


@given(WORDS, st.lists(WORDS, max_size=3), st.sampled_from([None, '"', "'", "|", ">"]), st.booleans())
@example("a", ["a\n\n"], "|", False)
def test_what_yaml_writes_is_read_back(description, triggers, style, is_unicode):
    values = {"description": description, "triggers": triggers}
    written = yaml.safe_dump(values, default_style=style, allow_unicode=is_unicode, width=20)
    matter = parse_front_matter(f"---\n{written}---\nBody")
    assert (matter.text("description"), matter.body) == (" ".join(description.split()), "Body")
    assert matter.items("triggers") == [" ".join(trigger.split()) for trigger in triggers]


@given(jumbles(*"\n\n\t :-[]{}\"'\\&*!|>#,?%U0a", "triggers:", "\n  ", "---"))
def test_no_front_matter_raises_anything_else(head):
    try:
        matter = parse_front_matter(f"---\ntriggers: {head}\n---\n")
    except UnreadableSkillError:
        return
    assert "\n" not in matter.text("triggers") + "".join(matter.items("triggers"))
