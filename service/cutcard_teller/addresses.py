"""Keeps the house stocked with deposit addresses, and remembers whose each is."""

from collections.abc import Iterator

from cutcard.client.errors import RefusedError
from cutcard_teller.alerts import Alert
from cutcard_teller.chain import Chain
from cutcard_teller.house import PAGE, House
from cutcard_teller.state import State
from cutcard_verify.protocol.encoding import Json

_PATH = "/v1/cashier/deposit-addresses"
_BATCH = 500
# A restore loses the spares that were stocked since its backup, which leaves gaps among the house's indexes.
_LONGEST_GAP = 1000


class AddressStock:
    def __init__(self, state: State, house: House, chain: Chain, spares: int) -> None:
        self._state, self._house, self._chain, self._spares = state, house, chain, spares
        self._compared_in: str | None = None
        self._foreign: set[str] = set()

    @property
    def is_complete(self) -> bool:
        """Whether we have all of our addresses that the house has. Until then a scan could miss a payment."""
        return self._compared_in == self._house.epoch

    def hear_of_owner(self, address: str, player: str) -> None:
        state = self._state
        row = state.row("SELECT * FROM addresses WHERE network = ? AND address = ?", state.network, address)
        if row is None:
            if address not in self._foreign:
                self._compared_in = None
        elif row["player"] is None:
            self._update(address, "player", player)
        elif row["player"] != player:
            message = f"{address} was given to {row['player']}, and the house now says {player}."
            state.add_incident("owner-changed", message)

    def keep_up(self) -> Iterator[Alert]:
        if not self.is_complete:
            self._compare()
        if self._foreign:
            message = (
                f"The house has deposit addresses that are not this wallet's, such as {min(self._foreign)}. "
                "Check the teller's phrase or public_key."
            )
            yield Alert("foreign-address", message)
            if not self._state.addresses():
                return  # The phrase or the public key is probably the wrong one.
        yield from self._send_due()
        network = self._state.network
        spares = self._house.api.get(_PATH, network=network, limit=1)["spares"].get(network, 0)
        if spares <= self._spares // 2:
            start = len(self._state.addresses())
            self._state.add_addresses(self._chain.addresses(start, self._spares - spares))
            yield from self._send_due()

    def _compare(self) -> None:
        """Takes up what another teller has stocked, or this one before its state was lost."""
        state = self._state
        listed = list(self._house.api.pages(_PATH, "addresses", network=state.network, limit=PAGE))
        unknown = {each["address"] for each in listed} - state.addresses().keys()
        gap: list[str] = []
        while unknown and len(gap) < self._spares + _LONGEST_GAP:
            gap += self._chain.addresses(len(state.addresses()) + len(gap), _BATCH)
            end = max((place for place, address in enumerate(gap, 1) if address in unknown), default=0)
            state.add_addresses(gap[:end], is_due=False)
            unknown, gap = unknown.difference(gap), gap[end:]
        self._foreign = unknown
        with state.transaction():
            for each in listed:
                if each["player"]:
                    self.hear_of_owner(each["address"], each["player"])
        self._compared_in = self._house.epoch

    def _send_due(self) -> Iterator[Alert]:
        select = "SELECT address, player FROM addresses WHERE network = ? AND is_due ORDER BY position"
        due = [
            {name: value for name, value in dict(row).items() if value}
            for row in self._state.rows(select, self._state.network)
        ]
        for start in range(0, len(due), _BATCH):
            yield from self._send(due[start : start + _BATCH])

    def _send(self, batch: list[Json]) -> Iterator[Alert]:
        body = {"network": self._state.network, "epoch": self._house.epoch, "addresses": batch}
        try:
            reply = self._house.api.post(_PATH, body)
        except RefusedError as refusal:
            if refusal.code != "conflict" or refusal.member == "epoch":
                raise
            if len(batch) == 1:
                yield Alert("address-refused", f"{batch[0]['address']}: {refusal}")
            else:  # One that is refused must not hold up the rest.
                yield from self._send(batch[: len(batch) // 2])
                yield from self._send(batch[len(batch) // 2 :])
            return
        owners = {each["address"]: each["player"] for each in reply["addresses"]}
        with self._state.transaction():
            for each in batch:
                # An owner whom a restore has lost may come back with the replay.
                if "player" not in each or owners.get(each["address"]):
                    self._update(each["address"], "is_due", False)

    def _update(self, address: str, column: str, value: object) -> None:
        update = f"UPDATE addresses SET {column} = ? WHERE network = ? AND address = ?"
        self._state.write(update, value, self._state.network, address)
