"""Takes one bet from its seed to its checked proof.

Whatever is about to be sent is saved first, so `carry_on` can always send it again. A seed is drawn for one
bet on one deck, and is forgotten with that bet, whether the bet was played or refused.
"""

import secrets
from dataclasses import replace

from cutcard.client import comparing, ledger_check
from cutcard.client.errors import BreachError, ClientError, RefusedError, require
from cutcard.client.journal import Seat, Wager
from cutcard.client.models import Round, round_from
from cutcard.client.seating import Seating
from cutcard.client.transport import segment
from cutcard.client.witness import now_ms
from cutcard_verify.games.game import Game
from cutcard_verify.games.odds import best_decision
from cutcard_verify.protocol.encoding import Json, hash_text, parse_amount, parse_amounts
from cutcard_verify.protocol.statements import ACCEPTANCE

_SEED_BYTES = 32
# The house gives these before it looks for a repeat, so an earlier attempt may still have succeeded.
_INCONCLUSIVE = ("unauthorized", "forbidden")


class Wagering:
    def __init__(self, seating: Seating, game: Game) -> None:
        self._seating = seating
        self._witness = seating.witness
        self._journal = seating.witness.journal
        self._table = seating.table
        self._game = game

    def begin(self, currency: str, bets: dict[str, str], *, sealed: bool) -> Round:
        seed, position = secrets.token_hex(_SEED_BYTES), ledger_check.position(self._witness)
        wager = Wager(currency, bets, sealed, seed, position, seed_sent=not sealed, since=now_ms())
        self._seating.seat.wager = wager
        self._journal.save()
        return self.carry_on(wager)

    def decide(self, wager: Wager, decision: str, raised: str | None) -> Round:
        wager.decision, wager.raised = decision, raised
        self._journal.save()
        return self.carry_on(wager)

    def carry_on(self, wager: Wager) -> Round:
        """Goes as far as the next decision, or the end."""
        if wager.round is None:
            view = self._send_bet(wager)
        else:
            view = self._send_decision(wager) if wager.decision else self._fetch(wager)
        if view["state"] == "sealed" and wager.seed is not None:
            self._keep_acceptance(wager, view)
            view = self._send_seed(wager)
        if view["state"] == "sealed":
            raise ClientError(
                f"The sealed round at {self._table} cannot be dealt: its seed is on another device, or by "
                "this computer's clock its hour is up. When the house voids it, the stake comes back."
            )
        return self._show(wager, view) if view["state"] == "open" else self._finish(wager, view)

    def _send_bet(self, wager: Wager) -> Json:
        deck_hash = self._seating.seat.commitment["statement"]["deck_hash"]
        seed = wager.seed or ""
        cut = {"client_seed_hash": hash_text(seed)} if wager.sealed else {"client_seed": seed}
        body = {"deck_hash": deck_hash, "currency": wager.currency, "bets": wager.bets, **cut}
        try:
            view = self._exhibit(self._witness.transport.post(f"{self._seating.path}/bets", body))
        except RefusedError as refusal:
            if refusal.code not in _INCONCLUSIVE:
                self._seating.seat.wager = None
                self._journal.save()
                self._seating.catch_up()
            raise
        wager.round = str(view["id"])
        return view

    def _keep_acceptance(self, wager: Wager, view: Json) -> None:
        require(wager.sealed and wager.shown is None, "cards", "it took back a round that it had to deal")
        require(view["acceptance"], "acceptance", "it took the bet without signing for it")
        if view["acceptance"] != wager.acceptance:
            self._witness.check_statement(view["acceptance"], ACCEPTANCE)
            self._journal.append(view["acceptance"])
            require(wager.acceptance is None, "acceptance", "it signed two acceptances of one bet")
            commitment = self._seating.seat.commitment["statement"]
            comparing.compare_acceptance(view["acceptance"]["statement"], wager, commitment)
            wager.acceptance = view["acceptance"]
            wager.since = comparing.time_of_acceptance(view["acceptance"]["statement"], wager)

    def _send_seed(self, wager: Wager) -> Json:
        is_in_time = not comparing.is_too_late_for_seed(wager)
        wager.seed_sent |= is_in_time
        self._journal.save()
        if not is_in_time:
            return self._fetch(wager)
        try:
            return self._act(wager, {"action": "deal", "client_seed": wager.seed})
        except RefusedError as refusal:
            if refusal.code in _INCONCLUSIVE:
                raise
            view = self._fetch(wager)
            is_excused = view["state"] != "sealed" or comparing.is_too_late_for_seed(wager)
            require(is_excused, "seed", f"it was sent the seed, and refused to deal: {refusal}")
            return view

    def _send_decision(self, wager: Wager) -> Json:
        try:
            view = self._act(wager, {"action": wager.decision, "amount": wager.raised})
        except RefusedError as refusal:
            if refusal.code in _INCONCLUSIVE:
                raise
            refused = replace(wager)
            wager.decision = wager.raised = None
            self._journal.save()
            view = self._fetch(wager)
            if view["state"] == "open":
                self._judge_refusal(refusal, view, refused)
                raise
        require(view["state"] != "open", "decision", f"it took our {wager.decision}, and did not settle")
        return view

    def _judge_refusal(self, refusal: RefusedError, view: Json, refused: Wager) -> None:
        raised = parse_amount(refused.raised or "0")
        self._witness.exhibits["refused"] = {"action": refused.decision, "code": refusal.code}
        comparing.compare_refusal(refusal, refused)
        available = view["balance"]["available"]
        if refusal.code == "insufficient-funds" and parse_amount(available) >= raised:
            message = (
                f"A raise of {refused.raised} at {self._table} was refused for lack of funds, yet "
                f"{available} is available. Unless that has only just come, the refusal was false."
            )
            raise self._witness.stop("refused", message, self._table)

    def _act(self, wager: Wager, body: Json) -> Json:
        return self._exhibit(self._witness.transport.post(f"{_path(wager)}/actions", body))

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
        shown = wager.shown = comparing.compare_open_round(view, wager, self._game)
        self._journal.save()
        bets = parse_amounts(wager.bets)
        return replace(
            self._round(view, shown),
            actions=self._game.choices(shown, bets),
            best_action=best_decision(self._game, shown, bets),
            decision=None,
            returns=None,
            proof=None,
        )

    def _finish(self, wager: Wager, view: Json) -> Round:
        if view["proof"] is None:
            self._seating.look()  # If a restore took the proof, this reports that instead.
            raise BreachError("voided", "it ended the round, and gives no proof")
        proof = self._witness.take_proof(view["proof"], self._seating.seat.commitment)
        comparing.compare_proof(proof, view, wager)
        try:
            reading = ledger_check.read_round(self._witness, wager, proof, view["balance"])
        except BreachError:
            self._seating.look()  # If a restore rewrote the ledger, this reports that instead.
            raise
        ended = replace(
            self._round(view, proof.record["dealt"].split()),
            state="reversed" if view["state"] == "reversed" else proof.record["ending"],
            actions=(),
            decision=proof.record["decision"],
            verified=True,
            other_changes=tuple(reading.others),
        )
        self._journal.seats[self._table] = Seat(view["proof"]["receipt"])
        if surprise := ledger_check.advance(self._witness, reading, self._unasked(wager, ended), self._table):
            surprise.round = ended
            raise surprise
        return ended

    def _unasked(self, wager: Wager, ended: Round) -> tuple[str, str] | None:
        """The code and message of an ending that passes every check, but that the player did not choose."""
        where = f"Round {ended.id} at {self._table}"
        if ended.state == "voided" and (wager.seed_sent or wager.shown):
            return "voided", (
                f"{where} was voided, and the house may have known how it would end. An operator may do "
                "that after a fault, and cheats by doing it to good hands: the proof shows this one."
            )
        if ended.state == "expired":
            return "expired", f"{where} expired: the house has no decision from its 90 days."
        if ended.decision and not wager.decision:
            return "played-elsewhere", f"{where} ended with a {ended.decision} that we did not send."
        if ended.state == "reversed":
            return "reversed", f"{where} was reversed by the operator."
        return None

    def _round(self, view: Json, cards: list[str]) -> Round:
        return replace(
            round_from(view),
            table=self._table,
            number=self._seating.seat.commitment["statement"]["number"],
            cards=self._game.layout(cards),
            spread=self._game.spread(cards),
        )


def _path(wager: Wager) -> str:
    return f"/v1/rounds/{segment(wager.round or '')}"
