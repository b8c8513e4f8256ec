"""How a transfer stands. All of its versions spend one coin, so whatever spends that coin decides."""

import re
from collections.abc import Iterator

from cutcard.client.amounts import read_amount
from cutcard_teller.bitcoin.node import Json, RefusedError
from cutcard_teller.bitcoin.scanning import Position
from cutcard_teller.bitcoin.wallet import Outpoint, Wallet, inputs_of
from cutcard_teller.chain import COINS_UNDONE, Order, Progress, Stage, Transfer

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
        return _without_spender(wallet, coin)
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


def _without_spender(wallet: Wallet, coin: Outpoint) -> Progress:
    """The coin is not there to spend, and no transaction of the wallet's has taken it."""
    if wallet.is_unspent(coin):
        return Progress(Stage.PENDING)
    source = wallet.transaction(coin.txid)
    if (source and source["confirmations"] > 0) or wallet.node.is_in_mempool(coin.txid):
        return Progress(Stage.UNSEEN)
    if source and (_lost_in_the_wallet(wallet, source) or _lost_in_a_block(wallet, source)):
        return Progress(Stage.FAILED, reason=COINS_UNDONE)
    return Progress(Stage.STRANDED)


def _lost_in_the_wallet(wallet: Wallet, source: Json) -> bool:
    """Whether the transaction has finally lost to another of the wallet's."""
    rivals = map(wallet.transaction, source["walletconflicts"])
    return any(rival and _is_final(wallet, rival) for rival in rivals)


def _lost_in_a_block(wallet: Wallet, source: Json) -> bool:
    """Whether it, or one that it hangs on, has finally lost to anybody's transaction.

    Negative confirmations give the depth of the rival's block. They only say where to look, since Litecoin
    keeps them after that block has gone.
    """
    position, depth = Position.read(wallet.books), -source["confirmations"]
    if position is None or depth < wallet.settings.confirmations:
        return False
    try:
        block_hash = wallet.node.call("getblockhash", position.height - depth + 1)
        block = wallet.node.call("getblock", block_hash, 2)
    except RefusedError:
        return False  # It has been pruned.
    spenders = _unmined_spenders(wallet, source)
    return any(
        spenders.get(coin, mined["txid"]) != mined["txid"]
        for mined in block["tx"]
        for coin in inputs_of(mined)
    )


def _unmined_spenders(wallet: Wallet, source: Json) -> dict[Outpoint, str]:
    """The id of what spends each input of this transaction, and of its unmined ancestors in the wallet."""
    spenders: dict[Outpoint, str] = {}
    waiting = [source]
    while waiting:
        child = waiting.pop()
        for coin in set(inputs_of(child["decoded"])).difference(spenders):
            spenders[coin] = child["txid"]
            if (parent := wallet.transaction(coin.txid)) and parent["confirmations"] <= 0:
                waiting.append(parent)
    return spenders
