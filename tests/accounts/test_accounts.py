"""Accounts, their keys, and the operator's log."""

from cutcard.players.api_keys import keys as api_keys
from cutcard.players.api_keys.keys import OperatorScope
from cutcard.players.protection.exclusions import is_excluded
from tests.cashier.steps import take_steps, try_step, try_withdraw, withdraw
from tests.support.api import refusal

FORBIDDEN = (403, "forbidden")
RESTRICTED = (403, "account-restricted")


async def new_key(api, caller, path, *scopes):
    made = await caller.post(path, {"scopes": scopes})
    return made["id"], api.with_key(made["api_key"])


async def test_a_bots_key_neither_withdraws_nor_manages_keys_and_can_be_revoked(api, player):
    key_id, bot = await new_key(api, player, "/v1/me/keys", "read", "play")
    me = await bot.get("/v1/me")
    assert (me["id"], me["key"]["scopes"]) == (player.id, ["play", "read"])
    assert refusal(await try_withdraw(bot, "1")) == FORBIDDEN
    assert refusal(await bot.send("POST", "/v1/me/keys", {"scopes": ["read"]})) == FORBIDDEN
    revoke = f"/v1/me/keys/{key_id}/revoke"
    assert refusal(await bot.send("POST", revoke)) == FORBIDDEN
    assert refusal(await (await api.new_player()).send("POST", revoke)) == (404, "not-found")
    assert await player.post(revoke) == await player.post(revoke)
    assert refusal(await bot.send("GET", "/v1/me")) == (401, "unauthorized")
    assert [event["data"] for event in await api.events("api_key.revoked")] == [
        {"key": key_id, "player": player.id}
    ]


async def test_no_key_makes_or_revokes_a_stronger_one(api, player):
    for owner, path, own, other in (
        (player, "/v1/me/keys", "withdraw", "play"),
        (api, "/v1/operator/keys", "admin", "cashier"),
    ):
        _, weak = await new_key(api, owner, path, own)
        strong_id, _ = await new_key(api, owner, path, other)
        assert refusal(await weak.send("POST", path, {"scopes": [own, other]})) == FORBIDDEN
        assert refusal(await weak.send("POST", f"{path}/{strong_id}/revoke")) == FORBIDDEN
        assert (await weak.post(path, {"scopes": [own]}))["scopes"] == [own]


async def test_only_a_key_that_already_controls_money_replaces_a_players_key(api, player):
    path = f"/v1/players/{player.id}/keys"
    for lacking in ("admin", "players", "cashier"):
        _, partial = await new_key(api, api, "/v1/operator/keys", *(set(OperatorScope) - {lacking}))
        assert refusal(await partial.send("POST", path, {})) == FORBIDDEN
    replacement = api.with_key((await api.post(path, {"revoke_others": True}))["api_key"])
    assert refusal(await player.send("GET", "/v1/me")) == (401, "unauthorized")
    assert (await withdraw(replacement, "1"))["player"] == player.id


async def test_an_accounting_key_reads_events_and_nothing_else(api, player):
    _, hook = await new_key(api, api, "/v1/operator/keys", "events")
    assert (await hook.get("/v1/events"))["events"]
    for path in ("/v1/players", "/v1/cashier/withdrawals", "/v1/operator/keys", "/v1/reports/liabilities"):
        assert refusal(await hook.send("GET", path)) == FORBIDDEN


async def test_live_keys_are_bounded(api, player, monkeypatch):
    monkeypatch.setattr(api_keys, "MOST_PLAYER_KEYS", 2)
    key_id, _ = await new_key(api, player, "/v1/me/keys", "read")
    assert refusal(await player.send("POST", "/v1/me/keys", {"scopes": ["read"]})) == (409, "conflict")
    await api.post(f"/v1/players/{player.id}/keys/{key_id}/revoke")
    await new_key(api, player, "/v1/me/keys", "read")
    assert [key["revoked"] is None for key in (await player.get("/v1/me/keys"))["keys"]] == [
        True,
        False,
        True,
    ]


async def test_suspension_pauses_money_and_closing_lets_it_out(house, api, player, clock):
    table = "three-card-classic"  # Here a fold never earns the Ante bonus.
    dealt, pending = await player.bet({"ante": "1"}, table), await withdraw(player, "1")
    approved = await take_steps(api, await withdraw(player, "1"), "approve")
    path, why = f"/v1/players/{player.id}", {"reason": "Checks."}
    await api.post(f"{path}/suspend", why)
    assert refusal(await player.try_bet({"ante": "1"}, "red-dog")) == RESTRICTED
    assert refusal(await try_withdraw(player, "1")) == RESTRICTED
    assert refusal(await try_step(api, pending, "approve")) == RESTRICTED
    assert refusal(await try_step(api, approved, "claim")) == RESTRICTED
    await player.act(dealt, "fold")

    await api.post(f"{path}/reinstate", why)
    dealt = await player.bet({"ante": "1"}, table)
    assert await api.post(f"{path}/close", why) == await api.post(f"{path}/close", why)
    await player.act(dealt, "fold")
    assert refusal(await player.try_bet({"ante": "1"})) == RESTRICTED
    assert refusal(await api.send("POST", f"{path}/reinstate", why)) == (409, "conflict")
    assert await is_excluded(house.store, player.id, clock.now)
    assert (await api.deposit(player, "4"))["withdraw_only"]
    await take_steps(api, await withdraw(player, "1000"), "approve", "claim", "sent")
    assert (await api.get(path))["balances"]["USDT"] == {"available": "0", "held": "2"}
    assert len(await api.events("player.suspended", "player.reinstated", "player.closed")) == 3


async def test_a_player_reads_the_reason_that_is_in_force(api, player):
    other = await api.new_player()
    for step, reason in [
        ("suspend", "First."),
        ("reinstate", None),
        ("suspend", 'A "2nd".'),
        ("close", "End."),
    ]:
        await api.post(f"/v1/players/{player.id}/{step}", {"reason": reason or "Fine."})
        await api.post(f"/v1/players/{other.id}/{step}", {"reason": f'"player":"{player.id}"'})
        assert (await player.get("/v1/me"))["reason"] == reason
        await api.events()  # This gives the events their places in the feed.
        assert (await player.get("/v1/me"))["reason"] == reason


async def test_a_search_takes_wildcards_as_text_and_pages(api):
    players = {name: await api.new_player({}, name=name) for name in ("100%", "a_b", "aXb", "hey!", "c\\d")}

    async def found(text, **query):
        return [each["name"] for each in (await api.get("/v1/players", search=text, **query))["players"]]

    for text, name in (("%", "100%"), ("_", "a_b"), ("AX", "aXb"), ("!", "hey!"), ("\\", "c\\d")):
        assert await found(text) == await found(players[name].id) == [name]
    assert await found(players["a_b"].referral_code.lower()) == ["a_b"]
    assert await found(None, state="closed") == []
    assert await found("b", cursor=(await api.get("/v1/players", search="b", limit=1))["next"]) == ["a_b"]


async def test_the_log_names_who_changed_what_and_holds_no_secret(api, player):
    key_id, staff = await new_key(api, api, "/v1/operator/keys", "players")
    body = {"kind": "wager", "period": "day", "currency": "USDT", "amount": "5"}
    for _ in range(2):
        await staff.post(f"/v1/players/{player.id}/limits", body)
    (act,) = (await api.get("/v1/operator/log", actor=key_id))["acts"]
    assert (act["action"], act["details"]) == ("set_player_limit", {"player_id": player.id, "body": body})
    assert staff.key not in str([await api.get("/v1/operator/log"), await api.events()])
