"""Stands between a page and the real house, to lose or to change what passes."""

import asyncio

# Each step of a round, as the end of its address and a text in its body.
STEPS = {
    "seat": ("/seat", ""),
    "shuffle": ("/shuffle", ""),
    "bet": ("/bets", ""),
    "seed": ("/actions", '"deal"'),
    "decision": ("/actions", '"play"'),
    "raise": ("/actions", '"raise"'),
    "balances": ("/balances", ""),
    "account": ("/signing-keys", ""),
    "ledger": ("/ledger", ""),
    "statement": ("/statement", ""),
    "evidence": ("/evidence", ""),
    "inclusion": ("/inclusion", ""),
}


async def intercept(tab, step, handle):
    """Gives an event that is set once `handle` has dealt with a request of this step."""
    path, text = STEPS[step]
    happened = asyncio.Event()

    async def route_one(route):
        if text not in (route.request.post_data or ""):
            return await route.fallback()
        await handle(route)
        return happened.set()

    await tab.page.route(f"**/v1/**{path}*", route_one)
    return happened


async def cut_off(tab, step, arrives):
    """No reply to this step comes, whether or not the request `arrives`, until `mend`."""

    async def lose(route):
        if arrives:
            await route.fetch()
        await route.abort()

    return await intercept(tab, step, lose)


async def tamper(tab, step, change):
    """`change` edits the house's reply in place."""

    async def edit(route):
        reply = await (await route.fetch()).json()
        change(reply)
        await route.fulfill(json=reply)

    return await intercept(tab, step, edit)


async def refuse(tab, step, code, status=409):
    """As the house itself does."""
    problem = {"status": status, "content_type": "application/problem+json"}
    problem["json"] = {"code": code, "detail": "No."}
    return await intercept(tab, step, lambda route: route.fulfill(**problem))


async def mend(tab):
    await tab.page.unroute_all(behavior="ignoreErrors")


async def reload_cut_off(tab):
    """Reloads, and the page that goes away never gets its answer."""
    address = tab.page.url
    await tab.page.goto("about:blank")
    await mend(tab)
    await tab.page.goto(address)


def bodies_sent(tab, text):
    """A list that grows with the body of each request that has this text."""
    sent = []
    tab.page.on(
        "request", lambda request: text in (request.post_data or "") and sent.append(request.post_data_json)
    )
    return sent


def seeds_sent(tab):
    return bodies_sent(tab, '"client_seed"')
