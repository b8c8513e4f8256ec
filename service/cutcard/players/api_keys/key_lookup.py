"""Finds whose key a request carries.

Nothing is cached, so a revoked key stops working on every node at once. Instead, the requests that
arrive while one look-up is under way share the next.
"""

import asyncio
import hmac
from itertools import islice

from cutcard.house.house import House
from cutcard.players.api_keys.keys import ROOT_OPERATOR, Caller, hash_key
from cutcard.store.base import Reader

_MOST_AT_ONCE = 64
_Answer = asyncio.Future[Caller | None]


class KeyLookup:
    def __init__(self) -> None:
        self._waiting: dict[_Answer, bytes] = {}
        self._task: asyncio.Task[None] | None = None

    async def identify(self, house: House, secret: str) -> Caller | None:
        key_hash = hash_key(secret)
        if hmac.compare_digest(key_hash, house.operator_key_hash):
            return ROOT_OPERATOR
        answer: _Answer = asyncio.get_running_loop().create_future()
        self._waiting[answer] = key_hash
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._answer_all(house.store))
        return await answer

    async def _answer_all(self, store: Reader) -> None:
        while self._waiting:
            asked = dict(islice(self._waiting.items(), _MOST_AT_ONCE))
            try:
                callers = await _find_callers(store, list(asked.values()))
            except Exception as error:
                # All who wait hear of it, or each would wait out a time-out of its own.
                for answer in self._take(dict(self._waiting)):
                    answer.set_exception(error)
            else:
                for answer in self._take(asked):
                    answer.set_result(callers.get(asked[answer]))

    def _take(self, asked: dict[_Answer, bytes]) -> list[_Answer]:
        for answer in asked:
            del self._waiting[answer]
        return [answer for answer in asked if not answer.cancelled()]


async def _find_callers(store: Reader, hashes: list[bytes]) -> dict[bytes, Caller]:
    # Padded to a power of two, so that the store prepares few statements.
    size = 1 << (len(hashes) - 1).bit_length()
    rows = await store.rows(
        f"SELECT hash, id, player, scopes FROM api_keys WHERE hash IN ({', '.join('?' * size)}) "
        "AND revoked IS NULL",
        *hashes,
        *[None] * (size - len(hashes)),
    )
    return {row["hash"]: Caller(row["id"], row["player"], frozenset(row["scopes"].split())) for row in rows}
