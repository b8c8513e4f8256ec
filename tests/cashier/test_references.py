"""Every spelling of a reference names the same thing."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from cutcard.store.migrate import MIGRATIONS, in_dialect
from cutcard.store.references import SPELLINGS, record_stored_references, reference_key
from tests.cashier.steps import ADDRESS, take_steps, try_step, withdraw
from tests.recovery.conftest import backup, empty_store, restored  # noqa: F401
from tests.support.api import ok, refusal

HASH = "9c1f" * 16
ONE_HASH = [f"0x{HASH}", f"0X{HASH.upper()}", f" 0x{HASH}", HASH, f"\t{HASH.upper()}\r\n", f"{HASH}\u00a0"]
TWINS = [f"0x{HASH}", f"0x{HASH.upper()}", f" 0x{HASH}", f"\u200b0x{HASH}"]
REPLAY = "/v1/reconciliation/events"


def money(reference, **members):
    return {"currency": "USDT", "amount": "10", "reference": reference, **members}


def requests(api, player, reference):
    """A caller, a path and a body for each thing that can be made at once with a reference."""
    contest = {"name": "June", "currency": "USDT", "prizes": ["5"], "reference": reference}
    return [
        (api, f"/v1/players/{player.id}/deposits", money(reference)),
        (api, f"/v1/players/{player.id}/adjustments", money(reference, direction="credit", reason="Sorry")),
        (player, "/v1/withdrawals", money(reference, address=ADDRESS)),
        (api, "/v1/players", {"reference": reference}),
        (api, "/v1/races", contest | {"end": "2030-01-01"}),
        (api, "/v1/giveaways", contest),
    ]


async def make_each(api, player, reference, count=None):
    return [await caller.post(path, body) for caller, path, body in requests(api, player, reference)[:count]]


def ids(things):
    return [thing["id"] for thing in things]


async def make_twins(api, house, player, monkeypatch):
    """As version 1.0.0 did, which compared references letter for letter. Then the store is migrated."""
    with monkeypatch.context() as patch:
        patch.setattr("cutcard.store.references.reference_key", str)
        patch.setattr("cutcard.store.references._is_invisible", lambda _: False)
        twins = [await make_each(api, player, spelling, 4) for spelling in TWINS]
    async with house.transaction(exclusive=True) as transaction:
        transaction.write("DELETE FROM reference_spellings")
        await record_stored_references(transaction)
    return twins


@pytest.mark.parametrize(
    ("spellings", "key"),
    [
        (ONE_HASH, HASH),
        ([f"0x{HASH}:7", f"{HASH.upper()}:007 "], f"{HASH}:7"),
        ([f"{HASH}:0", f"0x{HASH}:000"], f"{HASH}:0"),
        ([f"{HASH}:010"], f"{HASH}:10"),
        ([" Order 7", "Order\u00a07\u3000"], "Order 7"),
        (["caf\u00e9", "cafe\u0301"], "caf\u00e9"),
        ([f"0xAB{HASH}"], f"0xAB{HASH}"),
        (["0xAB:01"], "0xAB:01"),
    ],
)
def test_the_key_of_a_reference(spellings, key):
    assert {reference_key(spelling) for spelling in spellings} == {key}


async def test_each_thing_is_made_once_and_keeps_its_first_spelling(api, player):
    first = await make_each(api, player, ONE_HASH[1])
    assert [thing["reference"] for thing in first[:3]] == [ONE_HASH[1]] * 3
    for spelling in ONE_HASH:
        assert ids(await make_each(api, player, spelling)) == ids(first)
        assert (await api.get("/v1/cashier/deposits", reference=spelling))["deposits"] == first[:1]
    assert await player.balance() == {"available": "1010", "held": "10"}
    other_amount = await api.send("POST", f"/v1/players/{player.id}/deposits", money(HASH, amount="11"))
    assert refusal(other_amount) == (409, "conflict")


async def test_spellings_that_race_for_two_players_credit_once(api, player):
    players = [player, await api.new_player()]
    paths = [f"/v1/players/{each.id}/deposits" for each in players] * 3
    replies = await asyncio.gather(*map(api.send, ["POST"] * 6, paths, map(money, ONE_HASH)))
    assert sorted(reply.status_code for reply in replies) == [200] * 3 + [409] * 3
    assert sorted([(await each.balance())["available"] for each in players]) == ["1000", "1010"]


async def test_other_references_and_other_outputs_stay_apart(api, player):
    references = ["order-a", "ORDER-A", HASH, f"{HASH}:0", f"{HASH}:1", f"{HASH}:10"]
    assert len({(await api.deposit(player, "1", reference=each))["id"] for each in references}) == 6
    theirs = await withdraw(await api.new_player(), "1", reference=f"0x{HASH}")
    ours = await withdraw(player, "1", reference=HASH)
    assert (ours["reference"], ours["id"] == theirs["id"]) == (HASH, False)


async def test_invisible_characters_are_refused_by_name(api, player):
    await make_each(api, player, "ab")
    for hidden in "\u200b\ufeff\u00ad\u202e\u3164\ufe0f\u2065\ufff0":
        claim = (player, "/v1/referral/claims", {"currency": "USDT", "reference": f"a{hidden}b"})
        for caller, path, body in [*requests(api, player, f"a{hidden}b"), claim]:
            reply = await caller.send("POST", path, body)
            assert (reply.status_code, reply.json()["member"]) == (422, "reference")
            assert f"U+{ord(hidden):04X}" in reply.json()["detail"]


async def test_a_payer_may_spell_its_transaction_anew(api, player):
    withdrawal = await take_steps(api, await withdraw(player, "1"), "approve", "claim")
    sent = ok(await try_step(api, withdrawal, "sent", transaction_id=HASH))
    assert ok(await try_step(api, withdrawal, "sent", transaction_id=f"0x{HASH.upper()}")) == sent


async def test_each_twin_of_an_older_store_answers_to_its_own_spelling(api, house, player, monkeypatch):
    twins = await make_twins(api, house, player, monkeypatch)
    for spelling, things in zip([*TWINS, HASH.upper()], [*twins, twins[0]], strict=True):
        assert ids(await make_each(api, player, spelling, 4)) == ids(things)
    assert await player.balance() == {"available": "1040", "held": "40"}
    assert len((await api.get("/v1/cashier/deposits", reference=HASH))["deposits"]) == 4


async def test_a_kept_feed_with_twins_replays_whole(api, house, player, monkeypatch, backup, restored):  # noqa: F811
    file = await backup()
    twins = await make_twins(api, house, player, monkeypatch)
    events = await api.events()
    after = await restored(file, player)
    for _ in range(2):
        await after.post(REPLAY, {"events": events})
    assert ids(await make_each(after, player, HASH, 4)) == ids(twins[0])
    assert ids(await make_each(after, player, TWINS[3], 4)) == ids(twins[3])
    assert await player.balance() == {"available": "1040", "held": "40"}


async def test_what_was_put_right_by_hand_in_another_spelling_is_not_replayed(api, player, backup, restored):  # noqa: F811
    file = await backup()
    *_, withdrawal = await make_each(api, player, f"0x{HASH}", 3)
    await take_steps(api, withdrawal, "approve", "claim", "sent")
    after = await restored(file, player)
    await make_each(after, player, HASH.upper(), 2)
    for spelling in (f" {HASH}", HASH):
        paid = money(spelling, address=ADDRESS, transaction_id="0xfeed")
        await after.post(f"/v1/reconciliation/players/{player.id}/paid", paid)
    await after.post(REPLAY, {"events": await api.events()})
    assert await player.balance() == {"available": "1010", "held": "0"}


def test_a_lookup_uses_indexes():
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(in_dialect("".join(MIGRATIONS), "sqlite"))
        query = f"SELECT * FROM deposits WHERE reference IN ({SPELLINGS}) AND seq < 9 ORDER BY seq DESC"
        plan = str(database.execute(f"EXPLAIN QUERY PLAN {query}", ("deposits", HASH)).fetchall())
    assert "(scope=? AND key=?)" in plan
    assert "(reference=?" in plan
