"""What the tests of money coming in have in common. They stand where the teller would."""

import hashlib

from eth_utils.address import to_checksum_address

from tests.support.api import ok

STOCK = "/v1/cashier/deposit-addresses"
PAYMENTS = "/v1/cashier/payments"
WALLETS = "/v1/cashier/wallets"
HELD = {"confirmations": 12, "hot": "0", "unswept": "0"}


def address(number):
    return to_checksum_address(hashlib.sha256(b"address %d" % number).digest()[:20])


def transaction_id(number):
    return "0x" + hashlib.sha256(b"transaction %d" % number).hexdigest()


async def try_stock(api, *numbers, player=None, **members):
    offered = [{"address": address(number), "player": player} for number in numbers]
    return await api.send("POST", STOCK, {"network": "ethereum", "addresses": offered, **members})


async def stock(api, *numbers, **members):
    return ok(await try_stock(api, *numbers, **members))


async def try_ask(player, currency="USDT", network="ethereum"):
    return await player.send("POST", "/v1/deposit-addresses", {"currency": currency, "network": network})


async def ask(player, currency="USDT"):
    return ok(await try_ask(player, currency))


async def depositor(api, number=0):
    """Has no money, and owns the address of this number."""
    player = await api.new_player({})
    await stock(api, number, player=player.id)
    return player


async def try_report(api, status, amount="100", number=0, to=0, **members):
    body = {
        "network": "ethereum",
        "key": f"{transaction_id(number)}:0",
        "currency": "USDT",
        "address": address(to),
        "amount": amount,
        "transaction_id": transaction_id(number),
        "confirmations": {"confirmed": 12, "gone": 0}.get(status, 1),
        "status": status,
    }
    return await api.send("POST", PAYMENTS, body | members)


async def report(api, status, amount="100", **members):
    return ok(await try_report(api, status, amount, **members))


async def try_report_wallets(api, **members):
    body = {"network": "ethereum", "ready": True, "height": 7, "currencies": {"USDT": HELD}, "alerts": []}
    return await api.send("POST", WALLETS, body | members)


async def report_wallets(api, **members):
    return ok(await try_report_wallets(api, **members))


async def set_terms(api, **terms):
    await api.post("/v1/cashier/terms", {"currency": "USDT", "network": "ethereum", **terms})


async def spend(api, player, amount):
    body = {"direction": "debit", "currency": "USDT", "amount": amount, "reason": "Spent."}
    await api.post(f"/v1/players/{player.id}/adjustments", body | {"reference": f"{player.id} {amount}"})


async def money(player):
    """What they can bet, and what they owe."""
    balances = await player.get("/v1/balances")
    return balances["balances"]["USDT"]["available"], balances["debts"].get("USDT", "0")


def refused_for(reply):
    return reply.status_code, reply.json().get("member")
