"""Keeps totals by long polling the feed. It needs only the standard library.

CUTCARD_OPERATOR_KEY=… python feed_consumer.py totals.sqlite3 http://127.0.0.1:8000
"""

import json
import os
import sys
import time
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from totals import SIGNS, Totals


def read_page(totals: Totals, url: str, key: str) -> None:
    query = urlencode({"after": totals.cursor(), "type": ",".join(SIGNS), "limit": 1000, "wait": 25})
    request = Request(f"{url}/v1/events?{query}", headers={"Authorization": f"Bearer {key}"})
    with urlopen(request, timeout=60) as reply:
        page = json.load(reply)
    totals.apply(page["events"], page["next"])


def follow(totals: Totals, url: str, key: str) -> None:
    while True:
        try:
            read_page(totals, url, key)
        except (OSError, HTTPException) as error:
            if isinstance(error, HTTPError) and error.code < 500 and error.code != 429:
                sys.exit(f"Refused: {error.read().decode()}")
            print(f"Trying again: {error}", file=sys.stderr)
            time.sleep(1)


if __name__ == "__main__":
    if len(sys.argv) != 3 or "CUTCARD_OPERATOR_KEY" not in os.environ:
        sys.exit(__doc__)
    follow(Totals(sys.argv[1]), sys.argv[2].rstrip("/"), os.environ["CUTCARD_OPERATOR_KEY"])
