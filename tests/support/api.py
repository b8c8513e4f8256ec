"""Calls the API over real HTTP, and holds every reply to what the route documents."""

import json
import secrets
from functools import cache

import httpx

from cutcard.http.app import create_app
from cutcard.http.routing import GuardedRoute
from cutcard_verify.protocol.encoding import hash_text
from tests.support.event_schemas import validator
from tests.support.processes import OPERATOR_KEY


def refusal(reply):
    """The status and the code of a reply that must be problem+json."""
    assert reply.headers["content-type"] == "application/problem+json", reply.text
    assert reply.json()["status"] == reply.status_code
    return reply.status_code, reply.json()["code"]


def ok(reply):
    assert reply.status_code == 200, reply.text
    return reply.json()


@cache
def _routes():
    return [route for route in create_app().routes if isinstance(route, GuardedRoute)]


def _require_documented(method, reply):
    path = reply.request.url.path
    route = next(
        (route for route in _routes() if method in route.methods and route.path_regex.match(path)), None
    )
    if route is None or reply.status_code == 500:
        return
    if reply.status_code == 202:
        validator(route.responses[202]["model"]).validate_python(reply.json(), extra="forbid")
    elif reply.status_code != 200:
        documented = route.openapi_extra["responses"].get(str(reply.status_code), {}).get("description", "")
        assert f"`{reply.json()['code']}`" in documented, f"{route.name} does not document {reply.text}"
    elif 200 in route.responses and reply.headers["content-type"] == "application/json":
        validator(route.responses[200]["model"]).validate_python(reply.json(), extra="forbid")


class Caller:
    """`send` gives the reply; `get` and `post` insist on a 200, and give its JSON."""

    def __init__(self, http, key):
        self.http = http
        self.key = key

    async def send(self, method, path, body=None, content=None, **query):
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        content = content if body is None else json.dumps(body)
        query = {name: value for name, value in query.items() if value is not None}
        reply = await self.http.request(method, path, content=content, params=query or None, headers=headers)
        _require_documented(method, reply)
        return reply

    async def get(self, path, **query):
        return ok(await self.send("GET", path, **query))

    async def post(self, path, body=None):
        return ok(await self.send("POST", path, body))


class Player(Caller):
    def __init__(self, http, created):
        super().__init__(http, created["api_key"])
        self.id = created["id"]
        self.referral_code = created["referral_code"]

    async def balance(self, currency="USDT"):
        return (await self.get("/v1/balances"))["balances"][currency]

    async def seat(self, table="three-card"):
        return await self.post(f"/v1/tables/{table}/seat")

    async def deck_hash(self, table="three-card"):
        return (await self.seat(table))["commitment"]["statement"]["deck_hash"]

    async def shuffle(self, table="three-card"):
        return await self.post(f"/v1/tables/{table}/shuffle", {"deck_hash": await self.deck_hash(table)})

    async def try_bet(self, bets, table="three-card", currency="USDT", **members):
        """Bets on the current deck. With no `client_seed` or `client_seed_hash` the deck is not cut."""
        body = {"currency": currency, "bets": bets, **members}
        body["deck_hash"] = members.get("deck_hash") or await self.deck_hash(table)
        return await self.send("POST", f"/v1/tables/{table}/bets", body)

    async def bet(self, bets, table="three-card", currency="USDT", **members):
        return ok(await self.try_bet(bets, table, currency, **members))

    async def try_act(self, current, action, **members):
        return await self.send("POST", f"/v1/rounds/{current['id']}/actions", {"action": action, **members})

    async def act(self, current, action, **members):
        return ok(await self.try_act(current, action, **members))

    async def play(self, bets, table="three-card", currency="USDT", bold=True):
        """One whole sealed round. A bold player plays or raises."""
        seed = secrets.token_hex(16)
        current = await self.bet(bets, table, currency, client_seed_hash=hash_text(seed))
        current = await self.act(current, "deal", client_seed=seed)
        return (
            await self.act(current, current["actions"][0 if bold else 1]) if current["actions"] else current
        )

    async def export(self, **query):
        reply = await self.send("GET", "/v1/proofs", **query)
        assert reply.status_code == 200, reply.text
        return reply.text


class Api(Caller):
    """The operator of the service at `url`."""

    def __init__(self, url, key=OPERATOR_KEY):
        super().__init__(httpx.AsyncClient(base_url=url, timeout=60, verify=False), key)
        self.url = url

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self.http.aclose()

    def with_key(self, key):
        return Caller(self.http, key)

    async def staff(self, *scopes, name=None):
        """A new operator key, whose `id` is the key's."""
        made = await self.post("/v1/operator/keys", {"scopes": scopes, "name": name})
        caller = self.with_key(made["api_key"])
        caller.id = made["id"]
        return caller

    async def new_player(self, funds=None, **members):
        """With 1000 USDT, unless `funds` maps currencies to other amounts."""
        player = Player(self.http, await self.post("/v1/players", members))
        for currency, amount in ({"USDT": "1000"} if funds is None else funds).items():
            await self.deposit(player, amount, currency)
        return player

    async def deposit(self, player, amount, currency="USDT", reference=None):
        body = {"currency": currency, "amount": amount, "reference": reference or secrets.token_hex(8)}
        return await self.post(f"/v1/players/{player.id}/deposits", body)

    async def events(self, *types):
        found, cursor = [], None
        while (page := await self.get("/v1/events", after=cursor, limit=1000))["events"]:
            found += page["events"]
            cursor = page["next"]
        return [event for event in found if not types or event["type"] in types]

    async def first_public_key(self):
        return (await self.get("/v1/keys"))["keys"][0]["pem"]
