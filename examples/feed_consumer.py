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


def read_page(totals: Totals, url: str, key: str, **options: str | int) -> bool:
    """False where the page was empty. A refusal that no wait would mend ends the program."""
    query = urlencode({"after": totals.cursor(), "limit": 1000, **options})
    request = Request(f"{url}/v1/events?{query}", headers={"Authorization": f"Bearer {key}"})
    try:
        with urlopen(request, timeout=60) as reply:
            page = json.load(reply)
    except HTTPError as error:
        if error.code < 500 and error.code != 429:
            sys.exit(f"Refused: {error.read().decode()}")
        raise
    totals.apply(page["events"], page["next"])
    return bool(page["events"])


def follow(totals: Totals, url: str, key: str) -> None:
    while True:
        try:
            read_page(totals, url, key, type=",".join(SIGNS), wait=25)
        except (OSError, HTTPException) as error:
            print(f"Trying again: {error}", file=sys.stderr)
            time.sleep(1)


if __name__ == "__main__":
    if len(sys.argv) != 3 or "CUTCARD_OPERATOR_KEY" not in os.environ:
        sys.exit(__doc__)
    follow(Totals(sys.argv[1]), sys.argv[2].rstrip("/"), os.environ["CUTCARD_OPERATOR_KEY"])
