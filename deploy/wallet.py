"""A player's own wallet on the rehearsal's chains. It starts with plenty of every coin."""

import argparse
import json
import secrets
import sys
from decimal import Decimal
from pathlib import Path
from typing import Any

import httpx
from eth_utils import is_address, to_checksum_address

from cutcard_verify.protocol.encoding import Json
from deploy.chains import DECIMALS, call_data

WHERE = Path("rehearsal/where.json")
PLACES = {"LTC": 8, **DECIMALS}

# An open connection would hold litecoind up when it stops.
_http = httpx.Client(timeout=120, trust_env=False, headers={"Connection": "close"})


class NodeError(Exception):
    pass


def rpc(url: str, method: str, *parameters: object) -> Any:
    request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters}
    reply = _http.post(url, json=request).json(parse_float=Decimal)
    if reply.get("error"):
        raise NodeError(reply["error"]["message"])
    return reply["result"]


class Wallet:
    def __init__(self, where: Json) -> None:
        self._litecoin, self._ethereum = where["litecoin_rpc"], where["ethereum_rpc"]
        self._tokens = where["tokens"]

    def new_address(self, currency: str) -> str:
        if currency == "LTC":
            return str(rpc(self._litecoin, "getnewaddress", "", "bech32"))
        return to_checksum_address(secrets.token_hex(20))

    def send(self, amount: str, currency: str, address: str) -> str:
        """Returns the transaction's id."""
        units = _units(amount, currency)
        if currency == "LTC":
            return str(rpc(self._litecoin, "sendtoaddress", address, amount))
        if currency == "ETH":
            return self.transact(to=_ethereum_address(address), value=hex(units))
        data = call_data("transfer(address,uint256)", [_ethereum_address(address), units])
        return self.transact(to=self._tokens[currency], data=data)

    def balance(self, currency: str, address: str) -> Decimal:
        """What blocks have left at any address."""
        if currency == "LTC":
            return Decimal(rpc(self._litecoin, "scantxoutset", "start", [f"addr({address})"])["total_amount"])
        if currency == "ETH":
            found = rpc(self._ethereum, "eth_getBalance", _ethereum_address(address), "latest")
        else:
            data = call_data("balanceOf(address)", [_ethereum_address(address)])
            found = rpc(self._ethereum, "eth_call", {"to": self._tokens[currency], "data": data}, "latest")
        return Decimal(f"{int(found, 16)}e-{DECIMALS[currency]}")

    def transact(self, **fields: str) -> str:
        """From anvil's first account. The estimate refuses what would revert."""
        transaction = {"from": rpc(self._ethereum, "eth_accounts")[0], **fields}
        gas = rpc(self._ethereum, "eth_estimateGas", transaction)
        return str(rpc(self._ethereum, "eth_sendTransaction", {**transaction, "gas": gas}))


def _units(amount: str, currency: str) -> int:
    whole, _, fraction = amount.partition(".")
    places = PLACES[currency]
    if not (whole + fraction).isdecimal() or len(fraction) > places:
        raise ValueError(f"Write an amount of {currency} as 1.5, with at most {places} decimals.")
    return int(whole + fraction.ljust(places, "0"))


def _ethereum_address(text: str) -> str:
    if not is_address(text):
        raise ValueError(f"{text!r} is not an Ethereum address.")
    return to_checksum_address(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m deploy.wallet", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    send = commands.add_parser("send", help="pay an address, and print the transaction's id")
    address = commands.add_parser("address", help="print a new address to withdraw to")
    balance = commands.add_parser("balance", help="print what an address holds")
    send.add_argument("amount")
    for command in (send, address, balance):
        command.add_argument("currency", type=str.upper, choices=PLACES)
    for command in (send, balance):
        command.add_argument("address", type=str.strip)
    return parser


def main() -> None:
    given = _parser().parse_args()
    try:
        wallet = Wallet(json.loads(WHERE.read_text()))
        if given.command == "send":
            print(wallet.send(given.amount, given.currency, given.address))
        elif given.command == "address":
            print(wallet.new_address(given.currency))
        else:
            print(f"{wallet.balance(given.currency, given.address):f}".rstrip("0").rstrip("."))
    except (FileNotFoundError, httpx.TransportError):
        sys.exit("No rehearsal is running in this folder. Start one with `make rehearsal`.")
    except (NodeError, ValueError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
