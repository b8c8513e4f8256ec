"""A commission rate for one referrer."""

from tests.promotions.support import count, fold, reverse
from tests.support.api import refusal

REFERRERS = "/v1/referral/referrers"


def path_of(player):
    return f"/v1/players/{player.id}/referral-terms"


async def set_terms(api, clock, path, share=None):
    """Also moves the clock to the first moment at which they hold."""
    terms = await api.post(path, share and {"basis": "counted", "share": share})
    clock.advance(1)
    return terms


async def accrued(house, api):
    await count(house)
    return {
        each["player"]: each["accrued"] for each in (await api.get("/v1/referral/commissions"))["commissions"]
    }


async def test_a_round_earns_under_the_terms_of_its_moment(house, api, clock):
    partner, other = await api.new_player(), await api.new_player()
    friend, stranger = [await api.new_player(referrer=each.referral_code) for each in (partner, other)]
    await set_terms(api, clock, "/v1/referral/terms", "0.01")
    await fold(friend, "100")
    await set_terms(api, clock, path_of(partner), "0.015")
    at_own_rate = await fold(friend, "100")
    await fold(stranger, "100")
    assert [(await each.get("/v1/referral"))["terms"]["share"] for each in (partner, other)] == [
        "0.015",
        "0.01",
    ]
    assert [each["share"] for each in (await api.get("/v1/referral/terms"))["terms"]] == ["0.01"]
    await set_terms(api, clock, path_of(partner), "0")
    await fold(friend, "100")
    await set_terms(api, clock, f"{path_of(partner)}/clear")
    await fold(friend, "100")
    assert await accrued(house, api) == {partner.id: "3.5", other.id: "1"}
    await reverse(api, at_own_rate)
    assert await accrued(house, api) == {partner.id: "2", other.id: "1"}


async def test_own_terms_need_none_of_the_house_and_stop_at_the_theoretical_win(house, api, player, clock):
    await set_terms(api, clock, path_of(player), "1")
    await fold(await api.new_player(referrer=player.referral_code), "100")
    (settled,) = await api.events("round.settled")
    assert await accrued(house, api) == {player.id: settled["data"]["theoretical_win"]}


async def test_the_list_has_the_terms_that_hold_and_a_repeat_changes_nothing(api, player, clock):
    other = await api.new_player()
    assert (await api.post(f"{path_of(player)}/clear"))["share"] is None
    await set_terms(api, clock, path_of(player), "0.01")
    own, others = [await set_terms(api, clock, path_of(each), "0.015") for each in (player, other)]
    assert await set_terms(api, clock, path_of(player), "0.0150") == own
    assert (await api.get(REFERRERS))["referrers"] == [others, own]
    assert (await api.get(REFERRERS, player=player.id))["referrers"] == [own]
    for _ in range(2):
        await set_terms(api, clock, f"{path_of(other)}/clear")
    assert (await api.get(REFERRERS))["referrers"] == [own]
    assert len(await api.events("referrer_terms.set")) == 4


async def test_refusals(api, player):
    for body in ({}, {"share": "25"}, {"share": 0.25}, {"share": "0.1", "basis": "staked"}):
        assert refusal(await api.send("POST", path_of(player), body)) == (422, "invalid-request")
    unknown = await api.send("POST", "/v1/players/ply_none/referral-terms", {"share": "0.1"})
    assert refusal(unknown) == (404, "not-found")
    assert refusal(await player.send("POST", path_of(player), {"share": "1"})) == (403, "forbidden")
