import pytest
from bill import split, with_tip


def test_tip():
    assert with_tip(2000, 15) == 2300


def test_an_even_split():
    assert split(9000, ["a", "b", "c"]) == {"a": 3000, "b": 3000, "c": 3000}


def test_no_cent_is_lost():
    assert sum(split(10000, ["a", "b", "c"]).values()) == 10000


def test_nobody():
    with pytest.raises(ValueError, match="nobody"):
        split(100, [])
