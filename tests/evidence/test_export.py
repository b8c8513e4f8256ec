"""GET /v1/evidence: which lines it gives, from where, and while the house goes on."""

import json

import pytest

from cutcard.base.clock import MINUTE_MS
from cutcard.base.errors import UnavailableError
from cutcard.evidence.export import Evidence
from cutcard.recovery.epochs import start_epoch
from cutcard_verify.money.entries import rewind
from cutcard_verify.protocol.encoding import digest
from tests.cashier.steps import ADDRESS, set_terms, take_steps, withdraw
from tests.evidence.reading import credit_many_times, entries_in, evidence_of, kinds, statement_of
from tests.recovery.steps import rotate
from tests.support.api import refusal
from tests.support.signing import signing_player

HEAD = "ab" * 32


def statements_in(lines, kind):
    return [line["statement"] for line, found in zip(lines, kinds(lines), strict=True) if found == kind]


async def fold(player):
    return await player.act(await player.bet({"ante": "10"}), "fold")


async def test_it_holds_every_kind_of_line_in_order_and_its_statement_counts_them(api):
    player, other = await signing_player(api), await api.new_player()
    await fold(other)
    await set_terms(api, fee="2")
    await rotate(api, "signing")
    played = await player.play({"ante": "10"})
    await api.post(f"/v1/rounds/{played['id']}/reverse", {"reason": "A fault."})
    body = player.withdrawal_body("50", ADDRESS, fee="2")
    sent = await take_steps(api, await player.post("/v1/withdrawals", body), "approve", "claim", "sent")

    lines = await evidence_of(player)
    assert other.id not in json.dumps(lines)
    assert list(dict.fromkeys(kinds(lines))) == [
        "export",
        "rotation",
        "entry",
        "proof",
        "reversal",
        "account",
        "payout",
        "withdrawal",
        "balances",
    ]
    closing = lines[-1]["statement"]
    listed = [each for kind in ("rotation", "reversal", "account") for each in statements_in(lines, kind)]
    assert closing["covers"] == {"after": 0, "proofs": 1, "lines": list(map(digest, [lines[0], *listed]))}
    assert closing | {"covers": None} == (await statement_of(player))["statement"]
    assert lines[-2] == body["signed"]
    assert lines[-3]["statement"] == {
        "type": "cutcard.payout.v1",
        **{name: closing[name] for name in ("key", "time", "house", "epoch", "player", "number", "head")},
        **{name: body[name] for name in ("currency", "amount", "address", "reference")},
        "withdrawal": sent["id"],
        "fee": "2",
        "request": digest(body["signed"]),
        "state": "sent",
        "transaction_id": "0xfeed",
    }


async def test_a_continuation_has_what_came_since_and_what_that_needs(api, player, clock):
    old_round = await fold(player)
    await take_steps(player, await withdraw(player, "1"), "cancel")
    waiting = await withdraw(player, "2")
    unfinished = await player.bet({"ante": "10"}, "three-card-classic")
    clock.advance(MINUTE_MS)
    await api.deposit(player, "5")
    earlier = await statement_of(player)
    clock.advance(MINUTE_MS)
    await player.shuffle("red-dog")
    clock.advance(MINUTE_MS)
    await player.act(unfinished, "fold")
    await take_steps(player, waiting, "cancel")
    await api.post(f"/v1/rounds/{old_round['id']}/reverse", {"reason": "A fault."})

    lines = await evidence_of(player, earlier)
    closing, before = lines[-1]["statement"], earlier["statement"]
    assert rewind(closing, entries_in(lines))[:2] == (before["number"], before["head"])
    assert (closing["covers"]["after"], closing["covers"]["proofs"]) == (before["number"], 2)
    assert [payout["withdrawal"] for payout in statements_in(lines, "payout")] == [waiting["id"]]
    assert kinds(lines).count("reversal") == 1


async def test_a_continuation_has_a_round_that_a_node_with_a_slow_clock_ended(player, clock):
    earlier = await statement_of(player)
    clock.advance(-MINUTE_MS)
    await fold(player)
    assert kinds(await evidence_of(player, earlier)).count("proof") == 1


@pytest.mark.parametrize("after", [1, 2, 2**53 - 1])
async def test_a_position_that_the_ledger_lacks_gets_everything(player, after):
    lines = await evidence_of(player, after=after, head=HEAD)
    assert (kinds(lines), lines[-1]["statement"]["covers"]["after"]) == (["export", "entry", "balances"], 0)


async def test_a_head_may_be_in_capitals_and_nothing_need_have_happened(player):
    head = (await statement_of(player))["statement"]["head"]
    assert kinds(await evidence_of(player, after=1, head=head.upper())) == ["export", "balances"]


async def test_only_entries_gives_them_across_pages_with_the_keys_and_a_bare_statement(api, house, player):
    earlier = await statement_of(player)
    await rotate(api, "signing")
    await credit_many_times(house, player, 230)
    await fold(player)
    await withdraw(player, "1")
    lines = await evidence_of(player, earlier, only="entries")
    assert kinds(lines) == ["rotation", *["entry"] * 233, "balances"]
    assert lines[-1]["statement"]["covers"] is None
    assert rewind(lines[-1]["statement"], lines[1:-1]).head == earlier["statement"]["head"]


@pytest.mark.parametrize(
    ("query", "member"),
    [
        ({"after": 1}, "head"),
        ({"head": HEAD}, "after"),
        ({"after": 1, "head": "null"}, "head"),
        ({"after": -1, "head": HEAD}, "after"),
        ({"after": 2**64, "head": HEAD}, "after"),
        ({"after": "one", "head": HEAD}, "after"),
        ({"only": "proofs"}, "only"),
        ({"table": "red-dog"}, "table"),
    ],
)
async def test_a_bad_query_is_refused_by_name(player, query, member):
    reply = await player.send("GET", "/v1/evidence", **query)
    assert refusal(reply) == (422, "invalid-request")
    assert reply.json()["detail"].startswith(f"{member}: ")


async def test_a_restore_during_the_download_leaves_it_with_no_statement(house, player):
    pages = (await Evidence.begin(house, player.id, 0, None)).whole()
    received = [await anext(pages)]
    await start_epoch(house, ())
    with pytest.raises(UnavailableError, match="restored"):
        async for page in pages:
            received.append(page)
    assert b"cutcard.balances.v1" not in b"".join(received)
