"""A check that the memory limit stops says so in the result, with the key that raises the limit."""

import pytest

from tests.support.user import MENDED, QUICK_CHECK

GREEDY = "python3 -c 'bytearray(b\"x\") * (400 << 20)'"


def reasons_after(user, command):
    user.configure("[limits]\nmemory_mb = 128")
    user.commit()
    return " ".join(user.verify({"shapes.py": MENDED}, "--no-guard", "--check", command).json["reasons"])


@pytest.mark.any_sandbox
def test_a_check_that_runs_out_of_memory_names_the_key(user):
    assert "`limits.memory_mb`" in reasons_after(user, f"{GREEDY} && {QUICK_CHECK}")


def test_so_does_a_check_that_only_loses_a_child(user):
    assert "`limits.memory_mb`" in reasons_after(user, f"{GREEDY} >/dev/null 2>&1 || exit 3")


def test_another_kill_is_not_blamed_on_memory(user):
    assert "limits.memory_mb" not in reasons_after(user, "kill -9 $$")
