"""Each signing key was vouched for by the one before it, unless that leaked, and the newest is active."""

from collections.abc import AsyncIterator

from cutcard.audit.matching import Audit
from cutcard.house.key_changes import KeyKind, key_changes


async def check(audit: Audit) -> AsyncIterator[str]:
    changes = await key_changes(audit.snapshot)
    for change in changes:
        audit.counts["key changes"] += 1
        if change.kind is KeyKind.SIGNING and not change.leaked:
            statement = (change.rotation or {}).get("statement", {})
            if (statement.get("key"), statement.get("new_key")) != (change.previous, change.pem):
                yield f"The signing key {change.successor} is not vouched for by the key before it."
    rows = await audit.snapshot.rows("SELECT fingerprint FROM signing_keys ORDER BY seq")
    published = [row["fingerprint"] for row in rows]
    if published[1:] != [change.successor for change in changes if change.kind is KeyKind.SIGNING]:
        yield "The published signing keys are not those that the house rotated to."
    newest = {KeyKind.SIGNING: published[-1]} | {change.kind: change.successor for change in changes}
    for kind, key in newest.items():
        if await audit.snapshot.value(f"SELECT {kind.value}_key FROM house") != key:
            yield f"The active {kind.value} key is not the newest, which is {key}."
