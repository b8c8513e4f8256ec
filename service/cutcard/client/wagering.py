"""Takes one bet from its seed to its checked proof.

Whatever is about to be sent is saved first, so `carry_on` can always send it again.
"""

from dataclasses import replace

from cutcard.client import ledger_check
from cutcard.client.amounts import to_decimal
from cutcard.client.errors import BreachError, ClientError, RefusedError
from cutcard.client.journal import Seat, Wager
from cutcard.client.models import Round, round_from
from cutcard.client.seating import Seating
from cutcard.client.transport import segment
from cutcard.client.trust import rounds
from cutcard.client.trust.replies import ABOUT_THE_API_KEY, judge_refusal
from cutcard.client.witness import now_ms
from cutcard_verify.games.game import Game
from cutcard_verify.games.odds import best_decision
from cutcard_verify.protocol.encoding import Json, digest, parse_amount, parse_amounts, parse_time
from cutcard_verify.protocol.statements import ACCEPTANCE, ACCEPTANCE_V2, DECISION

_REFUSED_BETS_KEPT = 100


class Wagering:
    def __init__(self, seating: Seating, game: Game) -> None:
        self._seating = seating
        self._witness = seating.witness
        self._journal = seating.witness.journal
        self._table = seating.table
        self._game = game

    def begin(self, wager: Wager) -> Round:
        self._seating.seat.wager = wager
        self._journal.save()
        return self.carry_on(wager)

    def decide(self, wager: Wager, decision: str, raised: str | None) -> Round:
        """A round is never given a second signed decision, since the house could keep either."""
        if wager.bet and not self._journal.signed_decision(wager):
            self._sign(wager, decision, raised)
        wager.decision, wager.raised = decision, raised
        self._journal.save()
        return self.carry_on(wager)

    def carry_on(self, wager: Wager) -> Round:
        """Goes as far as the next decision, or the end."""
        if wager.round is None:
            return self._advance(wager, self._send_bet(wager), "bet")
        if signed := self._journal.signed_decision(wager):
            wager.decision, wager.raised = signed["statement"]["decision"], signed["statement"]["amount"]
        if wager.decision:
            body = {"action": wager.decision, "amount": wager.raised}
            return self._send(wager, "decision", body | ({"signed": signed} if signed else {}))
        return self._advance(wager, self._fetch(wager), None)

    def _advance(self, wager: Wager, view: Json, answers: str | None) -> Round:
        if view["state"] not in ("sealed", "open"):
            return self._finish(wager, view, answers)
        self._witness.obey(rounds.judge_round(self._game.document, wager.seen(), view, answers))
        if wager.sealed:
            self._keep_acceptance(wager, view["acceptance"])
        if view["state"] == "open":
            return self._show(wager, view)
        if wager.seed and self._witness.obey(rounds.judge_seed(wager.seen(), now_ms())).kind == "go-on":
            wager.seed_sent = True
            self._journal.save()
            return self._send(wager, "seed", {"action": "deal", "client_seed": wager.seed})
        self._journal.save()
        if answers:
            return self._advance(wager, self._fetch(wager), None)
        raise ClientError(
            f"The sealed round at {self._table} cannot be dealt: its seed is on another device, or by this "
            f"computer's clock its {'90 days are' if wager.bet else 'hour is'} up. "
            "When the house voids it, the stake comes back."
        )

    def _sign(self, wager: Wager, decision: str, raised: str | None) -> None:
        play = self._witness.identity.play
        if not (play and wager.bet and wager.acceptance and wager.bet["statement"]["key"] == play.key.hex):
            raise ClientError("Only the phrase or play secret that signed this round's bet can decide it.")
        statement = {
            "type": DECISION,
            "acceptance": digest(wager.acceptance["statement"]),
            "dealt": " ".join(wager.shown or ()),
            "decision": decision,
            "amount": raised,
        }
        self._journal.decisions.append(signed := play.key.sign(statement))
        self._journal.append(signed)

    def _send_bet(self, wager: Wager) -> Json:
        seat = self._seating.seat
        cut = {"client_seed_hash": wager.seen()["seed_hash"]} if wager.sealed else {"client_seed": wager.seed}
        body = {
            "deck_hash": seat.commitment["statement"]["deck_hash"],
            "currency": wager.currency,
            "bets": wager.bets,
            **cut,
            **({"signed": wager.bet} if wager.bet else {}),
        }
        try:
            view = self._exhibit(self._witness.transport.post(f"{self._seating.path}/bets", body))
        except RefusedError as refusal:
            if refusal.code not in ABOUT_THE_API_KEY:
                seat.wager = None
                if wager.bet:
                    seat.refused = [*seat.refused, wager.bet["statement"]["nonce"]][-_REFUSED_BETS_KEPT:]
                self._journal.save()
                self._seating.catch_up()
            raise
        wager.round = str(view["id"])
        return view

    def _keep_acceptance(self, wager: Wager, signed: Json | None) -> None:
        witness, commitment = self._witness, self._seating.seat.commitment
        if signed and signed == wager.acceptance:
            return
        if signed:
            # A former key counts only on a deck that a former key signed.
            check = witness.check_statement if witness.trusts(commitment) else witness.check_past_statement
            check(signed, ACCEPTANCE_V2 if signed["statement"]["type"] == ACCEPTANCE_V2 else ACCEPTANCE)
            self._journal.append(*filter(None, [wager.bet, signed]))
        statement = signed["statement"] if signed else None
        witness.obey(rounds.judge_acceptance(wager.seen(), digest(commitment["statement"]), statement))
        wager.acceptance = signed
        if statement and wager.since:
            # The house's clock may be wrong, so its time is held between our bet and now.
            wager.since = min(max(parse_time(statement["time"]), wager.since), now_ms())

    def _send(self, wager: Wager, step: str, body: Json) -> Round:
        try:
            view = self._exhibit(self._witness.transport.post(f"{_path(wager)}/actions", body))
        except RefusedError as refusal:
            return self._advance(wager, self._answer_refusal(wager, step, refusal), None)
        return self._advance(wager, view, step)

    def _answer_refusal(self, wager: Wager, step: str, refusal: RefusedError) -> Json:
        """Gives the round as it now stands, unless the refusal is the caller's to hear."""
        self._witness.exhibits["refused"] = {"step": step, "code": refusal.code, "detail": str(refusal)}
        refused = wager.seen()
        if refusal.code in ABOUT_THE_API_KEY:
            view: Json = {}
        else:
            if not wager.bet:
                wager.decision = wager.raised = None
                self._journal.save()
            view = self._fetch(wager)
        available = view["balance"]["available"] if view else None
        verdict = judge_refusal(step, refusal.code, refused, view.get("state"), available, now_ms())
        if self._witness.obey(verdict).code in ("key-refused", "refused"):
            raise refusal
        return view

    def _fetch(self, wager: Wager) -> Json:
        self._seating.look()
        try:
            return self._exhibit(self._witness.transport.get(_path(wager)))
        except RefusedError as refusal:
            if refusal.code == "not-found":
                raise BreachError("voided", "it took our bet, and now denies that round") from None
            raise

    def _exhibit(self, view: Json) -> Json:
        self._witness.exhibits["round"] = view
        return view

    def _show(self, wager: Wager, view: Json) -> Round:
        shown = wager.shown = rounds.face_up(self._game, view)
        self._journal.save()
        if self._journal.signed_decision(wager):
            return self.carry_on(wager)
        bets = parse_amounts(wager.bets)
        actions, best = self._game.choices(shown, bets), best_decision(self._game, shown, bets)
        if wager.reserved == "0":
            actions, best = actions[1:], actions[1]
        return replace(
            self._round(wager, view, shown),
            actions=actions,
            best_action=best,
            decision=None,
            returns=None,
            proof=None,
            notice=self._notice_of_open_round(wager),
        )

    def _notice_of_open_round(self, wager: Wager) -> str | None:
        if wager.begun_elsewhere:
            verdict = self._seating.judge_other_bet(self._seating.seat.commitment, wager.bet)
            return verdict.message if verdict.kind == "notice" else None
        if wager.reserved not in (None, wager.bets["ante"]):
            return f"Your balance or limits left {wager.reserved} {wager.currency} for a Raise."
        return None

    def _finish(self, wager: Wager, view: Json, answers: str | None) -> Round:
        if view["proof"] is None:
            self._seating.look()  # If a restore took the proof, this reports that instead.
            raise BreachError("voided", "it ended the round, and gives no proof")
        proof = self._witness.take_proof(view["proof"])
        parts = {"commitment": proof.commitment, "acceptance": proof.acceptance, "record": proof.record}
        commitment = self._seating.seat.commitment["statement"]
        verdict = rounds.judge_ending(
            self._game.document, wager.seen(), commitment, parts, view, answers, now_ms()
        )
        if verdict.kind == "fault":
            self._witness.obey(verdict)
        try:
            reading = ledger_check.read_round(self._witness, wager, proof, view["balance"])
        except BreachError:
            self._seating.look()  # If a restore rewrote the ledger, this reports that instead.
            raise
        ended = replace(
            self._round(wager, view, proof.record["dealt"].split()),
            state="reversed" if view["state"] == "reversed" else proof.record["ending"],
            actions=(),
            decision=proof.record["decision"],
            verified=True,
            other_changes=tuple(reading.others),
            notice=verdict.message if verdict.kind == "notice" else None,
        )
        self._journal.forget_decisions(proof.record)
        self._journal.seats[self._table] = Seat(view["proof"]["receipt"])
        located = verdict._replace(message=f"{ended.id} at {self._table}: {verdict.message}")
        if surprise := ledger_check.advance(self._witness, reading, located):
            surprise.round = ended
            raise surprise
        return ended

    def _round(self, wager: Wager, view: Json, cards: list[str]) -> Round:
        return replace(
            round_from(view),
            table=self._table,
            number=self._seating.seat.commitment["statement"]["number"],
            cards=self._game.layout(cards),
            spread=self._game.spread(cards),
            reserved=None if wager.reserved is None else to_decimal(parse_amount(wager.reserved)),
        )


def _path(wager: Wager) -> str:
    return f"/v1/rounds/{segment(wager.round or '')}"
