"""The images that a Dockerfile uses are found, however it is laid out."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolve.adapters.docker.dockerfile import UsedImage, used_images

NAMES = st.from_regex(r"[a-z]{1,5}/[a-z]{1,5}(:[0-9]{1,2})?", fullmatch=True)


@given(
    names=st.lists(NAMES, min_size=3, max_size=3, unique=True),
    gap=st.sampled_from([" ", "\t ", " \\\n", " \\  \n# FROM comment\n\n  "]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    start=st.sampled_from(["", "\ufeff", "# syntax=docker/dockerfile:1\n"]),
    case=st.sampled_from([str.upper, str.lower]),
)
def test_layout_changes_nothing(names, gap, line_end, start, case):
    instructions = [
        ["ARG", f'BASE="{names[0]}"'],
        ["FROM", "${BASE}", "AS", "Build"],
        ["RUN", "echo", "FROM", "text", "--from=text"],
        ["FROM", names[1]],
        ["COPY", "--from=build", "/a", "/a"],
        ["COPY", "--from=0", "/a", "/a"],
        ["COPY", "--chown=1", f"--from={names[2]}", "/a", "/a"],
        ["FROM", "scratch"],
    ]
    text = start + "\n".join(gap.join([case(keyword), *words]) for keyword, *words in instructions)
    assert used_images(text.replace("\n", line_end), {}) == [UsedImage(name) for name in names]


@given(
    st.lists(st.sampled_from(["FROM ", "ARG ", "COPY ", "--from=", "a", "=", "$", "${", ":-", "}", '"', "\\", "\n"]))
)
def test_any_text_can_be_read(pieces):
    assert all("\n" not in image.name for image in used_images("".join(pieces), {}))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ARG TAG=1\nFROM a:$TAG", UsedImage("a:given")),
        ("ARG A=a\nARG B=${A}:1\nFROM $B", UsedImage("a:1")),
        ("ARG A\nARG B=b\nFROM ${A:-${B}}${B:+:1}", UsedImage("b:1")),
        ("FROM a:$TAG", UsedImage("a:$TAG")),
        ("# escape=`\nFROM `\n a", UsedImage("a")),
        ("FROM --platform=linux/arm64 a", UsedImage("a", "linux/arm64")),
        ("FROM a AS a\nFROM a", UsedImage("a")),
    ],
)
def test_variables_and_flags(text, expected):
    assert used_images(text, {"TAG": "given"}) == [expected]
