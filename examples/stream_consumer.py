"""Keeps totals as the one member of a consumer group. It needs `redis`.

    CUTCARD_REDIS_URL=… CUTCARD_OPERATOR_KEY=… \\
        python stream_consumer.py totals.sqlite3 http://127.0.0.1:8000 cutcard:HOUSE_ID:events

An entry's id is a feed cursor, and positions have no gaps. So where an entry does not follow the last one
counted, because of the stream's cap, a loss or a crash, what lies between is read from the feed.
"""

import json
import os
import sys
import time
from http.client import HTTPException
from typing import Any

from feed_consumer import read_page
from redis import Redis, RedisError, ResponseError
from totals import Totals

GROUP = "totals"


def position_of(cursor: str) -> int:
    return int(cursor.partition("-")[2] or 0)


def catch_up(totals: Totals, url: str, key: str, entry_id: str) -> None:
    """Reads the feed up to this entry. The feed also knows where to go on from after a restore."""
    epoch = entry_id.partition("-")[0]
    while (
        not totals.cursor().startswith(f"{epoch}-")
        or position_of(totals.cursor()) < position_of(entry_id) - 1
    ):
        if not read_page(totals, url, key):
            return


def join_group(redis: Redis, stream: str) -> None:
    try:
        redis.xgroup_create(stream, GROUP, id="0", mkstream=True)
    except ResponseError as error:
        if "BUSYGROUP" not in str(error):
            raise


def consume(totals: Totals, redis: Redis, stream: str, url: str, key: str) -> None:
    join_group(redis, stream)
    start = "0"  # First what was handed out before a crash and never acknowledged.
    while True:
        reply: Any = redis.xreadgroup(GROUP, "only", {stream: start}, count=500, block=2000)
        entries = reply[0][1] if reply else []
        for entry_id, fields in entries:
            catch_up(totals, url, key, entry_id)
            # An entry that was trimmed while it was pending has no fields.
            if fields and position_of(entry_id) == position_of(totals.cursor()) + 1:
                totals.apply([json.loads(fields["event"])], entry_id)
            redis.xack(stream, GROUP, entry_id)
        start = start if entries else ">"


def main(path: str, url: str, stream: str) -> None:
    totals, redis = Totals(path), Redis.from_url(os.environ["CUTCARD_REDIS_URL"], decode_responses=True)
    while True:
        try:
            consume(totals, redis, stream, url.rstrip("/"), os.environ["CUTCARD_OPERATOR_KEY"])
        except (RedisError, OSError, HTTPException) as error:
            print(f"Trying again: {error}", file=sys.stderr)
            time.sleep(1)


if __name__ == "__main__":
    if len(sys.argv) != 4 or not {"CUTCARD_REDIS_URL", "CUTCARD_OPERATOR_KEY"} <= set(os.environ):
        sys.exit(__doc__)
    main(*sys.argv[1:])
