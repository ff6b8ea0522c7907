"""The generated references are as the code has it."""

import pytest

from tests.reference.pages import FOLDER, PARTS, current_text


@pytest.mark.parametrize("page", PARTS)
def test_the_page_is_current(page):
    assert (FOLDER / page).read_text() == current_text(page), "To write it again, run: make reference"
