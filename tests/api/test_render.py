"""Markdown, code and diffs as data for a page."""

from hypothesis import given
from hypothesis import strategies as st

from resolve.api.highlighting import highlight, highlight_diff
from resolve.api.routes.render import parse_markdown

PATCH = """\
diff --git "a/caf\\303\\251.py" "b/caf\\303\\251.py"
--- "a/caf\\303\\251.py"
+++ "b/caf\\303\\251.py"
@@ -7,2 +7,2 @@
 def f():
--- a/other.py
+++ b/other.py
\\ No newline at end of file
diff --git a/a b.png b/a b.png
Binary files a/a b.png and b/a b.png differ
"""


def elements(node):
    return [] if isinstance(node, str) else [node, *(found for child in node.children for found in elements(child))]


def test_markdown_has_no_html_no_image_and_only_links_to_the_web():
    text = "<script>1</script> ![x](https://a.example/x.png) [a](javascript:1) [b](b.py#L2) [c](https://a.example)"
    found = elements(parse_markdown(text))
    assert [element.tag for element in found] == ["div", "p", "a", "a"]
    assert found[1].children[0].startswith("<script>1</script>")
    assert (found[2].attributes, found[3].attributes["href"]) == ({"data-href": "b.py#L2"}, "https://a.example")


def test_markdown_that_nests_too_deep_is_shown_as_it_is():
    text = "*a " * 2000 + "b* " * 2000
    assert parse_markdown(text).children[0].children == [text]


@given(st.lists(st.text("a\"'#<\\ \t\r\ufeff")), st.sampled_from(["a.py", "a.html", "a.md", "a.unknown"]))
def test_highlighting_changes_no_character(lines, path):
    assert ["".join(text for _, text in line) for line in highlight(lines, path)] == lines


def test_a_files_lines_cannot_pass_for_a_diffs_headers():
    code, picture = highlight_diff(PATCH)
    assert (code.path, picture.path, len(picture.lines)) == ("café.py", "a b.png", 1)
    assert [(line.kind, line.old, line.new) for line in code.lines[1:4]] == [
        ("same", 7, 7),
        ("removed", 8, None),
        ("added", None, 8),
    ]
    assert code.lines[1].spans[0] == ("keyword", "def")
