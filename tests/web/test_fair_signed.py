"""The JavaScript verifier on signed rounds, with forgeries that the house signed anew."""

import pytest

from tests.web.forger import (
    EXPIRED,
    FAR_AHEAD,
    FOLDED,
    NEVER_DEALT,
    NINETY_DAYS_ON,
    PLAYER,
    RAISE,
    STRANGER,
    VOIDED,
    WIN,
    Forger,
    as_lines,
)
from tests.web.pages import evidence_line, relay_line

pytestmark = pytest.mark.asyncio(loop_scope="session")

HOUSE = Forger()
OTHER_HASH = "0" * 64


def signed(case=WIN, **changes):
    return HOUSE.proof(case, player=PLAYER, **changes)


@pytest.fixture
def findings(judge):
    """The codes of the errors and then the warnings."""

    async def run(*lines, **options):
        report = await judge(HOUSE.pem, as_lines(*lines), **options)
        codes = [finding["code"] for finding in report["errors"] + report["warnings"]]
        return codes + ["unreadable"] * len(report["unreadable"])

    return run


@pytest.mark.parametrize(
    ("case", "changes", "found"),
    [
        (WIN, {}, []),
        (WIN, {"acceptance": {"bet": OTHER_HASH}}, ["link"]),
        (WIN, {"record": {"signed_decision": None}}, ["link"]),
        (WIN, {"bet": {"signer": STRANGER}}, ["consent"]),
        (WIN, {"bet": {"commitment": OTHER_HASH}}, ["consent"]),
        (WIN, {"bet": {"currency": "BTC"}}, ["consent"]),
        (WIN, {"bet": {"bets": {"ante": "1"}}}, ["consent"]),
        (WIN, {"bet": {"client_seed_hash": OTHER_HASH}}, ["consent"]),
        (WIN, {"bet": {"reserved": "0"}}, ["consent"]),
        (WIN, {"decision": None}, ["consent"]),
        (WIN, {"decision": {"signer": STRANGER}}, ["consent"]),
        (WIN, {"decision": {"signer": STRANGER, "key": STRANGER.hex}}, ["consent"]),
        (WIN, {"decision": {"acceptance": OTHER_HASH}}, ["consent"]),
        (WIN, {"decision": {"dealt": "Kd Ks 4c"}}, ["consent"]),
        (WIN, {"decision": {"amount": "10"}}, ["consent"]),
        (WIN, {"decision": {"decision": "play"}, "record": FOLDED}, ["consent"]),
        (WIN, {"decision": {"decision": "play"}, "record": EXPIRED}, ["consent", "expired"]),
        (WIN, {"reserved": "9"}, ["illegal"]),
        (WIN, {"record": VOIDED | {"time": NINETY_DAYS_ON}}, ["illegal", "voided"]),
        (WIN, {"record": NEVER_DEALT}, ["voided"]),
        (WIN, {"record": NEVER_DEALT | {"time": "2026-03-31T23:59:59.999Z"}}, ["illegal", "voided"]),
        (WIN, {"record": NEVER_DEALT | {"time": FAR_AHEAD}}, ["voided", "dated-ahead"]),
        (WIN, {"record": EXPIRED | {"time": FAR_AHEAD}}, ["expired", "dated-ahead"]),
        (WIN, {"record": {"time": FAR_AHEAD}}, []),
        (RAISE, {"reserved": "4"}, []),
        (RAISE, {"reserved": "3.999999999999999999"}, ["illegal"]),
        (RAISE, {"reserved": "10.000000000000000001"}, ["illegal"]),
        (RAISE, {"decision": {"amount": "10"}}, ["consent"]),
        (RAISE, {"decision": {"amount": None}}, ["consent"]),
        (WIN, {"bet": {"nonce": "0" * 31}}, ["unreadable"]),
        (WIN, {"bet": {"signature": "00"}}, ["unreadable"]),
    ],
)
async def test_signed_round_is_held_to_what_the_player_signed(findings, case, changes, found):
    assert await findings(signed(case, **changes)) == found


async def test_nobody_can_frame_the_house_by_spoiling_a_signature(findings):
    proof = signed()
    for part in ("bet", "decision"):
        assert await findings(proof | {part: proof[part] | {"signature": "0" * 128}}) == ["link"]


async def test_proof_that_mixes_versions_is_unreadable(findings):
    old, new = HOUSE.proof(WIN), signed()
    for part in ("type", "acceptance", "record"):
        assert await findings(old | {part: new[part]}, new | {part: old[part]}) == ["unreadable"] * 2


@pytest.mark.parametrize(
    ("account", "found"),
    [
        ({"decks": {"red-dog": 9}}, ["consent"]),
        ({"decks": {"three-card": 5}}, ["consent"]),
        ({"decks": {"three-card": 6}}, []),
        ({"player": "other"}, []),
        ({"house": "other"}, []),
        ({"epoch": NINETY_DAYS_ON}, ["restored"]),
        ({"key": OTHER_HASH}, ["untrusted-key"]),
    ],
)
async def test_account_statement_forbids_later_unsigned_rounds(findings, account, found):
    assert await findings(HOUSE.proof(WIN, commitment={"number": 5}), HOUSE.account(**account)) == found


async def test_second_key_of_one_player_warns(findings):
    assert (
        await findings(signed(), HOUSE.account(), HOUSE.account(player="other", play_key=STRANGER.hex)) == []
    )
    assert await findings(signed(), HOUSE.account(play_key=STRANGER.hex)) == ["rekeyed"]
    assert await findings(HOUSE.account(), HOUSE.account(withdrawal_key=STRANGER.hex)) == ["rekeyed"]


async def test_players_own_key_is_the_last_check(findings):
    assert await findings(signed(), player_keys=[STRANGER.hex, PLAYER.hex]) == []
    assert await findings(signed(), player_keys=[STRANGER.hex]) == ["player-key"]
    assert await findings(signed(record={"returns": {}}), player_keys=[STRANGER.hex]) == ["payout"]
    assert await findings(HOUSE.proof(WIN), player_keys=[STRANGER.hex]) == []


async def test_saved_bet_counts_only_where_the_house_names_it(findings):
    honest, changed = signed(), signed(bet={"bets": {"ante": "1"}})
    assert await findings(honest, changed["bet"], STRANGER.sign("bet", **honest["bet"]["statement"])) == []
    assert await findings(honest["acceptance"], honest["bet"], changed["bet"]) == ["unsettled"]
    assert await findings(changed["acceptance"], changed["bet"]) == ["consent", "unsettled"]
    assert await findings(changed["acceptance"], changed["bet"], changed) == ["consent"]
    assert await findings(honest, changed["acceptance"]) == ["acceptance"]


async def test_evidence_warns_only_where_no_error_bears_it_out(findings):
    seen = evidence_line(seen={"clock": 1.5, "reply": [2**64, None]})
    assert await findings(seen, signed(), relay_line()) == ["unproved"]
    assert await findings(seen, signed(decision=None)) == ["consent"]
    assert await findings(evidence_line(summary=None), relay_line(client_seed="")) == ["unreadable"] * 2
