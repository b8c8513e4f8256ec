"""What a race, a giveaway and a webhook cost the tables."""

import asyncio
import time
from collections.abc import AsyncIterator
from functools import partial
from pathlib import Path

from bench.targets import Row, compare, cutcard, helper_server
from cutcard.base.clock import DAY_MS
from cutcard_verify.protocol.encoding import format_time
from tests.support.api import Api


async def with_promotions(folder: Path, rounds: int) -> AsyncIterator[Row]:
    with helper_server("bench.receiver") as (port, _):
        async with (
            cutcard(folder / "off") as (off, _),
            cutcard(folder / "on", webhook_private_networks="127.0.0.1") as (on, api),
        ):
            prizes = {
                "name": "Bench",
                "currency": "USDT",
                "prizes": ["100", "50", "25"],
                "reference": "bench",
            }
            await api.post("/v1/rates", {"rates": {"USDT": "1"}})
            await api.post("/v1/races", prizes | {"end": format_time(time.time_ns() // 10**6 + DAY_MS)})
            await api.post("/v1/giveaways", prizes)
            webhook = await api.post("/v1/webhooks", {"url": f"http://127.0.0.1:{port}/"})
            on.drain = partial(_until_backlogs_are_empty, api, webhook["id"])
            plain, busy = await compare([off, on], rounds)
            delivered = (await api.get(f"/v1/webhooks/{webhook['id']}"))["successes"]
    detail = f"{busy.rate:.0f} over {plain.rate:.0f} rounds/s; {delivered} deliveries, of every type of event"
    yield "Rate with a race, a giveaway and a webhook, over off", f"{busy.rate / plain.rate:.2f}", detail


async def _until_backlogs_are_empty(api: Api, webhook_id: str) -> None:
    while (await api.get(f"/v1/webhooks/{webhook_id}"))["backlog"]:
        await asyncio.sleep(0.05)
    while (await api.get("/v1/promotions/status"))["events_behind"]:
        await asyncio.sleep(0.05)
