"""Keeps the saved seat and the house's seat the same, and stops where the house's has moved unasked."""

from collections.abc import Iterator

from cutcard.client import ledger_check
from cutcard.client.account import Account
from cutcard.client.errors import RefusedError, require
from cutcard.client.journal import Seat, Wager
from cutcard.client.transport import segment
from cutcard.client.trust.seats import judge_coverage, judge_deck, judge_elsewhere
from cutcard.client.trust.verdicts import Verdict
from cutcard.client.witness import Witness
from cutcard_verify.checks.errors import require_shape
from cutcard_verify.protocol.encoding import Json, digest, hash_text
from cutcard_verify.protocol.player_signatures import is_signed_by_player
from cutcard_verify.protocol.schema import PLAYER_SIGNED
from cutcard_verify.protocol.statements import BET, COMMITMENT


class Seating:
    def __init__(self, witness: Witness, account: Account, table: str) -> None:
        self.witness = witness
        self._account = account
        self._journal = witness.journal
        self.table = table
        self.path = f"/v1/tables/{segment(table)}"

    @property
    def seat(self) -> Seat:
        return self._journal.seats[self.table]

    def look(self) -> Json:
        """The house's view of the seat. Looking also makes it end a round that is overdue."""
        witness = self.witness
        reply = witness.exhibits["seat"] = self._take_seat()
        witness.check_past_statement(reply["commitment"], COMMITMENT)
        offered = reply["commitment"]["statement"]
        witness.check_epoch(offered["epoch"], reply["commitment"])
        expected = {
            "house": witness.pins.house,
            "player": witness.identity.player,
            "table": self.table,
            "rules": digest(self._journal.rules[self.table]),
        }
        seat = self._journal.seats.get(self.table)
        verdict = judge_deck(expected, seat.commitment["statement"] if seat else None, offered)
        if verdict.code == "fork":
            self._journal.append(reply["commitment"])
        witness.obey(verdict)
        return reply

    def catch_up(self) -> None:
        """Brings our record of the seat up to the house's. No bet of ours may be under way there."""
        # The ledger comes first, so that a round which is then found open must end after this position.
        position = ledger_check.position(self.witness)
        # So does the account, since its statement must be no newer than the deck.
        self._account.check()
        reply = self.look()
        commitment, surprises = reply["commitment"], {}
        if self.witness.identity.play:
            self._require_coverage(commitment["statement"])
        if self.table not in self._journal.seats:
            self._journal.append(commitment)
            self._journal.seats[self.table] = Seat(commitment)
        elif commitment["statement"] != self.seat.commitment["statement"]:
            surprises = self._follow_chain(commitment)
        if reply["round"]:
            wager = self._adopt(reply["round"], position)
            if (verdict := self.judge_other_bet(self.seat.commitment, wager.bet)).kind == "surprise":
                surprises.setdefault(str(verdict.code), verdict.message)
            self.seat.wager = wager
        if surprises:
            raise self.witness.stop(next(iter(surprises)), " ".join(surprises.values()))
        self._journal.save()

    def judge_other_bet(self, commitment: Json, bet: Json | None, ending: str | None = None) -> Verdict:
        """For a deck that was played from elsewhere. A fault is raised, and any other verdict returned."""
        play, account = self.witness.identity.play, self._journal.account
        verdict = judge_elsewhere(
            commitment=commitment["statement"],
            account=account["statement"] if account else None,
            play_key=play.key.hex if play else None,
            ending=ending,
            bet_key=bet["statement"]["key"] if bet else None,
            was_refused=bet is not None and bet["statement"]["nonce"] in self.seat.refused,
            former_key=commitment["statement"]["key"] not in self.witness.pins.keyring.fingerprints,
        )
        return self.witness.obey(verdict) if verdict.kind == "fault" else verdict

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
        ending = self._take_proof(value, seat.commitment)
        require(ending == "reshuffled", "bet", "we asked for a shuffle, but it put a bet on the deck")
        self._journal.seats[self.table] = Seat(value["receipt"])
        self._journal.save()

    def require_trusted_deck(self) -> None:
        """Before a bet. A deck that only a former key signed is changed for a new one."""
        if not self.witness.trusts(self.seat.commitment):
            self.shuffle()
            self.witness.check_statement(self.seat.commitment, COMMITMENT)

    def _require_coverage(self, commitment: Json) -> None:
        def judge() -> Verdict:
            account: Json = self._journal.account or {}
            return judge_coverage(account["statement"], commitment)

        if judge().kind == "fault":
            self._account.check()  # The house may have been restored between the two requests.
            self.witness.obey(judge())

    def _take_seat(self) -> Json:
        """A new seat's deck may be older than the key that the player pinned. It is then thrown away."""
        transport = self.witness.transport
        reply: Json = transport.post(f"{self.path}/seat")
        is_new_and_free = self.table not in self._journal.seats and not reply["round"]
        if is_new_and_free and self.witness.is_before_pins(reply["commitment"]):
            transport.post(
                f"{self.path}/shuffle", {"deck_hash": reply["commitment"]["statement"]["deck_hash"]}
            )
            reply = transport.post(f"{self.path}/seat")
        return reply

    def _take_proof(self, value: Json, commitment: Json) -> str:
        """Checks and keeps the proof of this deck, and gives its ending."""
        proof = self.witness.take_proof(value)
        is_ours = proof.commitment == commitment["statement"]
        require(is_ours, "fork", "it revealed a deck other than the one that it had committed to")
        return str(proof.record["ending"])

    def _follow_chain(self, current: Json) -> dict[str, str]:
        """Checks and keeps the proofs from our deck to the current one. Gives each code's first surprise."""
        saved, last = self.seat.commitment, current["statement"]["number"]
        surprises: dict[str, str] = {}
        self._journal.append(current)

        def follow(lines: Iterator[Json]) -> Json:
            reached = saved
            for line in lines:
                deck, wanted = line.get("commitment", {}).get("statement", {}), reached["statement"]
                is_next = all(deck.get(name) == wanted[name] for name in ("epoch", "number"))
                if is_next and wanted["number"] < last:
                    verdict = self.judge_other_bet(reached, line.get("bet"), self._take_proof(line, reached))
                    if verdict.kind == "surprise":
                        surprises.setdefault(str(verdict.code), verdict.message)
                    self._journal.forget_decisions(line["record"])
                    reached = line["receipt"]
            return reached

        query = {"table": self.table, "from": saved["statement"]["time"]}
        reached = self.witness.transport.read_lines("/v1/proofs", follow, **query)
        self.witness.lines.append(current)
        message = "it changed the deck, and has no proofs that lead from ours to the new one"
        require(reached["statement"] == current["statement"], "fork", message)
        self._journal.seats[self.table] = Seat(current)
        if surprises:
            code = next(iter(surprises))
            surprises[code] += f" In all, {last - saved['statement']['number']} deck(s) have ended since."
        return surprises

    def _adopt(self, view: Json, position: Json) -> Wager:
        is_sealed = view["acceptance"] is not None
        wager = Wager(view["currency"], view["bets"], is_sealed, None, position, str(view["id"]))
        wager.begun_elsewhere = True
        if bet := view.get("bet"):
            require_shape(PLAYER_SIGNED[BET], bet)
            terms, play = bet["statement"], self.witness.identity.play
            is_for_this_deck = terms["commitment"] == digest(self.seat.commitment["statement"])
            message = "it holds a bet that was not signed for this deck"
            require(is_for_this_deck and is_signed_by_player(bet), "consent", message)
            wager.bet, wager.currency, wager.bets, wager.sealed = bet, terms["currency"], terms["bets"], True
            seed = play and play.seed(terms["commitment"], terms["nonce"])
            if seed and hash_text(seed) == terms["client_seed_hash"]:
                wager.seed = seed
        return wager
