"""Turns orders into signed transactions, and signs them again at a higher price."""

from itertools import count
from typing import NamedTuple

from eth_account import Account
from eth_account.typed_transactions.typed_transaction import TypedTransaction
from hexbytes import HexBytes

from cutcard_teller.chain import CannotSendError, Order, Purpose, Signed, Transfer
from cutcard_teller.ethereum.assets import ETHER, Token
from cutcard_teller.ethereum.fees import Market, Price
from cutcard_teller.ethereum.node import RefusedError
from cutcard_teller.ethereum.wallet import Slot, Wallet, is_ether_sweep

PLAIN_GAS = 21_000
MOST_MISSING_NONCES = 32
# A token costs about this much more to send to an empty account, which the recipient's may be by then.
_GAS_FOR_A_NEW_HOLDER = 20_000


class Bid(NamedTuple):
    gas: int
    price: Price

    @property
    def most_fee(self) -> int:
        return self.gas * self.price.most


def bid_of(signed: Signed) -> Bid:
    fields = TypedTransaction.from_bytes(HexBytes(signed.raw)).as_dict()
    return Bid(fields["gas"], Price(fields["maxFeePerGas"], fields["maxPriorityFeePerGas"]))


def sign(wallet: Wallet, order: Order) -> Signed:
    asset = wallet.assets[order.currency]
    if isinstance(asset, Token) and order.amount % asset.unit:
        raise CannotSendError(
            "bad-amount", f"An amount of {asset.code} has more than {asset.decimals} decimals."
        )
    slot = _free_slot(wallet, order)
    _require_coins(wallet, order, slot, fee=0)  # Or the estimate would fail, and blame the recipient.
    return _signed(wallet, order, slot, Bid(gas_for(wallet, order), Market(wallet).price()))


def replace(wallet: Wallet, transfer: Transfer) -> Signed:
    slot = wallet.slot(transfer)
    if slot is None:
        raise CannotSendError("foreign-claim", "A withdrawal was claimed for a wallet that is not this one.")
    if not transfer.versions:
        return _signed(wallet, transfer.order, slot, _bid_for_claim(wallet, transfer, slot))
    last = bid_of(transfer.versions[-1])
    return _signed(wallet, transfer.order, slot, Bid(last.gas, Market(wallet).price(last.price)))


def gas_for(wallet: Wallet, order: Order) -> int:
    """Tries the order on the node, and raises CannotSendError if it would not go through."""
    if is_ether_sweep(order) or order.purpose is Purpose.FILLER:
        return PLAIN_GAS
    asset, sender, call = wallet.assets[order.currency], wallet.sender(order), wallet.call(order)
    what = f"{order.currency} from {sender} to {order.address}"
    if isinstance(asset, Token) and not asset.would_move(wallet.node, sender, call):
        raise CannotSendError("would-revert", f"The token will not move {what}. It may be paused or frozen.")
    try:
        needed = wallet.node.number("eth_estimateGas", call.sent_by(sender))
    except RefusedError as refusal:
        raise CannotSendError("would-revert", f"Sending {what} would fail ({refusal.reason}).") from None
    if needed > wallet.settings.max_gas:
        raise CannotSendError("gas-too-high", f"Sending {what} takes more gas than ethereum.max_gas.")
    if needed == PLAIN_GAS:
        return needed
    return min(needed + needed // 4 + _GAS_FOR_A_NEW_HOLDER, wallet.settings.max_gas)


def is_within_reach(nonce: int, first_unused: int, open_count: int) -> bool:
    """A claim may name any nonce, and each one that is missing before it costs a fee to fill."""
    return nonce - first_unused <= open_count + MOST_MISSING_NONCES


def _free_slot(wallet: Wallet, order: Order) -> Slot:
    sender = wallet.sender(order)
    if order.purpose is Purpose.FILLER:
        return Slot(sender, int(order.detail))
    if order.purpose is Purpose.SWEEP:  # It competes with any earlier sweep that only the node knows.
        return Slot(sender, wallet.node.nonce(sender))
    taken = wallet.open_by_nonce(sender)
    return Slot(sender, next(n for n in count(wallet.node.nonce(sender, "pending")) if n not in taken))


def _bid_for_claim(wallet: Wallet, transfer: Transfer, slot: Slot) -> Bid:
    """For a payout whose bytes were lost with the state. The node may still hold them."""
    if not is_within_reach(
        slot.nonce, wallet.node.nonce(slot.sender), len(wallet.open_by_nonce(slot.sender))
    ):
        raise CannotSendError(
            "nonce-too-far",
            f"A withdrawal's claim names {slot}, far past the wallet's nonce. Find out who made it.",
        )
    try:
        gas = gas_for(wallet, transfer.order)
    except CannotSendError:
        gas = wallet.settings.max_gas  # Later payouts wait for this nonce, so it goes even if only to revert.
    first = wallet.known_version(transfer.first_transaction_id, slot)
    to_outbid = None
    if first and "maxFeePerGas" in first:
        to_outbid = Price(int(first["maxFeePerGas"], 16), int(first["maxPriorityFeePerGas"], 16))
    return Bid(gas, Market(wallet).price(to_outbid))


def _signed(wallet: Wallet, order: Order, slot: Slot, bid: Bid) -> Signed:
    call = wallet.call(order)
    if is_ether_sweep(order):
        if bid.most_fee >= order.amount:
            raise CannotSendError("fee-too-high", f"Sweeping {slot.sender} would cost all that it holds.")
        call = call._replace(value=order.amount - bid.most_fee)
    _require_coins(wallet, order, slot, bid.most_fee)
    deposit_index = None if slot.sender == wallet.keys.hot else wallet.books.addresses()[slot.sender]
    fields = {
        "chainId": wallet.settings.chain_id,
        "nonce": slot.nonce,
        "gas": bid.gas,
        "maxFeePerGas": bid.price.most,
        "maxPriorityFeePerGas": bid.price.tip,
        **call._asdict(),
    }
    signed = Account.sign_transaction(fields, wallet.keys.secret(deposit_index))
    return Signed(signed.hash.to_0x_hex(), str(slot), bytes(signed.raw_transaction))


def costs(order: Order, fee: int) -> dict[str, int]:
    """The most that an order takes from its sender, by currency."""
    if order.currency == ETHER:
        return {ETHER: order.amount if is_ether_sweep(order) else order.amount + fee}
    return {order.currency: order.amount, ETHER: fee}


def _require_coins(wallet: Wallet, order: Order, slot: Slot, fee: int) -> None:
    """Counts what the transfers ahead will take. A new one must also leave enough for those behind it."""
    first_unused = wallet.node.nonce(slot.sender)
    open_transfers = wallet.open_by_nonce(slot.sender)
    is_new = slot.nonce not in open_transfers and order.purpose is not Purpose.FILLER
    promised = [
        costs(each.order, bid_of(each.versions[-1]).most_fee if each.versions else 0)
        for nonce, each in open_transfers.items()
        if nonce >= first_unused and (is_new or nonce < slot.nonce)
    ]
    for currency, needed in costs(order, fee).items():
        reserved = sum(each.get(currency, 0) for each in promised)
        if needed and needed + reserved > wallet.balance(slot.sender, currency):
            holder = "The hot wallet" if slot.sender == wallet.keys.hot else "The deposit address"
            raise CannotSendError("wallet-short", f"{holder} {slot.sender} needs more {currency}.")
