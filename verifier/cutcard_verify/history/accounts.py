"""What the house's account statements promise, and which keys each player has been seen with."""

from collections import defaultdict
from collections.abc import Iterator

from cutcard_verify.history.summary import Seat
from cutcard_verify.protocol.encoding import Json


class Accounts:
    def __init__(self) -> None:
        # By house, epoch and player: the `decks` of each account statement.
        self._decks: defaultdict[tuple[str, str, str], list[dict[str, int]]] = defaultdict(list)
        # By house, player and the kind of key. A player's keys outlive a restore.
        self._keys: defaultdict[tuple[str, str, str], set[str]] = defaultdict(set)

    def add(self, statement: Json) -> None:
        house, player = statement["house"], statement["player"]
        self._decks[house, statement["epoch"], player].append(statement["decks"])
        self._keys[house, player, "play"].add(statement["play_key"])
        self._keys[house, player, "withdrawal"].add(statement["withdrawal_key"])

    def add_play_key(self, seat: Seat, key: str) -> None:
        house, _, player, _ = seat
        self._keys[house, player, "play"].add(key)

    def withdrawal_keys(self, house: str, player: str) -> set[str]:
        return self._keys.get((house, player, "withdrawal"), set())

    def epochs(self) -> set[tuple[str, str]]:
        return {(house, epoch) for house, epoch, _ in self._decks}

    def first_signed_deck(self, seat: Seat) -> int | None:
        """The number from which the seat takes only signed bets; None where no account statement says."""
        house, epoch, player, table = seat
        promises = self._decks.get((house, epoch, player), ())
        return min((decks.get(table, 1) for decks in promises), default=None)

    def changed_keys(self) -> Iterator[tuple[str, str, str, list[str]]]:
        """The house, the player, the kind of key and the keys, wherever there is more than one."""
        return ((*owner, sorted(keys)) for owner, keys in sorted(self._keys.items()) if len(keys) > 1)
