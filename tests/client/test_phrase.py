"""The derived vectors were worked out with the `openssl` command, apart from both clients."""

import json
from pathlib import Path

import pytest

from cutcard.client.phrase import PhraseError, bits_of, new_phrase, read_phrase
from cutcard.client.secrets import PlaySecret, Secrets

VECTORS = Path(__file__).parents[1] / "vectors" / "phrase"
DERIVED = json.loads((VECTORS / "derived.json").read_text())
TYPED = json.loads((VECTORS / "typed.json").read_text())


@pytest.mark.parametrize("vector", DERIVED, ids=lambda vector: vector["play_key"][:8])
def test_a_phrase_gives_its_keys_and_seeds(vector):
    secrets = Secrets.from_phrase(vector["phrase"], vector["house"])
    assert bits_of(vector["phrase"]).hex() == vector["bits"]
    assert secrets.play.text == vector["play_secret"]
    assert secrets.withdrawal.hex == vector["withdrawal_key"]
    assert secrets.withdrawal.sign(vector["sign_in"]["statement"]) == vector["sign_in"]
    bot = PlaySecret.parse(f" {vector['play_secret'].upper()}\r\n")
    assert bot.key.hex == vector["play_key"]
    assert bot.seed(vector["commitment"], vector["nonce"]) == vector["seed"]


@pytest.mark.parametrize("case", TYPED, ids=lambda case: case["name"])
def test_typed_words_give_the_phrase_or_say_what_is_wrong(case):
    try:
        found = {"phrase": read_phrase(case["typed"])}
    except PhraseError as error:
        found = {"error": str(error)}
    assert {"name": case["name"], "typed": case["typed"], **found} == case


def test_new_phrases_differ_and_read_back():
    phrases = {new_phrase() for _ in range(20)}
    assert len(phrases) == 20
    assert set(map(read_phrase, phrases)) == phrases


def test_a_damaged_play_secret_is_refused_and_not_quoted():
    cut_short = DERIVED[0]["play_secret"][:-1]
    with pytest.raises(ValueError, match="Copy it again") as refusal:
        PlaySecret.parse(cut_short)
    assert cut_short[4:12] not in str(refusal.value)
