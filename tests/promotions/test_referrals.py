"""The Referral Bonus."""

import asyncio
from fractions import Fraction

import pytest

from cutcard.promotions.referrals.events import CommissionBasis
from cutcard.promotions.referrals.terms import Terms
from cutcard_verify.protocol.encoding import COIN
from tests.promotions.support import count, fold, reverse, set_frozen
from tests.support.api import refusal
from tests.support.houses import audit_findings

CLAIMS = "/v1/referral/claims"


@pytest.fixture
async def friend(api, player):
    return await api.new_player(referrer=player.referral_code)


async def set_terms(api, clock, share, basis="counted"):
    await api.post("/v1/referral/terms", {"basis": basis, "share": share})
    clock.advance(1)


async def commission(house, player):
    await count(house)
    (found,) = (await player.get("/v1/referral"))["commissions"]
    return found


def claim(reference, currency="USDT"):
    return {"currency": currency, "reference": reference}


async def theoretical_win(api):
    return Fraction((await api.events("round.settled"))[-1]["data"]["theoretical_win"])


async def test_commission_is_an_unrounded_share_of_the_theoretical_win(api, house, clock, player, friend):
    await set_terms(api, clock, "0.333333333333333333", "theoretical_win")
    await fold(friend, "10")
    await fold(player, "10")
    expected = await theoretical_win(api) * Fraction("0.333333333333333333")
    assert Fraction((await commission(house, player))["accrued"]) == expected
    referral = await player.get("/v1/referral")
    assert (referral["code"], referral["referred"]) == (player.referral_code, 1)
    assert (await friend.get("/v1/referral"))["commissions"] == []


async def test_a_share_of_counted_stops_at_the_theoretical_win(api, house, clock, player, friend):
    await set_terms(api, clock, "0.5")
    await fold(friend, "100")
    assert Fraction((await commission(house, player))["accrued"]) == await theoretical_win(api) < 50


@pytest.mark.parametrize("basis", CommissionBasis)
def test_a_table_that_favours_players_earns_nothing(basis):
    assert Terms(basis, COIN // 2, 0).commission(counted=COIN, theoretical_win=-COIN // 100) == 0


async def test_a_round_earns_and_is_reversed_under_the_terms_of_its_time(api, house, clock, player, friend):
    await fold(friend, "400")
    await set_terms(api, clock, "0.01")
    earlier = await fold(friend, "100")
    await set_terms(api, clock, "0.002")
    await set_terms(api, clock, "0.002")
    await fold(friend, "100")
    assert (await commission(house, player))["accrued"] == "1.2"
    await reverse(api, earlier)
    assert (await commission(house, player))["accrued"] == "0.2"
    assert [terms["share"] for terms in (await api.get("/v1/referral/terms"))["terms"]] == ["0.002", "0.01"]


async def test_a_claim_takes_whole_units_and_keeps_the_remainder(api, house, clock, player, friend):
    await set_terms(api, clock, "0.00000016")
    for reference, amount, kept in (("a", "0.000001", "0.0000006"), ("b", "0.000002", "0.0000002")):
        await fold(friend, "10")
        await count(house)
        assert (await player.post(CLAIMS, claim(reference)))["amount"] == amount
        assert (await commission(house, player))["balance"] == kept
    assert refusal(await player.send("POST", CLAIMS, claim("c"))) == (409, "insufficient-funds")
    assert (await player.balance())["available"] == "1000.000003"
    assert [each["reference"] for each in (await player.get(CLAIMS))["claims"]] == ["b", "a"]


async def test_claims_that_race_or_repeat_pay_once(api, house, clock, player, friend):
    await set_terms(api, clock, "0.01")
    await fold(friend, "100")
    await count(house)
    replies = await asyncio.gather(*(player.send("POST", CLAIMS, claim(each)) for each in "abcabc"))
    first, second = [reply.json() for reply in replies if reply.status_code == 200]
    await fold(friend, "100")
    await count(house)
    assert first == second == await player.post(CLAIMS, claim(first["reference"]))
    assert refusal(await player.send("POST", CLAIMS, claim(first["reference"], "ETH"))) == (409, "conflict")
    assert (await player.balance())["available"] == "1001"


async def test_a_reversal_after_a_claim_is_a_debt_against_later_commission(api, house, clock, player, friend):
    await set_terms(api, clock, "0.01")
    played = await fold(friend, "100")
    await count(house)
    await player.post(CLAIMS, claim("a"))
    await reverse(api, played)
    owed = await commission(house, player)
    assert (owed["balance"], owed["claimable"]) == ("-1", "0")
    assert (await api.get("/v1/referral/commissions", player=player.id))["commissions"] == [owed]
    assert refusal(await player.send("POST", CLAIMS, claim("b"))) == (409, "insufficient-funds")
    await fold(friend, "150")
    await count(house)
    assert (await player.post(CLAIMS, claim("b")))["amount"] == "0.5"


async def test_a_claim_waits_while_the_house_is_frozen(api, house, clock, player, friend):
    await set_terms(api, clock, "0.01")
    await fold(friend, "100")
    await count(house)
    await set_frozen(house, True)
    assert refusal(await player.send("POST", CLAIMS, claim("a")))[1] == "house-frozen"
    await set_frozen(house, False)
    assert (await player.post(CLAIMS, claim("a")))["amount"] == "1"


async def test_a_percentage_is_not_taken_for_a_share(api):
    reply = await api.send("POST", "/v1/referral/terms", {"share": "25"})
    assert refusal(reply) == (422, "invalid-request")
    assert "0.25" in reply.json()["detail"]


@pytest.mark.damages_the_store
async def test_the_audit_finds_a_claim_that_was_forgotten(api, house, clock, player, friend):
    await set_terms(api, clock, "0.01")
    await fold(friend, "100")
    await count(house)
    await player.post(CLAIMS, claim("a"))
    async with house.transaction() as transaction:
        transaction.write("UPDATE commissions SET claimed = '0'")
    assert await audit_findings(house) == [f"The USDT claims of {player.id} differ from their total by 1."]
