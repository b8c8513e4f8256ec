"""A real receiver on loopback, and quick ways to make and await events."""

import asyncio
import inspect

from aiohttp import web
from standardwebhooks.webhooks import Webhook

from cutcard.events.record import record_event


class Receiver:
    """`answer` is a status, or a coroutine function from the request to the reply."""

    def __init__(self):
        self.answer = 204
        self.requests = []
        self.accepted = []

    async def __aenter__(self):
        server = web.Server(self._handle, handler_cancellation=True, access_log=None)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]
        self.url = f"http://127.0.0.1:{self.port}/hook"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def _handle(self, request):
        received = (await request.read(), dict(request.headers))
        self.requests.append(received)
        answer = self.answer
        reply = web.Response(status=answer) if isinstance(answer, int) else await answer(request)
        if reply.status < 300:
            self.accepted.append(received)
        return reply

    def events(self, secret):
        """Those that it accepted, each checked by the specification's own library."""
        return [Webhook(secret).verify(*received) for received in self.accepted]

    def ids(self):
        return [headers["webhook-id"] for _, headers in self.accepted]


async def hang(_):
    await asyncio.sleep(120)


async def emit(house, count=1, event_type="table.opened"):
    """Returns the new events' ids."""
    async with house.transaction() as transaction:
        for _ in range(count):
            record_event(transaction, event_type, house.clock(), {"table": "three-card"})
    return [event.id for event in transaction.announcements]


async def eventually(condition, seconds=90):
    async with asyncio.timeout(seconds):
        while not (await result if inspect.isawaitable(result := condition()) else result):
            await asyncio.sleep(0.02)


async def restore_to(house, position):
    """Leaves the feed as a restore of a backup made at `position` would."""
    async with house.transaction(exclusive=True) as transaction:
        epoch = await transaction.value("SELECT epoch FROM house")
        transaction.write("DELETE FROM events WHERE position > ?", position)
        transaction.write("UPDATE epochs SET feed_end = ? WHERE epoch = ?", position, epoch)
        last_event = await transaction.value("SELECT MAX(seq) FROM events")
        transaction.insert("epochs", epoch=epoch + 1000, after_event=last_event or 0)
        transaction.write("UPDATE house SET epoch = ?", epoch + 1000)
