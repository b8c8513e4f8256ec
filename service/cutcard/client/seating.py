"""Keeps the saved seat and the house's seat the same, and stops where the house's has moved unasked."""

from collections.abc import Iterator

from cutcard.client import ledger_check
from cutcard.client.errors import RefusedError, require
from cutcard.client.journal import Seat, Wager
from cutcard.client.transport import segment
from cutcard.client.witness import Witness
from cutcard_verify.protocol.encoding import Json
from cutcard_verify.protocol.statements import COMMITMENT


class Seating:
    def __init__(self, witness: Witness, table: str) -> None:
        self.witness = witness
        self._journal = witness.journal
        self.table = table
        self.path = f"/v1/tables/{segment(table)}"

    @property
    def seat(self) -> Seat:
        return self._journal.seats[self.table]

    def look(self) -> Json:
        """The house's view of the seat. Looking also makes it end a round that is overdue."""
        reply = self.witness.exhibits["seat"] = self._take_seat()
        self.witness.check_commitment(reply["commitment"], self.table)
        self.witness.check_epoch(reply["commitment"]["statement"]["epoch"], reply["commitment"])
        return reply

    def catch_up(self) -> None:
        """Brings our record of the seat up to the house's. No bet of ours may be under way there."""
        reply = self.look()
        commitment, surprises = reply["commitment"], []
        if self.table not in self._journal.seats:
            self._journal.append(commitment)
            self._journal.seats[self.table] = Seat(commitment)
        elif commitment["statement"] != self.seat.commitment["statement"]:
            decks = self._follow_chain(commitment)
            surprises.append(f"{decks} deck(s) were played or shuffled")
        if reply["round"]:
            self._adopt(reply["round"])
            surprises.append("a round was begun")
        if surprises:
            message = (
                f"At {self.table}, {' and '.join(surprises)}, and not from this journal. "
                "If that was not you, the house did it (as it may when it changes keys), "
                "or somebody has your API key."
            )
            raise self.witness.stop("played-elsewhere", message, self.table)
        self._journal.save()

    def shuffle(self) -> None:
        seat = self.seat
        seat.shuffling = True
        self._journal.save()
        body = {"deck_hash": seat.commitment["statement"]["deck_hash"]}
        try:
            value = self.witness.transport.post(f"{self.path}/shuffle", body)["proof"]
        except RefusedError:
            seat.shuffling = False
            self.catch_up()
            raise
        ending = self.witness.take_proof(value, seat.commitment).record["ending"]
        require(ending == "reshuffled", "bet", "we asked for a shuffle, but it put a bet on the deck")
        self._journal.seats[self.table] = Seat(value["receipt"])
        self._journal.save()

    def require_trusted_deck(self) -> None:
        """Before a bet. A deck that only a former key signed is changed for a new one."""
        if not self.witness.trusts(self.seat.commitment["statement"]["key"]):
            self.shuffle()
            self.witness.check_statement(self.seat.commitment, COMMITMENT)

    def _take_seat(self) -> Json:
        """A new seat's deck may be older than the key that the player pinned. It is then thrown away."""
        transport = self.witness.transport
        reply: Json = transport.post(f"{self.path}/seat")
        deck = reply["commitment"]["statement"]
        if self.table in self._journal.seats or reply["round"] or self.witness.trusts(deck["key"]):
            return reply
        if self.witness.trusts(transport.get("/v1/keys")["keys"][-1]["fingerprint"]):
            transport.post(f"{self.path}/shuffle", {"deck_hash": deck["deck_hash"]})
            reply = transport.post(f"{self.path}/seat")
        return reply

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
                    self.witness.take_proof(line, reached)
                    reached = line["receipt"]
            return reached

        query = {"table": self.table, "from": saved["statement"]["time"]}
        reached = self.witness.transport.read_lines("/v1/proofs", follow, **query)
        message = "it changed the deck, and has no proofs that lead from ours to the new one"
        require(reached["statement"] == current["statement"], "fork", message)
        self._journal.seats[self.table] = Seat(current)
        return int(last - saved["statement"]["number"])

    def _adopt(self, view: Json) -> None:
        is_sealed = view["acceptance"] is not None
        position = ledger_check.position(self.witness)
        self.seat.wager = Wager(view["currency"], view["bets"], is_sealed, None, position, view["id"])
