"""Ether and the ERC-20 tokens: how each is counted, read and sent. Amounts here are in 10^-18 coin."""

from dataclasses import dataclass
from typing import NamedTuple

from eth_abi.abi import decode, encode
from eth_abi.exceptions import DecodingError
from eth_utils.address import to_checksum_address

from cutcard.client.amounts import read_amount
from cutcard_teller.chain import Nets, NodeError
from cutcard_teller.ethereum.node import BlockId, Json, Node, RefusedError
from cutcard_teller.ethereum.settings import EthereumCurrencySettings, EthereumSettings

ETHER = "ETH"
TRANSFER_EVENT = "0xddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef"
TOP_UP_MARK = "0x" + b"top-up".hex()
"""The data of a gas top-up. It tells one from a payout to the same address, with no state to look in."""

_TRANSFER, _BALANCE_OF, _DECIMALS, _SYMBOL = "0xa9059cbb", "0x70a08231", "0x313ce567", "0x95d89b41"
_MAIN_NET_TOKENS = {
    "USDT": ("0xdAC17F958D2ee523a2206206994597C13D831ec7", 6),
    "UNI": ("0x1f9840a85d5aF5bf1D1762F925BDADdC4201F984", 18),
    "APE": ("0x4d224452801ACEd8B2F0aebE155379bb5D594381", 18),
    "CRV": ("0xD533a949740bb3306d119CC777fa900bA034cd52", 18),
}
_LEAST_ETHER_SWEEP, _LEAST_TOKEN_SWEEP = read_amount("0.001"), read_amount("10")


class Call(NamedTuple):
    """What a transaction does."""

    to: str
    value: int = 0
    data: str = "0x"

    def sent_by(self, sender: str) -> Json:
        return {"from": sender, "to": self.to, "value": hex(self.value), "data": self.data}


class Movement(NamedTuple):
    """Coins that went from one address to another, both in lower case."""

    transaction_id: str
    currency: str
    sender: str
    recipient: str
    amount: int


@dataclass(frozen=True)
class Ether:
    least_sweep: int
    code = ETHER

    def balance(self, node: Node, address: str, block: BlockId = "latest") -> int:
        return node.number("eth_getBalance", address, block)

    def transfer(self, recipient: str, amount: int) -> Call:
        return Call(to_checksum_address(recipient), amount)


@dataclass(frozen=True)
class Token:
    least_sweep: int
    code: str
    contract: str
    decimals: int

    @property
    def unit(self) -> int:
        return int(10 ** (18 - self.decimals))

    def balance(self, node: Node, address: str, block: BlockId = "latest") -> int:
        data = _BALANCE_OF + encode(["address"], [address]).hex()
        reply = node.call("eth_call", {"to": self.contract, "data": data}, block)
        if reply == "0x":
            raise self._wrong("is no token on this chain")
        return int(reply, 16) * self.unit

    def transfer(self, recipient: str, amount: int) -> Call:
        arguments = encode(["address", "uint256"], [recipient.lower(), amount // self.unit])
        return Call(self.contract, 0, _TRANSFER + arguments.hex())

    def would_move(self, node: Node, sender: str, call: Call) -> bool:
        """USDT's `transfer` returns nothing, and other tokens may return false in place of reverting."""
        try:
            reply = node.call("eth_call", call.sent_by(sender), "latest")
        except RefusedError:
            return False
        return bool(reply == "0x" or int(reply, 16))

    def logged(self, log: Json) -> Movement | None:
        topics = log["topics"]
        if log["address"].lower() != self.contract.lower() or len(topics) != 3 or topics[0] != TRANSFER_EVENT:
            return None
        sender, recipient = ("0x" + topic[-40:] for topic in topics[1:])
        return Movement(
            log["transactionHash"], self.code, sender, recipient, int(log["data"], 16) * self.unit
        )

    def asked(self, transaction: Json) -> Movement | None:
        """What a transaction to the contract sets out to move, if it calls `transfer`."""
        arguments = transaction["input"].removeprefix(_TRANSFER)
        if arguments == transaction["input"] or len(arguments) < 128:
            return None
        recipient, amount = "0x" + arguments[24:64], int(arguments[64:128], 16) * self.unit
        return Movement(transaction["hash"], self.code, transaction["from"].lower(), recipient, amount)

    def check(self, node: Node) -> None:
        try:
            decimals = self._read(node, _DECIMALS, "uint256")
            symbol = self._read(node, _SYMBOL, "string")
        except (DecodingError, UnicodeDecodeError):
            raise self._wrong("is no token on this chain") from None
        if decimals != self.decimals:
            raise self._wrong(f"has {decimals} decimals, and {self.code} has {self.decimals}")
        if symbol != self.code:
            raise self._wrong(f"is a token with another symbol than {self.code}")

    def _read(self, node: Node, selector: str, kind: str) -> object:
        try:
            reply = node.call("eth_call", {"to": self.contract, "data": selector}, "latest")
        except RefusedError as refusal:
            raise self._wrong(f"does not answer as a token ({refusal.reason})") from None
        return decode([kind], bytes.fromhex(reply[2:]))[0]

    def _wrong(self, what: str) -> NodeError:
        setting = f"ethereum.currencies.{self.code}.contract"
        return NodeError("wrong-token", f"{self.contract} {what}. Check {setting}.")


Asset = Ether | Token


def read_assets(settings: EthereumSettings, nets: Nets) -> dict[str, Asset]:
    """By currency, with ether last."""
    tables = dict(settings.currencies)
    ether = tables.pop(ETHER, None)
    if ether is None:
        raise ValueError("ethereum.currencies needs a table for ETH, which pays for the gas")
    if ether.contract is not None:
        raise ValueError("ethereum.currencies.ETH takes no contract")
    tokens: dict[str, Asset] = {code: _read_token(code, table, nets) for code, table in tables.items()}
    return tokens | {ETHER: Ether(_LEAST_ETHER_SWEEP if ether.least_sweep is None else ether.least_sweep)}


def _read_token(code: str, table: EthereumCurrencySettings, nets: Nets) -> Token:
    if code not in _MAIN_NET_TOKENS:
        raise ValueError(f"ethereum.currencies.{code}: the teller serves ETH, {', '.join(_MAIN_NET_TOKENS)}")
    contract, decimals = _MAIN_NET_TOKENS[code]
    if nets == "test" and table.contract is None:
        raise ValueError(f"ethereum.currencies.{code}.contract is needed on a test chain")
    if nets == "main" and table.contract not in (None, contract):
        raise ValueError(f"ethereum.currencies.{code}.contract is not {code}'s, which is {contract}")
    least_sweep = _LEAST_TOKEN_SWEEP if table.least_sweep is None else table.least_sweep
    return Token(least_sweep, code, table.contract or contract, decimals)
