"""Nothing gives an unplayed deck away, and every order of it is as likely as another."""

import json
import random
import subprocess
from collections import Counter
from itertools import pairwise, permutations

import pytest
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from cutcard.dealer import decks
from cutcard_verify.games.cards import DECK
from tests.support.api import Api


async def test_mid_round_no_hidden_card_salt_or_key_is_anywhere_in_the_clear(request, node, database_url):
    async with Api(node.url) as api:
        player = await api.new_player()
        dealt = await player.bet({"ante": "1"}, client_seed="s")
        paths = [f"/v1/rounds/{dealt['id']}", "/v1/rounds", "/v1/ledger"]
        replies = [
            dealt,
            await player.seat(),
            await api.events(),
            *[await player.get(path) for path in paths],
        ]
        replies += [await player.export(), (await player.try_act(dealt, "raise")).json()]
        shown = json.dumps(replies) + node.log_path.read_text()
        if database_url:
            dump = request.getfixturevalue("postgres").binaries / "pg_dump"
            stored = subprocess.run([dump, database_url], capture_output=True, check=True).stdout
        else:
            stored = b"".join(path.read_bytes() for path in (node.folder / "data").iterdir())
        record = (await player.act(dealt, "fold"))["proof"]["record"]

    assert dealt["id"].encode() in stored
    hidden = set(DECK) - set(dealt["cards"]["player"])
    assert not [card for card in hidden if f'"{card}"' in shown]
    private_key = next((node.folder / "keys").glob("signing-*")).read_text().splitlines()[10]
    deck_key = next((node.folder / "keys").glob("deck-*")).read_text().strip()
    secrets = [
        record["salt"],
        record["deck"][:20],
        record["dealt"][9:],
        player.key,
        api.key,
        private_key,
        deck_key,
    ]
    for secret in secrets:
        assert secret not in shown
        assert secret.encode() not in stored
        assert secret.encode().hex().encode() not in stored
    for packed in (bytes.fromhex(record["salt"]), bytes(map(DECK.index, record["deck"].split()))):
        assert packed not in stored
        assert packed.hex().encode() not in stored


async def test_what_is_shown_before_a_bet_says_nothing_of_the_deck(player, monkeypatch):
    monkeypatch.setattr(decks, "shuffled", list)
    first, second = [(await player.shuffle())["proof"] for _ in range(2)]
    assert first["record"]["deck"] == second["record"]["deck"]
    before, after = first["commitment"]["statement"], second["commitment"]["statement"]
    assert {name for name in before if before[name] != after[name]} == {"number", "previous", "deck_hash"}


def test_a_secret_opens_only_in_its_own_place():
    key, deck = AESGCM(bytes(32)), decks.Deck.shuffle(DECK)
    secret = deck.encrypt(key, b"seat 1")
    assert decks.Deck.decrypt(secret, key, b"seat 1") == deck
    assert deck.salt not in repr(deck)
    with pytest.raises(InvalidTag):
        decks.Deck.decrypt(secret, key, b"seat 2")


def test_each_number_drawn_gives_another_order(monkeypatch):
    draws, bounds = iter(range(720)), set()
    monkeypatch.setattr(decks.secrets, "randbelow", lambda bound: bounds.add(bound) or next(draws))
    assert {tuple(decks.shuffled("abcdef")) for _ in range(720)} == set(permutations("abcdef"))
    assert bounds == {720}


def standard_deviations_off(counts, cells, degrees_of_freedom):
    expected = counts.total() / cells
    chi_square = sum((count - expected) ** 2 / expected for count in counts.values())
    chi_square += (cells - len(counts)) * expected
    return abs(chi_square - degrees_of_freedom) / (2 * degrees_of_freedom) ** 0.5


@pytest.mark.parametrize("what", ["shuffled", "shuffled and cut", "stacked and cut"])
def test_cards_are_uniform_by_position_and_by_neighbour(monkeypatch, what):
    source = random.Random(52)
    monkeypatch.setattr(decks.secrets, "randbelow", source.randrange)
    monkeypatch.setattr(decks.secrets, "token_hex", lambda size: source.randbytes(size).hex())
    stacked = decks.Deck("0" * 64, " ".join(DECK))
    positions, neighbours = Counter(), Counter()
    for number in range(10_000):
        deck = stacked if what == "stacked and cut" else decks.Deck.shuffle(DECK)
        cards = deck.cut(None if what == "shuffled" else f"seed {number}")
        positions.update(enumerate(cards))
        neighbours.update(pairwise(cards))
    # Within a deck the cells are not independent, which makes each statistic's mean 52 * 51 or 51 * 51.
    assert standard_deviations_off(positions, 52 * 52, 52 * 51) < 4
    assert standard_deviations_off(neighbours, 52 * 51, 51 * 51) < 4
