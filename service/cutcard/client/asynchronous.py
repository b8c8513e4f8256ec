"""The client for asyncio programs.

Every step of play syncs files between its requests, which no event loop can do without blocking. So each
`AsyncClient` runs one `Client` on a thread of its own, and its calls take turns there.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from functools import partial
from os import PathLike
from pathlib import Path
from threading import Event
from typing import Generic, Self, TypeVar, cast

from cutcard.client.amounts import Amount
from cutcard.client.client import DEFAULT_URL, Client
from cutcard.client.errors import JournalError
from cutcard.client.models import (
    Balance,
    CashierTerms,
    DepositAddress,
    KeyChange,
    LedgerEntry,
    Payment,
    RaceStanding,
    Round,
    TableInfo,
    Withdrawal,
    WithdrawalQuote,
)
from cutcard.client.table import Table
from cutcard.client.transport import given_up

Value = TypeVar("Value")


class _Attribute(Generic[Value]):
    """Reads the attribute of the same name from the blocking client or table."""

    def __set_name__(self, _: type, name: str) -> None:
        self._name = name

    def __get__(self, holder: "AsyncClient | AsyncTable | None", _: type) -> Value:
        return cast("Value", self if holder is None else getattr(holder._blocking, self._name))


class AsyncClient:
    """A `Client` whose calls are awaited. It connects at `async with`.

    A call that is cancelled stops retrying, but may still take effect, as after an `UnreachableError`.
    """

    house = _Attribute[str]()
    test_nets = _Attribute[bool]()
    player = _Attribute[str]()
    journal_path = _Attribute[Path]()
    key_path = _Attribute[Path]()
    pinned_keys = _Attribute[tuple[str, ...]]()
    first_use = _Attribute[bool]()
    other_changes = _Attribute[tuple[LedgerEntry, ...]]()
    play_key = _Attribute[str | None]()
    play_secret = _Attribute[str | None]()
    demo_phrase = _Attribute[str | None]()
    key_change = _Attribute[KeyChange | None]()
    inclusion = _Attribute[str | None]()

    def __init__(
        self,
        url: str = DEFAULT_URL,
        api_key: str | None = None,
        *,
        phrase: str | None = None,
        play_secret: str | None = None,
        journal: str | PathLike[str] = "journal",
        house_key: str | PathLike[str] | None = None,
        retries: int | None = None,
        timeout: float = 30,
    ) -> None:
        self._new_client = partial(
            Client,
            url,
            api_key,
            phrase=phrase,
            play_secret=play_secret,
            journal=journal,
            house_key=house_key,
            retries=retries,
            timeout=timeout,
        )
        self._client: Client | None = None
        self._thread: ThreadPoolExecutor | None = None
        self._calls: set[Event] = set()

    async def __aenter__(self) -> Self:
        if self._thread:
            raise JournalError("This client is already open.")
        self._thread = ThreadPoolExecutor(1, "cutcard-client")
        try:
            await self._call(self._connect)
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Calls that are under way stop retrying, and end first."""
        thread, self._thread = self._thread, None
        if thread:
            for call in self._calls:
                call.set()
            closed = thread.submit(self._disconnect)
            thread.shutdown(wait=False)
            await asyncio.shield(asyncio.wrap_future(closed))

    async def sit(self, table: str = "three-card") -> "AsyncTable":
        return AsyncTable(self, await self._call(lambda: self._blocking.sit(table)))

    async def acknowledge(self) -> None:
        await self._call(self._blocking.acknowledge)

    async def tables(self) -> dict[str, TableInfo]:
        return await self._call(self._blocking.tables)

    async def balances(self) -> dict[str, Balance]:
        return await self._call(self._blocking.balances)

    async def signed_balances(self) -> dict[str, Decimal]:
        return await self._call(self._blocking.signed_balances)

    def history(self) -> AsyncIterator[Round]:
        return self._each(self._blocking.history())

    async def export_proofs(self, path: str | PathLike[str], *, table: str | None = None) -> int:
        return await self._call(lambda: self._blocking.export_proofs(path, table=table))

    async def export_evidence(self, path: str | PathLike[str]) -> int:
        return await self._call(lambda: self._blocking.export_evidence(path))

    async def write_evidence(self, table: str = "three-card") -> Path:
        return await self._call(lambda: self._blocking.write_evidence(table))

    async def cashier_terms(self, currency: str) -> dict[str, CashierTerms]:
        return await self._call(lambda: self._blocking.cashier_terms(currency))

    async def is_excluded(self) -> bool:
        return await self._call(self._blocking.is_excluded)

    async def deposit_address(self, currency: str, network: str) -> DepositAddress:
        return await self._call(lambda: self._blocking.deposit_address(currency, network))

    def payments(self) -> AsyncIterator[Payment]:
        return self._each(self._blocking.payments())

    async def quote_withdrawal(self, currency: str, amount: Amount, address: str) -> WithdrawalQuote:
        return await self._call(lambda: self._blocking.quote_withdrawal(currency, amount, address))

    async def withdraw(
        self, currency: str, amount: Amount, address: str, *, reference: str, fee: Amount = 0
    ) -> Withdrawal:
        return await self._call(
            lambda: self._blocking.withdraw(currency, amount, address, reference=reference, fee=fee)
        )

    def withdrawals(self) -> AsyncIterator[Withdrawal]:
        return self._each(self._blocking.withdrawals())

    async def race_standings(self) -> list[RaceStanding]:
        return await self._call(self._blocking.race_standings)

    async def stop_key_change(self) -> None:
        await self._call(self._blocking.stop_key_change)

    @property
    def _blocking(self) -> Client:
        if self._client is None:
            raise JournalError("This client is not open. Use it in `async with`.")
        return self._client

    def _connect(self) -> None:
        self._client = self._new_client()

    def _disconnect(self) -> None:
        if self._client:
            self._client.close()

    async def _call(self, work: Callable[[], Value]) -> Value:
        if self._thread is None:
            raise JournalError("This client is not open. Use it in `async with`.")
        unwanted = Event()

        def run() -> Value:
            given_up.set(unwanted)
            return work()

        self._calls.add(unwanted)
        try:
            return await asyncio.wrap_future(self._thread.submit(run))
        finally:
            unwanted.set()
            self._calls.discard(unwanted)

    async def _each(self, items: Iterator[Value]) -> AsyncIterator[Value]:
        while (item := await self._call(lambda: next(items, None))) is not None:
            yield item


class AsyncTable:
    """Made by `AsyncClient.sit`. It is a `Table` whose calls are awaited."""

    info = _Attribute[TableInfo]()
    round = _Attribute[Round | None]()

    def __init__(self, client: AsyncClient, table: Table) -> None:
        self._call = client._call
        self._blocking = table

    async def deck_hash(self) -> str:
        return await self._call(lambda: self._blocking.deck_hash)

    async def key_fingerprint(self) -> str:
        return await self._call(lambda: self._blocking.key_fingerprint)

    async def resume(self) -> Round | None:
        return await self._call(self._blocking.resume)

    async def bet(
        self,
        currency: str,
        *,
        ante: Amount = 0,
        pair_plus: Amount = 0,
        six_card: Amount = 0,
        seal: bool = True,
    ) -> Round:
        bets = {"ante": ante, "pair_plus": pair_plus, "six_card": six_card}
        return await self._call(lambda: self._blocking.bet(currency, **bets, seal=seal))

    async def decide(self, action: str, amount: Amount | None = None) -> Round:
        return await self._call(lambda: self._blocking.decide(action, amount))

    async def shuffle(self) -> None:
        await self._call(self._blocking.shuffle)
