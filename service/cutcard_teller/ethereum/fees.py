"""The price of gas, in wei, as EIP-1559 has it."""

from typing import NamedTuple

from cutcard_teller.chain import CannotSendError
from cutcard_teller.ethereum.wallet import Wallet

GWEI = 10**9


class Price(NamedTuple):
    most: int
    """For the block's base fee and the tip together. What is not needed is not charged."""
    tip: int


class Market:
    """Prices as they are at this moment."""

    def __init__(self, wallet: Wallet) -> None:
        self.base_fee = int(wallet.node.block("latest")["baseFeePerGas"], 16)
        self._tip = wallet.node.number("eth_maxPriorityFeePerGas")
        self._cap = int(wallet.settings.max_fee_gwei * GWEI)

    def price(self, to_outbid: Price | None = None) -> Price:
        """Twice the base fee lasts through five full blocks."""
        least = Price(*map(_raised, to_outbid)) if to_outbid else Price(0, 0)
        tip = max(self._tip, least.tip)
        if max(self.base_fee + self._tip, least.most, tip) > self._cap:
            raise CannotSendError(
                "fee-too-high", "Gas costs more than ethereum.max_fee_gwei. Wait, or raise that setting."
            )
        return Price(min(max(2 * self.base_fee + tip, least.most), self._cap), tip)


def _raised(wei: int) -> int:
    """Nodes take a replacement only if both of its prices are a tenth higher."""
    return wei + wei // 8 + 1
