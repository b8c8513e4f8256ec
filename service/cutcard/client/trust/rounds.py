"""Rules that hold what the house says of a round against what the player sent and saw.

`wager` has the members of `journal.Wager`. `answers` names the step of ours that a view is the reply to:
"bet", "seed" or "decision", or None where we only looked.
"""

from cutcard.client.trust.verdicts import GO_ON, Verdict, require, rule
from cutcard_verify.checks.conduct import describe_amounts
from cutcard_verify.games.game import Game
from cutcard_verify.games.rules import read_rules
from cutcard_verify.protocol.encoding import Json, parse_amount, parse_amounts, parse_time
from cutcard_verify.protocol.statements import EXPIRY_MS, SEAL_TIMEOUT_MS

_CLOCK_MARGIN_MS = 5 * 60 * 1000
_DAY_MS = 24 * 60 * 60 * 1000

TOO_LATE = Verdict("notice", "too-late", "By this computer's clock, the time for its seed is up.")


def is_signed(wager: Json) -> bool:
    return wager["bet_digest"] is not None


def is_too_late_for_seed(wager: Json, now: int) -> bool:
    """A house that gets a seed late could see the cards and then void. We judge by our own clock."""
    wait = EXPIRY_MS if is_signed(wager) else SEAL_TIMEOUT_MS
    return wager["acceptance"] is not None and _has_waited(wager, wager["acceptance"], wait, now)


@rule
def judge_acceptance(wager: Json, commitment_digest: str, acceptance: Json | None) -> Verdict:
    if acceptance is None:
        return Verdict("fault", "acceptance", "it took the bet without signing for it")
    require(wager["acceptance"] in (None, acceptance), "acceptance", "it signed two acceptances of one bet")
    require(acceptance["commitment"] == commitment_digest, "fork", "it accepted the bet for another deck")
    _compare_stakes(acceptance, wager["currency"], parse_amounts(wager["bets"]))
    is_our_seed = wager["seed_hash"] in (None, acceptance["client_seed_hash"])
    require(is_our_seed, "seed", "it sealed the bet with a seed other than ours")
    _compare_signed_bet(acceptance, wager)
    return GO_ON


def judge_seed(wager: Json, now: int) -> Verdict:
    """Before each sending of the seed."""
    if is_too_late_for_seed(wager, now):
        return TOO_LATE
    dated = wager["acceptance"]["time"]
    if is_signed(wager) and not wager["confirmed"] and abs(now - parse_time(dated)) > _DAY_MS:
        message = (
            f"The house dated your bet {dated}, which is over a day from this computer's clock. It may void "
            "the round 90 days after that date, so a false date lets it see the cards first. "
            "Go on only if the date is right."
        )
        return Verdict("surprise", "clock", message)
    return GO_ON


@rule
def judge_round(rules: Json, wager: Json, view: Json, answers: str | None) -> Verdict:
    """For a view of a round that is sealed or open."""
    require(answers != "decision", "decision", f"it took our {wager['decision']}, and did not settle")
    if view["state"] == "sealed":
        require(answers != "seed", "seed", "it took our seed, and did not deal")
        require(wager["sealed"] and not wager["shown"], "cards", "it took back a round that it had to deal")
        return GO_ON
    # Any of the player's devices can work out a signed round's seed.
    could_deal = wager["seed"] is None or wager["seed_sent"] or is_signed(wager)
    require(could_deal, "seed", "it dealt before it had our seed")
    game, bets = read_rules(rules), parse_amounts(wager["bets"])
    _compare_stakes(view, wager["currency"], bets)
    shown = face_up(game, view)
    is_a_hand = len(shown) == len(game.shown(game.deck)) and all(card in game.deck for card in shown)
    require(is_a_hand and game.choices(shown, bets), "cards", f"it asks for a decision on the cards {shown}")
    _compare_cards(wager, shown)
    return GO_ON


def face_up(game: Game, view: Json) -> list[str]:
    return [card for place in game.layout([]) for card in view["cards"][place]]


@rule
def judge_ending(
    rules: Json, wager: Json, commitment: Json, proof: Json, view: Json | None, answers: str | None, now: int
) -> Verdict:
    """For a proof that passes the verifier. After a surprise it still stands, and the round is over."""
    game, record = read_rules(rules), proof["record"]
    is_our_deck = proof["commitment"] == commitment
    require(is_our_deck, "fork", "it revealed a deck other than the one that it had committed to")
    is_kept = wager["acceptance"] in (None, proof["acceptance"])
    require(is_kept, "acceptance", "the proof does not hold the acceptance that it signed")
    _compare_signed_bet(proof["acceptance"] or {}, wager)
    was_never_dealt = record["client_seed"] is None and wager["sealed"] and record["ending"] == "voided"
    is_our_cut = was_never_dealt or wager["seed"] in (None, record["client_seed"])
    require(is_our_cut, "seed", "it did not cut the deck with our seed")
    _compare_bets(game, wager, record, is_ours=answers == "decision" and not is_signed(wager))
    dealt = record["dealt"].split()
    _compare_cards(wager, game.shown(dealt))
    if view:
        require(
            view["cards"] == game.layout(dealt), "cards", f"it shows other cards than its proof's {dealt}"
        )
        _compare_stakes(view, wager["currency"], parse_amounts(record["bets"]))
        require(view["returns"] == record["returns"], "payout", "it shows other returns than its proof's")
    if record["ending"] == "voided":
        return _judge_void(wager, record, now)
    if record["ending"] == "expired":
        is_due = _has_waited(wager, proof["acceptance"] or commitment, EXPIRY_MS, now)
        require(is_due, "expired", "it let the round expire before 90 days had passed")
        return Verdict(
            "surprise", "expired", "The round expired: the house has no decision from its 90 days."
        )
    return _judge_decision(wager, record)


def _judge_void(wager: Json, record: Json, now: int) -> Verdict:
    # The device that began a signed round may have sent its seed.
    is_from_elsewhere = is_signed(wager) and not wager["since"]
    if not (wager["seed_sent"] or wager["shown"] or is_from_elsewhere):
        return GO_ON
    if wager["seed_sent"] and not wager["shown"]:
        may_have_been_lost = record["client_seed"] is None and is_too_late_for_seed(wager, now)
        require(may_have_been_lost, "voided", "it voided the round after we had sent the seed")
    message = (
        "The round was voided, and the house may have known how it would end. That can follow a fault, "
        "and a house cheats by doing it to good hands: the proof shows this one."
    )
    return Verdict("surprise", "voided", message)


def _judge_decision(wager: Json, record: Json) -> Verdict:
    decision = record["decision"]
    if decision is None or (decision, record["bets"].get("raise")) == (wager["decision"], wager["raised"]):
        return GO_ON
    if not is_signed(wager):
        return Verdict(
            "surprise", "played-elsewhere", f"The round ended with a {decision} that we did not send."
        )
    # The verifier has found our signature on it.
    if wager["decision"]:
        return Verdict(
            "notice", "decided-elsewhere", f"The {decision} that you chose on another device stands."
        )
    return GO_ON


def _has_waited(wager: Json, statement: Json, wait_ms: int, now: int) -> bool:
    """The statement's time counts only for a round that was begun elsewhere, which we did not time."""
    # Where our clock has been set back, we cannot tell how long it was.
    waited = abs(now - wager["since"]) if wager["since"] else now - parse_time(statement["time"])
    return bool(waited >= wait_ms - _CLOCK_MARGIN_MS)


def _compare_signed_bet(acceptance: Json, wager: Json) -> None:
    is_ours = (acceptance.get("bet"), acceptance.get("reserved")) == (wager["bet_digest"], wager["reserved"])
    require(is_ours, "acceptance", "it did not accept the bet as we signed it")


def _compare_bets(game: Game, wager: Json, record: Json, *, is_ours: bool) -> None:
    """`is_ours`: the record's decision can only be the one that we have just sent."""
    opening = {name: stake for name, stake in record["bets"].items() if name in game.opening_bets}
    _compare_stakes({**record, "bets": opening}, wager["currency"], parse_amounts(wager["bets"]))
    if is_ours and record["decision"]:
        chosen, recorded = wager["decision"], record["decision"]
        require(recorded == chosen, "decision", f"we chose {chosen}, but it put {recorded}")
        raised = parse_amount(wager["raised"]) if wager["raised"] else None
        _compare_stakes(record, wager["currency"], game.place(parse_amounts(opening), chosen, raised))


def _compare_stakes(reported: Json, currency: str, bets: dict[str, int]) -> None:
    reported_bets = parse_amounts(reported["bets"])
    require(
        (reported["currency"], reported_bets) == (currency, bets),
        "bet",
        f"we bet {describe_amounts(bets)} in {currency}, "
        f"but it put {describe_amounts(reported_bets)} in {reported['currency']}",
    )


def _compare_cards(wager: Json, cards: list[str]) -> None:
    before, now = " ".join(wager["shown"] or ()), " ".join(cards) or "none"
    require(wager["shown"] in (None, cards), "cards", f"it showed {before}, but now says the cards are {now}")
