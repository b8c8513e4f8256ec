"""The browser derives what Python does from a recovery phrase."""

import pytest
from embit import bip39

from cutcard.client.phrase import read_phrase
from tests.client.test_phrase import DERIVED, TYPED

pytestmark = pytest.mark.asyncio(loop_scope="session")

IMPORTS = """const { newPhrase, readPhrase } = await import("/static/play/phrase.js");
const { playKey, roundSeed, secretsFrom, withdrawalKey } = await import("/static/play/secrets.js");
"""


@pytest.mark.parametrize("vector", DERIVED, ids=lambda vector: vector["play_key"][:8])
async def test_a_phrase_gives_its_keys_and_seeds(fair, vector):
    script = """const { play, withdrawal } = await secretsFrom(given.phrase, given.house);
    const key = await withdrawalKey(withdrawal);
    return {
        play_secret: play,
        play_key: (await playKey(play)).hex,
        withdrawal_key: key.hex,
        seed: await roundSeed(play, given.commitment, given.nonce),
        sign_in: await key.sign(given.sign_in.statement),
    };"""
    names = "play_secret", "play_key", "withdrawal_key", "seed", "sign_in"
    assert await fair(IMPORTS + script, vector) == {name: vector[name] for name in names}


async def test_typed_words_give_the_phrase_or_say_what_is_wrong(fair):
    script = """return Promise.all(given.map(({ name, typed }) => readPhrase(typed).then(
        (phrase) => ({ name, typed, phrase }), (error) => ({ name, typed, error: error.message }))));"""
    assert await fair(IMPORTS + script, TYPED) == TYPED


async def test_python_reads_the_phrases_that_the_browser_makes(fair):
    phrases = await fair(IMPORTS + "return Promise.all(Array.from({ length: 20 }, newPhrase));")
    assert len(set(phrases)) == 20
    assert [read_phrase(phrase) for phrase in phrases] == phrases


async def test_the_word_list_is_that_of_bip_39(fair):
    assert await fair('return (await import("/static/play/word-list.js")).WORD_LIST;') == list(bip39.WORDLIST)
