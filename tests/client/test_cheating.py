"""A house that holds the real signing key, and lies."""

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

from cutcard.client import CheatingError, SurpriseError
from cutcard_verify.games.rules import read_rules
from cutcard_verify.protocol.cut import cut
from cutcard_verify.protocol.encoding import digest, format_amounts, hash_text, parse_amounts
from cutcard_verify.protocol.signatures import fingerprint, public_pem
from tests.client.playing import judged, play, read_evidence, saved_wager
from tests.client.proxy import at, refuse, resign


def forge(key, **changes):
    """Changes a proof's record, and signs for it."""

    def tamper(exchange):
        proof = exchange.reply["proof"]
        proof["record"].update({name: change(proof["record"]) for name, change in changes.items()})
        resign(proof["receipt"], key, previous=digest(proof["record"]))

    return tamper


def caught(table, **options):
    with pytest.raises(CheatingError) as stop:
        table.bet("USDT", ante="10", **options)
        table.decide("play")
    assert str(stop.value.evidence) in str(stop.value)
    assert read_evidence(stop.value.evidence)[0]["code"] == stop.value.code
    return stop.value.code


@pytest.mark.parametrize(
    ("code", "changes"),
    [
        ("deck-hash", {"deck": lambda record: " ".join(reversed(record["deck"].split()))}),
        ("acceptance", {"client_seed": lambda _: "the house's seed"}),
        ("dealt", {"dealt": lambda record: " ".join(reversed(record["dealt"].split()))}),
        ("payout", {"returns": lambda _: {"ante": "9.99", "play": "0"}}),
    ],
)
def test_a_false_proof_stops_play_and_convicts_the_house_offline(
    client, table, proxy, house_key, code, changes
):
    proxy.on_reply = at("play", forge(house_key, **changes))
    assert caught(table) == code
    assert code in judged(client)[0]


@pytest.mark.parametrize(
    ("code", "step", "change", "seal"),
    [
        ("bet", "bets", {"bets": {"ante": "20"}}, True),
        ("bet", "bets", {"bets": {"ante": "10", "pair_plus": "1"}}, False),
        ("bet", "bets", {"currency": "TRX"}, True),
        ("seed", "bets", {"client_seed_hash": hash_text("other")}, True),
        ("seed", "bets", {"client_seed": "other"}, False),
        ("seed", "bets", {"client_seed": None}, False),
        ("seed", "bets", {"client_seed_hash": None}, True),
        ("seed", "deal", {"client_seed": "other"}, True),
        ("decision", "play", {"action": "fold"}, True),
    ],
)
def test_an_honest_proof_of_something_we_did_not_send_is_caught(table, proxy, code, step, change, seal):
    proxy.on_request = at(step, lambda exchange: exchange.body.update(change))
    assert caught(table, seal=seal) == code


def test_a_false_acceptance_never_gets_the_seed_nor_does_the_evidence(client, table, proxy, house_key):
    proxy.on_reply = at("bets", lambda each: resign(each.reply["acceptance"], house_key, bets={"ante": "1"}))
    assert caught(table) == "bet"
    seed = saved_wager(client)["seed"]
    (evidence,) = client.journal_path.parent.glob("evidence-*")
    assert seed not in repr(proxy.seen) + evidence.read_text() + client.journal_path.read_text()


def test_a_whole_other_deck_is_a_fork(client, table, proxy, house_key):
    def swap(exchange):
        proof = exchange.reply["proof"]
        record, game = proof["record"], read_rules(proof["rules"])
        record["salt"] = "0" * 64
        resign(proof["commitment"], house_key, deck_hash=hash_text(f"{record['salt']}:{record['deck']}"))
        cards = cut(record["deck"].split(), record["salt"], record["client_seed"])
        settled = game.settle(cards, parse_amounts(record["bets"]), "play", "USDT")
        record.update(dealt=" ".join(settled.dealt), returns=format_amounts(settled.returns))
        forge(house_key, commitment=lambda _: digest(proof["commitment"]["statement"]))(exchange)

    proxy.on_reply = at("play", swap)
    assert caught(table, seal=False) == "fork"
    assert "fork" in judged(client)[0]


def test_a_deck_swapped_between_visits_is_a_fork(table, proxy, house_key, connect):
    proxy.on_reply = at("seat", lambda each: resign(each.reply["commitment"], house_key, deck_hash="0" * 64))
    client = connect()
    with pytest.raises(CheatingError, match="changed the deck"):
        client.sit()
    assert judged(client)[0] == {"fork"}


@pytest.mark.parametrize("step", ["deal", "play"])
def test_other_cards_shown_than_dealt(table, proxy, step):
    def show_another(exchange):
        hand = exchange.reply["cards"]["player"]
        hand[0] = next(card for card in ["2c", "3d", "4h", "5s"] if card not in hand)

    proxy.on_reply = at(step, show_another)
    assert caught(table) == "cards"


@pytest.mark.parametrize(
    ("step", "tamper"),
    [
        ("play", lambda each: each.reply["balance"].update(available="1")),
        ("ledger", lambda each: each.reply["entries"][-1]["balance"].update(available="1")),
        ("ledger", lambda each: each.reply["entries"][-1].update(subject="dep_other")),
        ("ledger", lambda each: each.reply["entries"].pop()),
    ],
)
def test_a_balance_that_does_not_follow_the_proof(table, proxy, step, tamper):
    proxy.on_reply = at(step, tamper)
    assert caught(table) == "balance"


def test_a_balance_that_moves_between_rounds_with_no_entry(client, table, proxy):
    play(table)
    proxy.on_reply = at("balances", lambda each: each.reply["balances"]["BTC"].update(available="0"))
    with pytest.raises(CheatingError, match="BTC balance as 0"):
        client.balances()


@pytest.mark.parametrize("member", ["house", "player", "table", "rules"])
def test_a_deck_for_another_seat_or_other_rules(client, proxy, house_key, member):
    proxy.on_reply = at(
        "seat", lambda each: resign(each.reply["commitment"], house_key, **{member: "0" * 64})
    )
    with pytest.raises(CheatingError) as stop:
        client.sit()
    assert stop.value.code == member


def test_other_rules_under_a_shipped_name(client, proxy):
    proxy.on_reply = at("tables", lambda each: each.reply["tables"][0]["rules"]["pair_plus"].update(flush=3))
    with pytest.raises(CheatingError, match="other rules"):
        client.sit()


def test_another_house_at_the_same_address(client, proxy, connect):
    proxy.on_reply = at("house", lambda each: each.reply.update(house="house-other"))
    with pytest.raises(CheatingError, match="now answers as house-other"):
        connect()


def test_a_key_that_only_vouches_for_itself_never_gets_the_seed(table, proxy):
    other = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    name, pem = fingerprint(other.public_key()), public_pem(other.public_key())

    def use_other_key(exchange):
        if exchange.step == "bets":
            resign(exchange.reply["acceptance"], other, key=name)
        if exchange.step == "keys":
            rotation = {"statement": {"type": "cutcard.rotation.v1", "time": "2026-01-01T00:00:00.000Z"}}
            resign(rotation, other, key=name, new_key=pem)
            exchange.reply = {"keys": [{"pem": pem, "active": True}], "rotations": [rotation]}

    proxy.on_reply = use_other_key
    with pytest.raises(SurpriseError, match="not trusted"):
        table.bet("USDT", ante="10")
    assert "deal" not in [each.step for each in proxy.seen]


def test_a_given_key_outranks_the_houses_word(connect, tmp_path, quick_signing_key):
    (tmp_path / "given.pem").write_text(public_pem(quick_signing_key.public_key()))
    with pytest.raises(SurpriseError, match="not trusted"):
        connect(house_key=tmp_path / "given.pem").sit()


@pytest.mark.parametrize("code", ["conflict", "insufficient-funds", "player-limit", "invalid-request"])
def test_a_play_is_never_refused(table, proxy, code):
    proxy.on_request = at("play", refuse(code))
    assert caught(table) == "decision"


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        *(("bet-limit", CheatingError), ("conflict", CheatingError), ("invalid-request", CheatingError)),
        ("insufficient-funds", SurpriseError),
    ],
)
def test_a_raise_refused_for_a_false_reason_stops_play(client, proxy, code, kind):
    table = client.sit("red-dog")
    while not table.bet("USDT", ante="2").actions:
        pass
    proxy.on_request = at("raise", refuse(code))
    with pytest.raises(kind, match="refused"):
        table.decide("raise")


def test_voiding_in_answer_to_the_seed_stops_play_until_acknowledged(table, proxy, operator, connect):
    proxy.on_request = at("deal", lambda each: operator(each.path.replace("actions", "void"), reason="Fault"))
    assert caught(table) == "voided"
    proxy.be_honest()
    client = connect()
    with pytest.raises(CheatingError, match="after we had sent the seed"):
        client.sit()
    client.acknowledge()
    assert play(client.sit()).verified
    assert judged(client) == ({"voided"}, 2)
