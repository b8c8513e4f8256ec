"""One player's connection to one house."""

from collections.abc import Iterator
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import Self

from cutcard.client import files, ledger_check
from cutcard.client.errors import RefusedError, reading_replies, require
from cutcard.client.journal import Journal
from cutcard.client.models import Balance, LedgerEntry, Round, TableInfo, balance_from, round_from, table_from
from cutcard.client.pins import Pins, folder_name
from cutcard.client.table import Table
from cutcard.client.transport import Transport
from cutcard.client.witness import Witness
from cutcard_verify.games.rules import read_rules
from cutcard_verify.games.shipped import SHIPPED_RULES
from cutcard_verify.protocol.encoding import Json, canonical, digest, format_time, parse_time


class Client:
    """Holds its journal until it is closed. Use it from one thread at a time.

    With no `api_key`, it signs up at a demo house and remembers that player. `house_key` is a PEM file to
    pin; without one, the keys that the house shows on the first visit are pinned. An unanswered request is
    sent again for two minutes, or `retries` times where that is given.
    """

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        api_key: str | None = None,
        *,
        journal: str | PathLike[str] = "journal",
        house_key: str | PathLike[str] | None = None,
        retries: int | None = None,
        timeout: float = 30,
    ) -> None:
        with ExitStack() as opened, reading_replies():
            self._transport = Transport(url, retries, timeout)
            opened.enter_context(self._transport.http)
            key_file = None if house_key is None else Path(house_key)
            pins = Pins(Path(journal).absolute(), self._transport, api_key and api_key.strip(), key_file)
            folder = pins.folder / folder_name(pins.player)
            self._journal = Journal(folder, opened.enter_context(files.lock_folder(folder, wait_s=0)))
            self._opened = opened.pop_all()
        self._witness = Witness(self._transport, pins, self._journal)
        self.house: str = pins.house
        self.player: str = pins.player
        self.journal_path: Path = self._journal.path
        self.key_path: Path = pins.key_path
        self.pinned_keys: tuple[str, ...] = pins.keyring.fingerprints
        self.first_use: bool = pins.is_first_use
        """The keys were just taken on the house's word, so compare `pinned_keys` with another source."""
        self.other_changes: tuple[LedgerEntry, ...] = ()
        """The ledger entries that were new at the last call of `balances`; at most the latest 100."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._opened.close()

    def sit(self, table: str = "three-card") -> Table:
        """Takes a seat, and resumes whatever was left undone at it: see `Table.round`."""
        with self._witness.checking(table):
            seated = Table(self._witness, self._pin_rules(table))
        seated.resume()
        return seated

    def acknowledge(self) -> None:
        """Lets play go on after a StoppedError. The evidence stays."""
        self._witness.acknowledge()

    def tables(self) -> dict[str, TableInfo]:
        with reading_replies():
            reply = self._transport.get("/v1/tables")
            return {view["id"]: table_from(view, reply.get("closed", [])) for view in reply["tables"]}

    def balances(self) -> dict[str, Balance]:
        """By currency. They are checked against the ledger, unless play has stopped."""
        if self._journal.stop:
            with reading_replies():
                return _balances_from(self._transport.get("/v1/balances")["balances"])
        with self._witness.checking():
            self._witness.check_epoch(format_time(parse_time(self._transport.get("/v1/house")["epoch"])))
            start = ledger_check.position(self._witness)
            balances = self._transport.get("/v1/balances")["balances"]
            reading = ledger_check.read(self._witness, start, balances)
            self.other_changes = tuple(reading.others)
            if surprise := ledger_check.advance(self._witness, reading):
                raise surprise
            return _balances_from(balances)

    def history(self) -> Iterator[Round]:
        """The player's rounds, newest first, as the house tells them: unchecked."""
        cursor = None
        while True:
            with reading_replies():
                page = self._transport.get("/v1/rounds", cursor=cursor)
                rounds, cursor = [round_from(view) for view in page["rounds"]], page["next"]
            yield from rounds
            if not (rounds and cursor):
                return

    def export_proofs(self, path: str | PathLike[str], *, table: str | None = None) -> int:
        """Saves the house's own export, for `cutcard-verify` to hold against the journal. Counts proofs."""
        if Path(path).resolve().is_relative_to(self.key_path.parent.resolve()):
            raise ValueError("save the export outside the journal's folder, whose files it could replace")

        def save(lines: Iterator[Json]) -> int:
            proofs = 0
            with files.replacing(Path(path)) as draft:
                for line in lines:
                    draft.write(canonical(line) + b"\n")
                    proofs += "record" in line
            return proofs

        with reading_replies():
            return self._transport.read_lines("/v1/proofs", save, table=table)

    def _pin_rules(self, table: str) -> TableInfo:
        offered, pinned = self.tables(), self._journal.rules.get(table)
        if table not in offered:
            if pinned is None:
                raise RefusedError(f"The tables are {', '.join(offered)}; not {table}.", "not-found", 404)
            # A table that is no longer offered may still hold a round of ours.
            return TableInfo(id=table, rules=pinned, limits={}, house_edge={}, open=False)
        rules = self._witness.exhibits["rules"] = read_rules(offered[table].rules).document
        is_unchanged = digest(rules) == digest(pinned or SHIPPED_RULES.get(table) or rules)
        require(is_unchanged, "rules", f"it offers other rules under the name {table}")
        self._journal.rules[table] = rules
        return offered[table]


def _balances_from(views: Json) -> dict[str, Balance]:
    return {currency: balance_from(view) for currency, view in views.items()}
