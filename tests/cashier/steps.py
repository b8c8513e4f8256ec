"""What the tests of money going out have in common."""

import secrets

from tests.support.api import ok

ADDRESS = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed"
BODIES = {
    "approve": None,
    "cancel": None,
    "reject": {"reason": "Checks failed."},
    "claim": {"payer": "one"},
    "sent": {"payer": "one", "transaction_id": "0xfeed"},
    "failed": {"payer": "one", "reason": "No gas."},
}


async def try_withdraw(player, amount, **members):
    body = {"currency": "USDT", "amount": amount, "address": ADDRESS, "reference": secrets.token_hex(8)}
    return await player.send("POST", "/v1/withdrawals", body | members)


async def withdraw(player, amount, **members):
    return ok(await try_withdraw(player, amount, **members))


async def try_step(caller, withdrawal, step, **members):
    body = (BODIES[step] or {}) | members
    return await caller.send("POST", f"/v1/withdrawals/{withdrawal['id']}/{step}", body)


async def take_steps(caller, withdrawal, *steps):
    for step in steps:
        withdrawal = ok(await try_step(caller, withdrawal, step))
    return withdrawal


async def try_terms(api, **members):
    return await api.send("POST", "/v1/cashier/terms", {"currency": "USDT", "network": "ethereum"} | members)


async def set_terms(api, **members):
    return ok(await try_terms(api, **members))


async def freeze(house):
    async with house.transaction(exclusive=True) as transaction:
        transaction.write("UPDATE house SET frozen = 1")
