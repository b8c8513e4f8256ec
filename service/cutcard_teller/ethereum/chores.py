"""The transfers that the wallet makes for itself: fillers, sweeps, and the top-ups that pay a sweep's gas."""

from collections.abc import Iterator
from functools import cached_property

from cutcard_teller.chain import CannotSendError, Order, Purpose, Transfer
from cutcard_teller.ethereum.assets import ETHER
from cutcard_teller.ethereum.fees import Market
from cutcard_teller.ethereum.position import Position, pocket
from cutcard_teller.ethereum.signing import PLAIN_GAS, bid_of, gas_for, is_within_reach
from cutcard_teller.ethereum.wallet import Wallet

# Nodes keep only so many waiting transactions of one sender, and payouts need room too.
MOST_OPEN_CHORES = 32
# Ether is swept only while the fee is at most a tenth of it.
_LEAST_WORTH_IN_FEES = 10


class Chores:
    """What is due in one pass."""

    def __init__(self, wallet: Wallet) -> None:
        self._wallet, self._hot = wallet, wallet.keys.hot
        self._position = Position.read(wallet.books)

    def due(self) -> Iterator[Order]:
        yield from self._fillers()
        try:
            for sweep in self._open(Purpose.SWEEP):
                yield from self._rescue(sweep)
            for address in self._worth_sweeping():
                sweeps, top_ups = self._open(Purpose.SWEEP), self._open(Purpose.TOP_UP)
                if len(sweeps) + len(top_ups) >= MOST_OPEN_CHORES:
                    return
                busy = {each.order.detail for each in sweeps} | {each.order.address for each in top_ups}
                if address not in busy:
                    yield from self._empty(address)
        except CannotSendError:
            return  # Gas costs too much, and the coins are safe where they are.

    @cached_property
    def _market(self) -> Market:
        return Market(self._wallet)

    def _open(self, purpose: Purpose) -> list[Transfer]:
        return [each for each in self._wallet.books.open_transfers() if each.order.purpose is purpose]

    def _fillers(self) -> Iterator[Order]:
        """The chain takes a sender's nonces in order, so a missing one holds up every later payout."""
        node, transfers = self._wallet.node, self._wallet.open_by_nonce(self._hot)
        if not transfers:
            return
        first_unused = node.nonce(self._hot)
        waiting = [
            n for n in transfers if n >= first_unused and is_within_reach(n, first_unused, len(transfers))
        ]
        missing = [n for n in range(first_unused, max(waiting, default=0)) if n not in transfers]
        if not missing:
            return
        # A transaction that only the node knows, as after a rebuild, gets its chance until ours is overdue.
        is_overdue = any(len(transfers[nonce].versions) > 1 for nonce in waiting)
        first_to_fill = first_unused if is_overdue else node.nonce(self._hot, "pending")
        for nonce in missing:
            if nonce >= first_to_fill:
                yield Order(Purpose.FILLER, ETHER, 0, self._hot, detail=str(nonce))

    def _rescue(self, sweep: Transfer) -> Iterator[Order]:
        """A token's sweep that the base fee has overtaken needs more ether before it can be replaced."""
        address, last = sweep.order.detail, bid_of(sweep.versions[-1])
        if sweep.order.currency == ETHER or last.price.most >= self._market.base_fee:
            return
        slot = self._wallet.slot(sweep)
        is_mined = slot is None or self._wallet.node.nonce(address) > slot.nonce
        if not is_mined and all(each.order.address != address for each in self._open(Purpose.TOP_UP)):
            yield from self._top_up(address, last.gas * self._market.price(last.price).most)

    def _worth_sweeping(self) -> list[str]:
        pockets = (name.split() for name in self._position.balances)
        return list(
            dict.fromkeys(address for address, currency in pockets if self._is_ripe(address, currency))
        )

    def _is_ripe(self, address: str, currency: str) -> bool:
        """Whether there is enough to sweep, and all of it has the depth."""
        asset, name = self._wallet.assets.get(currency), pocket(address, currency)
        if asset is None or self._position.balances.get(name, 0) < max(asset.least_sweep, 1):
            return False
        changed_at = self._position.changed.get(name)
        return changed_at is None or self._position.has_depth(changed_at, self._wallet.settings.confirmations)

    def _empty(self, address: str) -> Iterator[Order]:
        """One step at a time. Tokens go first, so that the address's own ether can pay for them."""
        price = self._market.price()
        for currency in self._wallet.assets:
            if not self._is_ripe(address, currency):
                continue
            amount = self._position.balances[pocket(address, currency)]
            if currency == ETHER and amount < _LEAST_WORTH_IN_FEES * PLAIN_GAS * price.most:
                return
            if self._wallet.balance(address, currency) < amount:
                return  # It has changed since the scan.
            sweep = Order(Purpose.SWEEP, currency, amount, self._hot, detail=address)
            try:
                most_fee = gas_for(self._wallet, sweep) * price.most
            except CannotSendError:
                yield sweep  # Signing it raises the alert. A frozen token must not hold up the others.
                continue
            yield next(self._top_up(address, most_fee), sweep)
            return

    def _top_up(self, address: str, most_fee: int) -> Iterator[Order]:
        """Sends half as much again, so that it is still enough when it has the depth."""
        held = self._wallet.balance(address)
        if held < most_fee:
            yield Order(Purpose.TOP_UP, ETHER, most_fee * 3 // 2 - held, address)
