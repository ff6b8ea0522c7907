"""Masking generated text: nothing of a secret is left, and nothing else is lost."""

import json

from hypothesis import given
from hypothesis import strategies as st

from resolve.core.masking import MASK, Masker, Secret, unmask
from resolve.core.text import shorten
from resolve.secret_scan import holds_credential, secrets_in_file
from tests.support.secrets import GITHUB_TOKEN, PASSWORD

QUOTED = 'a"b\\c/d@9é!'
SECRETS = [Secret("T", GITHUB_TOKEN), Secret("P", PASSWORD), Secret("P", "walrus-tusk"), Secret("Q", QUOTED)]
PIECES = [*(secret.value for secret in SECRETS), "-tusk", GITHUB_TOKEN[:20], GITHUB_TOKEN[-20:], "purple", "…", "\n"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=12).map("".join)
SYNTAX = ["password", "token", "_key", "=", ": ", '"', "'", "\\", "\n", "://", "@", ">", "<", " ", *PIECES]


@given(TEXTS)
def test_no_secret_is_left(text):
    masked = Masker(SECRETS).text(text)
    assert [secret.name for secret in SECRETS if secret.value[:16] in masked] == []


@given(TEXTS)
def test_the_masks_of_a_text_give_it_back(text):
    masker = Masker(SECRETS)
    assert unmask(masker.text(text), masker.hidden_in(text)) == text


@given(st.integers(2, 90))
def test_a_cut_leaves_at_most_three_characters_on_each_side(limit):
    masked = MASK.sub("", Masker(SECRETS).text(shorten(f"==== {GITHUB_TOKEN} {GITHUB_TOKEN} ====", limit)))
    assert not any(GITHUB_TOKEN[start : start + 4] in masked for start in range(len(GITHUB_TOKEN) - 3))


@given(st.text(max_size=5))
def test_a_secret_is_masked_inside_json(before):
    assert json.loads(Masker(SECRETS).text(json.dumps(f"{before} {QUOTED}"))).endswith("]")


@given(st.sampled_from([".env", "a.yml", "a.sh", "a.py"]), st.lists(st.sampled_from(SYNTAX), max_size=12))
def test_a_file_that_would_be_left_out_has_something_to_mask(path, pieces):
    data = "".join(pieces).encode()
    found = list(secrets_in_file(path, data))
    assert all(secret.value for secret in found)
    assert found or not holds_credential(path, data)
