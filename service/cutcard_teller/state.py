"""The teller's state: one SQLite file, of which each network's loop holds its own connection."""

import json
import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import StrEnum
from importlib.resources import files
from pathlib import Path
from typing import Any

from cutcard_teller.chain import Cursor, Order, Payment, Progress, Purpose, Scan, Signed, Stage, Transfer

Clock = Callable[[], int]
HOUR_MS = 3_600_000
DAY_MS = 24 * HOUR_MS

_VERSION = 1
_PATIENCE_S = 60


class SetupError(Exception):
    """The teller cannot start. The message says what to do."""


class Step(StrEnum):
    SIGNED = "signed"
    """A payout whose claim has had no answer. Its bytes must not be broadcast."""
    SENDING = "sending"
    PAID = "paid"
    FAILED = "failed"


def now() -> int:
    return time.time_ns() // 1_000_000


class State:
    """One network's part of the state, and the `Books` that its chain reads. A commit is synced."""

    def __init__(self, path: Path, network: str, clock: Clock = now) -> None:
        self.network, self.clock = network, clock
        path.touch(mode=0o600)
        self._db = sqlite3.connect(path, _PATIENCE_S, isolation_level=None, check_same_thread=False)
        self._db.row_factory = sqlite3.Row
        self._addresses: dict[str, int] = {}
        try:
            self._prepare(path)
        except BaseException:
            self.close()
            raise

    def _prepare(self, path: Path) -> None:
        try:
            self._db.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; "
                "PRAGMA foreign_keys = ON"
            )
            version = self.value("PRAGMA user_version")
            if version == 0:
                schema = files("cutcard_teller").joinpath("schema.sql").read_text()
                self._db.executescript(f"BEGIN; {schema} PRAGMA user_version = {_VERSION}; COMMIT")
            elif version != _VERSION:
                raise SetupError(f"{path} is from a newer teller. It has been left as it is.")
        except sqlite3.DatabaseError as error:
            raise SetupError(f"Cannot use {path}: {error}. It has been left as it is.") from None
        self._load_addresses()

    def close(self) -> None:
        self._db.close()

    def rows(self, sql: str, *arguments: object) -> list[sqlite3.Row]:
        return self._db.execute(sql, arguments).fetchall()

    def row(self, sql: str, *arguments: object) -> sqlite3.Row | None:
        return next(iter(self.rows(sql, *arguments)), None)

    def value(self, sql: str, *arguments: object) -> Any:
        row = self.row(sql, *arguments)
        return None if row is None else row[0]

    def write(self, sql: str, *arguments: object) -> None:
        self._db.execute(sql, arguments)

    def insert(self, table: str, **columns: object) -> None:
        marks = ", ".join("?" * len(columns))
        self.write(f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({marks})", *columns.values())

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Joins one that is open. Never call a node or the house inside: every other network would wait."""
        if self._db.in_transaction:
            yield
            return
        self.write("BEGIN IMMEDIATE")
        try:
            yield
            self._db.commit()
        except BaseException:
            self._db.rollback()
            self._load_addresses()
            raise

    def fact(self, name: str) -> Any:
        text = self.value("SELECT value FROM facts WHERE network = ? AND name = ?", self.network, name)
        return None if text is None else json.loads(text)

    def set_fact(self, name: str, value: object) -> None:
        if value != self.fact(name):
            self.write("REPLACE INTO facts VALUES (?, ?, ?)", self.network, name, json.dumps(value))

    def add_incident(self, code: str, message: str) -> None:
        self.insert("incidents", network=self.network, code=code, message=message, time=self.clock())

    @property
    def start_height(self) -> int:
        return self.fact("start_height") or 0

    @property
    def height(self) -> int:
        """Of the last block that was scanned."""
        return self.fact("height") or 0

    def cursor(self) -> Cursor | None:
        cursor: Cursor | None = self.fact("cursor")
        return cursor

    def addresses(self) -> Mapping[str, int]:
        return self._addresses

    def add_addresses(self, addresses: Sequence[str], is_due: bool = True) -> None:
        """They take the next indexes."""
        with self.transaction():
            for address in addresses:
                position = len(self._addresses)
                self.insert(
                    "addresses", network=self.network, address=address, position=position, is_due=is_due
                )
                self._addresses[address] = position

    def _load_addresses(self) -> None:
        rows = self.rows("SELECT address, position FROM addresses WHERE network = ?", self.network)
        self._addresses = {row["address"]: row["position"] for row in rows}

    def payments(self, from_height: int) -> Sequence[Payment]:
        rows = self.rows(
            "SELECT * FROM payments WHERE network = ?1 AND status = 'seen' AND height IS NULL UNION ALL "
            "SELECT * FROM payments WHERE network = ?1 AND status IN ('seen', 'confirmed') AND height >= ?2",
            self.network,
            from_height,
        )
        return [_payment(row) for row in rows]

    def record_scan(self, scan: Scan, needed: int) -> None:
        """`needed` is the number of confirmations at which a payment is credited."""
        with self.transaction():
            found = {payment.key: payment for payment in scan.payments}
            for key in scan.gone:
                if key not in found and (row := self._payment_row(key)):
                    self._set_status(_payment(row), "gone", 0)
            select = "SELECT * FROM payments WHERE network = ? AND status = 'seen'"
            waiting = {row["key"]: _payment(row) for row in self.rows(select, self.network)}
            for payment in (waiting | found).values():
                depth = 0 if payment.height is None else max(0, scan.height - payment.height + 1)
                self._set_status(payment, "confirmed" if depth >= needed else "seen", min(depth, needed))
            if scan.fork_height is not None:
                self.write(
                    "UPDATE transfers SET is_in_doubt = 1 "
                    "WHERE network = ? AND step IN ('paid', 'failed') AND height >= ?",
                    self.network,
                    scan.fork_height,
                )
            self.set_fact("height", scan.height)
            self.set_fact("cursor", scan.cursor)

    def _payment_row(self, key: str) -> sqlite3.Row | None:
        return self.row("SELECT * FROM payments WHERE network = ? AND key = ?", self.network, key)

    def _set_status(self, payment: Payment, status: str, confirmations: int) -> None:
        old = self._payment_row(payment.key)
        if old and old["height"] == payment.height:
            # A credit stands while its block does, even if the chain above it shrinks or the depth is raised.
            stays_credited = old["status"] == "confirmed" and status != "gone"
            if stays_credited or (old["status"], old["confirmations"]) == (status, confirmations):
                return
        if old and old["status"] == "confirmed" and status != "confirmed":
            message = f"A reorganisation took the credited payment {payment.key} out of its block."
            self.add_incident("deposit-reversed", message)
        self.write(
            "REPLACE INTO payments VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 1)",
            self.network,
            payment.key,
            payment.currency,
            payment.address,
            str(payment.amount),
            payment.transaction_id,
            payment.height,
            confirmations,
            status,
        )

    def open_transfers(self) -> Sequence[Transfer]:
        return self.transfers(Step.SIGNED, Step.SENDING)

    def transfers(self, *steps: Step) -> list[Transfer]:
        marks = ", ".join("?" * len(steps))
        select = f"SELECT * FROM transfers WHERE network = ? AND step IN ({marks}) ORDER BY rowid"
        return [self.transfer_from(row) for row in self.rows(select, self.network, *steps)]

    def transfer_from(self, row: sqlite3.Row) -> Transfer:
        order = Order(
            Purpose(row["purpose"]), row["currency"], int(row["amount"]), row["address"], row["detail"]
        )
        saved = self.rows("SELECT * FROM versions WHERE transfer = ? ORDER BY rowid", row["id"])
        versions = [Signed(version["transaction_id"], row["spends"], version["raw"]) for version in saved]
        return Transfer(row["id"], order, row["spends"], row["first_transaction_id"], versions)

    def add_transfer(self, transfer: Transfer, step: Step = Step.SENDING, time: int | None = None) -> None:
        with self.transaction():
            self.insert(
                "transfers",
                id=transfer.id,
                network=self.network,
                purpose=transfer.order.purpose,
                currency=transfer.order.currency,
                amount=str(transfer.order.amount),
                address=transfer.order.address,
                detail=transfer.order.detail,
                spends=transfer.spends,
                first_transaction_id=transfer.first_transaction_id,
                step=step,
                time=self.clock() if time is None else time,
                first_height=self.height,
                height=self.height,
            )
            for version in transfer.versions:
                self.add_version(transfer.id, version)

    def add_version(self, transfer_id: str, version: Signed) -> None:
        with self.transaction():
            self.write(
                "REPLACE INTO versions VALUES (?, ?, ?)", transfer_id, version.transaction_id, version.raw
            )
            self.write("UPDATE transfers SET height = ? WHERE id = ?", self.height, transfer_id)

    def set_step(self, transfer_id: str, step: Step) -> None:
        self.write("UPDATE transfers SET step = ?, is_in_doubt = 0 WHERE id = ?", step, transfer_id)

    def end_transfer(self, transfer_id: str, progress: Progress) -> None:
        with self.transaction():
            self.set_step(transfer_id, Step.PAID if progress.stage is Stage.PAID else Step.FAILED)
            self.write(
                "UPDATE transfers SET transaction_id = ?, fee = ?, reason = ?, height = ? WHERE id = ?",
                progress.transaction_id,
                str(progress.fee),
                progress.reason,
                self.height,
                transfer_id,
            )
            self.write("UPDATE payouts SET is_due = 1 WHERE id = ?", transfer_id)

    def fees(self) -> int:
        """What the network has charged for the transfers that have ended, in its own coin."""
        rows = self.rows(
            "SELECT DISTINCT transaction_id, fee FROM transfers "
            "WHERE network = ? AND step IN ('paid', 'failed')",
            self.network,
        )
        return sum(int(row["fee"]) for row in rows)


def _payment(row: sqlite3.Row) -> Payment:
    return Payment(
        row["key"], row["currency"], row["address"], int(row["amount"]), row["transaction_id"], row["height"]
    )
