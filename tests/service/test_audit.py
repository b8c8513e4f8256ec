"""The audit names whatever has been tampered with."""

import pytest

from cutcard.dealer import betting
from cutcard.ledger.entries import Origin
from cutcard.ledger.wallet import LedgerError, open_wallet
from cutcard_verify.protocol.encoding import COIN
from tests.support.houses import audit_findings
from tests.support.signed_rounds import (
    STRANGER,
    WINNING_HAND,
    WINNING_SPREAD,
    spoilt,
    stacked_bet,
    stacked_deal,
)
from tests.support.signing import SigningPlayer

WON = "state = 'settled' AND bets LIKE '%10%'"
DAMAGE = [
    ("UPDATE balances SET available = '5000'", "and the ledger gives"),
    ("UPDATE balances SET held = '0'", "and the ledger gives"),
    ("UPDATE balances SET available = 'lots'", "stopped at a damaged value"),
    ("DELETE FROM balances", "and the ledger gives"),
    ("UPDATE balances SET in_play = '0'", "and the ledger gives"),
    ("UPDATE balances SET debt = '1'", "and the ledger gives"),
    ("INSERT INTO balances SELECT id, 'ETH', '1', '0', '0', '0', '0' FROM players", "no ledger entry"),
    ("UPDATE deposits SET amount = '999'", "the ledger moves USDT available by 1000 and not 999"),
    ("DELETE FROM deposits", "is not explained by dep_"),
    (
        f"""UPDATE rounds SET returns = '{{"ante":"20","play":"20"}}' WHERE {WON}""",
        "the receipt signs",
    ),
    ("""UPDATE rounds SET bets = '{"ante":"8"}' WHERE state = 'open'""", "held by 7 and not 8"),
    (f"UPDATE rounds SET state = 'reversed' WHERE {WON}", "no reversal was signed"),
    (f"UPDATE rounds SET deck = (SELECT signature FROM commitments LIMIT 1) WHERE {WON}", "is no card"),
    ("DELETE FROM rounds WHERE state = 'reshuffled'", "its chain has a gap"),
    ("UPDATE seats SET number = number - 1", "not at its newest commitment"),
    ("UPDATE seats SET secret = (SELECT secret FROM seats WHERE table_id = 'red-dog')", "does not decrypt"),
    ("UPDATE seats SET round = 'rnd_0' WHERE table_id = 'red-dog'", "not the one committed to"),
    ("UPDATE rounds SET number = 99 WHERE state = 'open'", "have lost their seat or their commitment"),
    ("UPDATE rounds SET state = 'voided', deadline = NULL WHERE state = 'open'", "and has no proof"),
    ("UPDATE house SET epoch = epoch + 1", "a restore has ended its epoch"),
    (
        "INSERT INTO restores (epoch, lost_since, last_seen_event) SELECT epoch, 0, 0 FROM house",
        "without having been reconciled",
    ),
    (
        "INSERT INTO ledger (player, currency, cause, subject, legs, available, held, withdraw_only, time) "
        """SELECT player, currency, 'x', 'dep_', '{"held":"-1","house":"1"}', '0', '0', '0', 0 """
        "FROM balances",
        "takes the balance below zero",
    ),
    ("DELETE FROM events WHERE type = 'round.settled'", "1 rounds were settled, and 0 events"),
    (
        "INSERT INTO ledger (player, currency, cause, subject, legs, available, held, withdraw_only, time) "
        """SELECT player, currency, 'x', 'x', '{"available":"1"}', available, held, '0', 0 FROM balances""",
        "does not sum to zero",
    ),
    (
        "INSERT INTO ledger (player, number, currency, cause, subject, legs, available, held, withdraw_only, "
        "time) SELECT player, 9, currency, 'x', 'x', '{}', available, held, '0', 0 FROM balances",
        "to entry 9",
    ),
]
SIGNED_DAMAGE = [
    ("UPDATE rounds SET reserved = '9' WHERE state = 'sealed'", "held by 7 and not 9"),
    ("UPDATE rounds SET nonce = play_key WHERE state = 'sealed'", "signature does not verify"),
    ("UPDATE rounds SET deadline = started + 3600000 WHERE state = 'sealed'", "less than 90 days"),
    ("UPDATE rounds SET bet_signature = NULL WHERE state = 'sealed'", "signature does not verify"),
    ("UPDATE rounds SET decision_signature = NULL", "the receipt signs"),
    ("UPDATE rounds SET decision_signature = bet_signature WHERE state = 'settled'", "the receipt signs"),
]


@pytest.fixture
async def signer(house, player):
    signer = SigningPlayer(player, house.id)
    await signer.register()
    return signer


@pytest.fixture
async def played(api, player, stack):
    await api.new_player({})
    await player.seat("red-dog")
    await stack(player, "Kh 9d 4c Js 8d 3c")
    await player.act(await player.bet({"ante": "10"}), "play")
    await player.bet({"ante": "7"})


@pytest.mark.damages_the_store
@pytest.mark.parametrize(("sql", "finding"), DAMAGE, ids=[sql[:40] for sql, _ in DAMAGE])
async def test_damage_is_named(house, played, sql, finding):
    assert await audit_findings(house) == []
    async with house.transaction() as transaction:
        transaction.write(sql)
    assert finding in "\n".join(await audit_findings(house))


@pytest.mark.damages_the_store
@pytest.mark.parametrize(("sql", "finding"), SIGNED_DAMAGE, ids=[sql[18:50] for sql, _ in SIGNED_DAMAGE])
async def test_damage_to_a_signed_round_is_named(house, signer, stack, sql, finding):
    await signer.decide(await stacked_deal(signer, stack, WINNING_HAND, {"ante": "10"}), "play")
    await stacked_bet(signer, stack, WINNING_SPREAD, {"ante": "10"}, "red-dog", reserved="7")
    async with house.transaction() as transaction:
        transaction.write(sql)
    assert finding in "\n".join(await audit_findings(house))


@pytest.mark.damages_the_store
async def test_bets_that_the_player_never_signed_are_named(house, signer, monkeypatch):
    monkeypatch.setattr(betting, "check_bet", lambda *_: None)
    await signer.bet({"ante": "1"}, "three-card-classic")
    for table, forge in [
        ("three-card", lambda signed: STRANGER.sign(signed["statement"])),
        ("red-dog", spoilt),
    ]:
        body = await signer.bet_body({"ante": "1"}, table)
        await signer.post(f"/v1/tables/{table}/bets", body | {"signed": forge(body["signed"])})
    findings = "\n".join(await audit_findings(house))
    assert "at three-card-classic took an unsigned bet after" in findings
    assert "at three-card took a bet signed by a key that no account statement names" in findings
    assert "at red-dog: the house accepted a bet whose signature does not verify" in findings


@pytest.mark.parametrize(
    "sql", ["UPDATE ledger SET cause = 'x'", "DELETE FROM ledger", "DELETE FROM commitments"]
)
async def test_the_store_itself_keeps_the_ledger_append_only(house, played, sql):
    with pytest.raises(Exception, match="append-only"):
        async with house.transaction() as transaction:
            transaction.write(sql)


async def test_the_ledger_refuses_an_entry_that_would_break_the_books(house, player):
    for locks, legs, reason in [
        ([player.id], {"available": COIN}, "sum to zero"),
        ([player.id], {"available": COIN, "casheer": -COIN}, "unknown"),
        ([player.id], {"available": 1, "house": -1}, "smallest unit"),
        ([player.id], {"available": 1e18, "house": -1e18}, "smallest unit"),
        ([player.id], {"available": -1001 * COIN, "house": 1001 * COIN}, "below zero"),
        ([player.id], {"held": -COIN, "available": COIN}, "below zero"),
        ([], {"available": COIN, "house": -COIN}, "lock"),
    ]:
        with pytest.raises(LedgerError, match=reason):
            async with house.transaction(*locks) as transaction:
                (await open_wallet(transaction, player.id, "USDT")).post(Origin("bet", "x", 0), legs)
