"""Chooses winners: each share still in the drum is exactly as likely as any other, and nobody wins twice.

Only the seed, the beacon and the tickets go in. A digest of the list would bring in its `time`, which the
house could try values of until it liked the winners.
"""

from collections.abc import Iterable, Iterator
from hashlib import sha256, sha512
from itertools import count

from cutcard_verify.draws.tickets import Entries, parse_tickets

_HASH_VALUES = 2**512


def number_below(limit: int, label: str) -> int:
    """Hashes past the last whole multiple of `limit` would favour low numbers, and are passed over."""
    hashes = (int.from_bytes(sha512(f"{label}:{attempt}".encode()).digest()) for attempt in count())
    return next(value for value in hashes if value < _HASH_VALUES - _HASH_VALUES % limit) % limit


class Drum:
    """Needs one page of the list at a time: `for page in drum.spins(prizes): drum.take(entries of page)`."""

    def __init__(self, seed: str, beacon_signature: str | None, page_shares: Iterable[int]) -> None:
        randomness = sha256(bytes.fromhex(beacon_signature)).hexdigest() if beacon_signature else ""
        self.winners: list[str] = []
        self._source = f"{seed}:{randomness}"
        self._page_shares = list(page_shares)
        self._page = self._offset = 0

    def spins(self, prizes: int) -> Iterator[int]:
        """The index of the page that holds each place's winner, until prizes or entrants run out."""
        for place in range(1, prizes + 1):
            if not (left := sum(self._page_shares)):
                return
            self._page, self._offset = _locate(
                number_below(left, f"{self._source}:{place}"), self._page_shares
            )
            yield self._page

    def take(self, entries: Entries) -> None:
        shares = [0 if name in self.winners else parse_tickets(tickets) for name, tickets in entries]
        index, _ = _locate(self._offset, shares)
        self.winners.append(entries[index][0])
        self._page_shares[self._page] -= shares[index]


def _locate(number: int, lengths: Iterable[int]) -> tuple[int, int]:
    """Which of the stretches, laid end to end from 0, holds the number, and how far in."""
    for index, length in enumerate(lengths):
        if number < length:
            return index, number
        number -= length
    raise ValueError("a page holds fewer tickets than its total")
