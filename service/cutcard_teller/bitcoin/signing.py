"""Has the node choose coins and sign. Nothing here sends, and the wallet keeps no trace of it."""

from collections.abc import Sequence
from decimal import Decimal

from embit.transaction import Transaction  # type: ignore[import-untyped]

from cutcard_teller.bitcoin.fees import first_rate, replacement_rate
from cutcard_teller.bitcoin.node import NOT_FOUND, RefusedError
from cutcard_teller.bitcoin.progress import coin_of, find_spender, pays
from cutcard_teller.bitcoin.wallet import Coin, Outpoint, Wallet, inputs_of
from cutcard_teller.chain import CannotSendError, Order, Signed, Transfer
from cutcard_verify.protocol.encoding import format_amount

_SATOSHI = 10**10
# Core gives most refusals to fund one code, so only its words tell them apart.
_WORDS_FOR_SHORT = ("Insufficient funds", "exceeds your balance")


def sign(wallet: Wallet, order: Order) -> Signed:
    return _build(wallet, order, [], first_rate(wallet), _reserved(wallet.books.open_transfers()))


def replace(wallet: Wallet, transfer: Transfer) -> Signed:
    coin = coin_of(transfer)
    if coin is None or not wallet.is_unspent(coin):
        raise CannotSendError("coin-missing", f"The chain does not have its coin {transfer.spends} unspent.")
    earlier = [wallet.node.call("decoderawtransaction", each.raw.hex()) for each in transfer.versions[-1:]]
    if not wallet.is_unspent(coin, with_mempool=True) and (waiting := find_spender(wallet, transfer, coin)):
        if not pays(wallet, waiting["decoded"], transfer.order):
            raise CannotSendError("coin-contested", f"Another transaction waits to spend its coin {coin}.")
        earlier.append(waiting["decoded"])
    rate = replacement_rate(wallet, earlier) if earlier else first_rate(wallet)
    reserved = _reserved([each for each in wallet.books.open_transfers() if each.id != transfer.id])
    others = [each for each in inputs_of(earlier[-1]) if each != coin] if earlier else []
    kept = [each for each in others if each not in reserved and wallet.is_unspent(each)]
    return _build(wallet, transfer.order, [coin, *kept], rate, reserved)


def _reserved(transfers: Sequence[Transfer]) -> set[Outpoint]:
    """The node knows nothing of a version that it has not been sent, or has refused."""
    versions = [Transaction.parse(version.raw) for transfer in transfers for version in transfer.versions]
    spent = {Outpoint(each.txid.hex(), each.vout) for version in versions for each in version.vin}
    return spent | {coin for coin in map(coin_of, transfers) if coin}


def _build(
    wallet: Wallet, order: Order, inputs: list[Outpoint], rate: Decimal, reserved: set[Outpoint]
) -> Signed:
    """The first input is what every version spends."""
    node = wallet.node
    funded = _fund(wallet, order, _unfunded(wallet, order, inputs), inputs, rate, reserved)
    with wallet.unlocked():
        signed = node.call("signrawtransactionwithwallet", funded)
    if not signed["complete"]:
        raise CannotSendError("cannot-sign", f"The {node.name} node's wallet could not sign it.")
    decoded = node.call("decoderawtransaction", signed["hex"])
    return Signed(decoded["txid"], str(inputs_of(decoded)[0]), bytes.fromhex(signed["hex"]))


def _unfunded(wallet: Wallet, order: Order, inputs: list[Outpoint]) -> str:
    if order.amount % _SATOSHI:
        raise CannotSendError("bad-amount", "The amount has more than 8 decimals.")
    outputs = [{order.address: format_amount(order.amount)}]
    try:
        return str(wallet.node.call("createrawtransaction", [i._asdict() for i in inputs], outputs, 0, True))
    except RefusedError as refusal:
        code = "bad-address" if refusal.number == NOT_FOUND else "bad-amount"
        raise CannotSendError(code, f"{refusal} Reject the withdrawal.") from None


def _fund(
    wallet: Wallet,
    order: Order,
    unfunded: str,
    inputs: list[Outpoint],
    rate: Decimal,
    reserved: set[Outpoint],
) -> str:
    node = wallet.node
    wallet.free_coins()
    coins = [coin for coin in wallet.coins() if coin.outpoint not in inputs]
    barred = [coin for coin in coins if not coin.is_spendable or coin.outpoint in reserved]
    options = {"changeAddress": wallet.hot, "fee_rate": rate, "replaceable": True}
    if barred:
        node.call("lockunspent", False, [coin.outpoint._asdict() for coin in barred])
    try:
        funded: str = node.call("fundrawtransaction", unfunded, options, False)["hex"]
    except RefusedError as refusal:
        raise _why_not(wallet, refusal, order, coins, barred) from None
    finally:
        wallet.free_coins()
    # A coin may have arrived meanwhile, or a second teller on this wallet may have freed ours.
    allowed = {coin.outpoint for coin in set(coins).difference(barred)}.union(inputs)
    if not allowed.issuperset(inputs_of(node.call("decoderawtransaction", funded, False))):
        raise _busy()
    return funded


def _why_not(
    wallet: Wallet, refusal: RefusedError, order: Order, coins: list[Coin], barred: list[Coin]
) -> CannotSendError:
    if not any(words in refusal.text for words in _WORDS_FOR_SHORT):
        return CannotSendError("cannot-fund", str(refusal))
    held = [coin for coin in coins if coin.is_held]
    if set(held).intersection(barred) and sum(coin.amount for coin in held) > order.amount:
        return _busy()
    return CannotSendError("wallet-short", f"The hot wallet cannot cover it and its fee. Fill {wallet.hot}.")


def _busy() -> CannotSendError:
    return CannotSendError("coins-busy", "It waits for the change of earlier transfers to be mined.")
