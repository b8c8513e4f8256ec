"""What the tests of limits have in common."""

from tests.support.api import ok

LOSING = "2h 5d 9c As Kd 3c"
WINNING = "Ah Kd 4c Qs 8d 3c"


async def try_limit(caller, kind, amount, period="day", path="/v1/limits"):
    """An amount of None removes the limit."""
    body = {"kind": kind, "period": period, "currency": "USDT"}
    if amount is None:
        return await caller.send("POST", f"{path}/remove", body)
    return await caller.send("POST", path, body | {"amount": amount})


async def limit(caller, kind, amount, period="day", path="/v1/limits"):
    return ok(await try_limit(caller, kind, amount, period, path))["limits"]


async def usage(player):
    return {
        (each["kind"], each["period"]): each["used"] for each in (await player.get("/v1/limits"))["limits"]
    }


async def fold(player, ante):
    return await player.act(await player.bet({"ante": ante}), "fold")
