"""Background work. A step must be safe to run twice, and on two nodes at once."""

import asyncio
from collections.abc import Awaitable, Callable

from cutcard.base.errors import UnavailableError
from cutcard.base.logs import log


async def repeat(name: str, step: Callable[[], Awaitable[object]], pause_s: float) -> None:
    """Runs `step` until cancelled. A true result means that more work waits, and skips the pause."""
    while True:
        more: object = False
        try:
            more = await step()
        except UnavailableError:
            log.warning("job.waiting_for_store", job=name)
        except Exception:
            log.exception("job.failed", job=name)
        await asyncio.sleep(0 if more else pause_s)
