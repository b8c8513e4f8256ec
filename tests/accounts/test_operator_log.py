"""Every route by which an operator changes something logs the act under the key's name."""

from cutcard.base.clock import HOUR_MS
from cutcard.http.access import Open, scopes_of
from cutcard.http.app import create_app
from cutcard.http.routing import GuardedRoute
from cutcard.players.api_keys.keys import OperatorScope
from cutcard_verify.protocol.encoding import format_time
from tests.cashier.steps import ADDRESS, BODIES, withdraw
from tests.recovery.steps import ALL_DUTIES

# The first changes nothing. The teller sends the second each minute, which would bury the log.
UNLOGGED = {"preview_rates", "report_wallets"}
WHY = {"reason": "A check."}
MONEY = {"currency": "USDT", "amount": "5"}
OWN_ADDRESS = "0xfB6916095ca1df60bB79Ce92cE3Ea74c37c5d359"


def operators_writes():
    return [
        route
        for route in create_app().routes
        if isinstance(route, GuardedRoute)
        and route.methods.isdisjoint({"GET", "HEAD"})
        and (route.access is Open.SIGN_UP or set(scopes_of(route.access)) & set(OperatorScope))
    ]


class Clerk:
    """Sends a request with a named key, and insists that the log gains exactly that act."""

    def __init__(self, caller):
        self.caller = caller
        self.untried = {route.name: route for route in operators_writes()}
        self._routes = list(self.untried.values())

    async def __call__(self, path, body=None, method="POST"):
        route = next(each for each in self._routes if method in each.methods and each.path_regex.match(path))
        (last,) = (await self.caller.get("/v1/operator/log", limit=1))["acts"]
        reply = await self.caller.send(method, path, body)
        assert reply.is_success, reply.text
        act, before = (await self.caller.get("/v1/operator/log", limit=2))["acts"]
        assert (act["action"], act["actor_name"], before) == (route.name, "Ann", last)
        self.untried.pop(route.name, None)
        return reply.json()


async def manage_accounts(act):
    path = f"/v1/players/{(await act('/v1/players'))['id']}"
    for keys in (f"{path}/keys", "/v1/operator/keys"):
        key = await act(keys, {"scopes": ["events" if "operator" in keys else "read"]})
        await act(f"{keys}/{key['id']}/revoke")
    limit = {"kind": "wager", "period": "day", "currency": "USDT"}
    for step, body in {
        "invitations": None,
        "invitations/cancel": None,
        "limits": limit | MONEY,
        "limits/remove": limit,
        "pace": {"seconds": 5},
        "cool-off": {"days": 1},
        "self-exclusion": {"permanent": True},
        "suspend": WHY,
        "reinstate": WHY,
        "close": WHY,
    }.items():
        await act(f"{path}/{step}", body)


async def run_the_floor(act, player):
    await act(f"/v1/rounds/{(await player.bet({'ante': '1'}))['id']}/void", WHY)
    await act(f"/v1/rounds/{(await player.play({'ante': '1'}))['id']}/reverse", WHY)
    await act("/v1/tables/three-card/returns/reset", WHY)
    for path in ("tables/red-dog/close", "tables/red-dog/open", "house/close", "house/open"):
        await act(f"/v1/{path}")
    prepared = await act("/v1/house/keys", {"kind": "deck"})
    await act("/v1/house/keys/rotate", {"kind": "deck", "key": prepared["key"]})


async def run_the_cashier(act, player):
    deposits = f"/v1/players/{player.id}/deposits"
    deposit = await act(deposits, MONEY | {"reference": "d"})
    await act(f"/v1/deposits/{deposit['id']}/reverse", WHY)
    await act(f"/v1/players/{player.id}/adjustments", MONEY | WHY | {"direction": "debit", "reference": "a"})
    for steps in (["approve", "claim", "sent"], ["approve", "claim", "failed"], ["reject"]):
        withdrawal = await withdraw(player, "1")
        for step in steps:
            await act(f"/v1/withdrawals/{withdrawal['id']}/{step}", BODIES[step])
    await act("/v1/cashier/terms", {"currency": "LTC", "fee": "0.1"})
    await act(
        "/v1/cashier/deposit-addresses", {"network": "ethereum", "addresses": [{"address": OWN_ADDRESS}]}
    )
    output = {"network": "ethereum", "address": OWN_ADDRESS, "key": "k", "transaction_id": "0xaa"}
    await act("/v1/cashier/payments", MONEY | output | {"confirmations": 0, "status": "seen"})
    await act("/v1/cashier/second-key", {"currency": "USDT", "above": "1"})
    waiting = await act(deposits, MONEY | {"reference": "large"})
    await act(f"/v1/cashier/second-key/{waiting['id']}/dismiss")


async def run_promotions(act, player, clock):
    await act("/v1/rates", {"rates": {"USDT": "2"}})
    await act("/v1/rates/corrections", {"currency": "USDT", "wrong": "2", "rate": "1"} | WHY)
    await act("/v1/referral/terms", {"share": "0.1"})
    await act(f"/v1/players/{player.id}/referral-terms", {"share": "0.2"})
    await act(f"/v1/players/{player.id}/referral-terms/clear")
    contest = {"name": "June", "currency": "USDT", "prizes": ["5"], "reference": "c"}
    race = await act("/v1/races", contest | {"end": format_time(clock.now + HOUR_MS), "repeat": "daily"})
    await act(f"/v1/races/{race['id']}/visibility", {"public": True})
    await act(f"/v1/races/{race['id']}/stop")
    await act(f"/v1/races/{race['id']}/cancel")
    for step in ("stop", "cancel"):
        giveaway = await act("/v1/giveaways", contest | {"reference": step})
        await act(f"/v1/giveaways/{giveaway['id']}/{step}")
    await act("/v1/giveaways", contest)
    await act(f"/v1/draws/{(await player.get('/v1/draws'))['draws'][0]['id']}/cancel")


async def manage_webhooks(act, api):
    """No worker runs here, so nothing is sent."""
    path = f"/v1/webhooks/{(await act('/v1/webhooks', {'url': api.url}))['id']}"
    await act(f"{path}/replay", {"event": (await api.events())[0]["id"]})
    await act(path, {"types": ["round.settled"]})
    for step in ("disable", "enable", "rotate-secret"):
        await act(f"{path}/{step}")
    await act(path, method="DELETE")


async def reconcile(act, player, unpaid):
    await act("/v1/reconciliation/events", {"events": []})
    paid = MONEY | {"address": ADDRESS, "reference": "paid", "transaction_id": "0xbb"}
    await act(f"/v1/reconciliation/players/{player.id}/paid", paid)
    await act("/v1/reconciliation/unpaid", {"withdrawals": [unpaid["id"]]})
    await act("/v1/reconciliation/unfreeze", ALL_DUTIES)


async def test_every_write_is_logged_once_with_its_keys_name(
    api, player, clock, monkeypatch, backup, restored
):
    monkeypatch.setenv("CUTCARD_WEBHOOK_PRIVATE_NETWORKS", "127.0.0.1")
    act = Clerk(await api.staff(*OperatorScope, name="Ann"))
    await manage_accounts(act)
    await run_the_floor(act, player)
    await run_the_cashier(act, player)
    await run_promotions(act, player, clock)
    await manage_webhooks(act, api)
    unpaid = await withdraw(player, "1")
    after = await restored(await backup())
    act.caller = after.with_key(act.caller.key)
    await reconcile(act, player, unpaid)
    assert act.untried.keys() == UNLOGGED, "send each of an operator's writes above"
