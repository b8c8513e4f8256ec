"""Keeps the saved seat and the house's seat the same, and stops where the house's has moved unasked."""

from collections.abc import Iterator

from cutcard.client.books import Books
from cutcard.client.errors import RefusedError, require
from cutcard.client.journal import Seat, Wager
from cutcard.client.transport import segment
from cutcard.client.witness import Witness
from cutcard_verify.protocol.encoding import Json


class Seating:
    def __init__(self, witness: Witness, books: Books, table: str) -> None:
        self._witness = witness
        self._books = books
        self._journal = witness.journal
        self._table = table
        self.path = f"/v1/tables/{segment(table)}"

    @property
    def seat(self) -> Seat:
        return self._journal.seats[self._table]

    def look(self) -> Json:
        """The house's view of the seat. Looking also makes it end a round that is overdue."""
        reply: Json = self._witness.transport.post(f"{self.path}/seat")
        self._witness.exhibits["seat"] = reply
        self._witness.check_commitment(reply["commitment"], self._table)
        self._check_epoch(reply["commitment"])
        return reply

    def catch_up(self) -> None:
        """For a seat with no bet of ours under way."""
        reply = self.look()
        commitment, surprises = reply["commitment"], []
        if self._table not in self._journal.seats:
            self._journal.append(commitment)
            self._journal.seats[self._table] = Seat(commitment)
        elif commitment["statement"] != self.seat.commitment["statement"]:
            decks = self._follow_chain(commitment)
            surprises.append(f"{decks} deck(s) were played or shuffled")
        if reply["round"]:
            self._adopt(reply["round"])
            surprises.append("a round was begun")
        if surprises:
            message = (
                f"At {self._table}, {' and '.join(surprises)}, and not from this journal. "
                "If that was not you, the house did it (as it may when it changes keys), "
                "or somebody has your API key."
            )
            raise self._witness.surprise("played-elsewhere", message, self._table)
        self._journal.save()

    def shuffle(self) -> None:
        seat = self.seat
        seat.shuffling = True
        self._journal.save()
        body = {"deck_hash": seat.commitment["statement"]["deck_hash"]}
        try:
            value = self._witness.transport.post(f"{self.path}/shuffle", body)["proof"]
        except RefusedError:
            seat.shuffling = False
            self.catch_up()
            raise
        ending = self._witness.take_proof(value, seat.commitment).record["ending"]
        require(ending == "reshuffled", "bet", "we asked for a shuffle, but it put a bet on the deck")
        self._journal.seats[self._table] = Seat(value["receipt"])
        self._journal.save()

    def _check_epoch(self, commitment: Json) -> None:
        known, epoch = self._journal.epoch, commitment["statement"]["epoch"]
        if known in (None, epoch):
            self._journal.epoch = epoch
            return
        self._journal.append(commitment)
        require(epoch > known, "epoch", f"it went back from the epoch {known} to {epoch}")
        lost = [table for table, seat in self._journal.seats.items() if seat.wager]
        self._witness.exhibits["ledger_before_restore"] = self._journal.ledger
        self._journal.epoch, self._journal.ledger, self._journal.seats = epoch, None, {}
        message = f"The house was restored from a backup at {epoch}, and may have lost rounds and money."
        if lost:
            message += f" The unfinished round at {', '.join(lost)} is void, and will have no proof."
        raise self._witness.surprise("restored", f"{message} Check your balances against the journal.")

    def _follow_chain(self, current: Json) -> int:
        """Checks and keeps the proofs that lead from our deck to the current one, and counts them."""
        saved, last = self.seat.commitment, current["statement"]["number"]
        self._journal.append(current)

        def follow(lines: Iterator[Json]) -> Json:
            reached = saved
            for line in lines:
                deck, wanted = line.get("commitment", {}).get("statement", {}), reached["statement"]
                is_next = all(deck.get(name) == wanted[name] for name in ("epoch", "number"))
                if is_next and wanted["number"] < last:
                    self._witness.take_proof(line, reached)
                    reached = line["receipt"]
            return reached

        query = {"table": self._table, "from": saved["statement"]["time"]}
        reached = self._witness.transport.read_lines("/v1/proofs", follow, **query)
        message = "it changed the deck, and has no proofs that lead from ours to the new one"
        require(reached["statement"] == current["statement"], "fork", message)
        self._journal.seats[self._table] = Seat(current)
        return int(last - saved["statement"]["number"])

    def _adopt(self, view: Json) -> None:
        is_sealed = view["acceptance"] is not None
        position = self._books.position()
        self.seat.wager = Wager(view["currency"], view["bets"], is_sealed, None, position, view["id"])
