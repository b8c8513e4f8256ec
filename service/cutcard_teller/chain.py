"""What the teller asks of a chain.

A chain talks to its node, scans, and signs. It saves nothing: the core keeps all state, and lets the chain
read it through `Books`. One thread makes every call. Each pass goes `check`, `scan`, then `progress`,
`replace` and `broadcast` for the open transfers, `sign` for new payouts, `chores`, and `holdings`.

Amounts are ints of 10^-18 coin. No error's message holds a key or the node's URL.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any, ClassVar, Literal, Protocol

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, SecretStr, field_validator

from cutcard.client.amounts import read_amount

Nets = Literal["main", "test"]
Cursor = dict[str, Any]
"""A chain's own record of how far it has scanned. It must survive JSON."""


def _read_amount(value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise ValueError('write an amount in quotes, as in "0.5"')
    return read_amount(value.strip() if isinstance(value, str) else value)


Amount = Annotated[int, BeforeValidator(_read_amount)]
"""Whole coins in the settings file, and 10^-18 coin once read."""


class Section(BaseModel):
    """A table of the settings file."""

    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


class CurrencySettings(Section):
    """`[NETWORK.currencies.CODE]`. The teller serves only the currencies that have such a table."""

    max_payout: Amount
    max_daily: Amount
    hot_ceiling: Amount | None = None


class ChainSettings(Section):
    """`[NETWORK]`. A chain adds its own members in a subclass."""

    rpc_url: SecretStr
    confirmations: int = Field(ge=1)
    currencies: Mapping[str, CurrencySettings] = Field(min_length=1)
    cold_address: str | None = None
    public_key: str | None = None
    """What `Chain.public_key` gave, for a teller that only watches."""
    start_height: int = Field(default=0, ge=0)
    """Where a rebuilt teller starts to scan. Chains read `Books.start_height`."""
    spare_addresses: int = Field(default=100, ge=1, le=100_000)
    replace_after_blocks: int = Field(default=3, ge=1)

    @field_validator("currencies", mode="before")
    @classmethod
    def _in_capitals(cls, tables: object) -> object:
        if not isinstance(tables, dict):
            return tables
        renamed = {code.upper(): table for code, table in tables.items()}
        if len(renamed) < len(tables):
            raise ValueError("a currency has two tables")
        return renamed


class TroubleError(Exception):
    """Becomes an alert. `code` is a few words with hyphens, and the message says what to do."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class NodeError(TroubleError):
    """Ends this pass: `node-unreachable`, `node-behind`, `node-pruned`, `wrong-chain` and the like."""


class CannotSendError(TroubleError):
    """This transfer waits and the rest go on: `wallet-short`, `fee-too-high`, `broadcast-refused`."""


@dataclass(frozen=True)
class Payment:
    """One output or transfer to a deposit address."""

    key: str
    """At most 200 characters, and the same wherever the transaction is mined."""
    currency: str
    address: str
    """Spelt as `Chain.addresses` spelt it."""
    amount: int
    transaction_id: str
    height: int | None
    """None while it is in no block."""


@dataclass(frozen=True)
class Scan:
    """The core saves all of this in one commit."""

    height: int
    """The last block that has been scanned. Confirmations are counted up to it."""
    cursor: Cursor
    payments: Sequence[Payment] = ()
    """New ones, and those whose height has changed. Repeats do no harm."""
    gone: Sequence[str] = ()
    """Keys of payments that were replaced or dropped. One that is in `payments` too is not gone."""
    fork_height: int | None = None
    """After a reorganisation: a height at or below the last block that both branches share.

    The core then asks again how the transfers that ended since stand. Lost payments belong in `gone`.
    """
    is_caught_up: bool = True
    """False where more blocks wait. The core then scans again, and signs nothing until it is True."""


class Purpose(StrEnum):
    PAYOUT = "payout"
    COLD = "cold"
    SWEEP = "sweep"
    TOP_UP = "top-up"
    FILLER = "filler"
    """Closes a gap in the nonces."""


@dataclass(frozen=True)
class Order:
    """Coins to move. A payout's `amount` arrives exactly, and the hot wallet pays the network's fee."""

    purpose: Purpose
    currency: str
    amount: int
    address: str
    detail: str = ""
    """For a chore, whatever else the chain needs in order to sign it, such as the address to sweep."""


@dataclass(frozen=True)
class Signed:
    transaction_id: str
    spends: str
    """What every version spends, in at most 100 characters: one input, or the sender and the nonce."""
    raw: bytes


@dataclass(frozen=True)
class Transfer:
    """An order that has been signed. At most one of its versions can ever confirm."""

    id: str
    order: Order
    spends: str
    first_transaction_id: str
    versions: Sequence[Signed]
    """Oldest first. Empty for a payout that is known only from its claim at the house, as after a rebuild."""


class Stage(StrEnum):
    UNSEEN = "unseen"
    """The node has no version of it, and `spends` is unspent in the chain."""
    STRANDED = "stranded"
    """A reorganisation took `spends` away, and nothing proves that it cannot come back."""
    PENDING = "pending"
    """A version waits in the mempool."""
    MINED = "mined"
    """A block spends `spends`, for better or worse, and is not final yet."""
    PAID = "paid"
    """What spent `spends` pays the order, and has `confirmations`. It need not be a version that we hold."""
    FAILED = "failed"
    """It can never be paid: it reverted, or something else spent `spends`, and that is final."""
    FOREIGN = "foreign"
    """`spends` is not this wallet's, so a teller with other keys made the claim."""


COINS_UNDONE = "A reorganisation undid the coins that were to pay it."


@dataclass(frozen=True)
class Progress:
    stage: Stage
    transaction_id: str | None = None
    """The transaction that spends `spends`, where one is known. Always given with PAID."""
    fee: int = 0
    """With PAID or FAILED: what that transaction cost, in the chain's own coin."""
    reason: str = ""
    """With FAILED: a sentence for the player."""


@dataclass(frozen=True)
class Holding:
    hot: int
    unswept: int = 0
    cold: int | None = None
    """None where there is no cold address, or the node cannot tell."""


class Books(Protocol):
    """The teller's state for one network, as it stands at each call."""

    @property
    def start_height(self) -> int:
        """No payment to this wallet is in an earlier block."""

    def cursor(self) -> Cursor | None:
        """From the last scan. None at the first, and after a rebuild: scan from `start_height`."""

    def addresses(self) -> Mapping[str, int]:
        """Every deposit address, given out or spare, with its index. Held in memory, so cheap to call."""

    def payments(self, from_height: int) -> Sequence[Payment]:
        """Those that are not gone, and are in no block or in one of at least this height."""

    def open_transfers(self) -> Sequence[Transfer]:
        """Those that have not ended, oldest first. Sign nothing new that spends what one of them spends."""


class Chain(ABC):
    settings_type: ClassVar[type[ChainSettings]]

    @abstractmethod
    def __init__(self, network: str, nets: Nets, settings: Any, seed: bytes | None, books: Books) -> None:
        """Calls no node. `settings` is a `settings_type`, and `seed` the 64 bytes of a BIP 39 phrase.

        A teller that only watches has no seed, but `settings.public_key`. It is never asked to sign.
        Raises ValueError, which names the setting, for a currency, key or cold address that does not fit.
        """

    @abstractmethod
    def public_key(self) -> str:
        """What lets a teller watch this wallet without its seed. Calls no node."""

    @abstractmethod
    def hot_address(self) -> str:
        """Where the operator fills the hot wallet. It is no deposit address. Called after `prepare`."""

    @abstractmethod
    def prepare(self) -> None:
        """Checks the node's chain and the tokens, and makes the node's wallet where it needs one.

        Called at start and again after each NodeError, so it is safe to repeat.
        """

    @abstractmethod
    def check(self) -> int:
        """The node's height. Raises NodeError unless it is on the right chain and up to date."""

    @abstractmethod
    def addresses(self, start: int, count: int) -> Sequence[str]:
        """Deposit addresses by index, always the same for one seed. Scans will see payments to them."""

    @abstractmethod
    def scan(self) -> Scan:
        """What has changed since `Books.cursor`. Our own top-ups and change are no payments; payouts are."""

    @abstractmethod
    def sign(self, order: Order) -> Signed:
        """Sends nothing and reserves nothing: the core may drop the bytes. Raises CannotSendError."""

    @abstractmethod
    def replace(self, transfer: Transfer) -> Signed:
        """Another version with the same `spends` and a higher fee, or a first where it has no version.

        Sends nothing. Raises CannotSendError.
        """

    @abstractmethod
    def broadcast(self, signed: Signed) -> None:
        """Returns also where the node has it already. Raises CannotSendError where the node refuses it."""

    @abstractmethod
    def progress(self, transfer: Transfer) -> Progress:
        """In any doubt the stage is not FAILED, since that gives the player the money back.

        Raises CannotSendError where it cannot tell for this one transfer.
        """

    @abstractmethod
    def holdings(self) -> Mapping[str, Holding]:
        """For each currency of the settings."""

    @abstractmethod
    def is_still_held(self, transfer: Transfer) -> bool:
        """Whether `Holding.hot` still counts the coins that this open transfer will take."""

    def abandon(self, transfer: Transfer) -> None:  # noqa: B027
        """Has the node stop sending a stranded transfer, and free its other coins. Safe to repeat."""

    def chores(self) -> Iterator[Order]:
        """Sweeps, top-ups and fillers that are due. Each is saved and sent before the next is read."""
        return iter(())

    def close(self) -> None:  # noqa: B027
        """Closes connections to the node."""
