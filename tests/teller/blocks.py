"""What a chain's blocks say of some addresses, read with none of the teller's code."""

from dataclasses import dataclass, field
from decimal import Decimal

from eth_utils import to_checksum_address

from deploy.chains import DECIMALS


@dataclass
class History:
    received: list = field(default_factory=list)
    """Each (currency, address, amount) that the addresses got, from anybody."""
    sent: list = field(default_factory=list)
    """The same for all that they paid, to anybody."""
    fees: Decimal = Decimal(0)


def litecoin_history(node, first_height, ours):
    history, our_coins = History(), {}
    for height in range(first_height, node.height() + 1):
        for transaction in node.rpc("getblock", node.rpc("getblockhash", height), 2)["tx"][1:]:
            spent = sum(our_coins.pop((each["txid"], each["vout"]), 0) for each in transaction["vin"])
            for output in transaction["vout"]:
                [address], amount = output["scriptPubKey"]["addresses"], output["value"]
                if address in ours:
                    our_coins[transaction["txid"], output["n"]] = amount
                    history.received.append(("LTC", address, amount))
                if spent:
                    history.sent.append(("LTC", address, amount))
            if spent:
                history.fees += spent - sum(output["value"] for output in transaction["vout"])
    return history


def ethereum_history(node, first_height, ours):
    """Leaves out top-ups of gas, which are the only payments of ether that carry data."""
    history = History()
    for height in range(first_height, node.height() + 1):
        for transaction in node.rpc("eth_getBlockByNumber", hex(height), True)["transactions"]:
            is_ours = to_checksum_address(transaction["from"]) in ours
            for payment in _payments_in(node, transaction):
                if payment[1] in ours:
                    history.received.append(payment)
                if is_ours:
                    history.sent.append(payment)
            if is_ours:
                history.fees += node.fee(transaction["hash"])
    return history


def _payments_in(node, transaction):
    if transaction["input"] == "0x":
        yield _payment("ETH", transaction["to"], transaction["value"])
    currencies = {contract.lower(): currency for currency, contract in node.tokens.items()}
    for log in node.rpc("eth_getTransactionReceipt", transaction["hash"])["logs"]:
        yield _payment(currencies[log["address"]], log["topics"][2][-40:], log["data"])


def _payment(currency, address, units):
    return currency, to_checksum_address(address), Decimal(int(units, 16)).scaleb(-DECIMALS[currency])
