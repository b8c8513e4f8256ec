"""What each step of a round leaves in the feed and the ledger, for the programs that read them."""

from cutcard.base.clock import DAY_MS
from cutcard.dealer.deadlines import end_overdue_rounds
from cutcard_verify.protocol.encoding import hash_text

BETS = {"ante": "10", "pair_plus": "5"}


async def causes(player, current):
    entries = (await player.get("/v1/ledger"))["entries"]
    return [entry["cause"] for entry in entries if entry["subject"] == current["id"]]


async def test_an_unfinished_round_reports_its_stakes_and_its_hold(api, player):
    sealed = await player.bet(BETS, client_seed_hash=hash_text("s"))
    await player.act(sealed, "deal", client_seed="s")
    subject = {"round": sealed["id"], "player": player.id, "table": "three-card", "currency": "USDT"}
    events = await api.events("round.sealed", "round.dealt")
    assert [event["data"] for event in events] == [subject | {"staked": "15", "held": "10"}] * 2


async def test_a_void_is_named_in_the_ledger_and_gives_its_reason(api, player):
    dealt = await player.bet(BETS)
    await api.post(f"/v1/rounds/{dealt['id']}/void", {"reason": "The display failed."})
    (event,) = await api.events("round.voided")
    assert event["data"]["reason"] == "The display failed."
    assert await causes(player, dealt) == ["bet", "void"]


async def test_an_expiry_is_named_in_the_ledger_and_says_what_went_to_charity(api, house, player, clock):
    dealt = await player.bet(BETS)
    clock.advance(90 * DAY_MS)
    await end_overdue_rounds(house)
    (event,) = await api.events("round.expired")
    assert event["data"]["charity"] == "10"
    assert await causes(player, dealt) == ["bet", "expiry"]
