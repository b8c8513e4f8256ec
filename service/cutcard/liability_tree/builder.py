"""Runs the build in a process of its own, so that its hashing takes no time from the event loop.

That process only reads. It sends each part down a pipe, so it ends when its node does.
"""

import asyncio
import os
import pickle
import signal
import sys
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import cast

from cutcard.base.errors import SetupError, UnavailableError
from cutcard.base.logs import configure_logs
from cutcard.base.settings import Settings
from cutcard.liability_tree.building import Part, build
from cutcard.store.connect import open_store

_LENGTH_BYTES = 4
_NICENESS = 10


async def build_apart(settings: Settings, house: str, day: str) -> AsyncGenerator[Part]:
    process = await asyncio.create_subprocess_exec(
        sys.executable,
        "-P",  # Or a folder named `cutcard` in the working directory would be imported.
        "-m",
        __name__,
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
    )
    orders, output = cast(asyncio.StreamWriter, process.stdin), cast(asyncio.StreamReader, process.stdout)
    try:
        # Not as arguments, which other users can read: the database's URL may hold a password.
        orders.write(pickle.dumps((settings, house, day)))
        orders.close()
        while True:
            length = int.from_bytes(await output.readexactly(_LENGTH_BYTES))
            message = pickle.loads(await output.readexactly(length))
            if isinstance(message, str):
                raise SetupError(message)
            yield message
    except asyncio.IncompleteReadError:
        raise SetupError("The process that builds the tree of liabilities ended early.") from None
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.communicate()


async def _send_parts(settings: Settings, house: str, day: str) -> None:
    try:
        async with open_store(settings, create=False) as store, aclosing(build(store, house, day)) as parts:
            async for part in parts:
                _send(part)
    except (SetupError, UnavailableError) as error:
        _send(str(error))


def _send(message: Part | str) -> None:
    pickled = pickle.dumps(message)
    try:
        sys.stdout.buffer.write(len(pickled).to_bytes(_LENGTH_BYTES) + pickled)
        sys.stdout.buffer.flush()
    except ConnectionError:
        os._exit(1)  # The node has gone, and there is nothing to undo.


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(_NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the node, which then ends this.
    configure_logs()
    asyncio.run(_send_parts(*pickle.load(sys.stdin.buffer)))
