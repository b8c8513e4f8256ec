"""One player's connection to one house."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from decimal import Decimal
from os import PathLike
from pathlib import Path
from typing import Self

from cutcard.client import files, ledger_check, models
from cutcard.client.account import Account
from cutcard.client.amounts import Amount, read_amount, read_currency, to_decimal
from cutcard.client.errors import ClientError, RefusedError, StoppedError, reading_replies, require
from cutcard.client.identity import Door, read_api_key
from cutcard.client.journal import Journal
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
from cutcard.client.phrase import read_phrase
from cutcard.client.pins import Pins, folder_name
from cutcard.client.secrets import PlaySecret
from cutcard.client.signed_ledger import save_evidence
from cutcard.client.statements import Statements
from cutcard.client.table import Table
from cutcard.client.transport import Transport, require_sendable, segment
from cutcard.client.witness import Witness
from cutcard_verify.games.rules import read_rules
from cutcard_verify.games.shipped import SHIPPED_RULES
from cutcard_verify.money.entries import owed_in, read_balances
from cutcard_verify.protocol.encoding import Json, canonical, digest, format_amount, format_time, parse_time

DEFAULT_URL = "http://127.0.0.1:8000"


class Client:
    """Holds its journal until it is closed. Use it from one thread at a time.

    With a `phrase` or a `play_secret` it signs in, and signs what it sends. An `api_key` alone plays
    unsigned; with a `phrase` too, its account takes up that phrase for good, which needs the scope
    `withdraw` and also registers keys that a restore lost. With none of them, it signs up at a demo house and
    remembers that player.

    `house_key` is a PEM file to pin; without one, the keys that the house shows on the first visit are
    pinned. An unanswered request is sent again for two minutes, or `retries` times where that is given.
    """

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
        if phrase is not None and play_secret is not None:
            raise ValueError("give a phrase or a play secret, not both")
        api_key = api_key and read_api_key(api_key)
        phrase = None if phrase is None else read_phrase(phrase)
        play = None if play_secret is None else PlaySecret.parse(play_secret)
        with ExitStack() as opened, reading_replies():
            self._transport = Transport(url, retries, timeout)
            opened.enter_context(self._transport.http)
            key_file = None if house_key is None else Path(house_key)
            pins = Pins(Path(journal).absolute(), self._transport, key_file)
            with pins.editing() as saved:
                identity = Door(self._transport, pins, saved).enter(api_key, phrase, play)
            folder = pins.folder / folder_name(identity.player)
            self._journal = Journal(folder, opened.enter_context(files.lock_folder(folder, wait_s=0)))
            self._witness = Witness(self._transport, pins, self._journal, identity)
            self._account = Account(self._witness)
            self._statements = Statements(self._witness)
            opened.callback(self._statements.end_sitting)
            # A stop is saved, and the first step of play raises it: only a client can acknowledge one.
            with suppress(StoppedError), self._witness.checking():
                self._account.check()
            if identity.play and self._journal.stop:
                self._account.fetch()
            self._opened = opened.pop_all()
        self.house: str = pins.house
        self.test_nets: bool = pins.is_for_test_nets
        """The house takes and pays only the coins of test nets, which have no value."""
        self.player: str = identity.player
        self.journal_path: Path = self._journal.path
        self.key_path: Path = pins.key_path
        self.pinned_keys: tuple[str, ...] = pins.keyring.fingerprints
        self.first_use: bool = pins.is_first_use
        """The keys were just taken on the house's word, so compare `pinned_keys` with another source."""
        self.other_changes: tuple[LedgerEntry, ...] = ()
        """The ledger entries that were new at the last call of `balances`; at most the latest 100."""
        self.play_key: str | None = identity.play.key.hex if identity.play else None
        """For `cutcard-verify --player-key`. None in unsigned play."""
        self.play_secret: str | None = identity.play.text if identity.play else None
        """For a bot: it plays with this account's money, and cannot withdraw."""
        self.demo_phrase: str | None = identity.demo_phrase

    @property
    def key_change(self) -> KeyChange | None:
        """A change of keys that was under way at connecting, or at the last call of `balances`."""
        return self._account.key_change

    @property
    def inclusion(self) -> str | None:
        """One line on the player's place in the house's liabilities, from the first `sit` on."""
        return self._statements.inclusion.line

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Keeps a last statement, and frees the journal. The next `sit` raises any stop that this finds."""
        self._opened.close()

    def sit(self, table: str = "three-card") -> Table:
        """Takes a seat, and resumes whatever was left undone at it: see `Table.round`."""
        with self._witness.checking(table):
            seated = Table(self._witness, self._account, self._statements, self._pin_rules(table))
        resumed = seated.resume()
        ended = resumed if resumed and resumed.verified else None
        self._statements.check_if_due(ended.other_changes if ended else (), ended)
        return seated

    def acknowledge(self) -> None:
        """Lets play go on after a StoppedError. The evidence stays."""
        self._witness.acknowledge()

    def tables(self) -> dict[str, TableInfo]:
        """By id."""
        with reading_replies():
            reply = self._transport.get("/v1/tables")
            return {view["id"]: models.table_from(view, reply.get("closed", [])) for view in reply["tables"]}

    def balances(self) -> dict[str, Balance]:
        """By currency. They are checked against the ledger, unless play has stopped."""
        if self._journal.stop:
            with reading_replies():
                return _balances_from(self._transport.get("/v1/balances")["balances"])
        with self._witness.checking():
            self._witness.check_epoch(format_time(parse_time(self._transport.get("/v1/house")["epoch"])))
            self._account.check()
            balances, reading = ledger_check.read_balances(self._witness)
            self.other_changes = tuple(reading.others)
            if surprise := ledger_check.advance(self._witness, reading):
                raise surprise
            checked = _balances_from(balances)
        self._statements.check_if_due(self.other_changes)
        return checked

    def signed_balances(self) -> dict[str, Decimal]:
        """Fetches, checks and keeps a statement now. Gives what the house signs that it owes, by currency."""
        owed = owed_in(read_balances(self._statements.check()))
        return {currency: to_decimal(amount) for currency, amount in owed.items()}

    def history(self) -> Iterator[Round]:
        """The player's rounds, newest first, as the house tells them: unchecked."""
        with reading_replies():
            yield from map(models.round_from, self._transport.pages("/v1/rounds", "rounds"))

    def export_proofs(self, path: str | PathLike[str], *, table: str | None = None) -> int:
        """Saves the house's own export, for `cutcard-verify` to hold against the journal. Counts proofs."""
        self._require_outside_journal(path)

        def save(lines: Iterator[Json]) -> int:
            proofs = 0
            with files.replacing(Path(path)) as draft:
                for line in lines:
                    draft.write(canonical(line) + b"\n")
                    proofs += "record" in line
            return proofs

        with reading_replies():
            return self._transport.read_lines("/v1/proofs", save, table=table)

    def export_evidence(self, path: str | PathLike[str]) -> int:
        """Saves the player's whole signed ledger, with its proofs, for `cutcard-verify`. Counts entries."""
        self._require_outside_journal(path)
        with reading_replies():
            return save_evidence(self._transport, Path(path))

    def write_evidence(self, table: str = "three-card") -> Path:
        """For a signed round that the house leaves unfinished: a file to publish, for `cutcard relay`."""
        if path := self._witness.report_stall(table):
            return path
        raise ClientError(f"No signed round at {table} is unfinished with its seed sent.")

    def cashier_terms(self, currency: str) -> dict[str, CashierTerms]:
        """By network. Ask `is_excluded` before you show the player their `instructions`."""
        code = read_currency(currency)
        with reading_replies():
            offered = {
                each["code"]: each["terms"] for each in self._transport.get("/v1/currencies")["currencies"]
            }
            if code not in offered:
                raise RefusedError(f"The currencies are {', '.join(offered)}; not {code}.", "not-found", 404)
            return {network: models.flat_from(CashierTerms, view) for network, view in offered[code].items()}

    def is_excluded(self) -> bool:
        """Whether the player is on a break, self-excluded, suspended or closed, and so cannot bet."""
        with reading_replies():
            me = self._transport.get("/v1/me")
            return bool(me["state"] != "active" or me["cool_off_until"] or me["self_exclusion_until"])

    def deposit_address(self, currency: str, network: str) -> DepositAddress:
        """The player's lasting address on this network. ClientError unless the house has signed for it."""
        request = {"currency": read_currency(currency), "network": network.strip().lower()}
        require_sendable(request)
        with reading_replies():
            given = models.flat_from(DepositAddress, self._transport.post("/v1/deposit-addresses", request))
        self._statements.check_address(request["network"], given.address)
        return given

    def payments(self) -> Iterator[Payment]:
        """To the player's deposit addresses, newest first."""
        with reading_replies():
            for view in self._transport.pages("/v1/payments", "payments"):
                yield models.flat_from(Payment, view)

    def quote_withdrawal(self, currency: str, amount: Amount, address: str) -> WithdrawalQuote:
        """Signs and holds nothing. It is refused as `withdraw` would be, but ignores the balance."""
        request = self._withdrawal_request(currency, amount, address)
        require_sendable(request)
        with reading_replies():
            reply = self._transport.post("/v1/withdrawals/check", request)
            return models.quote_from(reply, read_amount(amount))

    def withdraw(
        self, currency: str, amount: Amount, address: str, *, reference: str, fee: Amount = 0
    ) -> Withdrawal:
        """`fee` comes out of `amount`, and must be the house's current one: see `quote_withdrawal`.

        The same `reference` again takes nothing more. It works while play is stopped, too.
        """
        request = self._withdrawal_request(currency, amount, address)
        request |= {"reference": reference, "fee": format_amount(read_amount(fee))}
        require_sendable(request)
        with reading_replies():
            reply = self._account.withdraw(self._witness.identity.withdrawal, request)
            return models.flat_from(Withdrawal, reply)

    def withdrawals(self) -> Iterator[Withdrawal]:
        """Newest first."""
        with reading_replies():
            for view in self._transport.pages("/v1/withdrawals", "withdrawals"):
                yield models.flat_from(Withdrawal, view)

    def race_standings(self) -> list[RaceStanding]:
        """The player's place in each race that has not closed, on the house's word."""
        with reading_replies():
            races = self._transport.pages("/v1/races", "races", state="open")
            paths = [f"/v1/races/{segment(race['id'])}/leaderboard" for race in races]
            return [models.standing_from(self._transport.get(path, limit=1)) for path in paths]

    def stop_key_change(self) -> None:
        """Keeps the account's keys as they are, if a change of them is under way."""
        key = self._witness.identity.withdrawal
        if key is None:
            raise ClientError("Only the recovery phrase can stop a change of keys.")
        with reading_replies():
            self._account.stop_key_change(key)

    def _withdrawal_request(self, currency: str, amount: Amount, address: str) -> Json:
        identity = self._witness.identity
        if identity.play and not identity.withdrawal:
            raise ClientError("A play secret cannot withdraw. Connect with the recovery phrase.")
        return {
            "currency": read_currency(currency),
            "amount": format_amount(read_amount(amount)),
            "address": address.strip(),
        }

    def _require_outside_journal(self, path: str | PathLike[str]) -> None:
        if Path(path).resolve().is_relative_to(self.key_path.parent.resolve()):
            raise ValueError("save the export outside the journal's folder, whose files it could replace")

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
    return {currency: models.balance_from(view) for currency, view in views.items()}
