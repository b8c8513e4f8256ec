"""How a transfer stands. All of its versions spend one coin, so whatever spends that coin decides."""

import re
from collections.abc import Iterator

from cutcard.client.amounts import read_amount
from cutcard_teller.bitcoin.node import Json
from cutcard_teller.bitcoin.scanning import Position
from cutcard_teller.bitcoin.wallet import Outpoint, Wallet, inputs_of
from cutcard_teller.chain import Order, Progress, Stage, Transfer

_SPENDS = re.compile(r"([0-9a-f]{64}):(0|[1-9][0-9]{0,8})")
_TRANSACTION_ID = re.compile(r"[0-9a-f]{64}")


def coin_of(transfer: Transfer) -> Outpoint | None:
    """None where a claim names no coin."""
    match = _SPENDS.fullmatch(transfer.spends)
    return Outpoint(match[1], int(match[2])) if match else None


def progress(wallet: Wallet, transfer: Transfer) -> Progress:
    coin = coin_of(transfer)
    if coin is None or not (transfer.versions or wallet.owns(coin)):
        return Progress(Stage.FOREIGN)
    if wallet.is_unspent(coin, with_mempool=True):
        return Progress(Stage.UNSEEN)
    spender = find_spender(wallet, transfer, coin)
    if spender is None:
        if _is_undone(wallet, coin):
            return Progress(Stage.FAILED, reason="A reorganisation undid the coins that were to pay it.")
        return Progress(Stage.PENDING if wallet.is_unspent(coin) else Stage.UNSEEN)
    if spender["confirmations"] <= 0:
        return Progress(Stage.PENDING, spender["txid"])
    if not _is_final(wallet, spender):
        return Progress(Stage.MINED, spender["txid"])
    fee = read_amount(abs(spender.get("fee", 0)))
    if pays(wallet, spender["decoded"], transfer.order):
        return Progress(Stage.PAID, spender["txid"], fee)
    return Progress(Stage.FAILED, spender["txid"], fee, "Another transaction spent its coins.")


def find_spender(wallet: Wallet, transfer: Transfer, coin: Outpoint) -> Json | None:
    """The wallet's transaction that spends the coin, in a block or in the mempool."""
    for transaction_id in _candidates(wallet, transfer, coin):
        found = wallet.transaction(transaction_id)
        if found is None or coin not in inputs_of(found["decoded"]):
            continue
        if found["confirmations"] > 0 or wallet.node.is_in_mempool(transaction_id):
            return found
    return None


def pays(wallet: Wallet, decoded: Json, order: Order) -> bool:
    script = wallet.node.call("validateaddress", order.address).get("scriptPubKey")
    return any(
        output["scriptPubKey"]["hex"] == script and read_amount(output["value"]) == order.amount
        for output in decoded["vout"]
    )


def _candidates(wallet: Wallet, transfer: Transfer, coin: Outpoint) -> Iterator[str]:
    """The versions that we know of, and then all that the wallet has sent since it got the coin."""
    yield from (version.transaction_id for version in reversed(transfer.versions))
    if not transfer.versions and _TRANSACTION_ID.fullmatch(transfer.first_transaction_id):
        yield transfer.first_transaction_id
    source = wallet.transaction(coin.txid)
    if source is None:
        return
    height = source["blockheight"] - 1 if source["confirmations"] > 0 else wallet.node.call("getblockcount")
    entries = wallet.history(wallet.node.call("getblockhash", height))["transactions"]
    sent = [entry for entry in entries if entry["category"] == "send" and entry["confirmations"] >= 0]
    newest_first = sorted(sent, key=lambda entry: entry["confirmations"])
    yield from dict.fromkeys(entry["txid"] for entry in newest_first)


def _is_final(wallet: Wallet, transaction: Json) -> bool:
    """Counted up to the last scan, since the core learns of reorganisations only below that."""
    position = Position.read(wallet.books)
    if position is None or transaction["confirmations"] < wallet.settings.confirmations:
        return False
    return bool(position.height - transaction["blockheight"] + 1 >= wallet.settings.confirmations)


def _is_undone(wallet: Wallet, coin: Outpoint) -> bool:
    """Whether the transaction that made the coin has finally lost to another."""
    # Its own negative confirmations prove nothing: Litecoin keeps them after the rival's block has gone.
    source = wallet.transaction(coin.txid)
    rivals = map(wallet.transaction, source["walletconflicts"] if source else [])
    return any(rival and _is_final(wallet, rival) for rival in rivals)
