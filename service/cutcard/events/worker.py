"""The background work of webhooks and of the Redis Stream."""

import asyncio
from contextlib import suppress

from redis import RedisError
from redis.asyncio import Redis

from cutcard.base.errors import SetupError, UnavailableError
from cutcard.base.identifiers import new_id
from cutcard.base.jobs import repeat
from cutcard.base.logs import log
from cutcard.base.settings import read_settings
from cutcard.base.tasks import running
from cutcard.events.redis_stream import StreamMirror
from cutcard.events.webhooks.courier import Courier
from cutcard.events.webhooks.leases import hold_leases, release_leases
from cutcard.events.webhooks.sender import open_sender
from cutcard.events.webhooks.settings import HookSettings
from cutcard.house.house import House

# Events gather for this long, so that the store's work is shared among many.
_GATHER_S = 0.2
_LEASE_PAUSE_S = 1.0
_RELEASE_S = 2.0
_REDIS_TIMEOUT_S = 5.0
_AFTER_REDIS_FAULT_S = 2.0


async def run(house: House) -> None:
    settings = read_settings(HookSettings)
    mirroring = []
    if house.settings.redis_url and settings.event_stream:
        url = house.settings.redis_url.get_secret_value()
        mirroring.append(repeat("stream", lambda: _mirror_feed(house, url, settings), _AFTER_REDIS_FAULT_S))
    # Not a task group, which cancels only once: the Redis client can swallow that.
    async with running(*mirroring):
        await _send_webhooks(house, settings)


async def _send_webhooks(house: House, settings: HookSettings) -> None:
    """Keeps one task for each webhook whose lease this worker holds."""
    holder = new_id("wrk")
    couriers: dict[str, asyncio.Task[None]] = {}

    async def follow_leases(tasks: asyncio.TaskGroup) -> None:
        held = await hold_leases(house, holder)
        for webhook_id in couriers.keys() - held:
            couriers.pop(webhook_id).cancel()
        for webhook_id in held - couriers.keys():
            couriers[webhook_id] = tasks.create_task(_send_to(house, settings, webhook_id, holder))

    try:
        async with asyncio.TaskGroup() as tasks:
            await repeat("webhook-leases", lambda: follow_leases(tasks), _LEASE_PAUSE_S)
    finally:
        with suppress(UnavailableError, TimeoutError):
            await asyncio.wait_for(release_leases(house, holder), _RELEASE_S)


async def _send_to(house: House, settings: HookSettings, webhook_id: str, holder: str) -> None:
    async with open_sender(settings) as sender:
        await repeat("webhook", Courier(house, sender, webhook_id, holder).deliver, _GATHER_S)


async def _mirror_feed(house: House, url: str, settings: HookSettings) -> None:
    """A fault is logged once, however long it lasts."""
    fault = None
    while True:
        try:
            async with Redis.from_url(
                url, socket_timeout=_REDIS_TIMEOUT_S, socket_connect_timeout=_REDIS_TIMEOUT_S
            ) as redis:
                mirror = StreamMirror(house, redis, settings.event_stream_length)
                while True:
                    has_more, fault = await mirror.publish(), None
                    await asyncio.sleep(0 if has_more else _GATHER_S)
        except (RedisError, OSError) as error:
            if type(error) is not fault:
                log.warning("stream.waiting_for_redis", reason=type(error).__name__)
            fault = type(error)
            await asyncio.sleep(_AFTER_REDIS_FAULT_S)
        except SetupError as error:
            log.error("stream.diverged", reason=str(error))
            return
