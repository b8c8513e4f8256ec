"""The house's public keys, and the rotations that lead from each to the next."""

import orjson

from cutcard.store.base import Reader
from cutcard_verify.protocol.encoding import Json


async def published_keys(reader: Reader) -> Json:
    rows = await reader.rows(
        "SELECT fingerprint, pem, rotation, house.signing_key FROM signing_keys, house ORDER BY seq"
    )
    return {
        "keys": [
            {
                "fingerprint": row["fingerprint"],
                "pem": row["pem"],
                "active": row["fingerprint"] == row["signing_key"],
            }
            for row in rows
        ],
        "rotations": [orjson.loads(row["rotation"]) for row in rows if row["rotation"]],
    }
