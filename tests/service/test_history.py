"""The ledger, the list of rounds, the export and the feed."""

import json

from cutcard.base.clock import HOUR_MS
from cutcard_verify.protocol.encoding import format_time


async def test_the_ledger_names_each_change_and_the_balance_after_it(player, stack):
    cursor = (await player.get("/v1/balances"))["ledger_cursor"]
    await stack(player, "3c Ad 9h", "red-dog")
    settled = await player.act(await player.bet({"ante": "10"}, "red-dog"), "raise", amount="4")
    first = await player.get("/v1/ledger", after=cursor, limit=2)
    second = await player.get("/v1/ledger", after=first["next"])
    entries = first["entries"] + second["entries"]
    assert [
        (entry["cause"], entry["change"]["available"], entry["balance"]["available"]) for entry in entries
    ] == [
        ("bet", "-10", "990"),
        ("raise", "-4", "986"),
        ("settlement", "28", "1014"),
    ]
    assert {entry["subject"] for entry in entries} == {settled["id"]}
    assert await player.get("/v1/ledger", after=second["next"]) == {"entries": [], "next": second["next"]}


async def test_rounds_are_paged_newest_first(player):
    ids = [(await player.play({"ante": "1"}, table))["id"] for table in ("three-card", "red-dog") * 2]
    first = await player.get("/v1/rounds", limit=2)
    second = await player.get("/v1/rounds", limit=2, cursor=first["next"])
    assert [each["id"] for each in first["rounds"] + second["rounds"]] == ids[::-1]
    assert second["next"] is None


async def test_the_export_holds_the_very_proofs_that_the_player_was_given(api, player, clock):
    proofs = []
    for table in ("three-card", "red-dog", "three-card"):
        proofs.append((await player.play({"ante": "1"}, table))["proof"])
        clock.advance(HOUR_MS)
    proofs.append((await player.shuffle())["proof"])
    await player.bet({"ante": "1"})
    await (await api.new_player()).play({"ante": "1"})

    async def exported(**query):
        return [json.loads(line) for line in (await player.export(**query)).splitlines()]

    assert await exported() == proofs
    assert await exported(table="red-dog") == [proofs[1]]
    assert (
        await exported(**{"from": proofs[1]["record"]["time"], "to": format_time(clock.now)}) == proofs[1:3]
    )


async def test_an_export_of_many_pages_in_one_millisecond_misses_nothing(player):
    deck_hash = await player.deck_hash()
    for _ in range(105):
        proof = (await player.post("/v1/tables/three-card/shuffle", {"deck_hash": deck_hash}))["proof"]
        deck_hash = proof["receipt"]["statement"]["deck_hash"]
    lines = (await player.export()).splitlines()
    assert [json.loads(line)["commitment"]["statement"]["number"] for line in lines] == list(range(1, 106))


async def test_a_clock_that_is_set_back_dates_nothing_before_its_commitment(player, clock):
    committed = (await player.seat())["commitment"]["statement"]["time"]
    clock.advance(-HOUR_MS)
    assert (await player.play({"ante": "1"}))["proof"]["record"]["time"] == committed


async def test_an_empty_page_of_the_feed_keeps_the_cursor(api, player):
    cursor = (await api.get("/v1/events"))["next"]
    assert await api.get("/v1/events", after=cursor) == {"events": [], "next": cursor}
    referred = await api.new_player({"USDT": "5"}, referrer=player.referral_code.lower())
    await referred.play({"ante": "1"})
    events = (await api.get("/v1/events", after=cursor))["events"]
    assert [event["type"] for event in events[-3:]] == ["round.sealed", "round.dealt", "round.settled"]
    assert events[-1]["data"]["referrer"] == player.id


async def test_a_ledger_cursor_from_a_history_that_a_restore_lost_skips_nothing(api, player, clock):
    lost = f"9-{clock.now + 1}"
    clock.advance(HOUR_MS)
    deposits = [(await api.deposit(player, "1"))["id"] for _ in range(10)]
    assert [entry["subject"] for entry in (await player.get("/v1/ledger", after=lost))["entries"]] == deposits
