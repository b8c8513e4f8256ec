from contextlib import AsyncExitStack

import pytest

from cutcard.events.webhooks.courier import Courier
from cutcard.events.webhooks.leases import hold_leases
from cutcard.events.webhooks.sender import open_sender
from cutcard.events.webhooks.settings import HookSettings
from tests.hooks.helpers import Receiver


@pytest.fixture
async def receiver(monkeypatch):
    monkeypatch.setenv("CUTCARD_WEBHOOK_PRIVATE_NETWORKS", "127.0.0.1")
    async with Receiver() as started:
        yield started


@pytest.fixture
async def webhook(api, receiver):
    created = await api.post("/v1/webhooks", {"url": receiver.url})
    return created | {"path": f"/v1/webhooks/{created['id']}"}


@pytest.fixture
async def deliver(house):
    """`await deliver()` does what a worker would, until nothing more is due."""
    async with AsyncExitStack() as stack:

        async def deliver_all(holder="worker", **settings):
            sender = await stack.enter_async_context(open_sender(HookSettings(**settings)))
            for webhook_id in await hold_leases(house, holder):
                while await Courier(house, sender, webhook_id, holder).deliver():
                    pass

        yield deliver_all
